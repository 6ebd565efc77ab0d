"""Telling what was drawn from what was written: rules, boxes, arrows, figures and scribbles.

Lengths are in units of `rough_size`, and nothing here depends on which way up the page is.
"""

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Ink, Mask
from dwid_tf.segmentation.heights import rough_size

_SPACING = 0.5  # of the samples along a stroke
_MAX_SAMPLES = 200_000
# Writing turns within a letter or two. A drawn line keeps its course for longer than this.
_STRETCH = 5.0
_STRAIGHT = 0.88  # a stretch's chord over its length; a circle of radius 3 reaches it
_MIN_STRAIGHT_SHARE = 0.7
_MIN_EXTENT = 6.0
_SCRIBBLE_LENGTH, _SCRIBBLE_RETRACING = 40.0, 6.0  # the second is its length over its extent
_MAX_MARK = 6.0  # the length of an arrow's head, a tick or a small circle
_MIN_WRITING = 30.0  # of travel: about ten letters
_FLOURISHES = 2  # the most drawn strokes that a signature is allowed
_ROUNDS = 3


def is_drawn(ink: Ink) -> Mask:
    """(strokes,) those that are not writing.

    They are large and mostly straight, or go over one place many times, or are small marks made
    in the course of drawing such strokes. If hardly anything else is there, as in a signature with
    a flourish, nothing counts as drawn.
    """
    unit = rough_size(ink)
    drawn = _is_large_and_plain(ink, unit)
    if not drawn.any():
        return drawn
    for _ in range(_ROUNDS):  # a figure makes the letters seem larger than they are
        if drawn.all() or not (unit := rough_size(only(ink, ~drawn))):
            return np.zeros_like(drawn)
        drawn, before = drawn | _is_large_and_plain(ink, unit), drawn
        if np.array_equal(drawn, before):
            break
    lengths = ink.stroke_lengths / unit
    if drawn.sum() <= _FLOURISHES and lengths[~drawn].sum() < _MIN_WRITING:
        return np.zeros_like(drawn)
    drawn |= _is_part_of_drawing(ink, unit, drawn, lengths)
    return drawn & ~drawn.all()


def only(ink: Ink, strokes: Mask) -> Ink:
    """The ink of the chosen strokes."""
    return ink if strokes.all() else ink.select(np.flatnonzero(strokes[ink.stroke_of_point]))


def is_label(line: Ink, unit: float, drawing: Ink) -> bool:
    """Whether a line is a few marks within the bounds of what was drawn, such as a figure's."""
    if line.step_lengths.sum() > _MIN_WRITING * unit:
        return False
    centre, margin = line.xy.mean(axis=0), _STRETCH * unit
    low, high = drawing.xy.min(axis=0) - margin, drawing.xy.max(axis=0) + margin
    return bool(((low < centre) & (centre < high)).all())


def _is_large_and_plain(ink: Ink, unit: float) -> Mask:
    lengths = ink.stroke_lengths / unit
    low, high = (each.reduceat(ink.xy, ink.stroke_starts) for each in (np.minimum, np.maximum))
    extents = np.hypot(*(high - low).T) / unit
    is_ruled = extents > _MIN_EXTENT
    if is_ruled.any():
        is_ruled &= _straight_shares(ink, unit) > _MIN_STRAIGHT_SHARE
    return is_ruled | (lengths > np.maximum(_SCRIBBLE_LENGTH, _SCRIBBLE_RETRACING * extents))


def _is_part_of_drawing(ink: Ink, unit: float, drawn: Mask, lengths: Floats) -> Mask:
    """(strokes,) a little ink between two drawn strokes, and the marks added to one at once."""
    interval = drawn.cumsum()
    sides = np.minimum(lengths[drawn], _MIN_WRITING)
    allowed = np.concatenate([[0], (sides[:-1] + sides[1:]) / 3, [0]])
    is_between = np.bincount(interval, lengths * ~drawn) < allowed
    is_mark = _touches(ink, unit, drawn) & (lengths < _MAX_MARK)
    spell = np.cumsum(~(drawn | is_mark))  # of consecutive strokes that are one or the other
    return is_between[interval] | (is_mark & np.isin(spell, spell[drawn]))


def _touches(ink: Ink, unit: float, chosen: Mask) -> Mask:
    """(strokes,) those that enter a square of the unit grid that a chosen stroke enters too."""
    points, stroke, _ = _samples(ink, unit)
    touching = np.zeros(len(chosen), bool)
    for shift in (0, 0.5 + 0.5j):  # a second grid catches most of what an edge of the first parts
        cells = np.round(points - points[0] + shift)
        touching[stroke[np.isin(cells, cells[chosen[stroke]])]] = True
    return touching


def _straight_shares(ink: Ink, unit: float) -> Floats:
    """(strokes,) the share of each that lies in some long, nearly straight stretch."""
    points, stroke, spacing = _samples(ink, unit)
    lag = max(round(_STRETCH / spacing), 1)
    chords = np.abs(points[lag:] - points[:-lag])
    starts = np.flatnonzero((stroke[lag:] == stroke[:-lag]) & (chords > _STRAIGHT * lag * spacing))
    edges = np.zeros(len(points) + 1)
    edges[starts] += 1
    edges[starts + lag + 1] -= 1
    strokes = len(ink.stroke_starts)
    covered = np.bincount(stroke, edges.cumsum()[:-1] > 0, strokes)
    return covered / np.maximum(np.bincount(stroke, None, strokes), 1)


def _samples(ink: Ink, unit: float) -> tuple[np.ndarray, Indices, float]:
    """Equally spaced points as complex numbers, the stroke of each, and their spacing."""
    travel = ink.step_lengths.cumsum() / unit
    spacing = max(_SPACING, travel[-1] / _MAX_SAMPLES)
    ruler = np.arange(spacing / 2, travel[-1], spacing)
    points = np.interp(ruler, travel, ink.xy @ (1, 1j) / unit)
    return points, ink.stroke_of_point[travel.searchsorted(ruler)], spacing
