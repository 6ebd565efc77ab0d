"""The centre line of a ring that runs up one side of a stroke and back down the other.

Two walkers leave one tip of the ring in opposite directions and meet at the other. At each step
one of them moves on by a point. Dynamic time warping chooses the moves that keep them closest
(Sakoe and Chiba, 1978), and the point midway between them traces the pen's path. Since they follow
the ring and not the picture, a stroke that crosses or retraces itself is no harder than another.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dwid_tf.ink.ink import Floats, Indices, Mask
from dwid_tf.ink.outlines.curves import Curves, concatenate, places_in
from dwid_tf.ink.outlines.rings import Rings

# Lengths are in pen widths.
_SPACING = 0.4
_WIDEST_SPACING = 4.0
# Pressure widens a stroke by less than this. A branch or a blob parts the walkers further.
_WIDEST_GAP = 2.5
# A ring starts on or beside the cap at one tip, so the tip is within this many of its points.
_TIP_REACH = 4
# Only this many positions around the best so far are followed, which makes the time linear.
_BAND = 16
# These bound the work on a hairline, and the memory on a large page.
_FEWEST_POINTS, _MOST_POINTS, _POINTS_PER_VERTEX = 16, 8192, 16
_BATCH_POINTS = 500_000


def centre_lines(rings: Rings, numbers: Indices) -> tuple[Curves, Mask]:
    """The centre lines of these rings, each from the tip at which its ring starts.

    Returns:
        The lines, and whether each ring is the outline of its line. If not, the line means nothing.
    """
    widths, perimeters = rings.widths[numbers], rings.perimeters[numbers]
    most = np.minimum(_POINTS_PER_VERTEX * rings.sizes[numbers], _MOST_POINTS)
    counts = 2 * np.ceil(np.clip(perimeters / widths / _SPACING, _FEWEST_POINTS, most) / 2)
    counts = counts.astype(np.intp)
    spacings = perimeters / counts
    counts[spacings > _WIDEST_SPACING * widths] = _FEWEST_POINTS

    longest_first = np.argsort(-counts, kind="stable")
    batch_of = np.cumsum(counts[longest_first]) // _BATCH_POINTS
    lines, gaps = [], []
    for batch in np.split(longest_first, np.flatnonzero(np.diff(batch_of)) + 1):
        one, other = _walk(rings.resampled(numbers[batch], counts[batch]), widths[batch])
        gap = np.abs(one.points - other.points)
        lines.append(_without_caps(_midway(one, other), gap[one.places % 2 == 0] / 2))
        gaps.append(one.reduce(np.maximum, gap))
    as_given = np.argsort(longest_first)
    close = np.concatenate(gaps)[as_given] <= _WIDEST_GAP * widths + spacings / 2
    return concatenate(lines).take(as_given), close & (spacings <= _WIDEST_SPACING * widths)


def _walk(rings: Curves, widths: Floats) -> tuple[Curves, Curves]:
    """Where each walker is after each step. The rings come longest first, and walk in step.

    After k steps the forward walker is at some point f and the other at f - k. The least total
    cost of getting there is D(k, f) = min(D(k - 1, f - 1), D(k - 1, f)) + cost(f, f - k).
    """
    sizes = rings.sizes
    # Each ring is laid out on both sides of its start, so that no index has to wrap.
    reach = sizes + _BAND
    around = places_in(2 * reach) - np.repeat(reach, 2 * reach)
    local = (rings.points - rings.spread(rings.points[rings.starts])) / rings.spread(widths)
    source = np.repeat(rings.starts, 2 * reach) + around % np.repeat(sizes, 2 * reach)
    bands = sliding_window_view(local.astype(np.complex64)[source], _BAND)

    low = np.flatnonzero(around == -_BAND // 2)
    from_start = np.abs(np.arange(_BAND) - _BAND // 2)
    totals = np.full((len(sizes), _BAND + 2), np.inf, np.float32)
    # The small cost settles which tip of a short stroke is its start: the nearer one.
    totals[:, 1:-1] = np.where(from_start <= _TIP_REACH, 0.05 * from_start, np.inf)
    walking = np.searchsorted(-sizes, -np.arange(1, sizes[0] + 1), side="right")
    history = []
    for step, count in enumerate(walking, 1):
        before = totals[:count]
        shifts = before.argmin(axis=1) > _BAND // 2
        low[:count] += shifts
        lows = low[:count].copy()
        aligned = np.where(shifts[:, None], before[:, 1:], before[:, :-1])
        moved, stayed = aligned[:, :-1], aligned[:, 1:]
        gaps = np.abs(bands[lows] - bands[lows - step])
        before[:, 1:-1] = np.minimum(moved, stayed) + gaps
        history.append((lows, moved < stayed))

    walks = Curves(np.empty(0, complex), sizes + 1)
    forward = np.empty(walks.sizes.sum(), np.intp)
    at, rows = low + totals[:, 1:-1].argmin(axis=1), np.arange(len(sizes))
    for step, (lows, moves) in reversed(list(enumerate(history, 1))):
        count = len(lows)
        forward[walks.starts[:count] + step] = at[:count]
        at[:count] -= moves[rows[:count], at[:count] - lows]
    forward[walks.starts] = at
    return (
        Curves(rings.points[source[forward]], walks.sizes),
        Curves(rings.points[source[forward - walks.places]], walks.sizes),
    )


def _midway(one: Curves, other: Curves) -> Curves:
    """The points between the walkers at every second step, which evens out their taking turns."""
    middles = (one.points + other.points) / 2
    smooth = (np.roll(middles, 1) + 2 * middles + np.roll(middles, -1)) / 4
    smooth[one.starts], smooth[one.ends] = middles[one.starts], middles[one.ends]
    return Curves(smooth, one.sizes).keep(one.places % 2 == 0)


def _without_caps(lines: Curves, radii: Floats) -> Curves:
    """Lines that run from tip to tip, cut back to where the pen's centre began and ended.

    A cap is the part of the line that is nearer to the tip than to the sides.
    """
    places, middle = lines.places, lines.spread(lines.sizes // 2)
    points, kept = lines.points.copy(), np.ones(len(places), bool)
    for tips, inwards in (lines.starts, 1), (lines.ends, -1):
        depths = np.abs(places - lines.spread(places[tips]))
        excess = np.abs(lines.points - lines.spread(lines.points[tips])) - radii
        past = (depths > 1) & (excess >= 0) | (depths >= middle)
        first = tips + inwards * lines.reduce(np.minimum, np.where(past, depths, middle))
        last = first - inwards
        rise = np.maximum(excess[first] - excess[last], np.finfo(float).tiny)
        share = np.clip(-excess[last], 0, rise) / rise
        points[last] += share * (lines.points[first] - lines.points[last])
        kept &= depths >= lines.spread(depths[last])
    return Curves(points, lines.sizes).keep(kept)
