"""Sorting unlabelled documents by writer.

Scoring adapts to the writers at hand, who are not known here. So a first, strict pass finds
rough groups without adapting, and each later pass takes the last one's groups for the writers.
"""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.scoring import decisions
from dwid_tf.scoring.calibration import DEFAULT_RATE, MIN_WRITERS
from dwid_tf.scoring.clustering import clusters
from dwid_tf.scoring.cohorts import MAX_REMOTENESS, Cohort, kinds
from dwid_tf.scoring.populations import Population, References
from dwid_tf.scoring.templates import Pooled, Templates, Writer
from dwid_tf.scoring.threads import one_blas_thread

Groups = list[list[int]]

_SAME = decisions.threshold(DEFAULT_RATE)
_PASSES = 2
_UNCALIBRATED_THRESHOLDS = (0.0, 0.5, 1.0, 1.5, 2.0)
_LEAST_SILHOUETTE = 0.1  # under which unfamiliar ink shows no groups of its own


@one_blas_thread()
def group_documents(method: References, documents: Sequence[Templates]) -> tuple[Groups, list[int]]:
    """The numbers of each hand's documents, the largest group first; and the unfamiliar ones."""
    groups: Groups = []
    unfamiliar: list[int] = []
    for population, members in kinds(method, Pooled.of(documents), MAX_REMOTENESS):
        own = [documents[number] for number in members]
        cohort, least = _adapted(method, population, own) if population else _guessed(method, own)
        groups += [members[each].tolist() for each in clusters(cohort, Pooled.of(own), least)]
        unfamiliar += [] if population else members.tolist()
    return sorted(groups, key=lambda group: (-len(group), group)), unfamiliar


def _cohort(
    method: References, population: Population | None, documents: Sequence[Templates], of: Groups
) -> Cohort:
    return Cohort(method, population, [Writer([documents[n] for n in group]) for group in of])


def _unadapted(
    method: References, population: Population | None, documents: Sequence[Templates]
) -> tuple[Cohort, float]:
    """With all the ink as one writer's, nothing is learned about how writers differ."""
    cohort = Cohort(method, population, [Writer(documents, days=range(len(documents)))])
    return cohort, decisions.threshold(DEFAULT_RATE, len(documents))


def _adapted(
    method: References, population: Population | None, documents: Sequence[Templates]
) -> tuple[Cohort, float]:
    """The cohort and the threshold of the last pass."""
    (cohort, least), whole = _unadapted(method, population, documents), Pooled.of(documents)
    for _ in range(_PASSES):
        cohort, least = (
            _cohort(method, population, documents, clusters(cohort, whole, least)),
            _SAME,
        )
    return cohort, least


def _guessed(method: References, documents: Sequence[Templates]) -> tuple[Cohort, float]:
    """As `_adapted`, where no ratio is calibrated: the threshold that gives the clearest groups."""
    if len(documents) < MIN_WRITERS:
        return _adapted(method, None, documents)
    whole = Pooled.of(documents)
    alone = _cohort(method, None, documents, [[number] for number in range(len(documents))])
    cohort = _cohort(method, None, documents, clusters(alone, whole, _SAME / 2))
    vectors = cohort.embedding(whole.mean)
    clarity = {
        least: _silhouette(vectors - vectors.mean(axis=0), clusters(cohort, whole, least))
        for least in _UNCALIBRATED_THRESHOLDS
    }
    best = max(clarity, key=clarity.__getitem__)
    return (
        (cohort, best) if clarity[best] >= _LEAST_SILHOUETTE else _adapted(method, None, documents)
    )


def _silhouette(vectors: Floats, groups: Groups) -> float:
    """How much nearer documents lie to their own group than to the next, by cosine distance."""
    if len(groups) < 2:
        return 0.0
    vectors = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    centres, total = np.array([vectors[group].mean(axis=0) for group in groups]), 0.0
    for number, group in enumerate(groups):
        if len(group) > 1:
            distances = 1 - vectors[group] @ centres.T
            own = distances[:, number] * len(group) / (len(group) - 1)
            distances[:, number] = np.inf
            other = distances.min(axis=1)
            total += np.sum((other - own) / np.maximum(np.maximum(own, other), 1e-12))
    return total / len(vectors)
