"""Removal of sensor spikes: samples that land far from where the pen was."""

import numpy as np

from dwid_tf.ink.ink import Ink
from dwid_tf.segmentation.heights import rough_size
from dwid_tf.segmentation.tidying.sampling import without_noise
from dwid_tf.segmentation.tidying.strokes import usual_step

_JUMP_IN_STEPS = 8.0
_JUMP_IN_SIZES = 1.5
_MAX_SPIKE_POINTS = 3


def remove_spikes(ink: Ink) -> Ink:
    """Drop short excursions from strokes, and lift the pen over any jump that remains.

    A jump is a step that is long beside both the other steps and the letters, so fast
    writing and sparsely sampled ink are left alone. A stroke of nothing but jumps, as a shape
    tool draws, is dropped whole.
    """
    limit = _JUMP_IN_STEPS * usual_step(ink)
    if ink.step_lengths.max() <= limit:
        return ink
    limit = max(limit, _JUMP_IN_SIZES * rough_size(without_noise(_lift_over_jumps(ink, limit))))

    pieces = _lift_over_jumps(ink, limit)
    stroke_of_piece = ink.stroke_of_point[pieces.stroke_starts]
    is_whole = np.bincount(stroke_of_piece)[stroke_of_piece] == 1
    kept = is_whole | (np.bincount(pieces.stroke_of_point) > _MAX_SPIKE_POINTS)
    if not kept.any():
        return ink
    return _lift_over_jumps(ink.select(np.flatnonzero(kept[pieces.stroke_of_point])), limit)


def _lift_over_jumps(ink: Ink, limit: float) -> Ink:
    strokes = ink.stroke_of_point + np.cumsum(ink.step_lengths > limit)
    return ink.select(np.arange(len(ink.xy)), strokes)
