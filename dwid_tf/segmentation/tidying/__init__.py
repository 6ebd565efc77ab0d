"""Tidying a page: from ink as it was given to upright, level lines of nothing but writing.

Training, recognition and every method share this step. Clean ink passes through it unchanged.
`docs/tidying.md` describes each part.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Ink
from dwid_tf.segmentation.heights import rough_size, stroke_height
from dwid_tf.segmentation.lines import find_lines
from dwid_tf.segmentation.tidying.figures import is_drawn, is_label, only
from dwid_tf.segmentation.tidying.orientation import AS_GIVEN, Orientation, known_scripts
from dwid_tf.segmentation.tidying.sampling import with_curves, without_noise
from dwid_tf.segmentation.tidying.spikes import remove_spikes
from dwid_tf.segmentation.tidying.strokes import chain_segments, split_at_gaps
from dwid_tf.segmentation.tidying.tilt import line_tilt, page_tilt

_NUMBER = "number"  # a channel that carries each point's place in the given ink
_NOTED_TILT = np.radians(8)
_NOTED_SPLITS = 1.5  # strokes, for each that was given


class TidyLine(NamedTuple):
    """One line of a tidied page.

    Attributes:
        ink: upright and level.
        points: the places in the given ink of the points that it came from.
        turn: the angle by which it was levelled, beyond the turn of its page.
    """

    ink: Ink
    points: Indices
    turn: float


class TidyPage(NamedTuple):
    """A page's lines, and what was done to get them.

    Attributes:
        flipped, turn: y was reversed or not, and then the page turned clockwise by this angle.
        notes: the same and more, in words for the user.
    """

    lines: list[TidyLine]
    flipped: bool = False
    turn: float = 0.0
    notes: tuple[str, ...] = ()


def tidy(given: Ink) -> TidyPage:
    """Restore a page's strokes, set aside what is drawn, turn it upright and find its lines."""
    numbers = np.arange(len(given.xy), dtype=float)
    chained = chain_segments(replace(given, channels={**given.channels, _NUMBER: numbers}))
    split = split_at_gaps(chained)
    ink = without_noise(remove_spikes(split))
    if not ink.step_lengths.any():
        return TidyPage([])
    drawn = is_drawn(ink)
    writing = only(ink, ~drawn)
    if not (unit := rough_size(writing)):
        return TidyPage([])

    tilt = page_tilt(writing, unit)
    orientation = known_scripts().orientation(rotated(writing, -tilt), unit)
    flipped = orientation.flipped
    turn = orientation.quarters * np.pi / 2 + (tilt if flipped else -tilt)

    lines = find_lines(rotated(writing, turn, flipped))
    if drawn.any():
        drawing = rotated(only(ink, drawn), turn, flipped)
        lines = [line for line in lines if not is_label(line, unit, drawing)] or lines

    strokes = [len(each.stroke_starts) for each in (given, chained, split, writing)]
    done = {
        "strokes that were saved in segments were joined": strokes[1] < strokes[0],
        "strokes were split at gaps in their time": strokes[2] > _NOTED_SPLITS * strokes[1],
        "rules, figures or scribbles were set aside": drawn.any() or strokes[3] < strokes[2],
        "the writing was tilted, and was levelled": abs(tilt) > _NOTED_TILT,
        _in_words(orientation): orientation != AS_GIVEN,
    }
    notes = tuple(note for note, was_done in done.items() if was_done)
    return TidyPage([_finished(line, unit) for line in lines], flipped, turn, notes)


def upright(given: Ink) -> Ink:
    """All of the ink, turned as `tidy` turns it, for a picture."""
    page = tidy(given)
    return rotated(given, page.turn, page.flipped)


def rotated(ink: Ink, angle: float, flipped: bool = False) -> Ink:
    """The ink with y reversed or not, and then turned clockwise. That keeps the writer's slant."""
    if not (angle or flipped):
        return ink
    return replace(ink, xy=(ink.flipped() if flipped else ink).xy @ rotation(angle))


def rotation(angle: float) -> Floats:
    """The matrix by which rows of points are multiplied to turn them clockwise."""
    cos, sin = np.round([np.cos(angle), np.sin(angle)], 15)  # so that quarter turns are exact
    return np.array([[cos, sin], [-sin, cos]])


def _finished(line: Ink, unit: float) -> TidyLine:
    channels = dict(line.channels)
    points, turn = channels.pop(_NUMBER).astype(np.intp), -line_tilt(line, unit)
    line = rotated(replace(line, channels=channels), turn)
    return TidyLine(with_curves(line, stroke_height(line) or unit), points, turn)


def _in_words(orientation: Orientation) -> str:
    if orientation.quarters % 2:
        looks = "on its side"
    else:
        looks = "mirrored" if orientation.quarters and orientation.flipped else "upside down"
    return f"the writing looks {looks}, so it was set upright; --y_axis=down keeps it as it is"
