"""The `enrolled` protocol: the train rows are enrolled, and the test rows are questioned."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.leakage import SeenInk
from dwid_tf.evaluation.metrics import cllr
from dwid_tf.evaluation.outcome import Evaluation, Figures
from dwid_tf.evaluation.questioning import Questioning, by_document, of_known_writers
from dwid_tf.evaluation.tally import OpenSetTally, Tally
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample
from dwid_tf.recognition.decisions import naming_threshold, threshold
from dwid_tf.recognition.labelled import by_writer, map_rows, read_rows
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.templates import Hand, Pooled, Specimen

_OPEN_SET_SIZES = (1, 5, 20)  # and half of the writers
_OPEN_SET_ENROLMENTS = 200  # over all the draws of one size
_MIN_DRAWS = 5
_QUERIES_PER_SIZE = 4_000


class _Query(NamedTuple):
    writer: int
    ink: Pooled | None  # None if it is unfit for a decision

    @classmethod
    def of(cls, writer: int, specimen: Specimen) -> "_Query":
        return cls(writer, None if specimen.objection else specimen.templates.whole)


def evaluate_enrolled(
    recognizer: Recognizer,
    enrolments: Sequence[Sample],
    tests: Sequence[Sample],
    importer: Importer,
    rate: float,
) -> Evaluation:
    """Identification, verification and open-set figures at a false-accept rate."""
    seen = SeenInk(recognizer.folder)
    enrolled = seen.enrolling(read_rows(recognizer, enrolments, importer))
    hands = by_writer(map_rows(recognizer.specimens, enrolled))
    if len(hands) < 2:
        raise DwidError("the train rows must hold ink of two writers or more")
    known, tests = list(hands.values()), of_known_writers(tests, hands, importer, "enrolled")
    questioned = seen.testing(read_rows(recognizer, tests, importer))

    questioning = Questioning(list(hands), recognizer.matcher(known).log10_lr)
    rows, documents = [], []
    for samples, specimens in by_document(map_rows(recognizer.specimens, questioned), tests):
        questioning.ask(samples, [each.templates for each in specimens])
        writer = questioning.number_of[samples[0].writer]
        rows += [_Query.of(writer, each) for each in specimens]
        documents.append(_Query.of(writer, Specimen.joined(specimens)))

    def decisions(tally: Tally, queries: list[_Query]) -> Figures:
        return _verification(tally, queries, rate) | _open_sets(recognizer, known, queries, rate)

    figures = questioning.figures()
    figures[0].update(of_rows := decisions(questioning.rows, rows))
    is_pooled = len(documents) < len(rows)
    figures[1].update(decisions(questioning.documents, documents) if is_pooled else of_rows)
    settings = {"protocol": "enrolled", "false_accept_rate": rate}
    return Evaluation(len(hands), questioning.answers, *figures, importer.left_out, settings)


def _verification(tally: Tally, queries: Sequence[_Query], rate: float) -> Figures:
    """Cllr counts every query. One that is unfit for a decision is inconclusive."""
    genuine, impostor, needed = np.array(tally.genuine), np.array(tally.impostor), threshold(rate)
    fit = np.array([query.ink is not None for query in queries])
    return {
        "cllr": cllr(genuine, impostor),
        "true_writers_called_same": float(np.mean((genuine >= needed) & fit)),
        "true_writers_called_different": float(np.mean((genuine <= -needed) & fit)),
        "impostors_called_same": float(np.mean((impostor >= needed) & fit[:, None])),
    }


def _open_sets(
    recognizer: Recognizer, known: Sequence[Hand], queries: Sequence[_Query], rate: float
) -> Figures:
    """Enrol a few writers at a time, and let the others be strangers."""
    draw, half = np.random.default_rng(0), len(known) // 2
    writer_of = np.array([query.writer for query in queries])
    points = []
    for size in sorted({size for size in (*_OPEN_SET_SIZES, half) if size <= half}):
        enrolments = min(_OPEN_SET_ENROLMENTS, _MIN_DRAWS * len(known))
        tally, draws = OpenSetTally(), max(enrolments // size, _MIN_DRAWS)
        for _ in range(draws):
            chosen = draw.choice(len(known), size, replace=False)
            matcher = recognizer.matcher([known[each] for each in chosen])
            needed, is_member = naming_threshold(matcher, rate, size), np.isin(writer_of, chosen)
            for among in (is_member, ~is_member):
                for number in draw.permutation(np.flatnonzero(among))[: _QUERIES_PER_SIZE // draws]:
                    writer, ink = queries[number]
                    tally.add(ink and matcher.log10_lr(ink) - needed, chosen, writer)
        points.append({"enrolled": size} | tally.at(0))
    return {"open_set": points, "open_set_curve": tally.curve()}
