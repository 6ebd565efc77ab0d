"""Ink annotations (ISO 32000-1, 12.5.6.13), and the stamps in which iOS keeps its markup."""

from typing import Any

import numpy as np

from dwid_tf.ink.formats.colours import is_highlighter
from dwid_tf.ink.formats.drawing.paths import Matrix, compose, transformed
from dwid_tf.ink.formats.pages import MM_PER_POINT, Stroke, pairs
from dwid_tf.ink.formats.pdf.forms import Forms, entry, numbers
from dwid_tf.ink.formats.pdf.painter import Painter, colour_of, matrix_of
from dwid_tf.ink.formats.source import Source

_HIDDEN = 2 | 32  # the flags Hidden and NoView


def read_annotations(
    page: Any, to_page: Matrix, forms: Forms, source: Source
) -> tuple[list[Stroke], Painter]:
    """The strokes that annotations list, and the appearances of those that list none."""
    strokes, painter = [], Painter()
    for reference in entry(page, "/Annots", []):
        source.count(1, "items in a notebook")
        annotation = reference.get_object()
        if entry(annotation, "/Subtype") not in ("/Ink", "/Stamp"):
            continue
        if int(entry(annotation, "/F", 0)) & _HIDDEN:
            continue
        if _is_highlighter(annotation):
            source.note("highlighter was left out")
        elif listed := entry(annotation, "/InkList"):
            for array in (each.get_object() for each in listed):
                source.count(len(array) + 1, "values")
                strokes.append(Stroke(transformed(pairs(np.array(numbers(array))), to_page)))
        elif hasattr(stream := entry(entry(annotation, "/AP"), "/N"), "get_data"):
            form = forms.appearance(stream)
            matrix = compose(_fitted(stream, matrix_of(form), annotation), to_page)
            painter.paint(form, matrix, float(entry(annotation, "/CA", 1)))
    return strokes, painter


def _is_highlighter(annotation: Any) -> bool:
    border = entry(annotation, "/Border", [])
    width = entry(entry(annotation, "/BS"), "/W", border[2].get_object() if len(border) > 2 else 1)
    colour, opacity = colour_of(numbers(entry(annotation, "/C", []))), entry(annotation, "/CA", 1)
    return entry(annotation, "/IT") == "/InkHighlight" or bool(
        is_highlighter(colour, float(opacity), float(width) * MM_PER_POINT)
    )


def _fitted(stream: Any, matrix: Matrix, annotation: Any) -> Matrix:
    """The matrix that fits an appearance into its annotation's rectangle (12.5.5)."""
    if entry(stream, "/BBox") is None or entry(annotation, "/Rect") is None:
        return matrix
    corners = np.array(numbers(stream["/BBox"]))[[[0, 1], [0, 3], [2, 1], [2, 3]]]
    box, rectangle = transformed(corners, matrix), np.reshape(numbers(annotation["/Rect"]), (2, 2))
    scale = np.nan_to_num(np.ptp(rectangle, axis=0) / np.ptp(box, axis=0), nan=1, posinf=1)
    x, y = rectangle.min(axis=0) - scale * box.min(axis=0)
    return compose(matrix, (scale[0], 0, 0, scale[1], x, y))
