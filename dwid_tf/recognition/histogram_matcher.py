"""SPDF over a gallery: nearest neighbours, with all that is fitted taken from the enrolled ink."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Floats, starts_of
from dwid_tf.recognition.calibration import MIN_WRITERS, logistic_fit
from dwid_tf.recognition.screening import MIN_SIGNATURE_LETTERS
from dwid_tf.recognition.templates import Hand, Pooled, Templates
from dwid_tf.spdf.distances import feature_distance, largest_usual, shares
from dwid_tf.spdf.fusion import Fusion
from dwid_tf.spdf.histograms import Setup

_MAX_TRIALS = 300
_MAX_IMPOSTORS = 50  # for each trial
_FITTED_STRICTNESS = 0.7
_USUAL_LETTERS = 25
_AMOUNT_EXPONENT = 0.35  # a writer's own distance falls about as letters to this power
_COPY_DISTANCE = 0.3  # of a writer's usual distance
# For galleries too small to fit their own: a line's distance from its writer, and the weights.
_DEFAULT_DISTANCE = 0.35
_DEFAULT_CALIBRATION = np.array([6.0, 0, -0.5, 1.8])
_PULL = np.array([0.02, 0.05, 0.2, 0.2])  # toward those, with a single trial


class _Trial(NamedTuple):
    """Some enrolled ink that is left out, and the rest of its writer's."""

    writer: int
    ink: Templates
    rest: list[Templates]


