"""Answers at a stated error rate.

A calibrated likelihood ratio passes t for at most 1/t of impostors, whatever their distribution
(Markov's inequality). So naming one of n writers from n / rate up keeps the rate per query.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.recognition.results import Candidate, Identification, LineScore, Verification
from dwid_tf.recognition.screening import MIN_LETTERS
from dwid_tf.recognition.space import Expectation, WriterSpace
from dwid_tf.recognition.templates import Specimen, Templates

DEFAULT_RATE = 0.01

_MIN_PART_LETTERS = 20
# Of the distance that two honest lines of one writer keep.
_REPLAY_DISTANCE = 0.1


def threshold(false_accept_rate: float, writers: int = 1) -> float:
    """The log10 likelihood ratio from which a writer is accepted."""
    if not 0 < false_accept_rate < 1:
        raise DwidError(f"false_accept_rate must lie between 0 and 1, not {false_accept_rate}")
    return float(np.log10(writers / false_accept_rate))


def identify(
    space: WriterSpace, names: Sequence[str], specimen: Specimen, rate: float, top: int
) -> Identification:
    """Rank the space's writers, and name the best if the evidence is enough."""
    needed = threshold(rate, len(names))
    if specimen.objection:
        return Identification(None, specimen.objection, threshold=needed)
    scores = space.log10_lr(space.place_whole(specimen.templates), space.writers)
    best = np.argsort(-scores, kind="stable")[: max(top, 1)]
    accepted = scores[best[0]] >= needed
    return Identification(
        writer=names[best[0]] if accepted else None,
        reason=None if accepted else "unknown",
        ranking=tuple(Candidate(names[number], float(scores[number])) for number in best),
        threshold=needed,
        lines=_line_scores(space, specimen.templates, space.writers.of(best[0])),
        mixed=is_mixed(space, specimen.templates),
    )


def verify(space: WriterSpace, writer: int, specimen: Specimen, rate: float) -> Verification:
    """Weigh the ink against one of the space's writers. Either error is kept to the rate."""
    needed, known = threshold(rate), space.writers.of(writer)
    if specimen.objection:
        return Verification("inconclusive", specimen.objection, None, needed)
    score = float(space.log10_lr(space.place_whole(specimen.templates), known))
    decision: Literal["same", "different", "inconclusive"] = "inconclusive"
    if abs(score) >= needed:
        decision = "same" if score > 0 else "different"
    reason = "weak evidence" if decision == "inconclusive" else None
    lines = _line_scores(space, specimen.templates, known)
    return Verification(decision, reason, score, needed, lines, is_mixed(space, specimen.templates))


def is_mixed(space: WriterSpace, templates: Templates) -> bool:
    """Whether some lines seem to be by another hand than the rest."""
    return unity(space, templates) < space.prior.mixed_below


def unity(space: WriterSpace, templates: Templates) -> float:
    """The lowest log10 ratio between a part and the rest: any opening lines, or any one or two."""
    count = len(templates)
    lines = np.arange(count)
    starts = np.concatenate([np.zeros(count, int), lines, lines[:-1]])
    stops = np.concatenate([lines, lines + 1, lines[:-1] + 2])
    weighted = np.column_stack([templates.embeddings, np.ones(count)]) * templates.letters[:, None]
    running = np.pad(weighted.cumsum(axis=0), [(1, 0), (0, 0)])
    parts = running[stops] - running[starts]
    parts = parts[np.minimum(parts[:, -1], templates.amount - parts[:, -1]) >= _MIN_PART_LETTERS]
    part, rest = (
        space.place(s[:, :-1] / s[:, -1:], s[:, -1]) for s in (parts, running[-1] - parts)
    )
    both_ways = space.log10_lr(part, space.expect(rest)) + space.log10_lr(rest, space.expect(part))
    return float(both_ways.min(initial=np.inf) / 2)


def is_replay(space: WriterSpace, questioned: Templates, known: Templates) -> bool:
    """Whether a line lies closer to a known one than anyone can write twice."""
    long_enough = (each[each.letters >= MIN_LETTERS] for each in (questioned, known))
    (new, new_noise), (old, old_noise) = (space.place(t.embeddings, t.letters) for t in long_enough)
    distances = (new**2).sum(axis=1)[:, None] + (old**2).sum(axis=1) - 2 * new @ old.T
    return bool((distances < _REPLAY_DISTANCE * new.shape[1] * (new_noise + old_noise.T)).any())


def _line_scores(
    space: WriterSpace, templates: Templates, known: Expectation
) -> tuple[LineScore, ...]:
    scores = space.log10_lr(space.place(templates.embeddings, templates.letters), known)
    return tuple(map(LineScore, np.rint(templates.letters).astype(int).tolist(), scores.tolist()))
