"""From the marks on a notebook's pages to documents. The note-taking formats all end here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.erasers import Eraser, erased
from dwid_tf.ink.formats.source import Source, YAxis
from dwid_tf.ink.ink import Floats, Ink

MM_PER_POINT = 25.4 / 72

_NO_SENSOR = 0.5  # the pressure that Pointer Events, and apps after them, give a mouse or a finger


class Stroke(NamedTuple):
    """(points, 2) positions, and (points,) pressures from 0 to 1 if the file has them."""

    xy: Floats
    pressure: Floats | None = None


Mark = Stroke | Eraser


def documents(
    pages: Iterable[tuple[int, Sequence[Mark]]],
    source: Source,
    y_axis: YAxis = "down",
    scale: float = 1.0,
) -> list[Ink]:
    """A document for each page that shows ink, named `page1` and so on.

    Args:
        pages: each page's number, and its marks in the order in which they were made.
        scale: millimetres to the file's unit, where the format has one.
    """
    inks = []
    for number, marks in pages:
        if (ink := _document(marks, source, y_axis, scale)) is not None:
            inks.append(replace(ink, part=f"page{number}"))
    return inks


def pairs(numbers: Floats, line: int | None = None) -> Floats:
    """(points, 2) positions from x and y in turn."""
    if len(numbers) % 2:
        raise InkError("a stroke has an x without its y", line)
    return numbers.reshape(-1, 2)


def turned(xy: Floats, radians: float) -> Floats:
    """The points turned about the origin, clockwise where y grows downwards."""
    cos, sin = np.cos(radians), np.sin(radians)
    return xy @ np.array([[cos, sin], [-sin, cos]])


def _document(marks: Sequence[Mark], source: Source, y_axis: YAxis, scale: float) -> Ink | None:
    strokes = {n: mark for n, mark in enumerate(marks) if isinstance(mark, Stroke) and len(mark.xy)}
    if not strokes:
        return None
    sizes = [len(stroke.xy) for stroke in strokes.values()]
    source.count(len(sizes), "traces or statements")
    source.count(sum(sizes), "points")
    xy = np.concatenate([stroke.xy for stroke in strokes.values()], dtype=np.float64)
    columns = {"x": xy[:, 0] * scale, "y": xy[:, 1] * scale} | _pressure(strokes.values())
    mark_of_point = np.repeat(list(strokes), sizes)
    is_start = np.diff(mark_of_point, prepend=-1) > 0

    erasers = {n: mark for n, mark in enumerate(marks) if isinstance(mark, Eraser) and len(mark.xy)}
    if erasers and (gone := erased(xy, mark_of_point, erasers)).any():
        source.note("ink that was erased or painted over was left out")
        if gone.all():
            return None
        is_start = (is_start | np.roll(gone, 1))[~gone]
        columns = {name: values[~gone] for name, values in columns.items()}
    return source.ink(columns, np.flatnonzero(is_start), y_axis)


def _pressure(strokes: Iterable[Stroke]) -> dict[str, Floats]:
    """The pressure column, if a sensor measured it for every stroke."""
    measured = []
    for xy, pressure in strokes:
        if pressure is None or pressure.shape != (len(xy),):
            return {}
        if len(xy) > 2 and (pressure == _NO_SENSOR).all():
            return {}
        measured.append(pressure)
    values = np.concatenate(measured, dtype=np.float64)
    return {"pressure": np.clip(values, 0, 1)} if np.ptp(values) else {}
