"""Corners by bending value, which cut strokes into segments (DeepWriterID, section 5.2)."""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Ink
from dwid_tf.segmentation.resampling import resample

_K = 2
# In sample spacings, a right angle bends by 0.5 and a reversal by 1. Without a floor,
# noise would make every other point a corner.
_MIN_BENDING = 0.2


def bending_values(ink: Ink, k: int = _K) -> Floats:
    """(points,) how sharply the stroke bends at each of its evenly spaced points (equation 7).

    That is |p[i + k] + p[i - k] - 2 p[i]| / 2k along whichever axis gives more. It is zero on a
    straight stroke, and within k points of a stroke's end.
    """
    xy, stroke = ink.xy, ink.stroke_of_point
    values = np.zeros(len(xy))
    bend = np.abs(xy[2 * k :] + xy[: -2 * k] - 2 * xy[k:-k]).max(axis=1) / (2 * k)
    values[k:-k] = np.where(stroke[2 * k :] == stroke[: -2 * k], bend, 0)
    return values


def segment_starts(ink: Ink, spacing: float) -> Indices:
    """The first point of every segment: each stroke's start, and the point nearest each corner."""
    even, positions = resample(ink, spacing)
    # Rounded, so that a change of unit cannot break a tie differently.
    bending = np.round(bending_values(even) / spacing, 6)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(bending, _K), 2 * _K + 1)
    is_corner = (around.argmax(axis=1) == _K) & (bending >= _MIN_BENDING)
    corners = np.rint(np.round(positions[is_corner], 6)).astype(np.intp)
    return np.union1d(ink.stroke_starts, np.setdiff1d(corners, ink.stroke_ends))
