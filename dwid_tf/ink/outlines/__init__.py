"""The pen's path, recovered from strokes that an app exported as filled outlines."""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats, Mask
from dwid_tf.ink.outlines import folding, joining, screening
from dwid_tf.ink.outlines.curves import Curves, concatenate
from dwid_tf.ink.outlines.rings import Rings

# A ring whose stroke is shorter than this many pen widths is one point of the path.
_SHORTEST_LINE = 0.7


def pen_paths(shapes: Sequence[Sequence[Floats]]) -> list[list[Floats]]:
    """Recover the pen's strokes, with their direction, from the filled paths of one page.

    Args:
        shapes: the page's filled paths in painting order. Each is given as its closed rings:
            (points, 2) arrays with curves finely flattened, whose start and direction are as in
            the file.

    Returns:
        For each shape, its strokes as (points, 2) arrays in writing order. The list is empty for
        a shape that is no pen stroke, such as a box or a typeset glyph, and for one that no longer
        shows how it was written. Where an app paints one stroke as many shapes, each shape's part
        starts exactly where the part before it ends.
    """
    rings = Rings.of(shapes)
    if rings is None:
        return [[] for _ in shapes]
    lines, outlined = _lines(rings)
    if outlined.any() and joining.run_backwards(lines.take(np.flatnonzero(outlined))):
        lines = lines.reversed(outlined)
    lines, continues = joining.chained(lines, rings)
    wanted = screening.written(rings, outlined, continues)
    return joining.strokes(lines, rings, continues, wanted, len(shapes))


def _lines(rings: Rings) -> tuple[Curves, Mask]:
    """Each ring's centre line or centre, and whether the ring is its outline."""
    count = len(rings.sizes)
    centres, outlined = Curves(rings.centres, np.ones(count, np.intp)), np.ones(count, bool)
    long = np.flatnonzero(rings.lengths >= _SHORTEST_LINE * rings.widths)
    if not len(long):
        return centres, outlined
    lines, outlined[long] = folding.centre_lines(rings, long)
    order = np.arange(count)
    order[long] = count + np.arange(len(long))
    return concatenate([centres, lines]).take(order), outlined
