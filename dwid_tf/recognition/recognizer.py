"""A model, ready to turn ink into specimens and to compare them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.model_folder import ModelFiles
from dwid_tf.recognition import decisions
from dwid_tf.recognition.decisions import Matcher
from dwid_tf.recognition.results import Verification
from dwid_tf.recognition.screening import MIN_LETTERS
from dwid_tf.recognition.store import Store
from dwid_tf.recognition.templates import Hand, Specimen, specimens
from dwid_tf.segmentation import Line, Segmentation, segment

Inks = Ink | Iterable[Ink]


class Recognizer(ABC):
    """What a gallery needs of a method."""

    segmentation = Segmentation()
    min_letters = MIN_LETTERS
    folder: Path | None = None  # of the network, if it has one

    def __init__(self, files: ModelFiles) -> None:
        self.files = files

    @abstractmethod
    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, size) templates."""

    @abstractmethod
    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        """For these writers."""

    def stored_matcher(self, store: Store) -> Matcher:
        """For the writers of a gallery."""
        return self.matcher(store.hands())

    @abstractmethod
    def calibration(self, hands: Sequence[Hand]) -> Floats:
        """What a gallery stores to fit its ratios to this labelled ink."""

    def check(self) -> None:  # noqa: B027
        """Fail now if a gallery could not use the model later."""

    def lines(self, ink: Inks) -> list[Line]:
        """The lines of one document or several, cut as in training."""
        return list(chain(*(segment(each, self.segmentation) for each in as_list(ink))))

    def specimens(self, documents: Iterable[Sequence[Line]]) -> Iterator[Specimen]:
        """One for each document's lines."""
        return specimens(self.embed, documents, self.min_letters)

    def specimen(self, ink: Inks) -> Specimen:
        """One for all of this ink."""
        return next(self.specimens([self.lines(ink)]))

    def compare(self, questioned: Inks, known: Specimen, rate: float) -> Verification:
        """As `verify` in a gallery that holds only the known ink."""
        if known.objection:
            return Verification("inconclusive", known.objection, None, decisions.threshold(rate))
        matcher, specimen = self.matcher([Hand([known.templates])]), self.specimen(questioned)
        replay = decisions.is_replay(matcher, specimen.templates, known.templates)
        return replace(decisions.verify(matcher, 0, specimen, rate), replay=replay)


def as_list(ink: Inks) -> list[Ink]:
    """One document or several, such as `read` returns."""
    inks = list(ink) if isinstance(ink, Iterable) else [ink]
    if not all(isinstance(each, Ink) for each in inks):
        raise TypeError("expected Ink, or a list of it; dwid_tf.read(path) gives that of a file")
    return inks
