"""What drawing apps and fingers do to strokes, imitated so that a model learns to look past it.

Each function takes (windows, points, 3 or more) tables, as `points.trajectory` gives them, and
moves their points without changing how many there are. Lengths are in stroke heights.
"""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Mask

_SHARE = 0.2  # of the windows that each change is applied to
_MAX_BLUR = 0.4  # the deviation of the widest smoothing
_MAX_TRIM = 0.3
_MAX_SPAN = 0.8  # between the points that are kept; signature_pad's 5 px is 0.5 of a small hand
_MAX_TURN_COST = 0.6  # how much of a span one radian of turning counts for


def imitate_apps(points: np.ndarray, seed: np.ndarray | int, share: float = _SHARE) -> np.ndarray:
    """Trim, smooth and simplify strokes by random amounts, each in this share of the windows."""
    draw, points = np.random.default_rng(seed), points.copy()
    for change in (_trimmed, _smoothed, _simplified):
        if (chosen := draw.random(len(points)) < share).any():
            paths = points[chosen, :, 0] + 1j * points[chosen, :, 1]
            paths = change(paths, points[chosen, :, 2] > 0, draw)
            points[chosen, :, 0], points[chosen, :, 1] = paths.real, paths.imag
    return points


def _trimmed(paths: np.ndarray, is_start: Mask, draw: np.random.Generator) -> np.ndarray:
    """Without the first and last of each stroke, as a pressure threshold leaves it."""
    first, last = _around(is_start)
    cuts = draw.uniform(0, _MAX_TRIM, (2, len(paths), 1)) / _typical_step(paths, is_start)
    head, tail = np.minimum(np.rint(cuts), (last - first) // 4).astype(np.intp)
    return _at(paths, np.arange(paths.shape[1]).clip(first + head, last - tail))


def _smoothed(paths: np.ndarray, is_start: Mask, draw: np.random.Generator) -> np.ndarray:
    """Trailing the pen, as a streamlined brush or a broad fingertip does."""
    (first, last), place = _around(is_start), np.arange(paths.shape[1])
    blur = draw.uniform(0, _MAX_BLUR, (len(paths), 1)) / _typical_step(paths, is_start)
    lag, smooth = np.ceil(blur).astype(np.intp), paths
    # Four passes that each mix in this share of the point one lag back have that deviation.
    mixed = (1 - np.sqrt(1 - np.square(blur / np.maximum(lag, 1)))) / 2
    for _ in range(4):
        smooth = smooth + mixed * (_at(smooth, np.maximum(place - lag, first)) - smooth)
    catches_up = draw.random((len(paths), 1)) < 0.5
    return np.where(catches_up & (place == last), paths, smooth)


def _simplified(paths: np.ndarray, is_start: Mask, draw: np.random.Generator) -> np.ndarray:
    """Through fewer points, with lines or curves between them.

    Points are kept at equal times, at equal distances, or more densely where the path turns.
    """
    span, by_time, turn_cost, curving = draw.random((4, len(paths), 1))
    steps = _steps(paths, is_start)
    turns = np.abs(np.angle(steps * np.roll(steps, 1, axis=1).conj()))
    costs = np.abs(steps) + np.maximum(2 * turn_cost - 1, 0) * _MAX_TURN_COST * turns
    costs = np.where(by_time < 0.4, _typical_step(paths, is_start), costs)
    passed = np.floor(costs.cumsum(axis=1) / (_MAX_SPAN * (0.25 + 0.75 * span)))
    is_kept = (np.diff(passed, prepend=-1) > 0) | is_start | np.roll(is_start, -1, axis=1)
    is_kept[:, :-1] |= (steps[:, 1:] == 0) & (steps[:, :-1] != 0)  # where the padding starts

    before, after = _around(is_kept)
    after = np.minimum(after + 1, paths.shape[1] - 1)
    t = (np.arange(paths.shape[1]) - before) / np.maximum(after - before, 1)
    chords = np.where(_at(is_start, after), 0, _at(paths, after) - _at(paths, before))
    # A cubic whose ends point halfway between its own chord and the neighbouring one.
    directions = np.sign(chords)
    neighbours = (_at(directions, np.maximum(before - 1, 0)), _at(directions, after))
    out, into = ((each != 0) * (np.abs(chords) * each - chords) / 2 for each in neighbours)
    bulges = (curving < 0.75) * t * (1 - t) * ((1 - t) * out - t * into)
    return _at(paths, before) + t * chords + bulges


def _around(is_start: Mask) -> tuple[Indices, Indices]:
    """For each point, the first and last of its run, given where runs start."""
    place = np.arange(is_start.shape[1])
    ends = np.where(np.roll(is_start, -1, axis=1), place, place[-1])
    first = np.maximum.accumulate(np.where(is_start, place, 0), axis=1)
    return first, np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]


def _steps(paths: np.ndarray, is_start: Mask) -> np.ndarray:
    return np.where(is_start, 0, np.diff(paths, axis=1, prepend=paths[:, :1]))


def _typical_step(paths: np.ndarray, is_start: Mask) -> Floats:
    lengths = np.abs(_steps(paths, is_start))
    return np.square(lengths).sum(1, keepdims=True) / (lengths.sum(1, keepdims=True) + 1e-6) + 1e-3


def _at(values: np.ndarray, places: Indices) -> np.ndarray:
    return np.take_along_axis(values, places, axis=1)
