"""Walking an SVG tree, to learn where and how each shape is painted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.formats.colours import NO_COLOUR
from dwid_tf.ink.formats.drawing.paths import (
    CLOSE,
    IDENTITY,
    Drawing,
    Matrix,
    Paint,
    compose,
    placed,
)
from dwid_tf.ink.formats.svg.geometry import (
    SHAPES,
    Nodes,
    Point,
    length,
    numbers,
    transform,
    viewport,
)
from dwid_tf.ink.formats.svg.references import References, children
from dwid_tf.ink.formats.svg.style import INHERITED, Properties, StyleSheet, paint_of
from dwid_tf.ink.formats.xml import Element, local_name
from dwid_tf.ink.limits import check_point_count

_MM_PER_PIXEL = 25.4 / 96


class _Context(NamedTuple):
    """What an element takes from those around it."""

    size: Point  # of the viewport, which percentages refer to
    matrix: Matrix
    properties: Properties
    opacity: float = 1.0
    blended: bool = False


class Painter:
    """Collects the shapes that one page shows.

    Attributes:
        has_picture: whether the page shows one.
    """

    def __init__(self, page: Element, sheet: StyleSheet, references: References) -> None:
        self._sheet, self._references = sheet, references
        self.has_picture = self._has_text = False
        self._nodes = Nodes()
        self._sizes: list[int] = []
        self._paints: list[Paint] = []
        self._matrices: list[Matrix] = []
        self._size = _page_size(page)
        self._paint(page, _Context(self._size, IDENTITY, {}))

    def drawing(self) -> Drawing:
        """All that was painted, in pixels."""
        paths = np.repeat(np.arange(len(self._sizes)), np.array(self._sizes, np.intp))
        nodes = np.array(self._nodes.points, np.float64).reshape(-1, 2)
        xy, paints = placed(nodes, paths, self._paints, self._matrices)
        size = np.array(self._size) if all(self._size) or not len(xy) else np.ptp(xy, axis=0) + 1
        kinds = np.array(self._nodes.kinds, np.intp)
        return Drawing(xy, kinds, paths, paints, size, _MM_PER_PIXEL, NO_COLOUR, self._has_text)

    def _paint(self, element: Element, context: _Context) -> None:
        name = local_name(element)
        own = self._sheet.properties(name, element)
        # Write marks the rules of its paper with this class.
        if own.get("display") == "none" or "ruleline" in element.get("class", ""):
            return
        context = _within(context, own)
        if name in SHAPES:
            self._shape(name, element, context)
        elif name == "image":
            self.has_picture = True
        elif name == "text" or (name == "use" and self._references.is_glyph(element)):
            self._has_text = True
        else:
            for child, inner in self._contents(name, element, context):
                self._paint(child, inner)

    def _contents(
        self, name: str, element: Element, context: _Context
    ) -> Iterator[tuple[Element, _Context]]:
        size, matrix = context.size, context.matrix
        if name in ("use", "svg", "symbol"):
            x, y = length(element.get("x"), size[0]), length(element.get("y"), size[1])
            width = length(element.get("width"), size[0], size[0])
            height = length(element.get("height"), size[1], size[1])
            fit, size = viewport(element, (width, height))
            matrix = compose(fit, compose((1, 0, 0, 1, x, y), matrix))
        inner = context._replace(size=size, matrix=matrix)
        for child in self._references.used_by(element) if name == "use" else children(element):
            yield child, inner

    def _shape(self, name: str, element: Element, context: _Context) -> None:
        paint = paint_of(context.properties, context.opacity, context.blended)
        if name in ("circle", "ellipse"):  # a filled one is a dot as wide as itself
            width = 2 * length(element.get("r") or element.get("rx"))
            paint = Paint(
                paint.fill_colour, NO_COLOUR, paint.fill_opacity, 0, width, True, paint.blended
            )
        hidden = context.properties.get("visibility") in ("hidden", "collapse")
        if hidden or paint.stroke_colour == paint.fill_colour == NO_COLOUR:
            return
        kinds = self._nodes.kinds
        before = len(kinds)
        self._nodes.add(name, element, context.size)
        check_point_count(len(kinds))
        if len(kinds) == before:
            return
        # Whoever strokes an open line and sets no fill means none, though the default is black.
        if (
            paint.stroke_colour != NO_COLOUR
            and "fill" not in context.properties
            and kinds[-1] != CLOSE
        ):
            paint = paint._replace(fill_colour=NO_COLOUR)
        self._sizes.append(len(kinds) - before)
        self._paints.append(paint)
        self._matrices.append(context.matrix)


def _within(context: _Context, own: Properties) -> _Context:
    size, matrix, properties, opacity, blended = context
    if "transform" in own:
        matrix = compose(transform(own["transform"]), matrix)
    if "opacity" in own:
        opacity *= length(own["opacity"], 1.0, 1.0)
    passed_on = {
        key: value for key, value in own.items() if key in INHERITED and value != "inherit"
    }
    blended = blended or own.get("mix-blend-mode") in ("multiply", "darken")
    return _Context(size, matrix, {**properties, **passed_on}, opacity, blended)


def _page_size(page: Element) -> Point:
    """In pixels. It is zero where the file does not say."""
    *_, width, height = 0.0, 0.0, *numbers(page.get("viewBox", ""))
    return length(page.get("width"), width, width), length(page.get("height"), height, height)
