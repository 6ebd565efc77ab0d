"""Questions about one piece of ink."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from dwid_tf.errors import EmptyGalleryError
from dwid_tf.recognition.attribution import attribute_with
from dwid_tf.scoring.calibration import DEFAULT_RATE
from dwid_tf.scoring.findings import AttributedLine
from dwid_tf.scoring.results import Identification, Match, Verification
from dwid_tf.web.bodies import Submitted, all_documents, described, one_from_each
from dwid_tf.web.routes.common import Noted, Rate, Served, Writer, documented, new_router

router = new_router("Questions")

Top = Annotated[int, Query(ge=1, description="How many to list.")]


@dataclass(frozen=True)
class NotedIdentification(Noted, Identification):
    """Who wrote some ink, with notes on any guess made in reading it."""


@dataclass(frozen=True)
class NotedVerification(Noted, Verification):
    """Whether some ink is by a given writer, with notes on any guess made in reading it."""


@dataclass(frozen=True)
class NotedAttribution(Noted):
    """Who wrote each line, with notes on any guess made in reading the ink.

    Attributes:
        lines: in writing order. Those of one person share a `hand`, which is counted from 1.
            `strokes` are numbers in the document, from 0, and `box` is left, top, right, bottom.
    """

    lines: list[AttributedLine]


@router.post(
    "/identify", **documented('-F file=@note.inkml "$API/identify?top=3"', 409, body=described())
)
def identify(
    gallery: Served, ink: Submitted, top: Top = 5, false_accept_rate: Rate = DEFAULT_RATE
) -> NotedIdentification:
    """Name the writer of the ink, or say that they are unknown. Several files are pooled."""
    answer = gallery.identify(ink.questioned(), false_accept_rate, top)
    return NotedIdentification(**vars(answer), notes=ink.notes)


@router.post(
    "/verify",
    **documented('-F file=@note.inkml "$API/verify?writer=first"', 404, 409, body=described()),
)
def verify(
    gallery: Served, writer: Writer, ink: Submitted, false_accept_rate: Rate = DEFAULT_RATE
) -> NotedVerification:
    """Say whether the ink is by an enrolled writer. Several files are pooled."""
    answer = gallery.verify(writer, ink.questioned(), false_accept_rate)
    return NotedVerification(**vars(answer), notes=ink.notes)


@router.post(
    "/compare",
    **documented(
        '-F questioned=@note.inkml -F known=@first-1.inkml "$API/compare"',
        body=described("questioned", "known"),
    ),
)
def compare(
    gallery: Served, ink: Submitted, false_accept_rate: Rate = DEFAULT_RATE
) -> NotedVerification:
    """Say whether the questioned ink is by the writer of the known ink. Nothing is kept."""
    questioned, known = ink.files("questioned", "known")
    answer = gallery.compare(one_from_each(questioned), all_documents(known), false_accept_rate)
    return NotedVerification(**vars(answer), notes=ink.notes)


@router.post("/search", **documented('-F file=@note.inkml "$API/search"', 409, body=described()))
def search(gallery: Served, ink: Submitted, top: Top = 5) -> list[Match]:
    """List the enrolled samples that are most like the ink. This orders them, and names nobody."""
    return gallery.search(ink.questioned(), top)


@router.post("/attribute", **documented('-F file=@note.inkml "$API/attribute"', body=described()))
def attribute(
    gallery: Served, ink: Submitted, false_accept_rate: Rate = DEFAULT_RATE
) -> NotedAttribution:
    """Sort the lines of one page into hands, and name those that are enrolled, if any are."""
    page = ink.questioned()
    try:
        lines = gallery.attribute(page, false_accept_rate)
    except EmptyGalleryError:
        lines = attribute_with(gallery.recognizer, page)
    return NotedAttribution(lines, notes=ink.notes)
