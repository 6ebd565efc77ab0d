"""Naming the writer of a document among those whom a model knows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Ink
from dwid_tf.scores import Scorer
from dwid_tf.segmentation import segment

# One pseudo-character, such as a dash or a tick, names its writer less often than not.
MIN_CHARACTERS = 2


class Candidate(NamedTuple):
    """A writer and their score; higher is likelier."""

    writer: str
    score: float


@dataclass(frozen=True)
class Identification:
    """The answer for one document.

    Attributes:
        writer: the best candidate, or None with a `reason`.
        ranking: best first.
    """

    writer: str | None
    reason: str | None
    ranking: tuple[Candidate, ...]


def identify(scorer: Scorer, inks: Iterable[Ink], top: int = 5) -> Iterator[Identification]:
    """Rank the scorer's writers for each document. It names one of them even for a stranger."""
    for evidence in scorer.score(segment(ink, scorer.segmentation) for ink in inks):
        if evidence.characters < MIN_CHARACTERS:
            yield Identification(None, "too little ink", ())
            continue
        best = np.argsort(-evidence.scores, kind="stable")[:top]
        ranking = tuple(Candidate(scorer.writers[n], float(evidence.scores[n])) for n in best)
        yield Identification(ranking[0].writer, None, ranking)
