"""What is left of a canvas's strokes after its eraser.

A canvas saves the eraser's path as one more stroke. It hides what was drawn before it, and nothing
that is drawn after it.
"""

import re
from typing import Any

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.erasers import Eraser, erased
from dwid_tf.ink.formats.points.rows import Strokes
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import MAX_COORDINATE, Floats, Indices
from dwid_tf.ink.limits import check_trace_count

_TOOL_KEYS = ("compositeOperation", "globalCompositeOperation", "tool", "mode", "type", "brush")
_ERASER_FLAGS = ("eraser", "isEraser", "erase", "erasing", "isErasing")
_COLOUR_KEYS = ("penColor", "color", "strokeColor", "brushColor", "stroke")
_STYLE_KEYS = {*_TOOL_KEYS, *_ERASER_FLAGS, *_COLOUR_KEYS, "drawMode"}
_DIAMETER_KEYS = ("strokeWidth", "lineWidth", "brushSize", "size", "width")
_WHITE = re.compile(r"white|#fff(f|fff|fffff)?|rgba?\( *255, *255, *255(, *1(\.0)?)? *\)", re.I)
_SIGNATURE_PAD_RADII = 0.5, 2.5  # its defaults for minWidth and maxWidth, in pixels

_CRUMBS = 0.2  # of a stroke's points: so little is what a quick wipe has missed


def visible(
    strokes: list[Any], columns: dict[str, Floats], starts: Indices, source: Source
) -> Strokes | None:
    """The points that still show as writing; None if no stroke is an eraser or a highlighter."""
    if not any(isinstance(stroke, dict) for stroke in strokes):
        styles = [stroke[0] if isinstance(stroke[0], dict) else {} for stroke in strokes]
        if "color" not in styles[0]:  # signature_pad 2 keeps the colour in each point
            return None
    else:
        styles = [stroke if isinstance(stroke, dict) else {} for stroke in strokes]
    tools = np.array([_tool(style) for style in styles])
    if tools[0] == "white":  # the background is dark
        tools[tools == "white"] = "pen"
    if (tools == "pen").all():
        return None

    xy = np.column_stack([columns["x"], columns["y"]])
    if not (np.abs(xy) <= MAX_COORDINATE).all():
        raise InkError(f"a position is not a finite number, or is past {MAX_COORDINATE:g}")
    sizes = np.diff(starts, append=len(xy))
    stroke_of = np.repeat(np.arange(len(sizes)), sizes)
    is_ink = (tools == "pen")[stroke_of]
    erasers = np.flatnonzero(np.isin(tools, ("eraser", "white")))
    if len(erasers):
        check_trace_count(len(erasers))
        table = np.column_stack([xy, columns.get("time", np.zeros(len(xy)))])
        paths = {n: _eraser(table[starts[n] : starts[n] + sizes[n]], styles[n]) for n in erasers}
        is_erased = is_ink & erased(xy, stroke_of, {int(n): each for n, each in paths.items()})
        shares = np.bincount(stroke_of, is_erased) / sizes
        if np.count_nonzero(tools == "white") > 2 * np.count_nonzero(shares) + 5:
            raise InkError("white strokes may be an eraser's or writing; save only the writing")
        is_ink &= ~is_erased & (1 - shares > _CRUMBS)[stroke_of]
        if is_erased.any():
            source.note("ink that was erased was left out")
    return Strokes(is_ink, np.diff(stroke_of, prepend=-1) != 0)


def _tool(style: dict[str, Any]) -> str:
    """One of pen, white, eraser and highlighter."""
    found = {_tool_named(key, style[key]) for key in style.keys() & _STYLE_KEYS}
    return next((tool for tool in ("eraser", "highlighter", "white") if tool in found), "pen")


def _tool_named(key: str, value: Any) -> str | None:
    if isinstance(value, bool):
        # react-sketch-canvas erases wherever drawMode is false.
        erases = key in _ERASER_FLAGS if value else key == "drawMode"
        return "eraser" if erases else None
    if not isinstance(value, str):
        return None
    if key in _COLOUR_KEYS:
        return "white" if _WHITE.fullmatch(value) else None
    if "erase" in (word := value.lower()) or word == "destination-out":
        return "eraser"
    return "highlighter" if "highlight" in word else None


def _radius_limits(style: dict[str, Any]) -> tuple[float, float]:
    """An eraser's least and greatest radius. What signature_pad calls a width is a radius."""

    def given(key: str) -> float:
        value = style.get(key)
        return value if isinstance(value, int | float) and 0 < value < MAX_COORDINATE else 0

    if radius := given("brushRadius") or next(filter(None, map(given, _DIAMETER_KEYS)), 0) / 2:
        return radius, radius
    if (
        not style.keys() & {"compositeOperation", "penColor", "maxWidth"}
        and _tool(style) != "white"
    ):
        raise InkError("an eraser's stroke has no width, so it is unknown what it removed")
    least, greatest = _SIGNATURE_PAD_RADII
    return given("minWidth") or least, given("maxWidth") or greatest


def _eraser(points: Floats, style: dict[str, Any]) -> Eraser:
    """From its rows of x, y and time."""
    least, greatest = _radius_limits(style)
    steps = np.diff(points, axis=0, prepend=points[:1])
    lengths, intervals = np.hypot(*steps[:, :2].T), steps[:, 2]
    # signature_pad's radius is max(maxWidth / (speed + 1), minWidth), with speed in px/ms.
    speeds = np.divide(lengths, intervals, out=np.zeros_like(lengths), where=intervals >= 1)
    radii = np.maximum(greatest / (speeds + 1), least)
    return Eraser(points[:, :2], 2 * float(np.average(radii, weights=lengths + 1e-9)))
