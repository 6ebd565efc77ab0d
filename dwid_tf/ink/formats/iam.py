"""IAM-OnDB: whole pages (`original`) and single lines (`lineStrokes`)."""

from lxml import etree

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source, to_numbers
from dwid_tf.ink.formats.xml import Element
from dwid_tf.ink.ink import Floats, Ink, starts_of

ROOT = "WhiteboardCaptureSession"

_POINTS = "StrokeSet/Stroke/Point"
_COLUMNS = {
    name: etree.XPath(f"{_POINTS}/@{name}", smart_strings=False) for name in ("x", "y", "time")
}


def parse(root: Element, source: Source) -> list[Ink]:
    """One document. Only a page names its writer."""
    sizes = [len(stroke) for stroke in root.iterfind("StrokeSet/Stroke") if len(stroke)]
    timed = root.find(f"{_POINTS}[@time]") is not None
    columns = {
        name: _column(root, name, sum(sizes)) for name in _COLUMNS if timed or name != "time"
    }
    form = root.find("General/Form")
    writer = None if form is None else form.get("writerID")
    return [source.ink(columns, starts_of(sizes), "down", writer)]


def _column(root: Element, name: str, count: int) -> Floats:
    try:
        values = to_numbers(_COLUMNS[name](root))
        if len(values) == count:
            return values
    except InkError:
        pass
    # Something is wrong, so go point by point to find its line.
    for point in root.iterfind("StrokeSet/Stroke/*"):
        if point.tag != "Point" or point.get(name) is None:
            raise InkError(f"expected a Point with {name}", point.sourceline)
        to_numbers([point.attrib[name]], point.sourceline)
    raise InkError("a Stroke holds something other than points")
