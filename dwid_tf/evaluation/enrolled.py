"""The `enrolled` protocol: the train rows are enrolled, and the test rows are questioned."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.metrics import cllr, equal_error_rate
from dwid_tf.evaluation.outcome import Answer, Evaluation, of_known_writers, rank_figures
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.ink import Floats
from dwid_tf.ink.manifest import Sample
from dwid_tf.recognition.decisions import Matcher, naming_threshold, threshold
from dwid_tf.recognition.labelled import by_writer, read_specimens
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.screening import SCRIBBLE
from dwid_tf.recognition.templates import Hand, Pooled, Specimen, Templates

_MAX_IMPOSTORS = 200  # scores kept for each query, so that memory grows with the queries alone
_OPEN_SET_SIZES = (1, 5, 20)  # and half of the writers
_OPEN_SET_ENROLMENTS = 200  # over all the draws of one size
_MIN_DRAWS = 5
_QUERIES_PER_SIZE = 4_000


class _Query(NamedTuple):
    sample: Sample
    writer: int
    ink: Pooled | None  # None without writing
    is_fit: bool  # for a decision

    @classmethod
    def of(cls, rows: Sequence[tuple[Sample, Specimen]], writer: int, min_letters: int) -> "_Query":
        templates = Templates.joined([specimen.templates for _, specimen in rows])
        scribbled = sum(s.templates.amount for _, s in rows if s.objection == SCRIBBLE)
        is_fit = templates.amount >= min_letters and 2 * scribbled <= templates.amount
        return cls(rows[0][0], writer, templates.whole if templates else None, is_fit)

    def scores(self, matcher: Matcher) -> Floats | None:
        return None if self.ink is None else matcher.log10_lr(self.ink)


def evaluate_enrolled(
    recognizer: Recognizer,
    enrolments: Sequence[Sample],
    tests: Sequence[Sample],
    importer: Importer,
    rate: float,
) -> Evaluation:
    """Identification, verification and open-set figures at a false-accept rate."""
    hands = by_writer(read_specimens(recognizer, enrolments, importer))
    if len(hands) < 2:
        raise DwidError("the train rows must hold ink of two writers or more")
    number_of = {writer: number for number, writer in enumerate(hands)}
    rows = read_specimens(
        recognizer, of_known_writers(tests, hands, importer, "enrolled"), importer
    )
    documents = defaultdict(list)
    for row in rows:
        documents[row[0].document_key].append(row)

    least = recognizer.min_letters
    trial = _Trial(recognizer, list(hands), list(hands.values()), rate)
    answers, figures = trial.run(
        [_Query.of([row], number_of[row[0].writer], least) for row in rows]
    )
    pooled = [
        _Query.of(parts, number_of[writer], least) for (writer, _), parts in documents.items()
    ]
    document_figures = figures if len(pooled) == len(rows) else trial.run(pooled)[1]
    return Evaluation(len(hands), answers, figures, document_figures, importer.left_out)


class _Trial:
    """Enrolled writers, to put queries to."""

    def __init__(
        self, recognizer: Recognizer, names: list[str], known: list[Hand], rate: float
    ) -> None:
        self._recognizer, self._names, self._known, self._rate = recognizer, names, known, rate
        self._everyone = recognizer.matcher(known)

    def run(self, queries: Sequence[_Query]) -> tuple[list[Answer], dict[str, Any]]:
        draw = np.random.default_rng(0)
        answers, genuine, impostor, fit = [], [], [], []
        for query in queries:
            scores = query.scores(self._everyone)
            answers.append(Answer.of(query.sample, scores, query.writer, self._names))
            scores = np.zeros(len(self._names)) if scores is None else scores
            genuine.append(scores[query.writer])
            impostor.append(
                draw.permutation(np.delete(scores, query.writer))[:_MAX_IMPOSTORS].copy()
            )
            fit.append(query.is_fit)
        figures = rank_figures([answer.rank for answer in answers])
        figures |= self._verification(np.array(genuine), np.array(impostor), np.array(fit))
        half = len(self._names) // 2
        sizes = sorted({size for size in (*_OPEN_SET_SIZES, half) if size <= half})
        return answers, figures | {"open_set": [self._open_set(queries, n, draw) for n in sizes]}

    def _verification(self, genuine: Floats, impostor: Floats, fit: np.ndarray) -> dict[str, float]:
        """EER and Cllr count every query. One that is unfit for a decision is inconclusive."""
        needed = threshold(self._rate)
        return {
            "eer": equal_error_rate(genuine, impostor.ravel()),
            "cllr": cllr(genuine, impostor),
            "true_writers_called_same": float(np.mean((genuine >= needed) & fit)),
            "true_writers_called_different": float(np.mean((genuine <= -needed) & fit)),
            "impostors_called_same": float(np.mean((impostor >= needed) & fit[:, None])),
        }

    def _open_set(
        self, queries: Sequence[_Query], size: int, draw: np.random.Generator
    ) -> dict[str, float]:
        """Enrol a few writers at a time, and let the others be strangers."""
        draws = max(_OPEN_SET_ENROLMENTS // size, _MIN_DRAWS)
        writer_of = np.array([query.writer for query in queries])
        named: list[bool] = []
        accepted: list[bool] = []
        for _ in range(draws):
            chosen = draw.choice(len(self._known), size, replace=False)
            matcher = self._recognizer.matcher([self._known[each] for each in chosen])
            needed = naming_threshold(matcher, self._rate, size)
            is_enrolled = np.isin(writer_of, chosen)
            for among, outcomes in ((is_enrolled, named), (~is_enrolled, accepted)):
                for number in draw.permutation(np.flatnonzero(among))[: _QUERIES_PER_SIZE // draws]:
                    query = queries[number]
                    scores = query.scores(matcher) if query.is_fit else None
                    best = (
                        None if scores is None or scores.max() < needed else chosen[scores.argmax()]
                    )
                    outcomes.append(best == query.writer if outcomes is named else best is not None)
        shares = (sum(outcomes) / max(len(outcomes), 1) for outcomes in (named, accepted))
        return dict(
            zip(
                ("enrolled", "named", "strangers_accepted"),
                (size, *map(float, shares)),
                strict=True,
            )
        )
