"""Enrolment, and the upkeep of the gallery."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Path, Query

from dwid_tf.errors import EmptyGalleryError
from dwid_tf.recognition.gallery import Enrolment
from dwid_tf.recognition.store import EnrolledSample, EnrolledWriter
from dwid_tf.scoring.results import Doubt
from dwid_tf.web.bodies import Strokes, Submitted, described, strokes_of
from dwid_tf.web.routes.common import Noted, Served, Writer, documented, new_router

router = new_router("People")

OnlyWriter = Annotated[str | None, Query(description="Only this writer's samples.")]
OnlySample = Annotated[int | None, Query(description="Only the sample with this id.")]
FileName = Annotated[
    str | None, Query(max_length=500, description="The file name to keep, if not the upload's own.")
]


@dataclass(frozen=True)
class NotedEnrolment(Noted, Enrolment):
    """The samples that were added, with notes on any guess made in reading the ink."""


@dataclass(frozen=True)
class Removal:
    """How many samples were erased, and which."""

    removed: int
    samples: list[EnrolledSample]


@router.post(
    "/enroll",
    **documented(
        '-F file=@first-1.inkml -F file=@first-2.inkml "$API/enroll?writer=first"', body=described()
    ),
)
def enroll(
    gallery: Served, writer: Writer, ink: Submitted, source: FileName = None
) -> NotedEnrolment:
    """Add documents to a writer, new or known. All of them are added, or none."""
    documents = [replace(each, source=source or each.source) for each in ink.documents()]
    return NotedEnrolment(**vars(gallery.enroll(writer, documents)), notes=ink.notes)


@router.post(
    "/doubts", **documented('-F file=@note.inkml "$API/doubts?writer=second"', body=described())
)
def doubts(gallery: Served, writer: Writer, ink: Submitted) -> tuple[Doubt, ...]:
    """List what speaks against enrolling these documents under this name. Nothing is kept."""
    return gallery.doubts(writer, ink.documents())


@router.get("/writers", **documented('"$API/writers"'))
def writers(gallery: Served) -> list[EnrolledWriter]:
    """List the writers, with how much ink each has enrolled."""
    return gallery.writers()


@router.get("/samples", **documented('"$API/samples?writer=first"', 404))
def samples(gallery: Served, writer: OnlyWriter = None) -> list[EnrolledSample]:
    """List the enrolled documents."""
    try:
        return gallery.samples(writer)
    except EmptyGalleryError:
        return []


@router.get("/samples/{sample}", **documented('"$API/samples/1"', 404, 409))
def sample(
    gallery: Served, sample: Annotated[int, Path(description="The sample's id.")]
) -> Strokes:
    """Fetch an enrolled document's ink, as strokes that any route takes."""
    return strokes_of(gallery.ink(sample))


@router.delete("/samples", **documented('-X DELETE "$API/samples?sample=1"', 404, 409))
def remove(gallery: Served, writer: OnlyWriter = None, sample: OnlySample = None) -> Removal:
    """Erase a writer, or one sample."""
    erased = gallery.erase(writer, sample)
    return Removal(len(erased), erased)


@router.post("/move", **documented('-X POST "$API/move?sample=2&to=second"', 404, 409))
def move(
    gallery: Served,
    sample: Annotated[int, Query(description="The sample's id.")],
    to: Annotated[str, Query(description="Its writer, new or known.")],
) -> EnrolledSample:
    """Give a sample to another writer. It keeps its id, date and file name."""
    return gallery.move(sample, to)


@router.post("/rename", **documented('-X POST "$API/rename?writer=second&to=third"', 404, 409))
def rename(
    gallery: Served,
    writer: Writer,
    to: Annotated[str, Query(description="The new name.")],
    merge: Annotated[bool, Query(description="If it is taken, make one person of both.")] = False,
) -> list[EnrolledSample]:
    """Rename a writer, or merge them into another, and list the samples that they had."""
    return gallery.rename(writer, to, merge)
