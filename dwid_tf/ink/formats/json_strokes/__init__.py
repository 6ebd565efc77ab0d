"""Ink in JSON, as drawing libraries and people's own programs save it."""

import re
from dataclasses import replace

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.formats.json_strokes.documents import Document, find_documents, load_json
from dwid_tf.ink.formats.json_strokes.layouts import read_points
from dwid_tf.ink.formats.json_strokes.values import UnknownLayoutError
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.limits import check_point_count

__all__ = ["load_json", "matches", "parse"]

_START = re.compile(r'\s*(\[\s*([\[{\]"\d-]|null|$)|\{\s*("|\}|$)|"(\[[\[{]|\{\\"))')


def matches(text: str) -> bool:
    """Whether the text starts as JSON does."""
    return bool(_START.match(text[:4096]))


def parse(text: str, source: Source) -> list[Ink]:
    """The file's documents. If there are several, their parts are numbered from 1."""
    documents = find_documents(text)
    inks, points = [], 0
    for number, document in enumerate(documents, 1):
        try:
            ink = _ink(document, source)
        except NoInkError:
            if len(documents) == 1:
                raise
            continue
        check_point_count(points := points + len(ink.xy))
        inks.append(replace(ink, part=str(number)) if len(documents) > 1 else ink)
    return inks


def _ink(document: Document, source: Source) -> Ink:
    try:
        columns, starts = read_points(document.content, source)
    except UnknownLayoutError as error:
        raise (InkError if document.is_declared else NoInkError)(error.cause) from None
    return source.ink(columns, starts, "down", document.writer)
