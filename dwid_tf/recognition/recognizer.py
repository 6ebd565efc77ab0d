"""A model, ready to turn ink into specimens and to compare them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain
from os import PathLike
from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Ink
from dwid_tf.methods import Method, load_method
from dwid_tf.model_folder import BUNDLED, PRIOR, ModelFiles
from dwid_tf.recognition import decisions
from dwid_tf.recognition.results import Verification
from dwid_tf.recognition.space import Population, Prior, WriterSpace
from dwid_tf.recognition.templates import Specimen, specimens
from dwid_tf.segmentation import Line, segment

Inks = Ink | Iterable[Ink]
ModelPath = str | PathLike[str] | None


class Recognizer:
    """Loads its network only when ink first needs it."""

    def __init__(self, files: ModelFiles) -> None:
        self.files = files

    @classmethod
    def load(cls, model: ModelPath = None) -> "Recognizer":
        """From a model's folder; the bundled model by default."""
        return _bundled() if model is None else cls(ModelFiles.read(Path(model)))

    @cached_property
    def method(self) -> Method:
        """The network."""
        return load_method(self.files)

    @cached_property
    def prior(self) -> Prior:
        """What training measured of the templates."""
        try:
            return Prior.from_arrays(self.files.arrays(PRIOR))
        except (ValueError, TypeError) as error:
            raise DwidError(f"{self.files.origin / PRIOR} is damaged") from error

    def lines(self, ink: Inks) -> list[Line]:
        """The lines of one document or several, cut as in training."""
        settings = self.files.description.segmentation
        return list(chain(*(segment(each, settings) for each in as_list(ink))))

    def specimens(self, documents: Iterable[Sequence[Line]]) -> Iterator[Specimen]:
        """One for each document's lines."""
        return specimens(self.method, documents)

    def specimen(self, ink: Inks) -> Specimen:
        """One for all of this ink."""
        return next(self.specimens([self.lines(ink)]))

    def compare(self, questioned: Inks, known: Specimen, rate: float) -> Verification:
        """As `verify` in a gallery that holds only the known ink."""
        if known.objection:
            return Verification("inconclusive", known.objection, None, decisions.threshold(rate))
        space, specimen = (
            WriterSpace(self.prior, Population.of([known.templates])),
            self.specimen(questioned),
        )
        replay = decisions.is_replay(space, specimen.templates, known.templates)
        return replace(decisions.verify(space, 0, specimen, rate), replay=replay)


def compare(
    questioned: Inks,
    known: Inks,
    model: ModelPath = None,
    false_accept_rate: float = decisions.DEFAULT_RATE,
) -> Verification:
    """Whether the questioned ink is by the writer of the known ink. It needs no gallery."""
    recognizer = Recognizer.load(model)
    return recognizer.compare(questioned, recognizer.specimen(known), false_accept_rate)


def as_list(ink: Inks) -> list[Ink]:
    """One document or several, such as `read` returns."""
    inks = list(ink) if isinstance(ink, Iterable) else [ink]
    if not all(isinstance(each, Ink) for each in inks):
        raise TypeError("expected Ink, or a list of it; dwid_tf.read(path) gives that of a file")
    return inks


@lru_cache(maxsize=1)
def _bundled() -> Recognizer:
    return Recognizer(ModelFiles.read(BUNDLED))
