"""Erasers that a file keeps as marks of their own, on top of the ink that they hide."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.ink import MAX_COORDINATE, Floats, Indices, Mask

_GRAZED = 1 / 3  # a stroke that lost less stays whole, since cutting it would invent pen lifts
_PIXELS_ACROSS = 16  # an eraser, unless the bounds below call for fewer
_CANVAS_PIXELS = 2_000_000
_PAINTED_PIXELS = 200_000_000  # in all, however often the erasers cross the page
_LONGEST_SIDE = 20_000


class Eraser(NamedTuple):
    """It clears a band of this width along its (points, 2) path, or with no width, the inside."""

    xy: Floats
    width: float | None = None


def erased(xy: Floats, mark_of_point: Indices, erasers: Mapping[int, Eraser]) -> Mask:
    """For each point, whether a later eraser covers it. Marks are numbered in painting order.

    Each eraser paints its number on a canvas, so that a point needs only one look-up.
    """
    from PIL import Image, ImageDraw

    widths = np.abs([eraser.width or 0.0 for eraser in erasers.values()])
    paths = [np.asarray(eraser.xy, np.float64) for eraser in erasers.values()]
    corners = np.concatenate(paths)
    if not np.abs(corners).max() + widths.max() < MAX_COORDINATE:
        raise InkError("an eraser's position or width is out of range")
    low, size = corners.min(axis=0) - widths.max(), np.ptp(corners, axis=0) + 2 * widths.max()
    if not size.prod():
        return np.zeros(len(xy), bool)
    painted = sum(_area(path, width, size[1]) for path, width in zip(paths, widths, strict=True))
    finest = min(w or np.ptp(p, axis=0).max() / 10 for p, w in zip(paths, widths, strict=True))
    pixel = max(
        finest / _PIXELS_ACROSS,
        np.sqrt(size.prod() / _CANVAS_PIXELS),
        np.sqrt(painted / _PAINTED_PIXELS),
        size.max() / _LONGEST_SIDE,
    )
    canvas = Image.new("I", (int(size[0] / pixel) + 1, int(size[1] / pixel) + 1), -1)
    draw = ImageDraw.Draw(canvas)
    for (number, eraser), path, width in zip(erasers.items(), paths, widths / pixel, strict=True):
        points = ((path - low) / pixel).tolist()
        if eraser.width is None:
            draw.polygon([*points, points[0]], number)
            continue
        draw.line(points, number, round(width), joint="curve")
        for end in (points[0], points[-1]):
            draw.circle(end, width / 2, number)

    within = ((xy >= low) & (xy < low + size)).all(axis=1)
    column, row = ((xy[within] - low) / pixel).astype(np.intp).T
    within[within] = np.asarray(canvas)[row, column] > mark_of_point[within]
    share = np.bincount(mark_of_point, within) / np.maximum(np.bincount(mark_of_point), 1)
    return within & (share >= _GRAZED)[mark_of_point]


def _area(path: Floats, width: float, height: float) -> float:
    """A bound on what painting an eraser covers, with overlaps counted each time."""
    length = np.hypot(*np.diff(path, axis=0).T).sum()
    return float((length + len(path) * width) * width if width else length * height)
