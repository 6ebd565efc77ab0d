"""Templates as plain vectors, between which the cosine says how alike two hands are."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.scoring.plda import Plda
from dwid_tf.scoring.populations import References
from dwid_tf.scoring.threads import one_blas_thread

_KIND_VARIANCE = 10.0  # of the populations' means; enough that a script counts for little


def main_method(methods: Sequence[References]) -> References:
    """A model's network, which suits any device; or SPDF, where it has none."""
    return max(methods, key=lambda each: isinstance(each.base, Plda))


class Embedding:
    """One fixed map for a model, so that a document's vector depends on no other document."""

    @one_blas_thread()
    def __init__(self, methods: Sequence[References]) -> None:
        self._method = main_method(methods)
        comparers = [each.comparer for each in self._method.populations.values()]
        models = tuple(each for each in comparers or [self._method.base] if isinstance(each, Plda))
        self._whitening = _whitening(models) if models else None

    @one_blas_thread()
    def __call__(self, templates: Floats) -> Floats:
        """(documents, size) vectors of length 1, from each document's mean template."""
        vectors = self._method.base.describe(templates[:, self._method.columns])
        if self._whitening:
            centre, matrix = self._whitening
            vectors = (vectors[:, : len(centre)] - centre) @ matrix
        vectors = np.nan_to_num(vectors)  # SPDF has no value for a channel that was not recorded
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)


@lru_cache(maxsize=4)
def _whitening(models: tuple[Plda, ...]) -> tuple[Floats, Floats]:
    """The centre of these populations, and the matrix that whitens short lines of all of them."""
    means = np.array([model.mean for model in models])
    covariance = _KIND_VARIANCE * np.cov(means.T, bias=True)
    for model in models:
        back = np.linalg.inv(model.basis)
        covariance += (back.T * (model.spread + 1 / model.MIN_LETTERS)) @ back / len(models)
    return means.mean(axis=0), np.linalg.inv(np.linalg.cholesky(covariance)).T
