"""Finding the pages of a folder that are partly by their writer and partly by another hand."""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.scoring.cohorts import Cohort
from dwid_tf.scoring.hands import Page
from dwid_tf.scoring.honest import MAX_TRIALS, SLACK, Spread, threshold
from dwid_tf.scoring.templates import Pooled, Templates

_MIN_SHARE = 0.22  # of a page's ink in each part: two lines of eight, even if they are short


def foreign_lines(
    cohort: Cohort, pages: Sequence[Page], line_scores: Sequence[Floats], rate: float
) -> dict[int, Indices]:
    """For each page that is mixed, the lines that are not its writer's.

    Every page is cut into the lines that fit its writer less and those that fit better. The two
    parts are then compared with each other, since they share a day and a pen.

    Args:
        line_scores: for each page, each line's ratio for its writer.
        rate: the share of honest pages that may be called mixed.
    """
    least = cohort.method.base.MIN_LETTERS
    cuts = {n: _cut(pages[n].ink, scores, least) for n, scores in enumerate(line_scores)}
    cut = {number: parts for number, parts in cuts.items() if parts}

    def sides(numbers: Sequence[int]) -> tuple[Pooled, Pooled]:
        low, high = (Pooled.of([pages[n].ink[cut[n][side]] for n in numbers]) for side in (0, 1))
        return low, high

    def fit(number: int, side: int) -> float:
        lines = cut[number][side]
        return np.average(line_scores[number][lines], weights=pages[number].ink.letters[lines])

    if not (suspects := [number for number in cut if fit(number, 0) < 0 < fit(number, 1)]):
        return {}
    trials = list(cut)[:: len(cut) // MAX_TRIALS + 1]
    spread = Spread.of(cohort, *sides(trials), [pages[n].writer for n in trials], len(trials) / 2)
    usual = np.median([pages[number].ink.amount for number in trials])
    return {
        number: np.sort(cut[number][0])
        for number, score in zip(suspects, cohort.log10_lr(*sides(suspects)), strict=True)
        if score <= threshold(spread if SLACK * pages[number].ink.amount >= usual else None, rate)
    }


def _cut(ink: Templates, scores: Floats, least: float) -> tuple[Indices, Indices] | None:
    """The low lines and the high ones, cut where their mean scores differ most surely."""
    order = np.argsort(scores)
    letters, sums = ink.letters[order].cumsum(), (ink.letters * scores)[order].cumsum()
    low, high = letters[:-1], letters[-1] - letters[:-1]
    is_allowed = np.minimum(low, high) >= max(_MIN_SHARE * letters[-1], least)
    if not is_allowed.any():
        return None
    gaps = ((sums[-1] - sums[:-1]) / high - sums[:-1] / low) * np.sqrt(low * high)
    count = np.where(is_allowed, gaps, -np.inf).argmax() + 1
    return order[:count], order[count:]
