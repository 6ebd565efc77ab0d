"""Telling how a JSON list lays out its ink: by points, by columns or by segments."""

from itertools import chain
from typing import Any

import numpy as np

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.delimited import heading_key
from dwid_tf.ink.formats.json_strokes import values as gather
from dwid_tf.ink.formats.json_strokes.erasers import visible
from dwid_tf.ink.formats.json_strokes.values import MAX_POINT_VALUES, UnknownLayoutError, Values
from dwid_tf.ink.formats.points import segments
from dwid_tf.ink.formats.points.headings import names_of
from dwid_tf.ink.formats.points.pen_lifts import find_strokes
from dwid_tf.ink.formats.points.rows import Labels, Rows, after, median
from dwid_tf.ink.formats.points.segments import Points
from dwid_tf.ink.formats.points.units import in_convention
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Floats, Indices, Mask, starts_of

_POINTS_KEYS = ("points", "paths", "path", "pointers", "pts", "coords", "coordinates", "data")
_END_KEYS = (("start", "end"), ("from", "to"), ("p1", "p2"))
_ONE_STROKE = np.zeros(1, np.intp)
_SHORT_STROKE = 50  # points: too few to be writing that has lost its pen lifts
_FEW_STROKES = 10
_CLEARLY_SMOOTHER = 3


def read_points(content: Any, source: Source) -> Points:
    """The ink's columns in the units of `Ink`, and where each stroke starts."""
    if isinstance(content, dict):
        content = [content]
    first = next(filter(None, content), None)
    if first is None:
        raise NoInkError("there is no ink")
    if isinstance(first, str) and "base30" in first[:40]:
        raise InkError('is jSignature\'s base30; save getData("native") as JSON instead')
    if (ends := _segment_ends(content, first)) is not None:
        return segments.from_ends(ends)
    if _is_point(first) and _are_alike(content, first):
        return _from_flat_list(content, source)
    return _from_strokes(content, source)


def _segment_ends(content: list[Any], first: Any) -> Floats | None:
    """(pieces, 4) if each item holds the four coordinates of a straight piece."""
    if isinstance(first, dict):
        own = {heading_key(key[:40]): key for key in list(first)[:64]}
        for keys in (keys for keys in segments.END_KEYS if own.keys() >= set(keys)):
            if _holds_points(first):
                return None  # the box around a stroke
            items = [each if isinstance(each, dict) else {} for each in content if each]
            return np.column_stack(
                [gather.numbers([each.get(own[key]) for each in items], key) for key in keys]
            )
    elif _is_point(first) and all(isinstance(each, list) and len(each) == 4 for each in content):
        cells = list(chain.from_iterable(content))
        if set(map(type, cells)) <= {int, float}:
            ends = gather.numbers(cells, "position").reshape(-1, 4)
            return ends if segments.touch(ends) else None
    return None


def _holds_points(item: dict[str, Any]) -> bool:
    return any(isinstance(item.get(key), list) for key in _POINTS_KEYS)


def _is_point(item: Any) -> bool:
    if isinstance(item, dict):
        if _holds_points(item):
            return False
        scalars = [key for key, value in item.items() if not isinstance(value, list | dict)]
        return {"x", "y"} <= set(names_of(scalars[:64]))
    is_short = isinstance(item, list) and len(item) <= MAX_POINT_VALUES
    return is_short and isinstance(item[0], int | float | str)


def _are_alike(content: list[Any], first: Any) -> bool:
    """Lists of numbers are points if they have one length, and otherwise strokes."""
    lists = (each for each in content if isinstance(each, list) and each and each[0] is not None)
    return isinstance(first, dict) or all(len(each) == len(first) for each in lists)


def _from_flat_list(content: list[Any], source: Source) -> Points:
    """Points with no list around each stroke. A null, or anything else, may stand between two."""
    first = next(filter(None, content))
    key: Any = 0 if isinstance(first, list) else list(first)[names_of(first).index("x")]

    def has_position(item: Any) -> bool:
        if isinstance(item, dict):
            return item.get(key) is not None or _holds_points(item)  # which is refused below
        return isinstance(item, list) and len(item) > 0 and item[0] is not None

    is_point = np.fromiter(map(has_position, content), bool)
    points = [content[place] for place in np.flatnonzero(is_point).tolist()]
    if not points:
        raise NoInkError("there is no ink")
    values = gather.from_points(points, _ONE_STROKE, source)
    columns, starts = _strokes_in(values, source, after(~is_point)[is_point])
    return in_convention(columns, source, values.units), starts


def _strokes_in(values: Values, source: Source, breaks: Mask | None) -> Points:
    """Find the pen lifts as in a table. `breaks` is None for what the file calls one stroke."""
    if not all(np.isfinite(each).all() for each in values.columns.values()):
        raise InkError("a point's value is not a finite number")
    others, marks = dict(values.others), {}
    for key, name in zip(values.others, names_of(values.others), strict=True):
        if name in ("stroke", "status", "pen_up"):
            marks[name] = Labels.of(key, others.pop(key))
    rows = Rows(values.columns, marks, others, breaks, is_one_stroke=breaks is None)
    return find_strokes(rows, source).select(values.columns)


