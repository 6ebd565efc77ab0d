"""Answers at a stated error rate.

A calibrated likelihood ratio passes t for at most 1/t of impostors, whatever their distribution
(Markov's inequality). So naming one of n writers from n / rate up keeps the rate per query.
Real strangers stay well under that bound, and calibration measures by how much.
"""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.recognition.results import Candidate, Identification, LineScore, Verification
from dwid_tf.recognition.screening import MIN_LETTERS
from dwid_tf.recognition.templates import Pooled, Specimen, Templates

DEFAULT_RATE = 0.01
RATES = (1e-9, 0.5)  # that the commands and the server take

_MIN_PART_LETTERS = 20


class Matcher(Protocol):
    """Enrolled writers, as one method compares ink with them."""

    mixed_below: float  # the log10 ratio between a page's parts under which it is flagged
    strictness: float  # the share of the bound's threshold that keeps `identify` to its rate

    def log10_lr(self, questioned: Pooled, writer: int | None = None) -> Floats:
        """How much likelier ink is from a writer than from another.

        One piece is weighed against all the writers, or any number of pieces against one.
        """

    def log10_lr_between(self, questioned: Pooled, known: Pooled) -> Floats:
        """The same for pieces in pairs, whose writers need not be enrolled."""

    def has_near_copy(self, questioned: Templates, known: Templates) -> bool:
        """Whether a line lies closer to a known one than anyone can write twice."""

    def features(self, questioned: Pooled, writer: int) -> tuple[str, ...]:
        """The names of what the comparison with a writer rests on."""


def threshold(false_accept_rate: float, writers: int = 1) -> float:
    """The log10 likelihood ratio from which a writer is accepted."""
    if not 0 < false_accept_rate < 1:
        raise DwidError(f"false_accept_rate must lie between 0 and 1, not {false_accept_rate}")
    return float(np.log10(writers / false_accept_rate))


def naming_threshold(matcher: Matcher, false_accept_rate: float, writers: int) -> float:
    """The score from which the best of the matcher's writers is named."""
    return threshold(false_accept_rate, writers) * matcher.strictness


def identify(
    matcher: Matcher, names: Sequence[str], specimen: Specimen, rate: float, top: int
) -> Identification:
    """Rank the writers, and name the best if the evidence is enough."""
    needed = naming_threshold(matcher, rate, len(names))
    if specimen.objection:
        return Identification(None, specimen.objection, threshold=needed)
    scores = matcher.log10_lr(specimen.templates.whole)
    best = np.argsort(-scores, kind="stable")[: max(top, 1)]
    accepted = scores[best[0]] >= needed
    return Identification(
        writer=names[best[0]] if accepted else None,
        reason=None if accepted else "unknown",
        ranking=tuple(Candidate(names[number], float(scores[number])) for number in best),
        threshold=needed,
        **_details(matcher, specimen.templates, int(best[0])),
    )


def verify(matcher: Matcher, writer: int, specimen: Specimen, rate: float) -> Verification:
    """Weigh the ink against one of the writers. Either error is kept to the rate."""
    needed = threshold(rate)
    if specimen.objection:
        return Verification("inconclusive", specimen.objection, None, needed)
    score = float(matcher.log10_lr(specimen.templates.whole, writer))
    decision: Literal["same", "different", "inconclusive"] = "inconclusive"
    if abs(score) >= needed:
        decision = "same" if score > 0 else "different"
    reason = "weak evidence" if decision == "inconclusive" else None
    details = _details(matcher, specimen.templates, writer)
    return Verification(decision, reason, score, needed, **details)


def _unity(matcher: Matcher, templates: Templates) -> float:
    """The lowest log10 ratio between a part and the rest: any opening lines, or any one or two."""
    count = len(templates)
    lines = np.arange(count)
    starts = np.concatenate([np.zeros(count, int), lines, lines[:-1]])
    stops = np.concatenate([lines, lines + 1, lines[:-1] + 2])
    weighted = np.column_stack([templates.embeddings, np.ones(count)]) * templates.letters[:, None]
    running = np.pad(weighted.cumsum(axis=0), [(1, 0), (0, 0)])
    parts = running[stops] - running[starts]
    parts = parts[np.minimum(parts[:, -1], templates.amount - parts[:, -1]) >= _MIN_PART_LETTERS]
    part, rest = (Pooled(s[:, :-1] / s[:, -1:], s[:, -1]) for s in (parts, running[-1] - parts))
    both_ways = matcher.log10_lr_between(part, rest) + matcher.log10_lr_between(rest, part)
    return float(both_ways.min(initial=np.inf) / 2)


def is_replay(matcher: Matcher, questioned: Templates, known: Templates) -> bool:
    """Whether a line that is long enough to tell is all but a copy of a known one."""
    return matcher.has_near_copy(
        *(each[each.letters >= MIN_LETTERS] for each in (questioned, known))
    )


def _details(matcher: Matcher, templates: Templates, writer: int) -> dict[str, Any]:
    """The fields that both kinds of answer have."""
    letters, scores = (
        np.rint(templates.letters).astype(int),
        matcher.log10_lr(templates.by_line, writer),
    )
    return {
        "lines": tuple(map(LineScore, letters.tolist(), scores.tolist())),
        "mixed": _unity(matcher, templates) < matcher.mixed_below,
        "features": matcher.features(templates.whole, writer),
    }
