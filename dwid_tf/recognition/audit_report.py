"""An audit as one HTML page, to show a colleague or to print."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
from lxml.html import builder as tag

from dwid_tf.recognition import audit_words as words
from dwid_tf.recognition.figures import Figures
from dwid_tf.recognition.pages import Element, beside, page, table, text
from dwid_tf.scoring.findings import AuditedDocument, Findings, OnePerson, SharedInk

_QUESTIONED_LINES, _KNOWN_LINES = 12, 8
_MAX_BESIDE = 6
_SCALE_WIDTH, _SCALE_BINS = 720, 60
_DECISIONS = {"same": "same hand", "different": "another hand", "inconclusive": "not enough to say"}


def report(findings: Findings, figures: Figures) -> str:
    """The findings come first, and then a table of all the documents."""
    sections = list(_Sections(findings, figures))
    figures.draw()
    contents = tag.OL()
    for number, section in enumerate(sections, 1):
        contents.append(tag.LI(text("a", section[0].text, href=f"#finding-{number}")))
        section.set("id", f"finding-{number}")
        section[0].text = f"{number}. {section[0].text}"
    unread = [text("li", each) for each in findings.left_out]
    return page(
        "Handwriting audit",
        tag.P(text("b", words.summary(findings))),
        text("p", words.error_rate(findings)),
        contents if sections else tag.P("There are no findings."),
        tag.H2("What this does not prove"),
        tag.UL(*map(tag.LI, words.LIMITS)),
        *([tag.H2("Findings"), *sections] if sections else []),
        *([tag.H2("Files that were left out"), tag.UL(*unread)] if unread else []),
        tag.H2("Every document"),
        tag.P(
            "Each document was compared with its writer's others, never with itself or a copy. "
            "A score of 2 means that its writing is 100 times likelier from that writer than from "
            "someone else, and -2 the reverse. The bar is how low it had to score to be accused."
        ),
        *_scale(findings),
        _every_document(findings, figures.titles),
    )


class _Sections:
    """One for each finding. Each opens with its heading."""

    def __init__(self, findings: Findings, figures: Figures) -> None:
        self._findings, self._documents, self._figures = findings, findings.documents, figures
        self._titles = figures.titles
        self._of_writer, self._of_group = defaultdict(list), defaultdict(list)
        for place, each in enumerate(self._documents):
            self._of_writer[each.writer].append(place)
            self._of_group[each.group].append(place)

    def __iter__(self) -> Iterator[Element]:
        for place, each in enumerate(self._documents):
            if each.decision == "different" or each.mixed:
                yield self._another_hand(place, each)
        for writer, places in self._findings.several_hands.items():
            yield self._several_hands(writer, places)
        yield from map(self._shared_ink, self._findings.shared_ink)
        yield from map(self._one_person, self._findings.one_person)

    def _another_hand(self, place: int, each: AuditedDocument) -> Element:
        if each.mixed:
            what, marked = "partly by another hand", list(each.mixed_lines)
            evidence = (
                f"The rest of it fits {each.writer}, but not {words.numbered(marked)}. That "
                "part fits worse than chance explains in a folder of this size."
            )
        else:
            what, evidence = "by another hand", words.strength(each)
            marked = [number for number, line in enumerate(each.lines) if line.log10_lr < 0]
        figures = [
            self._figure("In question", place, marked, _QUESTIONED_LINES),
            self._figure(f"Claimed writer: {each.writer}", self._clearest(each.known, place)),
        ]
        if each.likelier:
            own = self._clearest(self._of_writer[each.likelier], place)
            figures.append(self._figure(f"Likelier writer: {each.likelier}", own))
        if mates := [n for n in self._of_group[each.group] if n != place] if each.group else []:
            named = ", ".join(f"{self._titles[n]} ({self._documents[n].writer})" for n in mates[:9])
            evidence += (
                f" The same hand seems to have written {named}{' and more' * bool(mates[9:])}."
            )
            if not each.likelier:
                figures.append(self._figure("Suspect document in the same hand", mates[0]))
        note = (
            f"Starred lines do not fit {each.writer}. It scores {each.log10_lr:.1f} against "
            f"{words.counted(len(each.known), 'other document')}. This shows that the writing "
            "differs, and not why: it does not prove misconduct."
        )
        return _section(f"{each.writer}: {self._titles[place]} is {what}", evidence, figures, note)

    def _several_hands(self, writer: str, places: list[int]) -> Element:
        figures = []
        for place in sorted(places, key=lambda n: self._documents[n].log10_lr or 0)[:_MAX_BESIDE]:
            likelier = self._documents[place].likelier
            figures.append(self._figure(f"Like {likelier}" if likelier else writer, place))
        evidence = (
            "These documents differ too much to be by one person, but nothing says which are "
            f"really by {writer}. So none of them is accused."
        )
        note = "A page written under supervision would settle it."
        return _section(
            f"{writer}: the documents are by more than one hand", evidence, figures, note
        )

    def _shared_ink(self, shared: SharedInk) -> Element:
        places, others = shared.documents, len(shared.documents) - 1
        figures = [
            self._figure(self._documents[place].writer, place, lines)
            for place, lines in list(zip(places, shared.lines, strict=True))[:_MAX_BESIDE]
        ]
        rest = self._titles[places[1]] if others == 1 else f"{others:,} other documents"
        evidence = (
            "The starred lines hold the very same pen strokes. Nobody writes so alike twice, so "
            "one was copied from the other, or both from a third."
        )
        note = "It does not show who copied from whom, or that copying was forbidden."
        if shared.handout:
            note = "So many people have this ink that it is probably a handout. It was not judged."
        return _section(
            f"{self._titles[places[0]]} shares ink with {rest}", evidence, figures, note
        )

    def _one_person(self, pair: OnePerson) -> Element:
        figures = [
            self._figure(name, self._clearest(self._of_writer[name])) for name in pair.writers
        ]
        evidence = (
            f"Their documents score {pair.log10_lr:.1f} against each other. That is as alike as "
            "one person's are, and more than chance explains among so many people."
        )
        note = "It may be one person under two spellings, one who writes for both, or look-alikes."
        return _section(
            f"{' and '.join(pair.writers)} seem to be one person", evidence, figures, note
        )

    def _clearest(self, places: Collection[int], besides: int | None = None) -> int:
        """The document that best shows its writer's hand, and is no copy of the one in question."""

        def merit(place: int) -> tuple[bool, float]:
            each = self._documents[place]
            return besides not in each.copies and not each.mixed, each.log10_lr or 0

        return max(places, key=merit)

    def _figure(
        self, heading: str, place: int, marked: Collection[int] = (), most: int = _KNOWN_LINES
    ) -> Element:
        return self._figures.of(place, heading, most, marked)


