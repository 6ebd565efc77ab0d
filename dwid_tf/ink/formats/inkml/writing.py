"""Writing InkML that reads back with every channel unchanged."""

import numpy as np
from lxml import etree
from lxml.builder import ElementMaker

from dwid_tf.errors import InkError
from dwid_tf.ink.ink import Ink

_NAMESPACE = "http://www.w3.org/2003/InkML"
_CHANNELS = {
    "x": {"name": "X"},
    "y": {"name": "Y"},
    "time": {"name": "T", "units": "s"},
    "pressure": {"name": "F", "min": "0", "max": "1"},
    "azimuth": {"name": "OA", "units": "deg"},
    "altitude": {"name": "OE", "units": "deg"},
}


def to_inkml(ink: Ink) -> bytes:
    """Write ink as InkML.

    Args:
        ink: one document.

    Returns:
        The content of a UTF-8 file, which `read` turns back into the same points, channels,
        writer and declared orientation.

    Raises:
        InkError: if the writer's name holds a character that XML does not allow.
    """
    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
    columns = {"x": ink.xy[:, 0], "y": ink.xy[:, 1], **ink.channels}
    channels = {name: make.channel(_CHANNELS[name]) for name in columns}
    root = make.ink(make.context(make.traceFormat(*channels.values())))
    if ink.declared:
        channels["y"].set("orientation", "+ve")
    if ink.declared == "upright":
        root.append(make.annotation("upright", type="orientation"))
    if ink.writer is not None:
        try:
            root.append(make.annotation(ink.writer, type="writer"))
        except ValueError:
            raise InkError(f"XML cannot hold the name {ink.writer!r}") from None
    for stroke in np.split(np.column_stack(list(columns.values())), ink.stroke_starts[1:]):
        root.append(make.trace(",".join(" ".join(map(repr, row)) for row in stroke.tolist())))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
