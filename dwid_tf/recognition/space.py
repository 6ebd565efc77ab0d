"""Likelihood ratios between templates: two-covariance PLDA with heavy tails.

Writers lie about their population's mean with covariance B, and ink lies about its writer with
covariance W / letters. The gallery estimates the mean, B and W for itself. The model's prior
stands in for B and W while the gallery is small, but never for the mean, which moves with the
device and the script: with one writer enrolled, only the distance from that writer counts.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.recognition.templates import Pooled, Templates
from dwid_tf.recognition.threads import one_blas_thread

_PRIOR_LINES = 1000  # the prior's weight in W
_PRIOR_WRITERS = 200  # and in B
_MAX_LETTERS = 150.0  # a document's mood does not average out, so more ink than this adds little
_COPY_DISTANCE = 0.1  # of the squared distance that two honest lines of one writer keep
_USUAL_LETTERS = 25
_LEAST_USUAL_SCALE = 0.8
_UNKNOWN_SCALE = 0.4
_DISTRUST = 2.0
_TRUST_GROWTH = 0.8
_TAIL = 30  # Student's degrees of freedom


@dataclass(frozen=True, eq=False)
class Prior:
    """What a model knows of its templates before anyone is enrolled.

    Attributes:
        calibration: weights that make a log10 likelihood ratio of `WriterSpace.evidence`.
        strictness: see `Matcher`.
    """

    within: Floats
    between: Floats
    calibration: Floats
    strictness: float

    @cached_property
    def inverses(self) -> tuple[np.ndarray, np.ndarray]:
        """Of `within` and `between`."""
        return np.linalg.inv(self.within), np.linalg.inv(self.between)

    def to_arrays(self) -> list[np.ndarray]:
        """As a model's folder stores them; `from_arrays` undoes it."""
        return [np.asarray(each, np.float32) for each in astuple(self)]

    @classmethod
    def from_arrays(cls, arrays: Sequence[np.ndarray]) -> "Prior":
        within, between, calibration, strictness = (each.astype(np.float64) for each in arrays)
        return cls(within, between, calibration, float(strictness))


@dataclass(frozen=True, eq=False)
class Population:
    """Enrolled writers: their (writers, size) means, their letters, and their pooled scatter.

    Attributes:
        freedom: the scatter's degrees of freedom, which is the lines less the writers.
    """

    means: Floats
    letters: Floats
    scatter: Floats
    freedom: int

    @classmethod
    @one_blas_thread()
    def of(cls, writers: Sequence[Templates]) -> "Population":
        """From each writer's lines."""
        scatter = np.zeros((writers[0].embeddings.shape[1],) * 2)
        for writer in writers:
            scatter += writer.scatter
        means, letters = [each.mean for each in writers], [each.amount for each in writers]
        freedom = sum(len(each) - 1 for each in writers)
        return cls(np.array(means), np.array(letters), scatter, freedom)


class Points(NamedTuple):
    """Templates in a `WriterSpace`."""

    position: Floats  # (..., size)
    noise: Floats  # (..., 1): the variance that is left, given the amount of ink


class Expectation(NamedTuple):
    """Where more ink from the writers of some points would lie."""

    position: Floats
    variance: Floats
    noise: Floats

    def of(self, writer: int) -> "Expectation":
        """One of the writers."""
        return Expectation(*(each[writer] for each in self))


