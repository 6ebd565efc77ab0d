"""Finding the enrolled samples that a question repeats."""

from functools import lru_cache

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.methods.recognizer import Recognizer
from dwid_tf.methods.specimens import Specimen
from dwid_tf.recognition.store import Store, parsed_ink
from dwid_tf.scoring.copies import Outline, copied_lines
from dwid_tf.scoring.templates import Templates
from dwid_tf.support.notes import collected_notes

# A writer's samples are tried from the nearest on, until so many were no copies, since each has
# to be read and cut up.
_MAX_MISSES = 3
_REMEMBERED = 256  # samples' outlines


class ReplayFinder:
    """For one state of a gallery."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._outlines = lru_cache(_REMEMBERED)(self._trace)

    def exact(self, store: Store, question: Specimen) -> dict[int, int]:
        """Anyone's samples that hold one of the question's lines, each with its writer's id."""
        found = (store.samples_of_line(digest) for digest in question.unique_digests)
        return {sample: writer for each in found for sample, writer in each.items()}

    def near(self, store: Store, question: Specimen, writer: int) -> dict[int, int]:
        """As `exact`, for re-saved copies of one writer's samples."""
        own, new = store.templates(writer), question.templates
        found: dict[int, int] = {}
        for tried, sample in enumerate(sorted(own, key=lambda each: _distance(new, own[each]))):
            if tried - len(found) == _MAX_MISSES:
                break
            if self.repeats(store, question, sample):
                found[sample] = writer
        return found

    def repeats(self, store: Store, question: Specimen, sample: int) -> bool:
        """Whether some of the question's strokes lie just as a sample's do."""
        return bool(copied_lines(question.outlines, self._outlines(store.packed_ink(sample))))

    def _trace(self, packed: bytes) -> list[Outline]:
        try:
            with collected_notes():  # they were given at enrolment
                return [Outline.of(line) for line in self._recognizer.lines(parsed_ink(packed))]
        except DwidError:  # a damaged sample must not stop every question about its writer
            return []


def _distance(new: Templates, old: Templates) -> float:
    """Between the nearest two lines, allowing for the noise in short ones."""
    squares = np.square(new.rows).sum(axis=1)[:, None] + np.square(old.rows).sum(axis=1)
    noise = 1 / new.letters[:, None] + 1 / old.letters
    return float(((squares - 2 * new.rows @ old.rows.T) / noise).min())
