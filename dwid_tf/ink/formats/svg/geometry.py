"""SVG's lengths, transforms and shapes (SVG 2, chapters 8 to 10). fontTools reads path data."""

import math
import re
from functools import lru_cache

from fontTools.svgLib.path import parse_path

from dwid_tf.ink.formats.drawing.paths import (
    CLOSE,
    CONTROL,
    CURVE,
    IDENTITY,
    LINE,
    MOVE,
    Matrix,
    compose,
)
from dwid_tf.ink.formats.xml import Element

Point = tuple[float, float]

SHAPES = {"path", "polyline", "polygon", "line", "rect", "circle", "ellipse"}
PIXELS_PER_UNIT = {"mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96.0, "pt": 96 / 72, "pc": 16.0}
NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")

_TRANSFORM = re.compile(r"(matrix|translate|scale|rotate|skewX|skewY)\s*+\(([^()]*+)\)")


def numbers(text: str) -> list[float]:
    """The numbers in a list, however they are separated."""
    return list(map(float, NUMBER.findall(text)))


def length(text: str | None, whole: float = 0.0, default: float = 0.0) -> float:
    """A length in pixels. A percentage is of `whole`."""
    if not (number := NUMBER.match(text := (text or "").strip())):
        return default
    unit = text[number.end() :]
    return float(number[0]) * (whole / 100 if unit == "%" else PIXELS_PER_UNIT.get(unit, 1.0))


@lru_cache(64)
def transform(text: str) -> Matrix:
    """The matrix of a list of transforms."""
    matrix = IDENTITY
    for name, arguments in _TRANSFORM.findall(text):
        matrix = compose(_matrix(name, numbers(arguments)), matrix)
    return matrix


def _matrix(name: str, values: list[float]) -> Matrix:
    if name == "matrix":
        a, b, c, d, e, f = values
        return a, b, c, d, e, f
    first, second, third, *_ = *values, 0.0, 0.0, 0.0
    if name == "translate":
        return 1, 0, 0, 1, first, second
    if name == "scale":
        return first, 0, 0, values[-1], 0, 0
    cos, sin = math.cos(math.radians(first)), math.sin(math.radians(first))
    if name == "rotate":
        return compose((1, 0, 0, 1, -second, -third), (cos, sin, -sin, cos, second, third))
    return (1, 0, sin / cos, 1, 0, 0) if name == "skewX" else (1, sin / cos, 0, 1, 0, 0)


def viewport(element: Element, size: Point) -> tuple[Matrix, Point]:
    """The matrix that fits an element's `viewBox` into this size, and the size within it."""
    box = numbers(element.get("viewBox", ""))
    if len(box) != 4 or min(*box[2:], *size) <= 0:
        return IDENTITY, size
    left, top, width, height = box
    x_scale, y_scale = size[0] / width, size[1] / height
    fit = element.get("preserveAspectRatio", "xMidYMid")
    if "none" not in fit:
        x_scale = y_scale = (max if "slice" in fit else min)(x_scale, y_scale)
    x_share = 0 if "xMin" in fit else 1 if "xMax" in fit else 0.5
    y_share = 0 if "YMin" in fit else 1 if "YMax" in fit else 0.5
    x = x_share * (size[0] - width * x_scale) - left * x_scale
    y = y_share * (size[1] - height * y_scale) - top * y_scale
    return (x_scale, 0, 0, y_scale, x, y), (width, height)


class Nodes:
    """The nodes of all shapes so far. The methods in camel case are those of a fontTools pen."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.kinds: list[int] = []
        self._start: Point = (0.0, 0.0)
        self._lifted = True

    def add(self, name: str, element: Element, size: Point) -> None:
        """Add a shape's nodes. A circle or an ellipse is given as its centre: it can be a dot."""

        def point(x: str, y: str) -> Point:
            return length(element.get(x), size[0]), length(element.get(y), size[1])

        if name == "path":
            parse_path(element.get("d", ""), self)
            return
        if name == "line":
            points = [point("x1", "y1"), point("x2", "y2")]
        elif name == "rect":
            (x, y), (width, height) = point("x", "y"), point("width", "height")
            points = [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
        elif name in ("circle", "ellipse"):
            points = [point("cx", "cy")]
        else:
            values = numbers(element.get("points", ""))
            points = list(zip(values[::2], values[1::2], strict=False))
        if points:
            self.points += points
            self.kinds += [MOVE] + [LINE] * (len(points) - 1)
            if name in ("rect", "polygon"):
                self.points.append(points[0])
                self.kinds.append(CLOSE)

    def moveTo(self, point: Point) -> None:  # noqa: N802
        self._start, self._lifted = point, True

    def lineTo(self, point: Point) -> None:  # noqa: N802
        self._draw([point], [LINE])

    def curveTo(self, *points: Point) -> None:  # noqa: N802
        self._draw(list(points), [CONTROL, CONTROL, CURVE])

    def qCurveTo(self, control: Point, end: Point) -> None:  # noqa: N802
        start = self._start if self._lifted else self.points[-1]
        thirds = [((x + 2 * control[0]) / 3, (y + 2 * control[1]) / 3) for x, y in (start, end)]
        self.curveTo(*thirds, end)

    def closePath(self) -> None:  # noqa: N802
        if not self._lifted:
            self._draw([self._start], [CLOSE])
        self._lifted = True

    def endPath(self) -> None:  # noqa: N802
        self._lifted = True

    def _draw(self, points: list[Point], kinds: list[int]) -> None:
        if self._lifted:
            self.points.append(self._start)
            self.kinds.append(MOVE)
            self._lifted = False
        self.points += points
        self.kinds += kinds
