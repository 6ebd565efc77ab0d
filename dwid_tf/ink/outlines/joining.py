"""Pen strokes from the centre lines of rings: which way they run, and which are one stroke."""

from collections.abc import Iterator

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Mask
from dwid_tf.ink.outlines.curves import Curves
from dwid_tf.ink.outlines.folding import Folds

# Pieces of one stroke end within this many pen widths of each other.
_TOUCHING = 1.5
# Rings are pieces if this share of them touch the next: those of one shape, or this many shapes.
_MOSTLY, _FEWEST_LINKS = 0.7, 10
# A piece is turned round if that closes its gaps by this many pen widths.
_CLEARLY = 0.5
# Every app that we know starts a ring where the pen came down. To conclude the opposite takes
# this many standard deviations of a sign test.
_BACKWARDS = 3.0


def forwards(folds: Folds) -> Curves:
    """The lines, all turned round if the app starts its rings where the pen lifted.

    In any script, and whichever way the page is turned, a stroke tends to start near the end of
    the one before. Run backwards, it would end near the start of the one before.
    """
    lines = folds.lines
    first, last = (lines.points[tips[folds.outlined]] for tips in (lines.starts, lines.ends))
    votes = np.sign(np.abs(first[1:] - last[:-1]) - np.abs(last[1:] - first[:-1]))
    backwards = votes.sum() > _BACKWARDS * np.sqrt(np.count_nonzero(votes))
    return lines.reversed(folds.outlined) if backwards else lines


def chained(lines: Curves, widths: Floats, shapes: Indices) -> tuple[Curves, Mask]:
    """The lines, with pieces of a stroke turned to follow on, and whether each continues the last.

    GoodNotes starts a piece at either end, so only the order of its pieces gives the direction.
    """
    tips = lines.points[np.column_stack([lines.starts, lines.ends])]
    reach = _TOUCHING * np.maximum(widths[1:], widths[:-1])
    # gaps[n, i, j] is from tip i of line n to tip j of the next line.
    gaps = np.abs(tips[:-1, :, None] - tips[1:, None, :])
    touching, apart = gaps.min(axis=(1, 2)) <= reach, np.diff(shapes) > 0
    # Separate strokes touch now and then. Where most rings do, they are pieces of strokes.
    group = np.where(apart, 0, shapes[1:] + 1)
    most = np.bincount(group, touching - _MOSTLY) > 0
    linked = touching & most[group] & (~apart | (np.count_nonzero(apart) >= _FEWEST_LINKS))

    onward = np.pad(gaps.min(axis=2) * linked[:, None], ((0, 1), (0, 0)))
    backward = np.pad(gaps.min(axis=1) * linked[:, None], ((1, 0), (0, 0)))
    as_given, turned = backward[:, 0] + onward[:, 1], backward[:, 1] + onward[:, 0]
    lines = lines.reversed(turned + _CLEARLY * widths < as_given)
    follows = np.abs(lines.points[lines.starts[1:]] - lines.points[lines.ends[:-1]]) <= reach
    return lines, np.append(False, linked & follows)


def strokes(
    lines: Curves, continues: Mask, wanted: Mask, shapes: Indices
) -> Iterator[tuple[int, Floats]]:
    """The wanted lines joined into strokes within each shape, each with its first line's number."""
    joined = np.flatnonzero(continues[1:] & wanted[1:] & wanted[:-1]) + 1
    # Two lines meet midway between their ends. A single point stays, and is reached from the last.
    points, sizes = lines.points.copy(), lines.sizes.copy()
    longer, single = joined[sizes[joined] > 1], joined[sizes[joined] == 1]
    meeting = (points[lines.starts[longer]] + points[lines.ends[longer - 1]]) / 2
    points[lines.starts[longer]] = points[lines.ends[longer - 1]] = meeting
    points = np.insert(points, lines.starts[single], points[lines.ends[single - 1]])
    sizes[single] += 1
    lines = Curves(points, sizes)

    inside = joined[shapes[joined] == shapes[joined - 1]]
    kept = np.ones(len(points), bool)
    kept[lines.starts[inside]] = False
    lines = lines.keep(kept)
    heads = np.delete(np.arange(len(sizes)), inside)
    whole = Curves(lines.points, np.add.reduceat(lines.sizes, heads))
    pairs = zip(heads.tolist(), whole.arrays(), strict=True)
    return ((head, stroke) for head, stroke in pairs if wanted[head])
