"""The pen's path, recovered from strokes that an app exported as filled outlines."""

from collections.abc import Sequence

from dwid_tf.ink.ink import Floats
from dwid_tf.ink.outlines import joining, screening
from dwid_tf.ink.outlines.lines import centre_lines
from dwid_tf.ink.outlines.rings import Rings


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
    folds = centre_lines(rings)
    lines, continues = joining.chained(joining.forwards(folds), folds.widths, rings.shapes)
    wanted = screening.written(rings, folds, continues)
    found: list[list[Floats]] = [[] for _ in shapes]
    for first, stroke in joining.strokes(lines, continues, wanted, rings.shapes):
        found[rings.shapes[first]].append(stroke)
    return found
