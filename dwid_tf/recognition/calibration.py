"""Fitting a prior to labelled ink, by trying galleries of all sizes on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.recognition.decisions import unity
from dwid_tf.recognition.screening import MIN_LETTERS
from dwid_tf.recognition.space import Points, Population, Prior, WriterSpace
from dwid_tf.recognition.templates import Templates

MIN_WRITERS = 5

_ISOTROPY = 0.1  # mixed into each covariance, which keeps it invertible
_GALLERIES = 150
_MAX_ENROLLED = 100
_STRANGERS = 12
_QUERY_LINES = (1, 1, 2, 4, 8)
_PAGE_LINES = 7
_FALSELY_MIXED = 0.01
# Before any fit: the model's own ratio, in log10 and somewhat damped.
_UNFITTED = np.array([0.25, 0, 0, 0])
_PULL_TO_UNFITTED = 1e-4


class Hand(NamedTuple):
    """One writer's labelled ink."""

    documents: Sequence[Templates]
    group: object  # the site or device

    @property
    def lines(self) -> Templates:
        return Templates.joined(self.documents)

    def halves(self) -> tuple[Templates, Templates]:
        """Ink to enrol and ink to question, from different documents if there are several."""
        parts = self.documents[: len(self.documents) // 2]
        cut = sum(map(len, parts)) if parts else len(self.lines) // 2
        return self.lines[:cut], self.lines[cut:]


def fit_prior(training: Sequence[Hand], held_out: Sequence[Hand]) -> Prior:
    """Covariances from training ink, calibrated on held-out ink where there is enough of it."""
    everyone = Population.of([hand.lines for hand in training])
    # A gallery's writers share a device, so differences between sites must not count.
    sites = [np.array([hand.lines.mean for hand in site]) for site in _sites(training, 2)]
    offsets = np.concatenate([means - means.mean(axis=0) for means in sites])
    within = _covariance(everyone.scatter, everyone.freedom)
    between = _covariance(offsets.T @ offsets, len(offsets) - len(sites))
    prior = Prior(within, between, _UNFITTED, mixed_below=-2.0)
    for hands in (held_out, training):
        if len(_usable(hands)) >= MIN_WRITERS:
            return calibrate(prior, hands)
    return prior


def calibrate(prior: Prior, hands: Sequence[Hand]) -> Prior:
    """The prior with its likelihood ratios fitted to these writers."""
    if len(usable := _usable(hands)) < MIN_WRITERS:
        raise DwidError(
            f"calibration needs {MIN_WRITERS} writers with two lines or more each, "
            f"and there are {len(usable)}"
        )
    draw = np.random.default_rng(0)
    trials = list(_trials(prior, usable, draw))
    prior = replace(prior, calibration=_logistic_fit(*zip(*trials, strict=True)))

    unities = []
    for site in _sites(usable, 1):
        space = WriterSpace(prior, Population.of([hand.halves()[0] for hand in site]))
        for lines in (hand.halves()[1] for hand in site):
            starts = range(0, max(len(lines) - _PAGE_LINES, 0) + 1, 2)
            unities += [unity(space, lines[start : start + _PAGE_LINES]) for start in starts]
    rarely = np.quantile(np.minimum(unities, 0), _FALSELY_MIXED)
    return replace(prior, mixed_below=min(float(rarely), -1.0))


def _usable(hands: Sequence[Hand]) -> list[Hand]:
    return [hand for hand in hands if min(half.amount for half in hand.halves()) >= MIN_LETTERS]


def _sites(hands: Sequence[Hand], least: int) -> list[list[Hand]]:
    """The groups that have at least so many writers; or, failing any, everyone as one."""
    groups = defaultdict(list)
    for hand in hands:
        groups[hand.group].append(hand)
    return [site for site in groups.values() if len(site) >= least] or [list(hands)]


def _covariance(scatter: Floats, freedom: int) -> Floats:
    size = len(scatter)
    isotropy = max(_ISOTROPY, size / (size + 4 * freedom))
    spread = scatter / max(freedom, 1)
    return (1 - isotropy) * spread + isotropy * (np.trace(spread) / size or 1.0) * np.eye(size)


def _trials(
    prior: Prior, hands: Sequence[Hand], draw: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """For each random gallery within a site: the evidence of its own writers, and of strangers."""
    sites = [[hand.halves() for hand in site] for site in _sites(hands, 2)]
    sizes = np.array([len(site) for site in sites])
    for number in draw.choice(len(sites), _GALLERIES, p=sizes / sizes.sum()):
        site = [sites[number][each] for each in draw.permutation(sizes[number])]
        count = int(min(len(site), _MAX_ENROLLED) ** draw.random())
        lines = int(2 * 12 ** draw.random())
        space = WriterSpace(prior, Population.of([known[:lines] for known, _ in site[:count]]))
        own = _queries(space, [ink for _, ink in site[:count]], draw)
        strangers = _queries(space, [ink for _, ink in site[count:][:_STRANGERS]], draw)
        against_all = Points(*(each[..., None, :] for each in strangers))
        known = space.writers
        yield (
            space.evidence(own, known).reshape(-1, 4),
            space.evidence(against_all, known).reshape(-1, 4),
        )


def _queries(space: WriterSpace, inks: Sequence[Templates], draw: np.random.Generator) -> Points:
    """(lengths, writers) runs of lines."""
    runs = [
        ink[(start := draw.integers(max(len(ink) - length, 0) + 1)) : start + length]
        for length in _QUERY_LINES
        for ink in inks
    ]
    shape = len(_QUERY_LINES), len(inks)
    means, letters = np.array([run.mean for run in runs]), np.array([run.amount for run in runs])
    return space.place(means.reshape(*shape, -1), letters.reshape(shape))


def _logistic_fit(genuine: Sequence[Floats], impostor: Sequence[Floats]) -> Floats:
    """The weights that minimise Cllr, with each gallery counting equally."""
    from scipy.optimize import minimize

    evidence = np.concatenate([*genuine, *(-each for each in impostor)]) * np.log(10)
    weights = np.concatenate([np.full(len(each), 1 / len(each)) for each in (*genuine, *impostor)])
    weights /= weights.sum()

    def cost(calibration: Floats) -> float:
        # The pull matters only where the trials hold no errors, and the weights would run away.
        pull = _PULL_TO_UNFITTED * np.sum((calibration - _UNFITTED) ** 2 * (400, 400, 1, 1))
        return float(weights @ np.logaddexp(0, -evidence @ calibration) + pull)

    return np.asarray(minimize(cost, _UNFITTED).x)