class WriterSpace:
    """Coordinates in which W is the identity and B is diagonal."""

    mixed_below = 0.0

    @one_blas_thread()
    def __init__(self, prior: Prior, population: Population) -> None:
        self.prior, self._count = prior, len(population.means)
        self.strictness = prior.strictness
        self._centre = population.means.mean(axis=0)
        offsets = population.means - self._centre
        of_lines = _Scatter.of(population.scatter, population.freedom, prior.inverses[0])
        of_writers = _Scatter.of(offsets.T @ offsets, self._count - 1, prior.inverses[1])
        familiarity = _familiarity(prior, of_lines, of_writers)
        # Unfamiliar ink is trusted less, until the gallery is large enough to show how it varies.
        self._trust = float(1 / (1 - _DISTRUST * np.log(familiarity) / self._count**_TRUST_GROWTH))
        # Ink unlike the training data shrinks or swells both covariances, so the prior does too.
        scale = of_lines.scale(familiarity if of_lines.freedom else 1.0)
        within = of_lines.shrunk(scale * prior.within, _PRIOR_LINES)
        between = of_writers.shrunk(of_writers.scale(scale) * prior.between, _PRIOR_WRITERS)
        whitening = np.linalg.inv(np.linalg.cholesky(within)).T
        spread, rotation = np.linalg.eigh(whitening.T @ between @ whitening)
        self._basis, self._spread = whitening @ rotation, spread.astype(np.float32)

        enrolled = self.place(population.means, population.letters)
        self._centre_variance = (self._spread + enrolled.noise.mean()) / self._count
        self.writers = self.expect(enrolled)

    def place(self, embeddings: Floats, letters: Floats | float) -> Points:
        """(..., size) templates, of so many letters each, in these coordinates."""
        noise = 1 / np.asarray(letters)[..., None] + 1 / _MAX_LETTERS
        position = (embeddings - self._centre) @ self._basis
        return Points(position.astype(np.float32), noise.astype(np.float32))

    def expect(self, known: Points) -> Expectation:
        """Shrink known ink toward the centre, by how little of it there is."""
        gain = self._spread / (self._spread + known.noise)
        variance = gain * known.noise + (1 - gain) ** 2 * self._centre_variance
        return Expectation(gain * known.position, variance, known.noise)

    def log10_lr(self, questioned: Pooled, writer: int | None = None) -> Floats:
        """See `Matcher`."""
        known = self.writers if writer is None else self.writers.of(writer)
        return self.evidence(self.place(*questioned), known) @ self.prior.calibration

    def log10_lr_between(self, questioned: Pooled, known: Pooled) -> Floats:
        """See `Matcher`."""
        expected = self.expect(self.place(*known))
        return self.evidence(self.place(*questioned), expected) @ self.prior.calibration

    def has_near_copy(self, questioned: Templates, known: Templates) -> bool:
        """See `Matcher`."""
        (new, new_noise), (old, old_noise) = (
            self.place(*each.by_line) for each in (questioned, known)
        )
        distances = (new**2).sum(axis=1)[:, None] + (old**2).sum(axis=1) - 2 * new @ old.T
        return bool((distances < _COPY_DISTANCE * new.shape[1] * (new_noise + old_noise.T)).any())

    def features(self, questioned: Pooled, writer: int) -> tuple[str, ...]:
        """A network's template has no named parts."""
        return ()

    def evidence(self, questioned: Points, known: Expectation) -> Floats:
        """(..., 6) what calibration weighs.

        The model's own log ratio, a constant, and the scarcity of the ink. A small gallery
        says little about other writers, so there the plain distance counts too.
        """
        same, distance = _log_density(
            questioned.position - known.position, known.variance + questioned.noise
        )
        anyone, _ = _log_density(
            questioned.position, self._spread + self._centre_variance + questioned.noise
        )
        size, one = len(self._spread), np.ones_like(same)
        ratio, closeness = 10 * (same - anyone) / size, -np.log(distance / size + 0.1)
        scarcity = np.tanh(np.log(_USUAL_LETTERS * (questioned.noise + known.noise)))[..., 0]
        if_small = (term / self._count for term in (ratio, one, closeness))
        return self._trust * np.stack([ratio, one, scarcity, *if_small], axis=-1)


class _Scatter(NamedTuple):
    """Summed squared deviations, and their size as a multiple of a prior covariance."""

    matrix: Floats
    freedom: int
    size: float

    @classmethod
    def of(cls, matrix: Floats, freedom: int, inverse_prior: Floats) -> "_Scatter":
        return cls(matrix, freedom, float(np.vdot(inverse_prior, matrix)) / len(matrix))

    def scale(self, expected: float, weight: float = 2.0) -> float:
        """How many times the prior its covariance is, drawn a little toward the expected."""
        return (self.size + weight * expected) / (self.freedom + weight)

    def shrunk(self, prior: Floats, weight: int) -> Floats:
        """Its covariance, drawn toward a prior."""
        return (self.matrix + weight * prior) / (self.freedom + weight)


def _familiarity(prior: Prior, of_lines: _Scatter, of_writers: _Scatter) -> float:
    """From 0 to 1. The network hardly tells apart lines that vary far less than any in training.

    Those of another script do.
    """
    if of_lines.freedom:
        variety = of_lines.scale(expected=1.0, weight=0.1)
    else:  # only the writers' spread can tell, and a lone line may be of any kind
        usual = np.trace(prior.between + prior.within / _USUAL_LETTERS)
        spread = of_writers._replace(size=np.trace(of_writers.matrix) / usual)
        variety = spread.scale(_UNKNOWN_SCALE, weight=0.1) ** 2  # as W could not shrink with it
    return min(variety / _LEAST_USUAL_SCALE, 1.0)


def _log_density(offsets: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """Of a Student's t, less its constant; and the squared Mahalanobis distance."""
    distance = np.einsum("...i,...i", offsets, offsets / variances)
    volume = np.log(variances).sum(axis=-1)
    return -((offsets.shape[-1] + _TAIL) * np.log(_TAIL + distance) + volume) / 2, distance
