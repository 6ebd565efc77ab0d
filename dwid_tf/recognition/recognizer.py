"""A model, ready to turn ink into specimens and to compare them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.methods import Method, load_method
from dwid_tf.model_folder import BUNDLED, PRIOR, Model, ModelFiles, SpdfModel
from dwid_tf.recognition import decisions
from dwid_tf.recognition.calibration import calibrate
from dwid_tf.recognition.combined_matcher import CombinedMatcher
from dwid_tf.recognition.decisions import Matcher
from dwid_tf.recognition.histogram_matcher import HistogramMatcher
from dwid_tf.recognition.results import Verification
from dwid_tf.recognition.screening import MIN_LETTERS, MIN_SIGNATURE_LETTERS
from dwid_tf.recognition.space import Population, Prior, WriterSpace
from dwid_tf.recognition.store import Store
from dwid_tf.recognition.templates import Hand, Specimen, specimens
from dwid_tf.segmentation import Line, Segmentation, segment
from dwid_tf.spdf.histograms import SETUPS

NAMED_MODELS = (*SETUPS, "spdf+bundled")

Inks = Ink | Iterable[Ink]
ModelPath = str | PathLike[str] | None


class Recognizer(ABC):
    """What a gallery needs of a method."""

    segmentation = Segmentation()
    min_letters = MIN_LETTERS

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


class NetworkRecognizer(Recognizer):
    """A trained network, which is loaded only when ink first needs it."""

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self.segmentation = files.description.segmentation

    @cached_property
    def method(self) -> Method:
        """The network."""
        return load_method(self.files)

    @cached_property
    def _prior(self) -> Prior:
        try:
            return Prior.from_arrays(self.files.arrays(PRIOR))
        except (ValueError, TypeError) as error:
            raise DwidError(f"{self.files.origin / PRIOR} is damaged") from error

    def embed(self, lines: Sequence[Line]) -> Floats:
        return self.method.embed(lines)

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        return WriterSpace(self._prior, Population.of([hand.lines for hand in hands]))

    def stored_matcher(self, store: Store) -> Matcher:
        prior = self._prior
        if (fitted := store.get_array("calibration")) is not None:
            prior = replace(prior, calibration=fitted[:-1], strictness=float(fitted[-1]))
        return WriterSpace(prior, store.population())

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        prior = calibrate(self._prior, hands)
        return np.append(prior.calibration, prior.strictness)

    def check(self) -> None:
        self._prior  # noqa: B018


class SpdfRecognizer(Recognizer):
    """Histograms. A template is counts per letter, so that a weighted mean pools the counts."""

    min_letters = MIN_SIGNATURE_LETTERS

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        name = SpdfModel.parse(files[SpdfModel.FILE], files.origin).setup
        if name not in SETUPS:
            raise DwidError(f"{files.origin} uses {name}, which this release does not know")
        self.setup = SETUPS[name]

    def embed(self, lines: Sequence[Line]) -> Floats:
        rates = [self.setup.count(line) / line.letters for line in lines]
        return np.array(rates).reshape(len(lines), self.setup.size)

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        return HistogramMatcher(self.setup, hands)

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        raise DwidError("SPDF calibrates itself on the enrolled ink; enrol more to improve it")


class CombinedRecognizer(Recognizer):
    """A network and SPDF. A template is SPDF's followed by the network's."""

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self._parts = SpdfRecognizer(files), NetworkRecognizer(files)

    def embed(self, lines: Sequence[Line]) -> Floats:
        return np.hstack([part.embed(lines) for part in self._parts])

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        cut = self._parts[0].setup.size
        columns = slice(cut), slice(cut, None)
        return CombinedMatcher([part.matcher for part in self._parts], columns, hands)

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        return self._parts[0].calibration(hands)


def load_recognizer(model: ModelPath = None) -> Recognizer:
    """From a model's folder, or one of `NAMED_MODELS`; the bundled model by default."""
    if model is None:
        return _bundled()
    if str(model) not in NAMED_MODELS:
        return NetworkRecognizer(ModelFiles.read(Path(model)))
    setup, plus, _ = str(model).partition("+")
    network = _bundled().files.contents if plus else {}
    return recognizer_of(
        ModelFiles(Path(model), {SpdfModel.FILE: SpdfModel(setup).dump(), **network})
    )


def recognizer_of(files: ModelFiles) -> Recognizer:
    """Of whichever kind the files hold."""
    if SpdfModel.FILE not in files.contents:
        return NetworkRecognizer(files)
    return CombinedRecognizer(files) if Model.FILE in files.contents else SpdfRecognizer(files)


def compare(
    questioned: Inks,
    known: Inks,
    model: ModelPath = None,
    false_accept_rate: float = decisions.DEFAULT_RATE,
) -> Verification:
    """Whether the questioned ink is by the writer of the known ink. It needs no gallery."""
    recognizer = load_recognizer(model)
    return recognizer.compare(questioned, recognizer.specimen(known), false_accept_rate)


def as_list(ink: Inks) -> list[Ink]:
    """One document or several, such as `read` returns."""
    inks = list(ink) if isinstance(ink, Iterable) else [ink]
    if not all(isinstance(each, Ink) for each in inks):
        raise TypeError("expected Ink, or a list of it; dwid_tf.read(path) gives that of a file")
    return inks


@lru_cache(maxsize=1)
def _bundled() -> Recognizer:
    return NetworkRecognizer(ModelFiles.read(BUNDLED))
