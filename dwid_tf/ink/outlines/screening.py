"""Which of a page's filled shapes are pen strokes whose outlines still show how they were written.

One shape says little: a typeset "c" is a fine stroke, and so is a simple stroke whose outline a
drawing program has merged and started anew. Such shapes come in runs, among others that no pen
made, so each shape is also judged by its neighbours in painting order.
"""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Mask
from dwid_tf.ink.outlines.rings import Rings

# A shape is trusted if this share of this many shapes, just before or just after it, are strokes.
_NEIGHBOURS, _AGREEMENT = 20, 0.8
# A hand never makes the same shape this often. Twice may be a copy.
_TYPESET_REPEATS = 3
# A shape shorter than this many of its widths is a dot, and says nothing about its neighbours.
_DOT_LENGTH = 2.0
# A dot is at most this many times as wide as the page's usual stroke.
_WIDEST_DOT = 3.0


def written(rings: Rings, outlined: Mask, continues: Mask) -> Mask:
    """Whether each ring is part of a pen stroke that can be trusted.

    Args:
        rings: all of a page's rings.
        outlined: whether each is the outline of its centre line.
        continues: whether its line goes on from the line before.
    """
    firsts = np.flatnonzero(np.diff(rings.shapes, prepend=-1))
    counts = np.diff(firsts, append=len(outlined))

    def total(values: Floats | Mask) -> Floats:
        return np.add.reduceat(values.astype(float), firsts)

    perimeters = total(rings.perimeters)
    widths = total(rings.widths * rings.perimeters) / perimeters
    piece = total(continues | np.append(continues[1:], False)) > 0
    dot = ~piece & (total(rings.lengths) < _DOT_LENGTH * widths)
    box = ~piece & (total(rings.boxes) == counts)
    stroke = total(rings.perimeters * outlined) > _AGREEMENT * perimeters
    stroke &= total(_holes(rings, firsts, counts)) == 0
    stroke &= piece & (counts == 1) | ~_repeated(perimeters, total(np.abs(rings.areas)))

    voters = np.flatnonzero(~dot & ~box)
    if not len(voters):
        return np.zeros(len(outlined), bool)
    trusted = np.maximum(*_shares_around(stroke[voters])) >= _AGREEMENT
    trusted &= ~_restarted(rings.bounds[firsts[voters]], widths[voters], piece[voters])
    chosen = np.zeros(len(firsts), bool)
    chosen[voters] = stroke[voters] & trusted
    if chosen.any():
        previous = np.maximum(np.searchsorted(voters, np.arange(len(firsts))) - 1, 0)
        small = widths <= _WIDEST_DOT * np.median(widths[chosen])
        chosen |= dot & small & trusted[previous]
    return np.repeat(chosen, counts) & outlined


def _holes(rings: Rings, firsts: Indices, counts: Indices) -> Mask:
    """Whether each ring lies inside the largest of its shape, and turns the other way."""
    largest = np.lexsort((-np.abs(rings.areas), rings.shapes))[firsts].repeat(counts)
    starts = rings.points[rings.starts]
    edges = rings.bounds + np.column_stack([-starts.real, -starts.imag, starts.real, starts.imag])
    return (edges < edges[largest]).all(axis=1) & (rings.areas * rings.areas[largest] < 0)


def _repeated(perimeters: Floats, areas: Floats) -> Mask:
    """Whether several shapes have the same perimeter and area as each one, to four digits."""
    keys = np.round(np.log(perimeters) * 2e3) + 1j * np.round(np.log(areas) * 2e3)
    _, kinds, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[kinds] >= _TYPESET_REPEATS


def _restarted(bounds: Floats, widths: Floats, piece: Mask) -> Mask:
    """Whether each shape is in a run whose rings all start at their top, or all at another side.

    Programs that merge or trace shapes sweep across them, and the pen's direction is lost.
    """
    at_side = (bounds <= 0.02 * widths[:, None]) & ~piece[:, None]
    if len(bounds) < _NEIGHBOURS // 2:
        return np.zeros(len(bounds), bool)
    shares = [np.maximum(*_shares_around(side)) for side in at_side.T]
    return np.max(shares, axis=0) >= _AGREEMENT


def _shares_around(votes: Mask) -> tuple[Floats, Floats]:
    """The share of true votes in the run that ends at each vote, and in the run that it starts."""
    size = min(_NEIGHBOURS, len(votes))
    shares = np.convolve(votes, np.ones(size), "valid") / size
    return np.pad(shares, (size - 1, 0), "edge"), np.pad(shares, (0, size - 1), "edge")
