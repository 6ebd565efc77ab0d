"""Evening out how devices sample: noise and pixel steps at high rates, and corners at low ones."""

from dataclasses import replace

import numpy as np

from dwid_tf.ink.ink import Floats, Ink, starts_of
from dwid_tf.segmentation.heights import stroke_height

_MIN_SHORTENING = 0.01  # a path that smoothing shortens by less has no noise worth removing
_MAX_PASSES = 6  # each reaches twice as far as the last
_DWELL = 1.25  # repeated points gather at corners, so they count for a little more
_MAX_NOISE = 0.1  # in stroke heights; a wider zigzag is the writing itself, sparsely sampled
_SPARSE_STEP = 0.42  # in stroke heights
_FILLED_STEP = 0.15
_MAX_PARTS = 8
_MAX_TANGENT = 1.5  # over its step


def without_noise(ink: Ink) -> Ink:
    """Average each point with its neighbours, as widely as that removes noise rather than shape.

    Smoothing shortens a path. Each doubling of its reach takes less length from the noise than the
    last did, and more from the letters. It stops where the two balance, which needs no unit of
    length and no clock. Clean ink is returned as it is.
    """
    is_new = ink.step_lengths > 0
    is_new[ink.stroke_starts] = True
    moving = ink.select(np.flatnonzero(is_new))
    best, smoother, passes = moving, _smoothed(moving, 1), 0
    while (gain := _shortening(best, smoother)) > _MIN_SHORTENING and passes < _MAX_PASSES:
        smoothest = _smoothed(smoother, 2 ** (passes + 1))
        if _shortening(smoother, smoothest) > gain:
            break
        best, smoother, passes = smoother, smoothest, passes + 1
    if not 0 < np.hypot(*(best.xy - moving.xy).T).mean() < _MAX_NOISE * stroke_height(best):
        return ink
    # Repeated points would hide the noise from that search. But they show where the pen was slow,
    # which keeps corners sharp, so the same smoothing is now done with them.
    for number in range(passes + round(np.log2(_DWELL * len(ink.xy) / len(moving.xy)))):
        ink = _smoothed(ink, 2**number)
    return ink


def with_curves(ink: Ink, unit: float) -> Ink:
    """If the points are far apart for writing of this height, add some on a curve through them.

    The curve is a Catmull-Rom spline: its tangent at a point is the mean of the steps on either
    side. Tangents are limited, or else a short step beside a long one would loop.
    """
    lengths = ink.step_lengths
    if np.square(lengths).sum() <= _SPARSE_STEP * unit * lengths.sum():
        return ink
    tangents = (ink.steps + np.roll(ink.steps, -1, axis=0)) / 2
    sizes = np.hypot(*tangents.T) + 1e-100

    parts = np.clip(np.ceil(lengths / (_FILLED_STEP * unit)), 1, _MAX_PARTS).astype(np.intp)
    end = np.repeat(np.arange(len(parts)), parts)
    share = (np.arange(len(end)) - starts_of(parts)[end] + 1) / parts[end]
    t, chord = share[:, None], ink.steps[end]
    out, into = (
        tangents[at] * np.minimum(_MAX_TANGENT * lengths[end] / sizes[at], 1)[:, None] - chord
        for at in (end - 1, end)
    )
    xy = ink.xy[end] - (1 - t) * chord + t * (1 - t) * ((1 - t) * out - t * into)
    channels = {
        name: np.interp(end - 1 + share, np.arange(len(values)), values)
        for name, values in ink.channels.items()
    }
    return replace(ink, xy=xy, stroke_starts=starts_of(parts)[ink.stroke_starts], channels=channels)


def _smoothed(ink: Ink, reach: int) -> Ink:
    """Each point averaged with those `reach` before and after it. Stroke ends stay in place."""
    point = np.arange(len(ink.xy))
    first, last = ink.stroke_starts[ink.stroke_of_point], ink.stroke_ends[ink.stroke_of_point]
    own = np.minimum(np.minimum(point - first, last - point), reach)
    xy: Floats = (ink.xy[point - own] + 2 * ink.xy + ink.xy[point + own]) / 4
    return replace(ink, xy=xy)


def _shortening(before: Ink, after: Ink) -> float:
    return float(1 - after.step_lengths.sum() / (before.step_lengths.sum() + 1e-300))
