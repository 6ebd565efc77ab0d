"""Which of the documents under each name are that writer's own, and who else wrote some ink."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dwid_tf.scoring import decisions
from dwid_tf.scoring.calibration import DEFAULT_RATE
from dwid_tf.scoring.clustering import clusters
from dwid_tf.scoring.cohorts import Cohort, pooled
from dwid_tf.scoring.findings import OnePerson
from dwid_tf.scoring.honest import HonestScores
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.results import Candidate
from dwid_tf.scoring.templates import Pooled, Roster, Templates, Writer

_CANDIDATES = 3
_LOW_FOR_ONE_PERSON = 0.1  # two names must score above this share of the honest pages


class Page(NamedTuple):
    """A document to audit. `copies` are the places of those that it shares ink with."""

    writer: str
    ink: Templates
    copies: Set[int] = frozenset()


class Hands:
    """Each writer's pages, sorted into hands. The one with most pages is taken for their own.

    So a wrong page is never part of what the others are judged against.

    Attributes:
        whole: each page as one piece.
        own: the pages of each writer's own hand. A writer is missing if no hand is the largest.
    """

    def __init__(self, cohort: Cohort, pages: Sequence[Page], error_rate: float) -> None:
        self._cohort, self._pages = cohort, pages
        self.whole = Pooled.of([page.ink for page in pages])
        self._originals = _originals(pages)
        distinct = np.unique(self._originals)
        writers = [pages[number].writer for number in distinct]
        self._hands: dict[str, list[list[int]]] = defaultdict(list)
        for hand in clusters(cohort, self.whole.at(distinct), 0, writers):
            self._hands[writers[hand[0]]].append(distinct[hand].tolist())
        largest = {
            writer: [hand for hand in hands if len(hand) == max(map(len, hands))]
            for writer, hands in self._hands.items()
        }
        self.own = {writer: hands[0] for writer, hands in largest.items() if len(hands) == 1}
        self._names = list(self.own)
        roster = [Writer([pages[number].ink for number in hand]) for hand in self.own.values()]
        self._matcher = Matcher([cohort.method], Roster.of(roster)) if roster else None
        # Of hands that are equally large, one that is a classmate's is not the writer's.
        tied = {writer: hands for writer, hands in largest.items() if len(hands) > 1}
        rate = error_rate / 2 / max(sum(map(len, tied.values())), 1)
        for writer, hands in tied.items():
            left = [hand for hand in hands if not self.other_writer(hand, rate)]
            if len(left) == 1:
                self.own[writer] = left[0]

    def known(self, page: int) -> list[int]:
        """What a page is judged against: its writer's own hand, or else their other hands."""
        writer, original = self._pages[page].writer, self._originals[page]
        others = [n for hand in self._hands[writer] if original not in hand for n in hand]
        return self._without_copies(self.own.get(writer, others), [page])

    def other_writer(self, pages: Sequence[int], rate: float) -> Candidate | None:
        """Whom `identify` would name for these pages of one writer, besides that writer."""
        if self._matcher is None:
            return None
        piece = pooled(self.whole, [pages])
        opinion = self._matcher.weigh(Pooled(piece.mean[0], piece.letters[0]), _CANDIDATES)
        named = []
        for place in np.argsort(-opinion.scores)[:_CANDIDATES].tolist():
            name = self._names[place]
            if name != self._pages[pages[0]].writer and opinion.is_referenced[place]:
                score = min(opinion.scores[place], self._without_own_copies(pages, name))
                if score >= decisions.naming_threshold(opinion, place, min(rate, DEFAULT_RATE)):
                    named.append(Candidate(name, float(score)))
        return max(named, key=lambda candidate: candidate.score, default=None)

    def is_contested(self, writer: str) -> bool:
        """Whether the writer's largest hand may be a classmate's, and a smaller one their own."""
        other = self.other_writer(self.own[writer], DEFAULT_RATE)
        return other is not None and len(self.own[other.writer]) >= len(self.own[writer])

    def one_person(self, honest: HonestScores, error_rate: float) -> list[OnePerson]:
        """The pairs of names that score as one writer does, and too well for any pair by chance."""
        if self._matcher is None or len(self._names) < 2:
            return []
        hands, found = [self.own[name] for name in self._names], []
        whole = pooled(self.whole, hands)
        bound = decisions.threshold(error_rate, len(hands) * (len(hands) - 1) // 2)
        for alike in clusters(self._cohort, whole, bound):
            for a, b in combinations(alike, 2):
                # The matcher allows for two people who share an unusual device.
                opinion = self._matcher.weigh(Pooled(whole.mean[a], whole.letters[a]), only=b)
                score = min(opinion.scores[b], self._without_own_copies(hands[a], self._names[b]))
                spread = honest.spread(*np.sort(whole.letters[[a, b]]))
                if score >= max(bound, spread.quantile(_LOW_FOR_ONE_PERSON) if spread else 0):
                    first, second = sorted([self._names[a], self._names[b]])
                    found.append(OnePerson((first, second), float(score)))
        return found

    def _without_own_copies(self, pages: Sequence[int], writer: str) -> float:
        """The ratio against a writer's hand less the pages' copies; infinite if it holds none."""
        rest = self._without_copies(self.own[writer], pages)
        if len(rest) == len(self.own[writer]):
            return np.inf
        if not rest:
            return -np.inf
        return float(self._cohort.log10_lr(*(pooled(self.whole, [x]) for x in (pages, rest)))[0])

    def _without_copies(self, known: Sequence[int], pages: Sequence[int]) -> list[int]:
        same_ink = {self._originals[n] for page in pages for n in (page, *self._pages[page].copies)}
        return [number for number in known if number not in same_ink]


def _originals(pages: Sequence[Page]) -> list[int]:
    """For each page, the longest of its writer's that it shares ink with, which stands for it."""
    originals = list(range(len(pages)))
    longest_first = sorted(originals, key=lambda number: -pages[number].ink.amount)
    place = {number: rank for rank, number in enumerate(longest_first)}
    for number in longest_first:
        own = [n for n in pages[number].copies if pages[n].writer == pages[number].writer]
        originals[number] = originals[min([number, *own], key=place.__getitem__)]
    return originals
