"""The handwriting among the paths of a PDF page or an SVG drawing."""

from itertools import groupby

import numpy as np

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.formats.colours import is_highlighter
from dwid_tf.ink.formats.drawing import sorting
from dwid_tf.ink.formats.drawing.paths import Drawing
from dwid_tf.ink.formats.drawing.runs import TOUCHING, Runs
from dwid_tf.ink.formats.erasers import Eraser
from dwid_tf.ink.formats.pages import Mark, Stroke
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import MAX_COORDINATE, Floats, Mask
from dwid_tf.ink.limits import check_trace_count

_INVISIBLE = 0.01
_FEWEST_LINES_ALONE = 10
_LEFT_OUT = "filled shapes from which no pen's path can be recovered were left out"


class OutlinesError(NoInkError):
    """Most of a page's ink is filled shapes that do not show how the pen moved."""


def marks_in(drawing: Drawing, source: Source, cropped: bool = False) -> list[Mark]:
    """The pen's strokes and the erasers, in painting order.

    Args:
        cropped: whether what lies wholly off the page is no part of it.

    Raises:
        OutlinesError: if the paths of most of the ink cannot be recovered.
    """
    if not len(drawing.nodes):
        return []
    if not np.abs(drawing.nodes).max() <= MAX_COORDINATE:
        raise InkError(f"a coordinate is not finite, or is past the limit of {MAX_COORDINATE:g}")
    runs = Runs(drawing)
    shown = (runs.opacity > _INVISIBLE) & ~sorting.page_sized(runs, drawing)
    if cropped:
        shown &= ((runs.high >= 0) & (runs.low <= drawing.size)).all(axis=1)
    erasers = shown & sorting.erasers(runs, drawing)
    highlights = shown & is_highlighter(
        runs.colour, runs.opacity, runs.width * drawing.mm, runs.paint.blended
    )
    if (highlights & ~runs.plain).any():
        source.note("highlighter was left out")
    inked = shown & ~erasers & ~highlights
    contours = sorting.contours(runs, inked)
    lines = sorting.pen_lines(runs, inked & ~runs.filled & ~contours, drawing)
    rings = sorting.pen_outlines(
        runs, inked & runs.filled | contours & ~_edges_of_fills(runs), drawing
    )
    check_trace_count(int(lines.sum() + erasers.sum()))

    marks: list[tuple[int, Mark]] = [(n, Stroke(runs.points(n))) for n in _numbers(lines)]
    if rings.any():
        try:
            marks += _recovered(runs, rings, source)
        except OutlinesError:
            # Some pens of one app give lines and others outlines, and the lines are still true.
            if (lines & ~runs.plain).sum() < _FEWEST_LINES_ALONE:
                raise
            source.note(_LEFT_OUT)
    if not marks:
        return []
    if (inked & ~runs.filled & ~lines & ~contours).any():
        source.note("lines that are no handwriting, such as rules and figures, were left out")
    for n in _numbers(erasers[min(n for n, _ in marks) :], min(n for n, _ in marks)):
        marks.append((n, Eraser(runs.points(n), None if runs.filled[n] else runs.width[n])))
    return [mark for _, mark in sorted(marks, key=lambda each: each[0])]


def _numbers(mask: Mask, first: int = 0) -> list[int]:
    return (np.flatnonzero(mask) + first).tolist()


def _edges_of_fills(runs: Runs) -> Mask:
    """Lines that only trace a ring that the path before them filled."""
    rings = np.bincount(runs.path)[runs.path]
    twin = np.maximum(np.arange(len(rings)) - rings, 0)
    return runs.filled[twin] & np.isclose(runs.low[twin], runs.low).all(axis=1)


def _recovered(runs: Runs, rings: Mask, source: Source) -> list[tuple[int, Mark]]:
    """The strokes within outlines, each with the number of its first ring."""
    from dwid_tf.ink.outlines import pen_paths

    check_trace_count(int(rings.sum()))
    shapes = [list(shape) for _, shape in groupby(_numbers(rings), runs.path.__getitem__)]
    found = pen_paths([[runs.points(ring) for ring in shape] for shape in shapes])
    # An outline is twice as long as its stroke.
    lengths = np.array([runs.length[shape].sum() / 2 for shape in shapes])
    lost = np.array([not paths for paths in found])
    if lengths[lost].sum() > lengths[~lost].sum():
        raise OutlinesError(
            "most of its ink is filled shapes from which the pen's path cannot be recovered; "
            "use the app's own file, or export with strokes or annotations left editable"
        )
    if lost.any():
        source.note(_LEFT_OUT)
    source.note("the pen's path was recovered from filled outlines")

    strokes: list[tuple[int, list[Floats]]] = []
    for shape, paths in zip(shapes, found, strict=True):
        for path in paths:
            reach = TOUCHING * runs.width[shape[0]]
            if strokes and np.abs(strokes[-1][1][-1][-1] - path[0]).max() <= reach:
                strokes[-1][1].append(path)
            else:
                strokes.append((shape[0], [path]))
    return [
        (ring, Stroke(np.concatenate([first, *(part[1:] for part in rest)])))
        for ring, (first, *rest) in strokes
    ]
