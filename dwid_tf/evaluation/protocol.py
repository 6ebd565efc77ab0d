"""The `trained` protocol: a model names the writers of a manifest's test rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, tee
from typing import Any

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.metrics import top_k
from dwid_tf.ink.bulk import Importer, name_some
from dwid_tf.ink.manifest import Sample
from dwid_tf.scores import Evidence, Scorer
from dwid_tf.segmentation import segment

_PLACES = (1, 5, 10)


@dataclass(frozen=True)
class Answer:
    """How one row fared. A row without writing has no `named` writer and ranks last."""

    sample: Sample
    named: str | None
    score: float | None
    rank: int
    characters: int


@dataclass(frozen=True)
class Evaluation:
    """The answers for each row, and the ranks for each document with its rows pooled."""

    writers: int
    answers: Sequence[Answer]
    document_ranks: Sequence[int]
    left_out: Sequence[str]

    def metrics(self) -> dict[str, Any]:
        """Shares as fractions: of rows at the top level, and of pooled `documents`."""
        rows = _summary([answer.rank for answer in self.answers])
        documents = _summary(self.document_ranks)
        return rows | {"documents": documents, "writers": self.writers, "left_out": self.left_out}


def rows_of_split(samples: Sequence[Sample], split: str) -> list[Sample]:
    """The rows to score: one split, or all of a corpus that has none."""
    rows = [sample for sample in samples if sample.split in (split, None)]
    if not rows:
        raise DwidError(f"the manifest has no {split} rows")
    return rows


def evaluate(scorer: Scorer, samples: Sequence[Sample], importer: Importer) -> Evaluation:
    """Rank the scorer's writers for each row, and for each document."""
    number_of = {writer: number for number, writer in enumerate(scorer.writers)}
    if strangers := sorted({sample.writer for sample in samples} - number_of.keys()):
        if not any(sample.writer in number_of for sample in samples):
            raise DwidError(
                f"the model was trained on none of the writers ({name_some(strangers)})"
            )
        for writer in strangers:
            importer.leave_out(f"writer {writer}: the model was not trained on them")
        samples = [sample for sample in samples if sample.writer in number_of]

    cut = partial(segment, settings=scorer.segmentation)
    rows, inks = tee(importer.read_samples(samples, cut))
    scored = scorer.score(list(chain(*documents)) for _, documents in inks)
    waiting = Counter(sample.document_key for sample in samples)
    pooled: dict[tuple[str, str], Evidence] = {}
    answers, document_ranks = [], []
    for evidence, (sample, _) in zip(scored, rows, strict=True):
        answers.append(_answer(sample, evidence, number_of[sample.writer], scorer.writers))
        key = sample.document_key
        pooled[key] = pooled[key] + evidence if key in pooled else evidence
        waiting[key] -= 1
        if not waiting[key]:  # done with, so that memory does not grow with writers x documents
            document_ranks.append(pooled.pop(key).rank_of(number_of[sample.writer]))
    document_ranks += [each.rank_of(number_of[writer]) for (writer, _), each in pooled.items()]
    if not answers:
        raise DwidError("none of the files could be read")
    return Evaluation(len(scorer.writers), answers, document_ranks, importer.left_out)


def _answer(sample: Sample, evidence: Evidence, truth: int, writers: Sequence[str]) -> Answer:
    best, rank = int(evidence.scores.argmax()), evidence.rank_of(truth)
    if not evidence.characters:
        return Answer(sample, None, None, rank, 0)
    return Answer(sample, writers[best], float(evidence.scores[best]), rank, evidence.characters)


def _summary(ranks: Sequence[int]) -> dict[str, Any]:
    return {f"top{k}": top_k(ranks, k) for k in _PLACES} | {"count": len(ranks)}
