"""A line's profile: histograms of the directions and lengths of its strokes.

Scripts differ in their profiles, and so does ink that was turned, reversed or cut up by an export.
The profile needs no network, so it helps to tell the kind of ink under any model. It is not used
to tell writers apart.
"""

import numpy as np

from dwid_tf.ink.ink import Floats, Ink

PROFILE_SIZE = 94

_SPACING = 0.15  # of samples along a stroke, in stroke heights, as all lengths here are
_MAX_SAMPLES = 20_000
_DIRECTIONS = 8


def profile(ink: Ink, unit: float) -> Floats:
    """(PROFILE_SIZE,) the square roots of four histograms' shares, for letters `unit` high.

    They count direction against turning along the strokes, each stroke's direction against its
    straightness, each pen-up move's direction against its length, and the strokes' lengths.
    """
    points = (ink.xy[:, 0] + 1j * ink.xy[:, 1]) / unit
    travel = ink.step_lengths.cumsum() / unit
    first, last = ink.stroke_starts, ink.stroke_ends
    lengths, chords = travel[last] - travel[first], points[last] - points[first]
    moves = points[first[1:]] - points[last[:-1]]
    before, after = _bends(points, travel + ink.stroke_of_point, ink.stroke_of_point)
    histograms = (
        _direction(before).T @ _bins(2 + 1.6 * np.angle(after * before.conj()), 5),
        _direction(chords).T @ _bins(2 * np.abs(chords) / (lengths + 0.05), 3),
        _direction(moves).T @ _bins(1.5 + np.log2(np.abs(moves) + 0.01) / 2, 3),
        _bins(2 + np.log2(lengths + 0.01) / 1.5, 6).sum(axis=0),
    )
    return np.sqrt(np.concatenate([each.ravel() / (each.sum() + 1) for each in histograms]))


def turned(values: np.ndarray, quarters: int, flipped: bool) -> np.ndarray:
    """The profile that the same ink has with y reversed or not, and then turned from x to y."""
    directions = (np.arange(_DIRECTIONS) - 2 * quarters) * (-1 if flipped else 1) % _DIRECTIONS
    bends, chords, moves, lengths = np.split(values, _DIRECTIONS * np.array([5, 8, 11]))
    bends, chords, moves = (x.reshape(_DIRECTIONS, -1)[directions] for x in (bends, chords, moves))
    return np.concatenate([bends[:, ::-1] if flipped else bends, chords, moves, lengths], axis=None)


def _bends(points: np.ndarray, travel: Floats, strokes: np.ndarray) -> tuple[np.ndarray, ...]:
    """The moves into and out of each sample that has two more on either side within its stroke."""
    ruler = np.linspace(0, travel[-1], min(int(travel[-1] / _SPACING), _MAX_SAMPLES) + 1)
    samples, stroke = np.interp(ruler, travel, points), np.interp(ruler, travel, strokes)
    inside = (stroke[4:] == stroke[:-4]) & (stroke[4:] % 1 == 0)
    return (samples[2:-2] - samples[:-4])[inside], (samples[4:] - samples[2:-2])[inside]


def _bins(places: Floats, count: int) -> Floats:
    """(values, count) weights that share each value linearly between its two nearest bins."""
    return np.maximum(1 - np.abs(places.clip(0, count - 1)[:, None] - np.arange(count)), 0)


def _direction(moves: np.ndarray) -> Floats:
    """(moves, directions). One of almost no length, as around a closed loop, counts for all."""
    bins = _bins(np.angle(moves) / (2 * np.pi) % 1 * _DIRECTIONS, _DIRECTIONS + 1)
    bins[:, 0] += bins[:, -1]
    sureness = np.minimum(np.abs(moves) / _SPACING, 1)[:, None]
    return sureness * bins[:, :-1] + (1 - sureness) / _DIRECTIONS
