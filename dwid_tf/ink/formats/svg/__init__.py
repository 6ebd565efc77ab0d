"""SVG drawings. Nothing that one refers to outside itself is opened, and no script is run."""

from collections.abc import Iterator

from dwid_tf.errors import NoInkError
from dwid_tf.ink.formats.drawing import OutlinesError, marks_in
from dwid_tf.ink.formats.pages import Mark, documents
from dwid_tf.ink.formats.source import Source, structure_of
from dwid_tf.ink.formats.svg.geometry import PIXELS_PER_UNIT
from dwid_tf.ink.formats.svg.painter import Painter
from dwid_tf.ink.formats.svg.references import References
from dwid_tf.ink.formats.svg.style import StyleSheet
from dwid_tf.ink.formats.unusable import PICTURE
from dwid_tf.ink.formats.xml import Element
from dwid_tf.ink.ink import Ink

_NO_STROKES = (
    "is an SVG without pen strokes: it holds at most typeset text, figures and highlighter; "
    "use the note-taking app's own file"
)


def parse(root: Element, source: Source) -> list[Ink]:
    """The drawing as one document, or one for each page of a notebook of the app Write."""
    pages = [each for each in root.iterfind("{*}svg") if "write-page" in each.get("class", "")]
    sheet, references = StyleSheet(root), References(root)
    refusal = NoInkError(_NO_STROKES)

    def marks() -> Iterator[tuple[int, list[Mark]]]:
        nonlocal refusal
        for number, page in enumerate(pages or [root], 1):
            references.check_expansion(page, source)
            painter = Painter(page, sheet, references)
            if painter.has_picture:
                refusal = NoInkError(f"is an SVG without pen strokes: it holds {PICTURE}")
            try:
                yield number, marks_in(painter.drawing(), source)
            except OutlinesError as error:
                source.note(f"page {number} was left out: {error.cause}")
                refusal = error

    has_scale = root.get("width", "").strip().endswith(tuple(PIXELS_PER_UNIT))
    with structure_of("SVG"):
        inks = documents(marks(), source, scale=1 / PIXELS_PER_UNIT["mm"] if has_scale else 1.0)
    if not inks:
        raise refusal
    return inks
