"""PDF: ink annotations, and pen strokes in a page's content. pypdf finds the file's objects."""

import io
import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdf
from pypdf.errors import DependencyError, LimitReachedError, PyPdfError
from pypdf.generic import StreamObject

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.formats.drawing import OutlinesError, marks_in
from dwid_tf.ink.formats.drawing.paths import Matrix, compose, transformed
from dwid_tf.ink.formats.pages import MM_PER_POINT, Mark, documents
from dwid_tf.ink.formats.pdf.annotations import read_annotations
from dwid_tf.ink.formats.pdf.forms import Forms, entry, numbers
from dwid_tf.ink.formats.pdf.painter import Painter
from dwid_tf.ink.formats.source import Source, structure_of
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.ink.limits import MAX_FILE_BYTES

_ENCRYPTED = "is an encrypted PDF; save a copy without a password or restrictions"
_PICTURES = (
    "is a PDF without pen strokes: it holds a scan or picture, which does not record how the pen "
    "moved; export from the note-taking app as an editable or vector PDF, or use the app's own file"
)
_NO_STROKES = (
    "is a PDF without pen strokes: it holds at most typeset text, figures and highlighter; "
    "export it from the note-taking app with its annotations"
)
_SETTINGS: dict[str, Any] = {"jbig2dec_binary": None} | {
    f"{name}_maximum_output_length": MAX_FILE_BYTES
    for name in ("zlib", "lzw", "run_length", "brotli")
}
_TURNS: list[Matrix] = [  # from y upwards to y downwards, for each quarter turn of /Rotate
    (1, 0, 0, -1, 0, 0),
    (0, 1, 1, 0, 0, 0),
    (-1, 0, 0, 1, 0, 0),
    (0, -1, -1, 0, 0, 0),
]

# It warns of each harmless flaw that it repairs, and most PDFs from iOS have some.
logging.getLogger("pypdf").setLevel(logging.CRITICAL)


def parse(source: Source) -> list[Ink]:
    """A document for each page with handwriting."""
    pages = _Pages(source)
    try:
        with structure_of("PDF"), pypdf.apply_configuration(**_SETTINGS):
            # The file's y grows upwards, which matters to a user who overrides it.
            flipped = ((n, [m._replace(xy=m.xy * (1, -1)) for m in marks]) for n, marks in pages)
            inks = documents(flipped, source, "up", MM_PER_POINT)
    except LimitReachedError as error:
        raise InkError(f"is a PDF that expands past a limit: {error}") from None
    except DependencyError:  # AES takes a library that is larger than all the readers together
        raise InkError(_ENCRYPTED) from None
    except (PyPdfError, NotImplementedError, AssertionError) as error:
        raise InkError(f"is a damaged PDF file: {str(error)[:100]}") from None
    if not inks:
        raise pages.refusal or NoInkError(_PICTURES if pages.has_picture else _NO_STROKES)
    return inks


class _Pages:
    """Gives each page's number and marks, and remembers why there were none."""

    def __init__(self, source: Source) -> None:
        self._source, self._forms = source, Forms(source)
        self.has_picture = False
        self.refusal: OutlinesError | None = None

    def __iter__(self) -> Iterator[tuple[int, list[Mark]]]:
        for number, page in enumerate(_opened(self._source).pages, 1):
            to_page, size = _frame(page)
            content = Painter()
            content.paint(self._forms.page(page), to_page)
            listed, appearances = read_annotations(page, to_page, self._forms, self._source)
            own = self._marks(content, size, number)
            added = [*self._marks(appearances, size, number), *listed]
            if own and added:
                self._source.note("a page's own ink and its annotations were read as one hand's")
            yield number, own + added

    def _marks(self, painter: Painter, size: Floats, number: int) -> list[Mark]:
        self.has_picture |= painter.has_picture
        try:
            return marks_in(painter.drawing(size), self._source, cropped=True)
        except OutlinesError as error:
            self._source.note(f"the drawing on page {number} was left out: {error.cause}")
            self.refusal = error
            return []


def _opened(source: Source) -> pypdf.PdfReader:
    reader = pypdf.PdfReader(io.BytesIO(source.data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InkError(_ENCRYPTED)
    # Objects can be compressed too, and pypdf bounds only each stream of them.
    for number in {stream for stream, _ in reader.xref_objStm.values()}:
        if isinstance(stream := reader.get_object(number), StreamObject):
            source.count_unpacked(len(stream.get_data()))
    return reader


def _frame(page: Any) -> tuple[Matrix, Floats]:
    """The matrix to the page as it is shown, with its top left corner at zero, and its size."""
    unit = float(entry(page, "/UserUnit", 1))
    turn = compose(_TURNS[int(entry(page, "/Rotate", 0)) // 90 % 4], (unit, 0, 0, unit, 0, 0))
    box = entry(page, "/CropBox") or entry(page, "/MediaBox")
    corners = transformed(np.reshape(numbers(box) if box else (0, 0, 612, 792), (2, 2)), turn)
    x, y = corners.min(axis=0).tolist()
    return compose(turn, (1, 0, 0, 1, -x, -y)), np.ptp(corners, axis=0)
