"""What recognition answers."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Candidate:
    """A writer and their score; higher is likelier. From a gallery, it is a `log10_lr`."""

    writer: str
    score: float


@dataclass(frozen=True)
class LineScore:
    """One line's own evidence for the best candidate, or for the claimed writer."""

    letters: int
    log10_lr: float


@dataclass(frozen=True)
class Identification:
    """Who wrote some ink.

    Attributes:
        writer: None with a `reason`: "unknown", "unfamiliar ink", "too little ink" or "scribble";
            or "replay", if nothing is enrolled but the ink's own copy.
        ranking: best first. Unless the reason is None or "unknown", its scores only give the
            order, and a gallery keeps them under 1.
        threshold: the score that it takes to be named.
        lines: in writing order.
        mixed: some lines seem to be by another hand than the rest.
        replay: some of the ink is a copy of enrolled ink, so it proves nobody's presence.
        features: with SPDF, those that both the ink and the best candidate have.
        advice: for "unfamiliar ink", what would cure it.
        left_out: the ids of the samples that the ink repeats. The answer does not rest on them.
        mixed_lines: the places in `lines`, from 0, of those by the other hand.
    """

    writer: str | None
    reason: str | None
    ranking: tuple[Candidate, ...] = ()
    threshold: float | None = None
    lines: tuple[LineScore, ...] = ()
    mixed: bool = False
    replay: bool = False
    features: tuple[str, ...] = ()
    advice: str | None = None
    left_out: tuple[int, ...] = ()
    mixed_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Verification:
    """Whether some ink is by a given writer. The other fields are as in `Identification`.

    Attributes:
        reason: why it is inconclusive: "weak evidence", "unfamiliar ink", "too little ink",
            "scribble" or "replay". A replay is never "same", however it scores.
        log10_lr: how much likelier the ink is from that writer than from another of the same kind.
            For unfamiliar ink it is no evidence, and lies between -1 and 1.
        threshold: "same" from this value up, and "different" from its negative down.
        left_out: from `compare`, the places of the known documents, counted from 0.
    """

    decision: Literal["same", "different", "inconclusive"]
    reason: str | None
    log10_lr: float | None
    threshold: float
    lines: tuple[LineScore, ...] = ()
    mixed: bool = False
    replay: bool = False
    features: tuple[str, ...] = ()
    advice: str | None = None
    left_out: tuple[int, ...] = ()
    mixed_lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Doubt:
    """A reason to ask again before a document is enrolled under a name.

    Attributes:
        document: its place among those given, counted from 0.
        reason: it looks like another enrolled writer's, is unlike the earlier samples under this
            name, or repeats enrolled ink.
        writer: whom it is like, unlike, or a copy of.
        log10_lr: its ratio for that writer, where there is one.
        message: the same in words, to follow "This ink".
    """

    document: int
    reason: Literal["like another", "unlike earlier", "copy"]
    writer: str
    log10_lr: float | None
    message: str


@dataclass(frozen=True)
class Match:
    """An enrolled sample that is like some ink.

    Attributes:
        sample, writer, source: its id, whose it is, and the name of its file.
        similarity: the cosine of the two documents' `embed` vectors. It orders, and is no evidence.
        copy: the ink repeats some of this sample.
    """

    sample: int
    writer: str
    source: str | None
    similarity: float
    copy: bool
