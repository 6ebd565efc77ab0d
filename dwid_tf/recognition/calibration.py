"""Fitting a prior to labelled ink, by trying galleries of all sizes on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.recognition.decisions import DEFAULT_RATE
from dwid_tf.recognition.screening import MIN_LETTERS
from dwid_tf.recognition.space import Points, Population, Prior, WriterSpace
from dwid_tf.recognition.templates import Hand, Templates

MIN_WRITERS = 5

_ISOTROPY = 0.2  # mixed into each covariance, which keeps it invertible
_GALLERIES = 150
_MAX_ENROLLED = 100
_STRANGERS = 12
_QUERY_LINES = (1, 1, 2, 4, 8)
_MISLABELLED = 0.002
# Before any fit: the model's own ratio, in log10 and somewhat damped.
_UNFITTED = np.array([2.0, 0, 0, 0, 0, 0])
_PULL = np.full(len(_UNFITTED), 2e-4)
_MIN_STRICTNESS = 0.5
_HEADROOM = 3  # users' strangers may be harder to tell apart than the held-out ones


def fit_prior(training: Sequence[Hand], held_out: Sequence[Hand]) -> Prior:
    """Covariances from training ink, calibrated on held-out ink where there is enough of it."""
    everyone = Population.of([hand.lines for hand in training])
    # A gallery's writers share a device, so differences between sites must not count.
    sites = [np.array([hand.lines.mean for hand in site]) for site in _sites(training, 2)]
    offsets = np.concatenate([means - means.mean(axis=0) for means in sites])
    within = _covariance(everyone.scatter, everyone.freedom)
    between = _covariance(offsets.T @ offsets, len(offsets) - len(sites))
    prior = Prior(within, between, _UNFITTED, strictness=1.0)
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
    genuine, impostor = zip(*_trials(prior, usable, draw), strict=True)
    weights = logistic_fit(genuine, impostor, _UNFITTED, _PULL)
    strictness = _strictness([each @ weights for each in impostor])
    return replace(prior, calibration=weights, strictness=strictness)


def _strictness(impostors: Sequence[Floats]) -> float:
    """The least share of Markov's threshold that keeps both a usual rate and a tenth of it."""
    scores = np.concatenate([each.ravel() for each in impostors])
    weights = np.concatenate([np.full(each.size, 1 / each.size) for each in impostors])
    rates = np.array([DEFAULT_RATE, DEFAULT_RATE / 10])
    needed = np.quantile(scores, 1 - rates / _HEADROOM, weights=weights, method="inverted_cdf")
    return float(np.clip(np.max(needed / -np.log10(rates)), _MIN_STRICTNESS, 1))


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
        yield space.evidence(own, space.writers), space.evidence(against_all, space.writers)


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


def logistic_fit(
    genuine: Sequence[Floats], impostor: Sequence[Floats], default: Floats, pull: Floats
) -> Floats:
    """The weights of (..., terms) evidence that minimise Cllr, with each table counting equally.

    The pull toward the default holds them back where the trials hold too few errors to do so.
    """
    from scipy.optimize import minimize
    from scipy.special import expit

    tables = [each.reshape(-1, len(default)) for each in (*genuine, *(-each for each in impostor))]
    evidence = np.concatenate(tables) * np.log(10)
    shares = np.concatenate([np.full(len(each), 1 / len(each)) for each in tables])
    shares /= shares.sum()

    def cost(weights: Floats) -> float:
        # Corpora do list one person under two ids, and one such pair would flatten every ratio.
        right = _MISLABELLED + (1 - 2 * _MISLABELLED) * expit(evidence @ weights)
        return float(pull @ (weights - default) ** 2 - shares @ np.log(right))

    return np.asarray(minimize(cost, default).x)
