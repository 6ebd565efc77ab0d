"""From a page of ink to lines, segments and pseudo-characters (DeepWriterID, section 5.2).

A segment is the part of a stroke between two corners. A pseudo-character is a run of segments
about as wide as the line is high. Lengths are in line heights or in stroke heights, which
`segmentation/heights.py` defines.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dwid_tf.ink.ink import Floats, Indices, Ink
from dwid_tf.segmentation.characters import character_starts
from dwid_tf.segmentation.corners import segment_starts
from dwid_tf.segmentation.heights import line_height, stroke_height
from dwid_tf.segmentation.lines import find_lines
from dwid_tf.segmentation.spikes import remove_spikes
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


@dataclass(frozen=True, eq=False)
class Line:
    """One line of writing, cut into segments and pseudo-characters.

    Attributes:
        ink: the points as sampled, in line heights from the line's top left corner.
        segment_starts: (segments,) the first point of each segment.
        character_starts: (characters,) the first segment of each pseudo-character.
        origin: (2,) that corner on the page.
        height: the line height on the page.
        strokes: the numbers, in the document, of the strokes that it came from.
        box: the left, top, right and bottom of those strokes, in the document's coordinates.
    """

    ink: Ink
    segment_starts: Indices
    character_starts: Indices
    origin: Floats
    height: float
    strokes: tuple[int, ...] = ()
    box: tuple[float, ...] = ()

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
    """Remove a document's spikes, find its lines and cut each up. Dots alone give no line."""
    lines = []
    numbered = replace(ink, channels={**ink.channels, "point": np.arange(len(ink.xy), dtype=float)})
    for line in find_lines(remove_spikes(numbered)):
        points = line.channels["point"].astype(np.intp)
        line = replace(line, channels={name: line.channels[name] for name in ink.channels})
        strokes = tuple(np.unique(ink.stroke_of_point[points]).tolist())
        box = (*line.xy.min(axis=0).tolist(), *line.xy.max(axis=0).tolist())
        if height := line_height(line):
            origin = line.xy.min(axis=0)
            scaled = replace(line, xy=(line.xy - origin) / height)
            segments = segment_starts(scaled, SAMPLE_SPACING)
            characters = character_starts(scaled, segments, settings.character_ratio)
            lines.append(Line(scaled, segments, characters, origin, height, strokes, box))
    return lines
