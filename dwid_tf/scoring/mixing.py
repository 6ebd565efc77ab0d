"""Finding the pages of a folder that are partly by their writer and partly by another hand."""

from collections.abc import Sequence

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.scoring.cohorts import Cohort
from dwid_tf.scoring.hands import Page
from dwid_tf.scoring.honest import MAX_TRIALS, SLACK, Spread, threshold
from dwid_tf.scoring.templates import Pooled, Templates

_MIN_SHARE = 0.22  # of a page's ink in each part: two lines of eight, even if they are short
_OWN_PART = 2.0  # the log10 ratio from which the rest of a page counts as its writer's


def foreign_lines(
    cohort: Cohort, pages: Sequence[Page], known: Pooled, line_scores: Sequence[Floats], rate: float
) -> dict[int, Indices]:
    """For each page that is mixed, the lines that are not its writer's.

    Every page is cut into the lines that fit its writer less and those that fit better. So the
    folder shows how the worse part of an honest page scores against all the rest.

    Args:
        known: for each page, the other ink of its writer.
        line_scores: for each page, each line's ratio against that.
        rate: the share of honest pages that may be called mixed.
    """
    least = cohort.method.base.MIN_LETTERS
    cuts = {n: _cut(pages[n].ink, scores, least) for n, scores in enumerate(line_scores)}
    cut = {number: parts for number, parts in cuts.items() if parts}

    def parts(numbers: Sequence[int]) -> tuple[Pooled, Pooled, Pooled]:
        """The worse part of each page, the better part, and the known ink."""
        low, high = (Pooled.of([pages[n].ink[cut[n][side]] for n in numbers]) for side in (0, 1))
        return low, high, known.at(np.array(numbers))

    if not (suspects := [n for n in cut if line_scores[n].min() < 0 < line_scores[n].max()]):
        return {}
    trials = list(cut)[:: len(cut) // MAX_TRIALS + 1]
    writers = [pages[number].writer for number in trials]
    worse, better, others = parts(trials)
    spread = Spread.of(cohort, worse, _together(better, others), writers, len(trials) / 3)
    amounts = np.column_stack([[page.ink.amount for page in pages], known.letters])
    is_usual = (SLACK * amounts >= np.median(amounts[trials], axis=0)).all(axis=1)
    worse, better, others = parts(suspects)
    lows, highs = cohort.log10_lr(worse, _together(better, others)), cohort.log10_lr(better, others)
    return {
        number: np.sort(cut[number][0])
        for number, low, high in zip(suspects, lows, highs, strict=True)
        if high >= _OWN_PART and low <= threshold(spread if is_usual[number] else None, rate)
    }


def _together(a: Pooled, b: Pooled) -> Pooled:
    letters = a.letters + b.letters
    return Pooled(a.mean + (b.letters / letters)[:, None] * (b.mean - a.mean), letters)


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
