"""Each ring as a line: a point for a disc, the axis of a quadrilateral, or else its fold."""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.ink.outlines.curves import Curves, concatenate
from dwid_tf.ink.outlines.folding import Folds, fold
from dwid_tf.ink.outlines.rings import Rings

# A ring whose stroke is shorter than this many pen widths is one point of the path.
_SHORTEST_LINE = 0.7


def centre_lines(rings: Rings) -> Folds:
    """The line of each ring. One that was not folded has no lead, which is given as NaN."""
    count = len(rings.sizes)
    parts, place = [Curves(rings.centres, np.ones(count, np.intp))], np.arange(count)
    outlined, widths, leads = np.ones(count, bool), rings.widths.copy(), np.full(count, np.nan)
    if len(quads := np.flatnonzero(rings.quads)):
        axes, widths[quads] = _axes(rings, quads)
        place[quads] = count + np.arange(len(quads))
        parts.append(axes)
    if len(long := np.flatnonzero(~rings.quads & (rings.lengths >= _SHORTEST_LINE * rings.widths))):
        lines, outlined[long], widths[long], leads[long] = fold(rings.take(long))
        place[long] = count + len(quads) + np.arange(len(long))
        parts.append(lines)
    return Folds(concatenate(parts).take(place), outlined, widths, leads)


def _axes(rings: Rings, quads: Indices) -> tuple[Curves, Floats]:
    """The line between the two opposite sides that each quad shares with others, and its width.

    A quad may be wider than it is long, so only its neighbours show which way the pen went. A side
    is shared if its middle is the centre of a disc, or the middle of another quad's side.
    """
    corners = rings.points[rings.starts[quads, None] + np.arange(5)]
    middles = (corners[:, :-1] + corners[:, 1:]) / 2
    joints = np.repeat(rings.centres[:, None], 4, axis=1)
    joints[quads] = middles
    misses = np.zeros((len(quads), 2))
    for step in -1, 1:
        beside = np.clip(quads + step, 0, len(joints) - 1)
        gaps = np.abs(middles[:, :, None] - joints[beside, None, :]).min(axis=2)
        misses += (
            np.minimum(gaps[:, :2], gaps[:, 2:])
            * (rings.shapes[beside] == rings.shapes[quads])[:, None]
        )
    rows, first = np.arange(len(quads))[:, None], misses.argmin(axis=1)[:, None]
    sides = first + (0, 2)
    widths = np.abs(np.diff(corners))[rows, sides].mean(axis=1)
    return Curves(middles[rows, sides].ravel(), np.full(len(quads), 2)), widths
