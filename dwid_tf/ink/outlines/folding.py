"""The centre line of a ring that runs up one side of a stroke and back down the other.

Two walkers leave one tip of the ring in opposite directions and meet at the other. Each guesses
that the pen's centre is half a width inside the ring, and at each step one of them moves on by a
point. Dynamic time warping chooses the moves that keep their guesses closest. Wherever they face
each other across the stroke, the pen passed between them. They follow the ring and not the
picture, so a stroke that crosses or retraces itself is no harder than another.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dwid_tf.ink.ink import Floats, Indices, Mask
from dwid_tf.ink.outlines.curves import Curves, Points, concatenate, places_in
from dwid_tf.ink.outlines.rings import Rings

# Lengths are in pen widths.
_SPACING, _WIDEST_SPACING = 0.3, 4.0
# Pressure widens a stroke by less than this. A branch or a blob parts the walkers further.
_WIDEST_GAP = 2.5
# The cosine of the greatest angle between a walker's inward normal and the way to the other.
_FACING = 0.7
# Walkers who round a cap, some apps' more than once, put its centre anywhere within this distance.
_CAP_SCATTER = 0.25
# A ring starts on or beside the cap at one tip, so the tip is within this many of its points.
_TIP_REACH = 5
# Only this many positions around the best so far are followed, which makes the time linear.
_BAND = 20
# These bound the work on a hairline, and the memory on a large page.
_FEWEST_POINTS, _MOST_POINTS, _POINTS_PER_VERTEX = 16, 8192, 16
_BATCH_POINTS = 1_000_000


class Folds(NamedTuple):
    """What folding makes of some rings."""

    lines: Curves  # each from the tip at which its ring starts
    outlined: Mask  # whether the ring is its line's outline; if not, the line means nothing
    widths: Floats
    leads: Floats  # how far along the ring that tip is from the ring's start, in widths


def fold(rings: Rings) -> Folds:
    """The centre line of each ring."""
    batch_of = np.cumsum(_point_limits(rings)) // _BATCH_POINTS
    batches = np.split(np.arange(len(batch_of)), np.flatnonzero(np.diff(batch_of)) + 1)
    lines, *others = zip(*(_fold_batch(rings.take(batch)) for batch in batches), strict=True)
    return Folds(concatenate(lines), *map(np.concatenate, others))


def _fold_batch(given: Rings) -> Folds:
    rings = _without_zigzags(given)
    counts, widths = (
        _point_counts(rings, _point_limits(given)),
        np.maximum(rings.widths, given.widths / 2),
    )
    even, spacings = rings.resampled(counts), rings.perimeters / counts
    before, after = even.neighbours_in_rings()
    inwards = _unit(after - before) * even.spread(1j * np.sign(given.areas))
    # Smoothing and resampling have pulled each bend inwards, by about this much.
    even = Curves(even.points + (2 * even.points - before - after) / 2, counts)
    guesses = (even.points - even.spread(even.points[even.starts])) / even.spread(widths)
    forward, backward = _walk(Curves(guesses + inwards / 2, counts))

    across = even.points[backward] - even.points[forward]
    # The centre of the circle that touches both sides. It is midway only where they are parallel.
    onwards = np.abs(across) * (inwards[forward] + inwards[backward]) / 4
    middles = Curves(even.points[forward] + across / 2 + onwards, counts + 1)
    way = _unit(across).conj()
    facing = np.minimum((way * inwards[forward]).real, -(way * inwards[backward]).real) > _FACING
    outlined = middles.reduce(np.maximum, np.abs(across)) <= _WIDEST_GAP * widths + spacings / 2
    outlined &= spacings <= _WIDEST_SPACING * widths
    never = ~middles.reduce(np.logical_or, facing)
    facing[(middles.starts + counts // 2)[never]] = True
    lines = _thinned(middles.keep(facing), widths)
    tips = (forward[middles.starts] - even.starts + counts // 2) % counts - counts // 2
    return Folds(lines, outlined & ~never, widths, tips * spacings / widths)


def _thinned(lines: Curves, widths: Floats) -> Curves:
    """Every second point, since the walkers take turns, and one point for each cap."""
    kept = lines.places % 2 == 0
    for tips in lines.starts, lines.ends:
        kept &= np.abs(lines.points - lines.spread(lines.points[tips])) > lines.spread(
            _CAP_SCATTER * widths
        )
    kept[lines.starts] = kept[lines.ends] = True
    return lines.keep(kept)


def _unit(vectors: Points) -> Points:
    return vectors * (1 / (np.abs(vectors) + np.finfo(float).tiny))


def _point_limits(rings: Rings) -> Indices:
    return np.minimum(_POINTS_PER_VERTEX * rings.sizes, _MOST_POINTS)


def _point_counts(rings: Rings, most: Indices) -> Indices:
    wanted = rings.perimeters / np.maximum(_SPACING * rings.widths, rings.perimeters / most)
    return np.maximum(wanted, _FEWEST_POINTS).round().astype(np.intp)


def _without_zigzags(rings: Rings) -> Rings:
    """Slightly smoothed rings. OneNote's zigzag inside each bend, which can double a perimeter."""
    even = rings.resampled(_point_counts(rings, _point_limits(rings)))
    smooth = (sum(even.neighbours_in_rings()) + 2 * even.points) / 4
    return Rings(
        np.insert(smooth, even.ends + 1, smooth[even.starts]), even.sizes + 1, rings.shapes
    )


