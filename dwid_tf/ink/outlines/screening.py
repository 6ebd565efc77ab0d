"""Which of a page's filled shapes are pen strokes whose outlines still show how they were written.

One shape says little: a typeset "c" is a fine stroke, and so is a simple stroke whose outline a
drawing program has merged and started anew. Such shapes come in runs, among others that no pen
made, so each shape is also judged by its neighbours in painting order.
"""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Mask
from dwid_tf.ink.outlines.folding import Folds
from dwid_tf.ink.outlines.rings import Rings

# A shape is trusted if this share of this many shapes, just before or just after it, are strokes.
_AGREEMENT, _NEIGHBOURS = 0.8, 20
# Where a ring starts is weaker evidence, so it is taken from more shapes.
_START_NEIGHBOURS = 60
# An app starts this share of its rings alike: within a span of this many widths from the tip.
_ALIKE, _START_SPAN = 0.7, 1.0
# A sweep starts this share of its rings at one side of their bounds, to within this many widths.
_SWEPT, _AT_SIDE = 0.8, 0.02
# A hand never makes the same shape this often. Twice may be a copy.
_TYPESET_REPEATS = 3
# A shape shorter than this many of its widths is a dot. More in a row are a pattern on the paper.
_DOT_LENGTH, _MOST_DOTS = 2.0, 15
# A stroke's piece may be an upright box, but this many in a row are the cells of a table.
_TABLE_CELLS = 6
# A blob is this many times as wide as the page's usual stroke, and no more times as long as wide.
_BLOB = 4.0


def written(rings: Rings, folds: Folds, continues: Mask) -> Mask:
    """Whether each ring is part of a pen stroke that can be trusted.

    Args:
        rings: all of a page's rings.
        folds: their lines.
        continues: whether each line goes on from the one before.
    """
    firsts = np.flatnonzero(np.diff(rings.shapes, prepend=-1))
    counts = np.diff(firsts, append=len(continues))

    def total(values: Floats | Mask) -> Floats:
        return np.add.reduceat(values.astype(float), firsts)

    perimeters = total(rings.perimeters)
    widths = total(folds.widths * rings.perimeters) / perimeters
    in_pieces = total(continues | np.append(continues[1:], False)) > counts / 2
    is_piece = in_pieces & (counts == 1)
    dot = ~in_pieces & (total(rings.lengths >= _DOT_LENGTH * folds.widths) == 0)
    box = total(rings.boxes) == counts
    box &= ~is_piece | (_best_share(box, _TABLE_CELLS) == 1)
    stroke = total(rings.perimeters * folds.outlined) > _AGREEMENT * perimeters
    stroke &= total(_holes(rings, firsts, counts)) == 0
    stroke &= is_piece | ~_repeated(perimeters, total(np.abs(rings.areas)))

    voters, chosen = np.flatnonzero(~dot & ~box), np.zeros(len(firsts), bool)
    trusted = _best_share(stroke[voters], _NEIGHBOURS) >= _AGREEMENT
    chosen[voters] = stroke[voters] & trusted
    # The order of a stroke's pieces gives its direction. A single ring has only its start.
    whole = voters[stroke[voters] & ~in_pieces[voters]]
    chosen[whole] &= _start_with_the_pen(rings, folds, firsts[whole])
    if chosen.any():
        chosen |= _among(dot, chosen) & (counts <= _MOST_DOTS)
        narrow = widths <= _BLOB * np.median(widths[chosen & ~dot])
        chosen &= narrow | (total(rings.lengths) > _BLOB * widths)
    return np.repeat(chosen, counts) & folds.outlined


def _holes(rings: Rings, firsts: Indices, counts: Indices) -> Mask:
    """Whether each ring turns against one around it: the one before, or its shape's largest."""
    largest = np.lexsort((-np.abs(rings.areas), rings.shapes))[firsts].repeat(counts)
    previous = np.maximum(np.arange(len(largest)) - 1, firsts.repeat(counts))
    starts = rings.points[rings.starts]
    sides = rings.bounds + np.column_stack([-starts.real, -starts.imag, starts.real, starts.imag])
    inside = [
        (sides < sides[outer]).all(axis=1)
        & (rings.areas * rings.areas[outer] < 0)
        & ~rings.quads[outer]
        for outer in (largest, previous)
    ]
    return np.logical_or(*inside) & ~rings.quads


def _repeated(perimeters: Floats, areas: Floats) -> Mask:
    """Whether several shapes have each one's perimeter and area, to a twentieth of a percent."""
    keys = np.round(np.log(perimeters) * 2e3) + 1j * np.round(np.log(areas) * 2e3)
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[kinds] >= _TYPESET_REPEATS


def _start_with_the_pen(rings: Rings, folds: Folds, numbers: Indices) -> Mask:
    """Whether each of these rings is in a run whose starts show where the pen came down.

    An app starts every ring at the same place on the cap. A program that merges or traces shapes
    starts them anywhere, or where its sweep across the page first meets them.
    """
    if len(numbers) < _NEIGHBOURS // 2:
        return np.ones(len(numbers), bool)
    leads = folds.leads[numbers]
    spans = [~(np.abs(leads - lead) > _START_SPAN / 2) for lead in np.linspace(-1, 1, 9)]
    sides = (rings.bounds[numbers] <= _AT_SIDE * folds.widths[numbers, None]).T
    alike, swept = (
        np.max([_best_share(votes, _START_NEIGHBOURS) for votes in kinds], axis=0)
        for kinds in (spans, sides)
    )
    return (alike >= _ALIKE) & (swept < _SWEPT)


def _among(dots: Mask, strokes: Mask) -> Mask:
    """The dots that come in a short run just before or after a stroke."""
    others = np.concatenate([[-1], np.flatnonzero(~dots), [len(dots)]])
    after = np.searchsorted(others, np.arange(len(dots)))
    is_stroke = np.pad(strokes, 1)[others + 1]
    short = others[after] - others[after - 1] - 1 <= _MOST_DOTS
    return dots & short & (is_stroke[after - 1] | is_stroke[after])


def _best_share(votes: Mask, size: int) -> Floats:
    """The share of true votes in the run that each vote ends, or starts if that is more."""
    size, sums = min(size, len(votes)), np.append(0, np.cumsum(votes))
    ending = np.maximum(np.arange(len(votes)) + 1 - size, 0)
    starting = np.minimum(np.arange(len(votes)), len(votes) - size)
    return np.maximum(*(sums[at + size] - sums[at] for at in (ending, starting))) / max(size, 1)
