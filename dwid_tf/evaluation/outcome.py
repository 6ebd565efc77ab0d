"""What any protocol finds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.metrics import rank_of, top_k
from dwid_tf.ink.bulk import Importer, name_some
from dwid_tf.ink.ink import Floats
from dwid_tf.ink.manifest import Sample

PLACES = (1, 5, 10)


@dataclass(frozen=True)
class Answer:
    """How one row fared. A row without writing has no `named` writer and ranks last."""

    sample: Sample
    named: str | None
    score: float | None
    rank: int

    @classmethod
    def of(
        cls, sample: Sample, scores: Floats | None, truth: int, writers: Sequence[str]
    ) -> "Answer":
        """From each writer's score, and the number of the true one."""
        if scores is None:
            return cls(sample, None, None, len(writers))
        return cls(
            sample, writers[int(scores.argmax())], float(scores.max()), rank_of(scores, truth)
        )


@dataclass(frozen=True)
class Evaluation:
    """Each row's answer, and the figures for rows and for documents with their rows pooled."""

    writers: int
    answers: Sequence[Answer]
    rows: dict[str, Any]
    documents: dict[str, Any]
    left_out: Sequence[str]

    def metrics(self) -> dict[str, Any]:
        """Shares as fractions: of rows at the top level, and of pooled `documents`."""
        rest = {"documents": self.documents, "writers": self.writers, "left_out": self.left_out}
        return self.rows | rest


def rank_figures(ranks: Sequence[int]) -> dict[str, Any]:
    """Top-1, 5 and 10, and the number of queries."""
    if not ranks:
        raise DwidError("none of the files could be read")
    return {f"top{k}": top_k(ranks, k) for k in PLACES} | {"count": len(ranks)}


def of_known_writers(
    samples: Sequence[Sample], writers: Collection[str], importer: Importer, known_as: str
) -> list[Sample]:
    """The rows that can be ranked at all. The other writers are reported as left out."""
    known = [sample for sample in samples if sample.writer in writers]
    strangers = sorted({sample.writer for sample in samples if sample.writer not in writers})
    if not known:
        raise DwidError(f"none of the writers ({name_some(strangers)}) is among those {known_as}")
    for writer in strangers:
        importer.leave_out(f"writer {writer}: not among those {known_as}")
    return known
