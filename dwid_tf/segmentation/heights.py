"""Units of length that are measured on the writing itself, since files share no unit."""

import numpy as np

from dwid_tf.ink.ink import Floats, Ink

_MAX_SLOPE = 0.25
# Five standard deviations reach from the descenders to the ascenders of Latin script.
_DEVIATIONS_PER_HEIGHT = 5.0
_MAX_ASPECT_RATIO = 60.0


def stroke_height(ink: Ink) -> float:
    """About the height of a small letter: the median height of the pen's rises and falls.

    Each counts in proportion to its height. The ink need not be cut into lines first. The result
    is zero if the pen never moves vertically.
    """
    heights = _runs(ink, axis=1)
    return _weighted_median(heights, heights)


def rough_size(ink: Ink) -> float:
    """About the size of a small letter, on a page that may lie on its side or hold figures.

    It is the median of the pen's runs along both axes. As in `stroke_height`, a run counts in
    proportion to its size, but only up to a limit, so that a few long lines cannot decide.
    """
    sizes = np.concatenate([_runs(ink, axis) for axis in (0, 1)])
    limit = _weighted_median(sizes, np.sqrt(sizes))
    return _weighted_median(sizes, np.minimum(sizes, limit))


def line_height(line: Ink) -> float:
    """Five standard deviations of the ink's height about the line's sloping centre.

    This stands for the "average height" of DeepWriterID's section 5.2. It is at least a sixtieth
    of the line's width, and zero for ink that has no length.
    """
    weights = line.step_lengths
    if not weights.any():
        return 0.0
    weights = weights / weights.sum()
    middles = line.xy - line.steps / 2
    centred = middles - weights @ middles
    # The second term is the spread within each step, so the sampling rate does not matter.
    spread = (centred.T * weights) @ centred + (line.steps.T * weights) @ line.steps / 12
    (xx, xy), (_, yy) = spread
    slope = np.clip(xy / xx, -_MAX_SLOPE, _MAX_SLOPE) if xx else 0.0
    deviation = np.sqrt(max(yy - 2 * slope * xy + slope**2 * xx, 0.0))
    return float(max(_DEVIATIONS_PER_HEIGHT * deviation, np.ptp(line.xy[:, 0]) / _MAX_ASPECT_RATIO))


def _runs(ink: Ink, axis: int) -> Floats:
    """How far the pen goes along an axis each time, before it turns back or is lifted."""
    moving = np.flatnonzero(ink.steps[:, axis])
    moves = ink.steps[moving, axis]
    run_key = 2 * ink.stroke_of_point[moving] + (moves > 0)
    return np.abs(np.add.reduceat(moves, np.flatnonzero(np.diff(run_key, prepend=-1))))


def _weighted_median(values: Floats, weights: Floats) -> float:
    if not len(values):
        return 0.0
    order = np.argsort(values)
    passed = weights[order].cumsum()
    return float(values[order[passed.searchsorted(passed[-1] / 2)]])
