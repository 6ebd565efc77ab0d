"""XFDF: a PDF's annotations, exported as XML (ISO 19444-1). Coordinates are the PDF's own."""

from collections import defaultdict

from dwid_tf.errors import NoInkError
from dwid_tf.ink.formats.colours import css_colour, is_highlighter
from dwid_tf.ink.formats.pages import MM_PER_POINT, Stroke, documents, pairs
from dwid_tf.ink.formats.source import Source, structure_of, to_numbers
from dwid_tf.ink.formats.xml import Element
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.limits import check_point_count, check_trace_count

ROOT = "xfdf"

_SEPARATORS = str.maketrans(",;", "  ")


def parse(root: Element, source: Source) -> list[Ink]:
    """The ink annotations of each page."""
    texts = [gesture.text or "" for gesture in root.iter("{*}gesture")]
    check_trace_count(len(texts))
    check_point_count(sum(text.count(",") for text in texts))
    if not texts:
        raise NoInkError("is XFDF without ink annotations")
    pages = defaultdict(list)
    with structure_of("XFDF"):
        for annotation in root.iter("{*}ink"):
            source.count(1, "items in a notebook")
            if {"hidden", "noview"} & set(annotation.get("flags", "").split(",")):
                continue
            if _is_highlighter(annotation):
                source.note("highlighter was left out")
                continue
            for gesture in annotation.iterfind("{*}inklist/{*}gesture"):
                words, line = (gesture.text or "").translate(_SEPARATORS), gesture.sourceline
                stroke = Stroke(pairs(to_numbers(words.split(), line), line))
                pages[int(annotation.get("page", 0)) + 1].append(stroke)
    return documents(sorted(pages.items()), source, "up", MM_PER_POINT)


def _is_highlighter(annotation: Element) -> bool:
    colour, _ = css_colour(annotation.get("color", "black"))
    opacity, width = (float(annotation.get(name, 1)) for name in ("opacity", "width"))
    return annotation.get("intent") == "InkHighlight" or bool(
        is_highlighter(colour, opacity, width * MM_PER_POINT)
    )
