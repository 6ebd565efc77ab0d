"""Naming a writer by a model's own output layer, among those whom it was trained on."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.scoring import Scoring
from dwid_tf.recognition.loading import ModelPath, load_recognizer
from dwid_tf.recognition.network_recognizer import NetworkRecognizer
from dwid_tf.recognition.recognizer import Inks
from dwid_tf.recognition.results import Candidate, Identification
from dwid_tf.recognition.screening import Screening
from dwid_tf.recognition.templates import Templates, in_batches
from dwid_tf.segmentation import Line


class Classifier:
    """It never says "unknown": a stranger is taken for one of `writers`."""

    def __init__(self, model: ModelPath, scoring: Scoring = Scoring()) -> None:
        recognizer = load_recognizer(model)
        if (
            not isinstance(recognizer, NetworkRecognizer)
            or not recognizer.files.description.writers
        ):
            raise DwidError(
                f"{model or 'the bundled model'} has no writers of its own: enrol some in a "
                "gallery, or name a model that you trained"
            )
        self.recognizer, self.scoring = recognizer, scoring
        self.writers = recognizer.files.description.writers

    def identify(self, ink: Inks, top: int = 5) -> Identification:
        """Rank the writers for all of this ink together."""
        lines = self.recognizer.lines(ink)
        if reason := Screening.of(lines).objection:
            return Identification(None, reason)
        scores = next(self.scores([lines])).mean
        best = np.argsort(-scores, kind="stable")[: max(top, 1)]
        ranking = tuple(Candidate(self.writers[number], float(scores[number])) for number in best)
        return Identification(ranking[0].writer, None, ranking)

    def scores(self, documents: Iterable[Sequence[Line]]) -> Iterator[Templates]:
        """For each document, its lines' scores for every writer, and their weights."""

        def score(lines: Sequence[Line]) -> Floats:
            return np.column_stack(self.recognizer.method.score(lines, self.scoring))

        return (Templates(rows[:, :-1], rows[:, -1]) for _, rows in in_batches(score, documents))
