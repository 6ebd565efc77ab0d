"""Sorting the lines of one shared page into hands.

A page has too little ink to show how its writers vary, so the reference is used as it is.
"""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.scoring.clustering import clusters
from dwid_tf.scoring.cohorts import MAX_REMOTENESS, Cohort, kinds, pooled
from dwid_tf.scoring.populations import References
from dwid_tf.scoring.templates import Pooled, Templates, Writer

# The page says where its site lies, but only as firmly as so many letters would. Any firmer, and
# the halves of one writer's page would seem to lie on opposite sides of it.
_SITE_LETTERS = 25.0
# Lines are joined from the first ratio up, which is high because writers who share a page also
# share a pen. That may split one writer's page, so it is whole unless two hands fall to the second.
_SAME_HAND, _TWO_HANDS = 3.0, 1.0
_ALONE = 1.1  # what a line that is a hand by itself must score to join another
_ROUNDS = 2


def page_cohort(method: References, ink: Templates) -> Cohort:
    """For the lines of a page, which is taken to be of one kind."""
    whole = Pooled.of([ink])
    population, _ = next(kinds(method, whole, MAX_REMOTENESS))
    return Cohort(method, population, [Writer([Templates(whole.mean, np.array([_SITE_LETTERS]))])])


def hands_of_lines(cohort: Cohort, ink: Templates) -> Indices:
    """(lines,) a label that the lines of one hand share. A short line never starts a hand."""
    long = np.flatnonzero(ink.letters >= cohort.method.base.MIN_LETTERS)
    hands = clusters(cohort, ink.by_line.at(long), _SAME_HAND) if len(long) else []
    whole, (first, second) = pooled(ink.by_line.at(long), hands), np.triu_indices(len(hands), 1)
    if not (cohort.log10_lr_at(whole, first, whole, second) < _TWO_HANDS).any():
        return np.zeros(len(ink), np.intp)
    labels = np.full(len(ink), -1)
    for number, hand in enumerate(hands):
        labels[long[hand]] = number
    for _ in range(_ROUNDS):
        scores = against_hands(cohort, ink, lines_of_hands(labels))
        labels = likeliest_turns(or_alone(cohort, ink, scores), labels)
    return labels


def against_hands(cohort: Cohort, ink: Templates, hands: Sequence[Indices]) -> Floats:
    """(lines, hands) each line's ratio for each hand's other lines; NaN if there are none."""
    lines, whole = ink.by_line, pooled(ink.by_line, hands)
    line, hand = np.indices((len(ink), len(hands))).reshape(2, -1)
    scores = cohort.log10_lr_at(lines, line, whole, hand).reshape(len(ink), len(hands))
    for number, own in enumerate(hands):
        scores[own, number] = np.nan
        if len(own) > 1:
            letters = whole.letters[number] - ink.letters[own]
            sums = (
                whole.letters[number] * whole.mean[number] - ink.letters[own, None] * ink.rows[own]
            )
            scores[own, number] = cohort.log10_lr(
                lines.at(own), Pooled(sums / letters[:, None], letters)
            )
    return scores


def likeliest_turns(scores: Floats, labels: Indices) -> Indices:
    """(lines,) the best column of (lines, hands) ratios, allowing for turns of several lines.

    This is the Viterbi path of a chain whose chance of keeping the pen is that of `labels`. So
    where people take turns line by line, the order counts for nothing.
    """
    hands, known = scores.shape[1], labels[labels >= 0]
    keeps = (np.sum(known[1:] == known[:-1]) + 1) / (len(known) + 1)
    bonus = max(np.log10(keeps * max(hands - 1, 1) / (1 - keeps)), 0)
    best = scores.copy()
    for line in range(1, len(best)):
        best[line] += np.maximum(best[line - 1] + bonus, best[line - 1].max())
    path = [best[-1].argmax()]
    for row in best[-2::-1]:
        path.append(np.argmax(row + bonus * (np.arange(hands) == path[-1])))
    return np.array(path[::-1])


def lines_of_hands(labels: Indices) -> list[Indices]:
    """The lines that have each label, in order of appearance. A negative label is none."""
    return [np.flatnonzero(labels == each) for each in dict.fromkeys(labels[labels >= 0])]


def or_alone(cohort: Cohort, ink: Templates, scores: Floats) -> Floats:
    """The result of `against_hands`, with the ratio that ends a line's being alone for NaN."""
    alone = np.where(ink.letters >= cohort.method.base.MIN_LETTERS, _ALONE, 0)
    return np.where(np.isnan(scores), alone[:, None], scores)
