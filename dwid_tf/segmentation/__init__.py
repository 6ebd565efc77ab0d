"""From a page of ink to lines, segments and pseudo-characters (DeepWriterID, section 5.2).

A page is tidied first. A segment is the part of a stroke between two corners. A
pseudo-character is a run of segments about as wide as the line is high. Lengths are in line
heights or in stroke heights, which `segmentation/heights.py` defines.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Ink
from dwid_tf.segmentation.characters import character_starts
from dwid_tf.segmentation.corners import segment_starts
from dwid_tf.segmentation.heights import line_height, stroke_height
from dwid_tf.segmentation.tidying import TidyPage, rotation, tidy
from dwid_tf.support.notes import note
from dwid_tf.support.settings import Settings, setting

_MIN_STROKE_HEIGHT = 0.02
_HEIGHTS_PER_LETTER = 2.7  # the pen's travel for one letter in IAM-OnDB, in stroke heights
SAMPLE_SPACING = 1 / 27  # for finding corners, in line heights: about two pixels of the maps


@dataclass(frozen=True)
class Segmentation(Settings):
    """How ink is cut. Records and models keep it, so that recognition cuts as training did."""

    character_ratio: float = setting(
        1.0, "A pseudo-character's greatest width, in line heights.", within=(0.1, 10)
    )


class Source(NamedTuple):
    """Where in its document a line came from.

    Attributes:
        ink: its points as they were given.
        strokes: the numbers of their strokes.
        corner, turn: its top left corner once it was levelled, and the angle that levelled it.
    """

    ink: Ink
    strokes: tuple[int, ...]
    corner: Floats
    turn: float


@dataclass(frozen=True, eq=False)
class Line:
    """One line of writing, cut into segments and pseudo-characters.

    Attributes:
        ink: its tidied points, in line heights from its top left corner.
        segment_starts: (segments,) the first point of each segment.
        character_starts: (characters,) the first segment of each pseudo-character.
        height: the line height, in the document's unit.
        source: records do not keep it.
    """

    ink: Ink
    segment_starts: Indices
    character_starts: Indices
    height: float = 1.0
    source: Source | None = None

    @property
    def given(self) -> Ink:
        """Its points before tidying, by which copies of it are known."""
        return self.source.ink if self.source else self.ink

    @property
    def strokes(self) -> tuple[int, ...]:
        """The numbers, in the document, of the strokes that it came from."""
        return self.source.strokes if self.source else ()

    @property
    def box(self) -> tuple[float, ...]:
        """Its left, top, right and bottom, in the document's coordinates."""
        return (*self.given.xy.min(axis=0).tolist(), *self.given.xy.max(axis=0).tolist())

    def on_page(self, xy: Floats) -> Floats:
        """Where points in the coordinates of `ink` lie on the upright page."""
        corner, turn = (self.source.corner, self.source.turn) if self.source else (0, 0)
        return (xy * self.height + corner) @ rotation(-turn)

    @cached_property
    def stroke_height(self) -> float:
        """The height of a small letter, in line heights."""
        return max(stroke_height(self.ink), _MIN_STROKE_HEIGHT)

    @cached_property
    def letters(self) -> float:
        """The amount of ink, as the number of Latin letters that take about as much pen travel."""
        travel = float(self.ink.step_lengths.sum() / self.stroke_height)
        # A flat dash is very many stroke heights long, so each segment counts as a letter at most.
        return min(travel / _HEIGHTS_PER_LETTER, len(self.segment_starts))


def segment(ink: Ink, settings: Segmentation = Segmentation()) -> list[Line]:
    """Tidy a document, note what that took, and cut each line up. Dots alone give no line."""
    page = tidy(ink)
    for message in page.notes:
        note(message, f"{ink.source} [{ink.part}]" if ink.source and ink.part else ink.source)
    return cut_lines(ink, page, settings)


def cut_lines(given: Ink, page: TidyPage, settings: Segmentation = Segmentation()) -> list[Line]:
    """The lines of some ink, from the page that `tidy` made of it."""
    lines = []
    for line, points, turn in page.lines:
        if height := line_height(line):
            corner = line.xy.min(axis=0)
            scaled = replace(line, xy=(line.xy - corner) / height)
            segments = segment_starts(scaled, SAMPLE_SPACING)
            characters = character_starts(scaled, segments, settings.character_ratio)
            strokes = tuple(np.unique(given.stroke_of_point[points]).tolist())
            source = Source(given.select(points), strokes, corner, turn)
            lines.append(Line(scaled, segments, characters, height, source))
    return lines