def _from_strokes(content: list[Any], source: Source) -> Points:
    strokes = [each for each in content if each is not None]
    bodies = [_body(stroke) for stroke in strokes]
    strokes = [stroke for stroke, body in zip(strokes, bodies, strict=True) if body]
    if not (bodies := [body for body in bodies if body]):
        raise NoInkError("there is no ink")
    values, sizes = _values(bodies, source)
    if not any(sizes):
        raise NoInkError("there is no ink")
    if 0 in sizes:
        strokes = [stroke for stroke, size in zip(strokes, sizes, strict=True) if size]
        sizes = [size for size in sizes if size]
    columns, starts = values.columns, starts_of(sizes)
    if len(sizes) >= _FEW_STROKES and not any(columns[axis][starts].any() for axis in "xy"):
        raise InkError("every stroke starts at 0, 0; save the points' positions on the page")
    if (kept := visible(strokes, columns, starts, source)) is not None:
        columns, starts = kept.select(columns)
        if not len(starts):
            raise NoInkError("there is no ink: all of it was erased, or is highlighter")
    elif len(sizes) == 1 and sizes[0] > _SHORT_STROKE:
        columns, starts = _strokes_in(values, source, None)
    columns, starts = segments.chained(columns, starts)
    return in_convention(columns, source, values.units), starts


def _body(stroke: Any) -> Any:
    """A stroke's list of points, or its object of columns."""
    if isinstance(stroke, list):
        return stroke
    if isinstance(stroke, dict):
        for key in _POINTS_KEYS:
            if isinstance(stroke.get(key), list):
                return stroke[key]
        for start, end in _END_KEYS:
            if isinstance(stroke.get(start), list | dict) and end in stroke:
                return [stroke[start], stroke[end]]
        if isinstance(stroke.get("x"), list) or gather.is_in_columns(stroke):
            return stroke
    raise UnknownLayoutError("a stroke must be a list of points, or an object with `points`")


def _values(bodies: list[Any], source: Source) -> tuple[Values, list[int]]:
    """The values of all the points, and the number of points in each stroke."""
    if len(set(map(type, bodies))) > 1:
        raise InkError("some strokes are lists of points, and others lists of x and y")
    if isinstance(bodies[0], dict):
        return gather.from_columns(bodies, source)
    if isinstance(bodies[0][0], int | float):
        cells = list(chain.from_iterable(bodies))
        width = _point_width(gather.numbers(cells, "position"), [len(body) for body in bodies])
        lists = [cells[place::width] for place in range(width)]
        sizes = [len(body) // width for body in bodies]
    elif _are_columns(bodies):
        lists = [list(chain.from_iterable(column)) for column in zip(*bodies, strict=True)]
        sizes = [len(body[0]) for body in bodies]
    else:
        sizes, points = [len(body) for body in bodies], list(chain.from_iterable(bodies))
        return gather.from_points(points, starts_of(sizes), source), sizes
    if not lists[0]:
        raise NoInkError("there is no ink")
    return gather.from_lists(lists, _starts(sizes), source), sizes


def _starts(sizes: list[int]) -> Indices:
    return starts_of([size for size in sizes if size])


def _point_width(numbers: Floats, lengths: list[int]) -> int:
    """How many values a point has in strokes such as [x, y, x, y, ...], as in PDF and Konva.

    It is the distance in the list at which values are most alike.
    """
    widths = [width for width in (1, 2, 3, 4) if not any(length % width for length in lengths)]
    if len(numbers) < _SHORT_STROKE and 2 in widths:
        return 2
    width = min(widths, key=lambda lag: median(np.abs(numbers[lag:] - numbers[:-lag])))
    if width == 1:
        raise InkError("lists of numbers could be strokes or columns; save each point as [x, y]")
    return width


def _are_columns(bodies: list[list[Any]]) -> bool:
    """Whether strokes are [[x, ...], [y, ...], ...], as in Quick, Draw!, and not points."""
    count = len(bodies[0])
    is_table = 2 <= count <= MAX_POINT_VALUES and all(
        len(body) == count and all(isinstance(e, list) and len(e) == len(body[0]) for e in body)
        for body in bodies
    )
    if not is_table:
        lengths = {len(body[0]) for body in bodies if isinstance(body[0], list)}
        if max(lengths, default=0) > MAX_POINT_VALUES >= max(map(len, bodies)):
            raise InkError("a stroke's lists of x, y and time differ in length or in number")
        return False
    lengths = {len(body[0]) for body in bodies}
    if len(lengths) > 1 or not 2 <= max(lengths) <= MAX_POINT_VALUES:
        return True
    # Every stroke is the same small table, so only the pen's path can tell which way to read it.
    if len(bodies) < _FEW_STROKES and max(lengths) <= 4:
        return False
    cells = [value for body in bodies for each in body for value in each]
    if not set(map(type, cells)) <= {int, float}:
        return False
    tables = gather.numbers(cells, "position").reshape(len(bodies), count, -1)
    as_points, as_columns = (
        median(np.linalg.norm(np.diff(each[:, :, :2], axis=1), axis=2).ravel())
        for each in (tables, tables.transpose(0, 2, 1))
    )
    if max(as_points, as_columns) < _CLEARLY_SMOOTHER * min(as_points, as_columns):
        raise InkError("a stroke's lists could be its points, or its x and y; name them x and y")
    return as_columns < as_points
