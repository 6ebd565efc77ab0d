"""Each ring as a line: a point for a disc, the axis of a quadrilateral, or else its fold."""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.ink.outlines.curves import Curves, concatenate
from dwid_tf.ink.outlines.folding import Folds, fold
from dwid_tf.ink.outlines.rings import Rings

# A ring whose stroke is shorter than this many pen widths is one point of the path.
_SHORTEST_LINE = 0.7
# A quad is a piece of a stroke if it meets a neighbour to within this share of its shortest side.
_JOINT = 0.5


def centre_lines(rings: Rings) -> Folds:
    """The line of each ring. One that was not folded has no lead, which is given as NaN."""
    count = len(rings.sizes)
    outlined, widths, leads = np.ones(count, bool), rings.widths.copy(), np.full(count, np.nan)
    quads, axes, quad_widths = _jointed_quads(rings)
    parts, place = [Curves(rings.centres, np.ones(count, np.intp)), axes], np.arange(count)
    widths[quads], place[quads] = quad_widths, count + np.arange(len(quads))
    is_long = rings.lengths >= _SHORTEST_LINE * rings.widths
    is_long[quads] = False
    if len(long := np.flatnonzero(is_long)):
        lines, outlined[long], widths[long], leads[long] = fold(rings.take(long))
        place[long] = count + len(quads) + np.arange(len(long))
        parts.append(lines)
    return Folds(concatenate(parts).take(place), outlined, widths, leads)


def _jointed_quads(rings: Rings) -> tuple[Indices, Curves, Floats]:
    """The quads that are pieces of strokes: their numbers, their axes and their widths.

    A quad may be wider than it is long, so only its neighbours show which way the pen went. The pen
    crossed the sides whose middle is the centre of a disc, or the middle of another quad's side.
    """
    quads = np.flatnonzero(rings.quads)
    corners = rings.points[rings.starts[quads, None] + np.arange(5)]
    middles, sides = (corners[:, :-1] + corners[:, 1:]) / 2, np.abs(np.diff(corners))
    joints = np.repeat(np.pad(rings.centres, 1, constant_values=np.inf)[:, None], 4, axis=1)
    joints[quads + 1] = middles
    beside = np.hstack([joints[quads], joints[quads + 2]])
    gaps = np.abs(middles[:, :, None] - beside[:, None, :]).min(axis=2)
    rows = np.flatnonzero(gaps.min(axis=1) <= _JOINT * sides.min(axis=1))
    crossed = rows[:, None], gaps[rows].argmin(axis=1)[:, None] % 2 + (0, 2)
    axes = Curves(middles[crossed].ravel(), np.full(len(rows), 2))
    return quads[rows], axes, sides[crossed].mean(axis=1)
