"""Interpolation of strokes at equal distances."""

import numpy as np

from dwid_tf.ink.ink import Floats, Ink, starts_of

_MAX_SAMPLES_PER_POINT = 100


def resample(ink: Ink, spacing: float) -> tuple[Ink, Floats]:
    """Interpolate each stroke at about `spacing`, keeping both its ends.

    The spacing widens if it must, so that a wild point cannot make the result explode.

    Returns:
        The new ink, and each new point's position among the old ones as a fractional index.
    """
    lengths = ink.stroke_lengths
    spacing = max(spacing, lengths.sum() / (_MAX_SAMPLES_PER_POINT * len(ink.xy)))
    intervals = np.where(lengths > 0, np.maximum(np.rint(lengths / spacing), 1), 0).astype(np.intp)
    starts = starts_of(intervals + 1)
    stroke = np.repeat(np.arange(len(starts)), intervals + 1)
    fraction = (np.arange(len(stroke)) - starts[stroke]) / np.maximum(intervals, 1)[stroke]

    # A gap at each pen lift keeps the strokes apart on one axis of distance.
    distance = np.cumsum(ink.step_lengths) + spacing * ink.stroke_of_point
    wanted = distance[ink.stroke_starts][stroke] + fraction * lengths[stroke]
    columns = {"x": ink.xy[:, 0], "y": ink.xy[:, 1], **ink.channels}
    sampled = {name: np.interp(wanted, distance, values) for name, values in columns.items()}
    positions = np.interp(wanted, distance, np.arange(len(distance)))
    return Ink.from_columns(sampled, starts, ink.writer), positions
