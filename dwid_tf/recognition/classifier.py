"""Naming a writer by a model's own output layer, among those whom it was trained on."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.network_recognizer import NetworkRecognizer
from dwid_tf.methods.pooling import Pooling
from dwid_tf.methods.recognizer import Inks
from dwid_tf.methods.registry import ModelPath, load_recognizer
from dwid_tf.methods.screening import Screening
from dwid_tf.methods.specimens import in_batches
from dwid_tf.models.folder import TRAINING_KIND, damage_reported
from dwid_tf.scoring.arrays import kind_from_arrays
from dwid_tf.scoring.decisions import UNFAMILIAR_INK
from dwid_tf.scoring.results import Candidate, Identification
from dwid_tf.scoring.templates import Templates
from dwid_tf.segmentation import Line
from dwid_tf.segmentation.profile import profile

_ADVICE = (
    "This ink is of another kind than the model was trained on. Check that it is upright and "
    "holds the pen's own strokes; for another script or tool, enrol the writers in a gallery."
)


class Scored(NamedTuple):
    """A document's lines' scores for every writer, and any reason to name nobody."""

    lines: Templates
    objection: str | None


class Classifier:
    """It never says "unknown": a stranger is taken for one of `writers`.

    Args:
        model: a trained model's folder.

    Raises:
        DwidError: if the model has no writers of its own.
    """

    def __init__(self, model: ModelPath, pooling: Pooling = Pooling()) -> None:
        recognizer = load_recognizer(model)
        if (
            not isinstance(recognizer, NetworkRecognizer)
            or not recognizer.files.description.writers
        ):
            raise DwidError(
                f"{model or 'the bundled model'} has no writers of its own: enrol some in a "
                "gallery, or name a model that you trained"
            )
        self.recognizer, self.pooling, files = recognizer, pooling, recognizer.files
        self.writers, self._kind = files.description.writers, None
        if TRAINING_KIND in files.contents:
            with damage_reported(files.origin / TRAINING_KIND):
                self._kind = kind_from_arrays(files.named_arrays(TRAINING_KIND))

    def identify(self, ink: Inks, top: int = 5) -> Identification:
        """Rank the writers for all of this ink together, and list the `top` ones."""
        lines, objection = next(self.scores([self.recognizer.lines(ink)]))
        if not lines:
            return Identification(None, objection)
        scores = lines.mean
        if not np.isfinite(scores).all():
            raise DwidError(f"{self.recognizer.folder} gives scores that are not numbers")
        best = np.argsort(-scores, kind="stable")[: max(top, 1)]
        ranking = tuple(Candidate(self.writers[number], float(scores[number])) for number in best)
        advice = _ADVICE if objection == UNFAMILIAR_INK else None
        writer = None if objection else ranking[0].writer
        return Identification(writer, objection, ranking, advice=advice)

    def scores(self, documents: Iterable[Sequence[Line]]) -> Iterator[Scored]:
        """For each document's lines."""

        def score(lines: Sequence[Line]) -> Floats:
            return np.column_stack(self.recognizer.score(lines, self.pooling))

        for lines, rows in in_batches(score, documents):
            yield Scored(Templates(rows[:, :-1], rows[:, -1]), self._objection(lines))

    def _objection(self, lines: Sequence[Line]) -> str | None:
        if (objection := Screening.of(lines).objection) or self._kind is None:
            return objection
        profiles = [profile(line.ink, line.stroke_height) for line in lines]
        ink = Templates(np.array(profiles), np.array([x.letters for x in lines]))
        return UNFAMILIAR_INK if self._kind.remoteness(ink.whole) > 1 else None
