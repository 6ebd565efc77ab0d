"""Reading and converting ink. Nothing here touches the enrolled writers."""

from dataclasses import dataclass

from fastapi import Response

from dwid_tf.errors import DwidError
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.reading import EXTENSIONS
from dwid_tf.methods.screening import Screening
from dwid_tf.support.notes import collected_notes
from dwid_tf.web.bodies import Strokes, Submitted, described, strokes_of
from dwid_tf.web.guard import MAX_BODY_BYTES, MAX_FOLDER_BYTES
from dwid_tf.web.routes.common import Served, documented, new_router

router = new_router("Files")


@dataclass(frozen=True)
class Inspection:
    """Ink as it was read, with its amount in letters and any reason to refuse it.

    Attributes:
        part: the document's name, in a file that holds several.
        writer: the name that the file itself gives.
        objection: "too little ink" or "scribble", if it could be neither enrolled nor named.
    """

    part: str | None
    writer: str | None
    letters: int
    objection: str | None
    notes: tuple[str, ...]
    strokes: Strokes


@dataclass(frozen=True)
class Limits:
    """What the server takes.

    Attributes:
        extensions: those of the files that count as ink within a folder.
        max_folder_bytes: for `/audit` and `/group`. Other routes take `max_body_bytes`.
    """

    extensions: list[str]
    max_body_bytes: int
    max_folder_bytes: int


@router.post("/inspect", **documented('-F file=@note.inkml "$API/inspect"', body=described()))
def inspect(gallery: Served, ink: Submitted) -> list[Inspection]:
    """Read ink, and say whether there is enough of it. Nothing is kept."""
    recognizer, documents = gallery.recognizer, []
    for each in ink.documents():
        with collected_notes() as tidied:
            screening = Screening.of(recognizer.lines(each), recognizer.min_letters)
        notes = (*each.notes, *(note.message for note in tidied))
        amount = int(screening.letters), screening.objection
        documents.append(Inspection(each.part, each.writer, *amount, notes, strokes_of(each)))
    return documents


@router.post(
    "/inkml",
    response_class=Response,
    response_description="An InkML file.",
    **documented(
        """--json '{"strokes": [[{"x": 0, "y": 0}, {"x": 4, "y": 9}]]}' "$API/inkml\"""",
        body=described(),
    ),
)
def inkml(ink: Submitted) -> Response:
    """Turn a document into InkML. Nothing is kept."""
    document, *others = ink.questioned()
    if others:
        raise DwidError("InkML holds one document; send one file")
    return Response(to_inkml(document), media_type="application/inkml+xml")


@router.get("/limits", **documented('"$API/limits"'))
def limits() -> Limits:
    """Say which files count as ink, and how large a request may be."""
    return Limits(sorted(EXTENSIONS), MAX_BODY_BYTES, MAX_FOLDER_BYTES)
