"""The reMarkable's tools and points, which all versions of its format share."""

import numpy as np
from numpy.typing import NDArray

from dwid_tf.ink.formats.erasers import Eraser
from dwid_tf.ink.formats.pages import Mark, Stroke
from dwid_tf.ink.formats.source import Source

FLOAT_POINT = np.dtype(
    [("xy", "<f4", 2), ("speed", "<f4"), ("angle", "<f4"), ("width", "<f4"), ("pressure", "<f4")]
)
PACKED_POINT = np.dtype(
    [("xy", "<f4", 2), ("speed", "<u2"), ("width", "<u2"), ("angle", "u1"), ("pressure", "u1")]
)

_ERASER, _AREA_ERASER = 6, 8
_HIGHLIGHTERS = (5, 18, 23)  # the last is the shader
_SELECTIONS = (9, 10, 11)  # clearing the page, selecting and zooming leave no ink


def marks_of(tool: int, points: NDArray[np.void], source: Source) -> list[Mark]:
    """What one use of a tool left on the page: a stroke, an erasure or nothing."""
    if tool in _HIGHLIGHTERS:
        source.note("highlighter was left out")
    if tool in _HIGHLIGHTERS or tool in _SELECTIONS or not len(points):
        return []
    xy, is_packed = points["xy"].astype(np.float64), points.dtype == PACKED_POINT
    if tool == _AREA_ERASER:
        return [Eraser(xy)]
    if tool == _ERASER:
        return [Eraser(xy, float(np.median(points["width"])) / (4 if is_packed else 1))]
    return [Stroke(xy, points["pressure"] / (255 if is_packed else 1))]
