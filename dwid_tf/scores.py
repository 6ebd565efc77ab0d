"""Evidence for each writer, kept as sums so that any set of lines can be pooled."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.segmentation import Line, Segmentation
from dwid_tf.settings import Settings, setting


@dataclass(frozen=True)
class Scoring(Settings):
    """How the characters of a document make one answer."""

    pooling: str = setting(
        "log_probability",
        "What is averaged over characters. The paper averages probability.",
        choices=("log_probability", "probability"),
    )
    passes: int = setting(
        0,
        "Average this many DropSegment passes, as the paper does; 0 takes the ink as it is.",
        within=(0, 1000),
    )


@dataclass(frozen=True, eq=False)
class Evidence:
    """The sum of some characters' (writers,) scores, and their number."""

    total: Floats
    characters: int

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(self.total + other.total, self.characters + other.characters)

    @property
    def scores(self) -> Floats:
        """(writers,) the mean score; higher is likelier."""
        return self.total / max(self.characters, 1)

    def rank_of(self, writer: int) -> int:
        """The writer's place, from 1. Ties count against them, and no ink ranks last."""
        return int(np.count_nonzero(self.total >= self.total[writer]))


class Scorer(Protocol):
    """Whatever can score ink against the writers that it knows."""

    writers: tuple[str, ...]
    segmentation: Segmentation

    def score(self, documents: Iterable[Sequence[Line]]) -> Iterator[Evidence]:
        """The evidence of each document's lines, in order."""
