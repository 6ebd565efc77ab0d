"""Restoring the pen's own strokes, where a file has cut them up or run them together."""

import numpy as np

from dwid_tf.ink.ink import Ink

_TOUCHING = 1e-3  # of a usual step
_GAP_INTERVALS, _GAP_SECONDS = 3.0, 0.05  # a gap in time is longer than both
_LONG_STEP, _LONG_GAP = 3.0, 0.15  # in usual steps, and seconds: more than a few lost samples
_GAPS_PER_STROKE = 3  # more than so many show that the file marks no pen lifts


def chain_segments(ink: Ink) -> Ink:
    """Join the strokes that start where the last one ended, if most strokes do.

    A writer does that now and then. An export that saves each segment as a stroke always does.
    """
    starts = ink.stroke_starts[1:]
    moves = np.hypot(*(ink.xy[starts] - ink.xy[starts - 1]).T)
    continuing = starts[moves <= _TOUCHING * usual_step(ink)]
    if 2 * len(continuing) <= len(starts):
        return ink
    is_repeat = np.zeros(len(ink.xy), bool)
    is_repeat[continuing] = True
    kept = np.flatnonzero(~is_repeat)
    return ink.select(kept, (ink.stroke_of_point - is_repeat.cumsum())[kept])


def split_at_gaps(ink: Ink) -> Ink:
    """Lift the pen wherever the clock shows a gap, unless the pen only rested.

    Browsers send no points for a resting pen, so a gap alone does not prove a lift.
    """
    if "time" not in ink.channels:
        return ink
    intervals = np.diff(ink.channels["time"], prepend=ink.channels["time"][:1])
    intervals[ink.stroke_starts] = 0
    if not (intervals > 0).any():
        return ink
    is_gap = intervals > max(_GAP_INTERVALS * np.median(intervals[intervals > 0]), _GAP_SECONDS)
    is_jump = is_gap & (ink.step_lengths > _LONG_STEP * usual_step(ink))
    has_no_lifts = is_jump.sum() > _GAPS_PER_STROKE * len(ink.stroke_starts)
    is_lift = is_gap if has_no_lifts else is_jump & (intervals > _LONG_GAP)
    if not is_lift.any():
        return ink
    return ink.select(np.arange(len(ink.xy)), ink.stroke_of_point + is_lift.cumsum())


def usual_step(ink: Ink) -> float:
    """The length that seven in ten of the pen's steps stay within; zero if it never moves."""
    lengths = ink.step_lengths[ink.step_lengths > 0]
    place = int(0.7 * len(lengths))
    return float(np.partition(lengths, place)[place]) if len(lengths) else 0.0