class HistogramMatcher:
    """A `Matcher`. Each enrolled document, left out in turn, tries the features on the rest."""

    mixed_below = -2.0
    fusion: Fusion
    strictness: float
    _usual: float
    _calibration: Floats

    def __init__(self, setup: Setup, hands: Sequence[Hand]) -> None:
        self._setup = setup
        neighbours = [self._neighbours(hand.documents) for hand in hands]
        self._starts = starts_of([len(each) for each in neighbours] + [0])
        self._enrolled = self._shares(np.concatenate(neighbours))

        if len(hands) > _MAX_TRIALS:  # more writers would add much time, and little else
            some = HistogramMatcher(setup, hands[:: len(hands) // _MAX_TRIALS + 1])
            self.fusion, self.strictness = some.fusion, some.strictness
            self._usual, self._calibration = some._usual, some._calibration
        else:
            self._fit(hands)

    def _fit(self, hands: Sequence[Hand]) -> None:
        setup, trials = self._setup, list(_trials(hands))
        trials = trials[:: len(trials) // _MAX_TRIALS + 1]
        distances, truth = self._left_out(trials), np.array([each.writer for each in trials], int)
        default_high = [largest_usual(setup.distance, feature.bins) for feature in setup.features]
        self.fusion = Fusion.fit(distances, truth, np.array(default_high))

        self._usual, self._calibration = np.log(_DEFAULT_DISTANCE), _DEFAULT_CALIBRATION
        self.strictness = _FITTED_STRICTNESS if trials and len(hands) >= MIN_WRITERS else 1.0
        if trials:
            self._calibrate(trials, distances)

    def _calibrate(self, trials: list[_Trial], distances: Floats) -> None:
        # Single lines join in, since the ratios must know what less ink does.
        lines = [
            t._replace(ink=t.ink[t.ink.letters.argsort()[-1:]]) for t in trials if len(t.ink) > 1
        ]
        fused = self.fusion(np.concatenate([distances, self._left_out(lines)]))
        truth, letters = np.array([(each.writer, each.ink.amount) for each in trials + lines]).T
        writers = fused.shape[1]
        is_own = truth[:, None] == np.arange(writers)
        self._usual -= self._evidence(fused[is_own], letters)[:, 0].mean()
        if writers > 1:
            evidence = self._evidence(fused, letters[:, None])
            own, others = evidence[is_own], evidence[~is_own][:: writers // _MAX_IMPOSTORS + 1]
            pull = _PULL / len(trials)
            self._calibration = logistic_fit([own], [others], _DEFAULT_CALIBRATION, pull)

    def distances(self, mean: Floats, writer: int | None = None) -> Floats:
        """(writers, features) from one piece to each writer, or (..., features) to one writer.

        Each feature finds its own nearest document. It is NaN where either side lacks it.
        """
        if writer is None:
            return np.fmin.reduceat(
                self._between(self._shares(mean), self._enrolled), self._starts[:-1]
            )
        own = slice(*self._starts[writer : writer + 2])
        return self._to_nearest(mean, [each[own] for each in self._enrolled])

    def log10_lr(self, questioned: Pooled, writer: int | None = None) -> Floats:
        """See `Matcher`."""
        return self._ratio(self.distances(questioned.mean, writer), questioned.letters)

    def log10_lr_between(self, questioned: Pooled, known: Pooled) -> Floats:
        """See `Matcher`."""
        distances = self._between(self._shares(questioned.mean), self._shares(known.mean))
        return self._ratio(distances, 1 / (1 / questioned.letters + 1 / known.letters))

    def has_near_copy(self, questioned: Templates, known: Templates) -> bool:
        """See `Matcher`."""
        lines = self._shares(known.embeddings)
        usual = np.exp(self._usual) * _COPY_DISTANCE
        fused = (
            self.fusion(self._between(self._shares(line), lines)) for line in questioned.embeddings
        )
        identical = self.fusion(np.zeros(len(lines)))
        return any((each - identical < usual).any() for each in fused)

    def features(self, questioned: Pooled, writer: int) -> tuple[str, ...]:
        """See `Matcher`."""
        pairs = zip(self._setup.features, self.distances(questioned.mean, writer), strict=True)
        return tuple(feature.name for feature, distance in pairs if not np.isnan(distance))

    def _neighbours(self, documents: Sequence[Templates]) -> Floats:
        return np.array(
            [
                each.mean
                for each in ([Templates.joined(documents)] if self._setup.pooled else documents)
            ]
        )

    def _shares(self, means: Floats) -> list[Floats]:
        return [shares(counts) for counts in self._setup.split(means)]

    def _between(self, a: list[Floats], b: list[Floats]) -> Floats:
        name = self._setup.distance
        return np.stack([feature_distance(name, *pair) for pair in zip(a, b, strict=True)], axis=-1)

    def _to_nearest(self, mean: Floats, neighbours: list[Floats]) -> Floats:
        return np.fmin.reduce(self._between(self._shares(mean[..., None, :]), neighbours), axis=-2)

    def _left_out(self, trials: Sequence[_Trial]) -> Floats:
        """(trials, writers, features), with each trial's own writer known by the rest alone."""
        table = np.empty((len(trials), len(self._starts) - 1, len(self._setup.features)))
        for row, (writer, ink, rest) in zip(table, trials, strict=True):
            row[:] = self.distances(ink.mean)
            row[writer] = self._to_nearest(ink.mean, self._shares(self._neighbours(rest)))
        return table

    def _ratio(self, distances: Floats, letters: Floats) -> Floats:
        ratios = self._evidence(self.fusion(distances), letters) @ self._calibration
        return np.where(np.isnan(distances).all(axis=-1), 0.0, ratios)

    def _evidence(self, fused: Floats, letters: Floats) -> Floats:
        """(..., 4): how much closer than usual for so much ink, and the amount of it."""
        scarcity = np.log(_USUAL_LETTERS / np.maximum(letters, 1))
        closeness = (
            self._usual + _AMOUNT_EXPONENT * scarcity - np.log(fused - self.fusion.floor + 1e-3)
        )
        return np.stack(
            np.broadcast_arrays(closeness, closeness * np.tanh(scarcity), scarcity, 1.0), -1
        )


def _trials(hands: Sequence[Hand]) -> Iterator[_Trial]:
    """Each document and its writer's others; for a writer with only one, its two halves."""
    for writer, hand in enumerate(hands):
        parts = list(hand.documents if len(hand.documents) > 1 else filter(None, hand.halves()))
        for number, part in enumerate(parts):
            if len(parts) > 1 and part.amount >= MIN_SIGNATURE_LETTERS:
                yield _Trial(writer, part, parts[:number] + parts[number + 1 :])