def _walk(guesses: Curves) -> tuple[Indices, Indices]:
    """The points at which the two walkers start and stand after each step, ring by ring.

    After k steps the forward walker is at some point f and the other at f - k. With the guesses g,
    the least cost of getting there is D(k, f) = min(D(k-1, f-1), D(k-1, f)) + |g(f) - g(f-k)|.
    """
    # Each ring is laid out on both sides of its start, so that no index has to wrap.
    room = guesses.sizes + _BAND
    around = places_in(2 * room) - np.repeat(room, 2 * room)
    source = np.repeat(guesses.starts, 2 * room) + around % np.repeat(guesses.sizes, 2 * room)
    bands = sliding_window_view(guesses.points.astype(np.complex64)[source], _BAND)

    # All rings take each step together. With the longest first, those still walking are a slice.
    order = np.argsort(-guesses.sizes, kind="stable")
    walking = np.searchsorted(-guesses.sizes[order], -np.arange(guesses.sizes.max()))
    low = np.flatnonzero(around == -_BAND // 2)[order]
    from_start = np.abs(np.arange(_BAND) - _BAND // 2)
    totals = np.full((len(order), _BAND + 2), np.inf, np.float32)
    # The small cost settles which tip of a short stroke is its start: the nearer one.
    totals[:, 1:-1] = np.where(from_start <= _TIP_REACH, 0.05 * from_start, np.inf)
    history = []
    for step, count in enumerate(walking, 1):
        before = totals[:count]
        shifts = before.argmin(axis=1) > _BAND // 2
        lows = low[:count] = low[:count] + shifts
        aligned = np.where(shifts[:, None], before[:, 1:], before[:, :-1])
        moved, stayed = aligned[:, :-1], aligned[:, 1:]
        before[:, 1:-1] = np.minimum(moved, stayed) + np.abs(bands[lows] - bands[lows - step])
        history.append((step, lows, moved < stayed))

    firsts, rows = guesses.starts[order] + order, np.arange(len(order))
    forward = np.empty(len(guesses.points) + len(order), np.intp)
    at = low + totals[:, 1:-1].argmin(axis=1)
    for step, lows, moves in reversed(history):
        count = len(lows)
        forward[firsts[:count] + step] = at[:count]
        at[:count] -= moves[rows[:count], at[:count] - lows]
    forward[firsts] = at
    return source[forward], source[forward - places_in(guesses.sizes + 1)]
