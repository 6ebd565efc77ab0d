"""A model, ready to turn ink into specimens and to compare them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.methods.screening import MIN_LETTERS
from dwid_tf.methods.specimens import Specimen, specimens
from dwid_tf.models.folder import ModelFiles
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.populations import References, self_calibrated
from dwid_tf.scoring.templates import Roster, Writer
from dwid_tf.segmentation import Line, Segmentation, segment
from dwid_tf.segmentation.profile import PROFILE_SIZE, profile

Inks = Ink | Iterable[Ink]


class Recognizer(ABC):
    """What a gallery needs of a model."""

    segmentation = Segmentation()
    min_letters = MIN_LETTERS
    folder: Path | None = None  # of the network, if it has one

    def __init__(self, files: ModelFiles) -> None:
        self.files = files

    @abstractmethod
    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, size) templates. Each method's part of them ends in the line's profile."""

    @property
    @abstractmethod
    def references(self) -> Sequence[References]:
        """Of each of its methods.

        Raises:
            DwidError: if the model's files do not hold them.
        """

    def lines(self, ink: Inks) -> list[Line]:
        """The lines of one document or several, cut as in training."""
        return list(chain(*(segment(each, self.segmentation) for each in as_list(ink))))

    def specimens(self, documents: Iterable[Sequence[Line]]) -> Iterator[Specimen]:
        """One for each document's lines."""
        return specimens(self.embed, documents, self.min_letters)

    def specimen(self, ink: Inks) -> Specimen:
        """One for all of this ink."""
        return next(self.specimens([self.lines(ink)]))

    def documents(self, ink: Inks) -> list[Specimen]:
        """One for each document of this ink."""
        return list(self.specimens(map(self.lines, as_list(ink))))

    def matcher(self, writers: Sequence[Writer]) -> Matcher:
        """As a new gallery of these writers has."""
        roster = Roster.of(writers)
        return Matcher([r.including(self_calibrated(r, roster)) for r in self.references], roster)


def with_profiles(templates: Floats, lines: Sequence[Line]) -> Floats:
    """A method's (lines, size) templates, each followed by its line's profile."""
    profiles = [profile(line.ink, line.stroke_height) for line in lines]
    return np.hstack([templates, np.reshape(profiles, (-1, PROFILE_SIZE))])


def as_list(ink: Inks) -> list[Ink]:
    """One document or several, such as `read` returns."""
    inks = list(ink) if isinstance(ink, Iterable) else [ink]
    if not all(isinstance(each, Ink) for each in inks):
        raise TypeError("expected Ink, or a list of it; dwid_tf.read(path) gives that of a file")
    return inks
