"""Versions 3 and 5 of the `.rm` format: counted layers of counted strokes of counted points."""

import struct

import numpy as np

from dwid_tf.ink.formats.pages import Mark
from dwid_tf.ink.formats.remarkable.tools import FLOAT_POINT, marks_of
from dwid_tf.ink.formats.source import Source

_COUNT = struct.Struct("<I")
_STROKE = {3: struct.Struct("<I12xI"), 5: struct.Struct("<I16xI")}  # the tool, the point count


def marks(body: memoryview, version: int, landscape: bool, source: Source) -> list[Mark]:
    """The page's marks. A landscape page is stored as the upright screen saw it, and is turned."""
    found, offset = [], _COUNT.size
    (layers,) = _COUNT.unpack_from(body)
    source.count(layers, "items in a notebook")
    for _ in range(layers):
        (strokes,) = _COUNT.unpack_from(body, offset)
        offset += _COUNT.size
        source.count(strokes, "items in a notebook")
        for _ in range(strokes):
            tool, size = _STROKE[version].unpack_from(body, offset)
            offset += _STROKE[version].size
            points = np.frombuffer(body, FLOAT_POINT, size, offset)
            offset += points.nbytes
            found += marks_of(tool, points, source)
    if landscape:
        return [mark._replace(xy=mark.xy[:, ::-1] * (-1, 1)) for mark in found]
    return found
