"""Removal of sensor spikes: samples that land far from where the pen was."""

import numpy as np

from dwid_tf.ink.ink import Ink
from dwid_tf.segmentation.heights import stroke_height

_JUMP_IN_STEPS = 8.0
_JUMP_IN_HEIGHTS = 1.2
_MAX_SPIKE_POINTS = 3


def remove_spikes(ink: Ink) -> Ink:
    """Drop short excursions from strokes, and lift the pen over any jump that remains.

    A jump is a step that is long beside both the other steps and the letters, so fast
    writing and sparsely sampled ink are left alone.
    """
    lengths = ink.step_lengths
    if not lengths.any():
        return ink
    limit = _JUMP_IN_STEPS * float(np.quantile(lengths[lengths > 0], 0.7))
    if lengths.max() <= limit:
        return ink
    limit = max(limit, _JUMP_IN_HEIGHTS * stroke_height(_lift_over_jumps(ink, limit)))

    pieces = _lift_over_jumps(ink, limit)
    sizes = np.bincount(pieces.stroke_of_point)
    stroke_of_piece = ink.stroke_of_point[pieces.stroke_starts]
    by_size = np.lexsort((-sizes, stroke_of_piece))
    largest_of_stroke = by_size[np.flatnonzero(np.diff(stroke_of_piece, prepend=-1))]
    kept = sizes > _MAX_SPIKE_POINTS
    kept[largest_of_stroke] = True
    return _lift_over_jumps(ink.select(np.flatnonzero(kept[pieces.stroke_of_point])), limit)


def _lift_over_jumps(ink: Ink, limit: float) -> Ink:
    strokes = ink.stroke_of_point + np.cumsum(ink.step_lengths > limit)
    return ink.select(np.arange(len(ink.xy)), strokes)