def _section(heading: str, evidence: str, figures: list[Element], note: str) -> Element:
    aside = text("p", note, **{"class": "aside"})
    return tag.E("section", text("h3", heading), text("p", evidence), beside(figures), aside)


def _scale(findings: Findings) -> list[Element]:
    """A histogram of the scores, with the accused documents in red."""
    judged = [each for each in findings.documents if each.log10_lr is not None]
    scores = np.array([each.log10_lr for each in judged], float)
    if not judged:
        return []
    low, high = np.floor(scores.min(initial=-2)), np.ceil(scores.max(initial=2))
    is_accused = np.array([each.decision == "different" for each in judged])
    everyone, accused = (
        np.histogram(some, _SCALE_BINS, (low, high))[0] for some in (scores, scores[is_accused])
    )
    step, parts = _SCALE_WIDTH / _SCALE_BINS, []
    for counts, colour in ((everyone, "#9aa3af"), (accused, "#a8200d")):
        for place in np.flatnonzero(counts):
            height = max(70 * counts[place] / everyone.max(), 3)
            box = {"x": place * step, "y": 72 - height, "width": step - 1, "height": height}
            parts.append(tag.E("rect", {k: f"{v:.1f}" for k, v in box.items()}, fill=colour))
    every = int(high - low) // 16 + 1
    for score in range(-(-int(low) // every) * every, int(high) + 1, every):
        x = f"{_SCALE_WIDTH * (score - low) / (high - low):.0f}"
        parts.append(text("text", score, x=x, y="90", **{"text-anchor": "middle"}))
    caption = "How many documents have each score. Those by another hand are red."
    frame = {"viewBox": f"-15 0 {_SCALE_WIDTH + 30} 96", "role": "img", "class": "scale"}
    return [tag.E("svg", tag.TITLE(caption), *parts, frame), tag.P(tag.SMALL(caption))]


def _every_document(findings: Findings, titles: list[str]) -> Element:
    rows = []
    for name, each in zip(titles, findings.documents, strict=True):
        remarks = [
            words.REASONS.get(each.reason or ""),
            each.likelier and f"likelier {each.likelier}",
            each.group and f"suspect hand {each.group}",
            each.mixed and f"another hand in {words.numbered(each.mixed_lines)}",
            each.copies and "shares ink",
        ]
        answer = "partly another hand" if each.mixed else _DECISIONS[each.decision]
        figures = ("" if x is None else f"{x:.1f}" for x in (each.log10_lr, each.threshold))
        rows.append([each.writer, name, answer, *figures, "; ".join(str(x) for x in remarks if x)])
    return table(
        {"Writer": 15, "Document": 27, "Answer": 16, "Score": 7, "Bar": 7, "Remarks": 28}, rows
    )
