"""Metrics, as pure functions."""

import numpy as np
from numpy.typing import ArrayLike


def top_k(ranks: ArrayLike, k: int) -> float:
    """The share of queries whose true writer has one of the first k places, counted from 1."""
    return float(np.mean(np.asarray(ranks) <= k))
