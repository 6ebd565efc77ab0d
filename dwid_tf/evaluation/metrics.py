"""Metrics, as pure functions."""

import numpy as np
from numpy.typing import ArrayLike

from dwid_tf.ink.ink import Floats


def top_k(ranks: ArrayLike, k: int) -> float:
    """The share of queries whose true writer has one of the first k places, counted from 1."""
    return float(np.mean(np.asarray(ranks) <= k))


def rank_of(scores: Floats, writer: int) -> int:
    """A writer's place among (writers,) scores, from 1. Ties count against them."""
    return int(np.count_nonzero(scores >= scores[writer]))


def equal_error_rate(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The rate at which false accepts and false rejects meet, between neighbouring thresholds."""
    genuine, impostor = np.sort(genuine), np.sort(impostor)
    thresholds = np.append(np.union1d(genuine, impostor), np.inf)
    rejected = np.searchsorted(genuine, thresholds) / len(genuine)
    accepted = 1 - np.searchsorted(impostor, thresholds) / len(impostor)
    return float(np.interp(0, rejected - accepted, rejected))


def cllr(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The cost of log10 likelihood ratios, in bits: 0 is perfect, and always saying 0 costs 1."""
    costs = (
        np.logaddexp(0, sign * np.log(10) * np.asarray(scores)).mean()
        for sign, scores in ((-1, genuine), (1, impostor))
    )
    return float(sum(costs) / (2 * np.log(2)))
