"""Xournal (`.xoj`) and Xournal++ (`.xopp`): XML, in gzip or in a ZIP archive.

A stroke's varying widths are not read as pressure. They are scaled by a setting that the file does
not record, and Xournal++ can make them up from the pen's speed.
"""

from collections.abc import Iterator

import numpy as np

from dwid_tf.ink.formats.erasers import Eraser
from dwid_tf.ink.formats.pages import MM_PER_POINT, Mark, Stroke, documents, pairs
from dwid_tf.ink.formats.source import Source, to_numbers, word_starts
from dwid_tf.ink.formats.xml import Element
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.ink.limits import check_point_count, check_trace_count

ROOT = "xournal"
MEMBER = "content.xml"


def parse(root: Element, source: Source) -> list[Ink]:
    """The pen strokes of each page, from all its layers."""
    texts = [stroke.text or "" for stroke in root.iter("stroke")]
    check_trace_count(len(texts))
    check_point_count(int(word_starts(" ".join(texts).encode()).sum()) // 2)
    pages = (list(_marks(page, source)) for page in root.iterfind("page"))
    return documents(enumerate(pages, 1), source, scale=MM_PER_POINT)


def _marks(page: Element, source: Source) -> Iterator[Mark]:
    for stroke in page.iterfind("layer/stroke"):
        line, tool = stroke.sourceline, stroke.get("tool", "pen")
        # Old versions wrote the decimal comma of the user's locale.
        xy = pairs(to_numbers((stroke.text or "").replace(",", ".").split(), line), line)
        if tool == "pen":
            yield Stroke(_as_exported(xy))
        elif tool == "eraser":
            width = stroke.get("width", "").replace(",", ".").split(maxsplit=1)[:1]
            yield Eraser(xy, to_numbers(width, line).sum())
        else:
            source.note("highlighter was left out")


def _as_exported(xy: Floats) -> Floats:
    """Rounded as in the app's PDF export, so that a borderline page gets one answer from both.

    cairo keeps 256ths of a point, which is finer than any pen, and writes three decimals.
    """
    return np.round(np.round(xy * 256) / 256, 3)
