"""What an audit, a grouping and an attribution answer."""

from dataclasses import dataclass
from typing import Literal

from dwid_tf.scoring.results import LineScore

MIXED, NOTHING_TO_COMPARE, SEVERAL_HANDS = "mixed", "nothing to compare", "several hands"


@dataclass(frozen=True)
class AuditedDocument:
    """One document, judged against its writer's others.

    Attributes:
        file, part: where it came from, as far as that is known.
        writer: as labelled.
        reason: why it is inconclusive: "weak evidence", "nothing to compare", "several hands",
            "mixed", "unfamiliar ink", "too little ink" or "scribble".
        log10_lr: for the writer of the documents in `known`, against another writer.
        threshold: "different" from this value down. It depends on the folder and the amount of ink.
        likelier, likelier_log10_lr: another writer in the folder who fits better, and how well.
        group: shared by the "different" documents of one hand, and counted from 1.
        mixed: it is partly by the writer and partly by another hand, which wrote `mixed_lines`.
        lines: each line's own ratio, in writing order. `mixed_lines` are places in it, from 0.
            A line that was left out, as a copy within a page of other ink, has 0.
        known: the places, in the audit, of the documents that it was compared with.
        copies: the places of documents that it shares ink with, other than a handout.
        same_person_as: other names whose documents seem to be by its writer's hand.
    """

    file: str | None
    part: str | None
    writer: str
    decision: Literal["same", "different", "inconclusive"] = "inconclusive"
    reason: str | None = None
    log10_lr: float | None = None
    threshold: float | None = None
    likelier: str | None = None
    likelier_log10_lr: float | None = None
    group: int | None = None
    mixed: bool = False
    mixed_lines: tuple[int, ...] = ()
    lines: tuple[LineScore, ...] = ()
    known: tuple[int, ...] = ()
    copies: tuple[int, ...] = ()
    same_person_as: tuple[str, ...] = ()


@dataclass(frozen=True)
class SharedInk:
    """Documents that hold the very same strokes.

    Attributes:
        documents: their places in the audit.
        lines: for each of them, the places of the lines in question.
        handout: so many people have this ink that it was probably given to them.
    """

    documents: tuple[int, ...]
    lines: tuple[tuple[int, ...], ...]
    handout: bool


@dataclass(frozen=True)
class OnePerson:
    """Two names whose documents seem to be by one hand, and the ratio between them."""

    writers: tuple[str, str]
    log10_lr: float


@dataclass(frozen=True)
class Findings:
    """All that an audit found.

    Attributes:
        documents: in the order in which they were given.
        error_rate: the share of audits in which any honest document may be accused.
        left_out: each file that could not be used, and why.
    """

    documents: tuple[AuditedDocument, ...]
    shared_ink: tuple[SharedInk, ...]
    one_person: tuple[OnePerson, ...]
    error_rate: float
    left_out: tuple[str, ...]

    @property
    def several_hands(self) -> dict[str, list[int]]:
        """The writers whose documents disagree with none to blame, and those documents' places."""
        places: dict[str, list[int]] = {}
        for place, each in enumerate(self.documents):
            if each.reason == SEVERAL_HANDS:
                places.setdefault(each.writer, []).append(place)
        return places


@dataclass(frozen=True)
class GroupedDocument:
    """One document, and its hand.

    Attributes:
        group: counted from 1, the largest first. It is None for "too little ink" or a "scribble".
        reason: one of those two; or "unfamiliar ink", for which the group is a rougher guess.
    """

    file: str | None
    part: str | None
    group: int | None
    reason: str | None = None


@dataclass(frozen=True)
class AttributedLine:
    """One line of a shared page, and who wrote it.

    Attributes:
        box: its left, top, right and bottom, in the document's coordinates.
        strokes: the numbers of its strokes in the document, from 0.
        hand: shared by the lines of one person, and counted from 1 in order of appearance. It is
            None for a scribble.
        writer: that person's name in the gallery, if the evidence of all their lines is enough.
        log10_lr: the line's own ratio for that writer, or else for the other lines of its hand.
    """

    box: tuple[float, ...]
    strokes: tuple[int, ...]
    hand: int | None
    writer: str | None = None
    log10_lr: float | None = None
