"""Saying who wrote each line of a shared page."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Indices
from dwid_tf.scoring import decisions
from dwid_tf.scoring.cohorts import Cohort
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.populations import References
from dwid_tf.scoring.templates import Templates
from dwid_tf.scoring.threads import one_blas_thread
from dwid_tf.scoring.turns import (
    against_hands,
    hands_of_lines,
    likeliest_turns,
    lines_of_hands,
    or_alone,
    page_cohort,
)

_ROUNDS = 2
# Where a hand's lines mostly score under this, they were sorted by guesswork, and only those that
# reach it are named.
_CLEAR_LINE = 1.0
_NOBODY = 0.5  # a line that fits no hand better than this is taken for a new one


class Enrolled(NamedTuple):
    """A gallery's writers, and the share of strangers' hands that may be given a name."""

    matcher: Matcher
    names: Sequence[str]
    rate: float

    def named(self, ink: Templates, tries: int = 1) -> int | None:
        """Whom `identify` names, if the rate has to cover so many tries."""
        opinion = self.matcher.weigh(ink.whole, places=1)
        best = int(opinion.scores.argmax())
        needed = decisions.naming_threshold(opinion, best, self.rate / tries)
        return best if opinion.is_referenced[best] and opinion.scores[best] >= needed else None


class LineVerdict(NamedTuple):
    """The fields of `AttributedLine` that come from scoring."""

    hand: int
    writer: str | None
    log10_lr: float | None


@one_blas_thread()
def attribute_lines(
    method: References, ink: Templates, enrolled: Enrolled | None = None
) -> list[LineVerdict]:
    """Sort the lines into hands, name those that can be named, and let each line choose again."""
    cohort = page_cohort(method, ink)
    labels, writers = hands_of_lines(cohort, ink), dict[int, int]()
    if enrolled:
        hidden = _hidden(ink, enrolled)
        for _ in range(_ROUNDS):
            labels, writers = _with_names(cohort, ink, labels, hidden, enrolled)
    hands, verdicts = lines_of_hands(labels), dict[int, LineVerdict]()
    within = against_hands(cohort, ink, hands) if cohort.is_referenced else None
    for number, hand in enumerate(hands):
        name, scores = None, np.full(len(hand), np.nan) if within is None else within[hand, number]
        if enrolled and (writer := writers.get(labels[hand[0]])) is not None:
            name, scores = enrolled.names[writer], enrolled.matcher.by_line(ink, writer)[hand]
        is_clear = name and np.median(scores) >= _CLEAR_LINE
        for line, score in zip(hand.tolist(), scores.tolist(), strict=True):
            who = name if is_clear or score >= _CLEAR_LINE else None
            verdicts[line] = LineVerdict(number + 1, who, None if np.isnan(score) else score)
    return [verdicts[line] for line in range(len(ink))]


def _with_names(
    cohort: Cohort, ink: Templates, labels: Indices, hidden: list[int | None], enrolled: Enrolled
) -> tuple[Indices, dict[int, int]]:
    """New labels, chosen among the named writers and the other hands; and each label's writer."""
    hands = lines_of_hands(labels)
    named = [enrolled.named(ink[hand]) for hand in hands]
    if not (present := sorted({each for each in [*named, *hidden] if each is not None})):
        return labels, {}
    columns = [enrolled.matcher.by_line(ink, writer) for writer in present]
    # A hand without a name may be a jumble of lines that each fit someone, and then it is none.
    best = np.max(columns, axis=0)
    unnamed = [hand for hand, who in zip(hands, named, strict=True) if who is None]
    strangers = [hand for hand in unnamed if np.median(best[hand]) < _CLEAR_LINE]
    others = or_alone(cohort, ink, against_hands(cohort, ink, strangers))
    nobody = np.where(ink.letters >= cohort.method.base.MIN_LETTERS, _NOBODY, 0)
    labels = likeliest_turns(np.column_stack([*columns, others, nobody]), labels)
    return labels, {
        label: writer
        for label, writer in enumerate(present)
        if (labels == label).any() and enrolled.named(ink[labels == label]) == writer
    }


def _hidden(ink: Templates, enrolled: Enrolled) -> list[int | None]:
    """Writers who are named for the lines that rank them first, as two alike in one hand may be."""
    firsts = np.array(
        [
            enrolled.matcher.weigh(ink[n : n + 1].whole, places=1).scores.argmax()
            for n in range(len(ink))
        ]
    )
    sets = lines_of_hands(firsts)
    return [enrolled.named(ink[each], tries=len(sets)) for each in sets]
