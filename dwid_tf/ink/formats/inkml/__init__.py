"""W3C InkML, in the flavours of Office, CROHME, POH-Db, Wacom and others."""

import math
import re
from dataclasses import replace
from itertools import groupby

import numpy as np

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.delimited import heading_key
from dwid_tf.ink.formats.inkml.contexts import Channel, Context
from dwid_tf.ink.formats.inkml.traces import Trace, TraceWalk
from dwid_tf.ink.formats.source import Source, to_seconds
from dwid_tf.ink.formats.xml import Element, local_name
from dwid_tf.ink.ink import Floats, Indices, Ink, starts_of

_COLUMN_OF_CHANNEL = {
    "X": "x",
    "Y": "y",
    "T": "time",
    "F": "pressure",
    "S": "contact",
    "OA": "azimuth",
    "OE": "altitude",
    "OTX": "tilt_x",
    "OTY": "tilt_y",
}
# To millimetres, seconds and degrees.
_UNITS = {"m": 1000, "cm": 10, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}
_UNITS |= {"ms": 0.001, "rad": 180 / math.pi}
_WRITER_KEYS = ("writer", "writerid")
_MULTIPART_INK = re.compile(rb"application/inkml\+xml[^<]{0,500}(<.*</(?:\w+:)?ink>)", re.DOTALL)


def parse(ink: Element, source: Source) -> Ink:
    """The writing in an `ink` element; in millimetres, if it declares a unit."""
    traces = _joined([trace for trace in TraceWalk(ink) if len(trace.values)])
    if not traces:
        raise NoInkError("there is no ink (hover, highlighter and eraser traces are not writing)")
    runs = [list(run) for _, run in groupby(traces, lambda t: (t.context, t.values.shape[1]))]
    converted = [_columns(run, source) for run in runs]
    names = set.intersection(*map(set, converted))
    if lost := set.union(*map(set, converted)) - names - {"contact"}:
        source.note(f"left out, since only some strokes have it: {', '.join(sorted(lost))}")
    columns = {name: np.concatenate([each[name] for each in converted]) for name in names}

    starts = starts_of([len(trace.values) for trace in traces])
    if "time" in columns:
        columns["time"] = _running_time(columns["time"], starts, traces)
    is_start = np.zeros(len(columns["x"]), bool)
    is_start[starts] = [
        before is None or trace.prior is not before.element
        for before, trace in zip([None, *traces], traces, strict=False)
    ]
    touching = np.concatenate(
        [each.get("contact", np.ones_like(each["x"])) != 0 for each in converted]
    )
    is_start |= np.diff(touching, prepend=False)
    columns = {name: values[touching] for name, values in columns.items()}
    read = source.ink(columns, np.flatnonzero(is_start[touching]), "down", _writer(ink))
    if ink.findtext("{*}annotation[@type='orientation']") == "upright":
        return replace(read, declared="upright")
    if not read.declared and any(_declares_y_axis(run[0].context) for run in runs):
        return replace(read, declared="y axis")
    return read


def in_multipart(data: bytes) -> bytes | None:
    """The InkML in a multipart body, which is how OneNote's web API delivers a page."""
    start = data.find(b"application/inkml+xml") if data.startswith(b"--") else -1
    match = _MULTIPART_INK.match(data, start) if start >= 0 else None
    return match[1] if match else None


def _joined(traces: list[Trace]) -> list[Trace]:
    """Put each continuation straight after the trace that it continues."""
    stroke_of: dict[Element | None, int] = {}
    strokes = []
    for number, trace in enumerate(traces):
        stroke_of[trace.element] = stroke_of.get(trace.prior, number)
        strokes.append(stroke_of[trace.element])
    return [traces[number] for number in np.argsort(strokes, kind="stable")]


def _columns(run: list[Trace], source: Source) -> dict[str, Floats]:
    """The columns of traces that share a context, in the units of `Ink`."""
    context = run[0].context
    table = np.concatenate([trace.values for trace in run])
    columns: dict[str, Floats] = {}
    for channel, values in zip(context.regular + context.intermittent, table.T, strict=False):
        name = _COLUMN_OF_CHANNEL.get(channel.name)
        known = ~np.isnan(values)
        if name is None or not known.any():
            continue
        if not known.all():
            values = np.interp(np.arange(len(values)), np.flatnonzero(known), values[known])
        if name == "pressure":
            highest = channel.maximum or (100 if channel.units == "%" else 0)
            columns |= source.pressure(values, max(highest, 0))
        else:
            columns[name] = _in_units(values, channel, context)
    if "x" not in columns or "y" not in columns:
        raise InkError("a trace's points lack X or Y", run[0].element.sourceline)
    if context.transform:
        x, y = columns["x"], columns["y"]
        columns["x"], columns["y"] = (a * x + b * y + c for a, b, c in context.plane_map())
    return columns


def _in_units(values: Floats, channel: Channel, context: Context) -> Floats:
    given = ((steps, unit) for name, steps, unit in context.resolutions if name == channel.name)
    steps, unit = next(given, (1.0, ""))
    unit = unit or channel.units
    if channel.name == "T" and unit not in ("s", "ms"):
        return to_seconds(values, from_start=False)
    return values * ((channel.declared_sign or 1) * _UNITS.get(unit, 1) / steps)


def _running_time(times: Floats, starts: Indices, traces: list[Trace]) -> Floats:
    """Some producers restart the clock at each trace, and say when in `timeOffset`."""
    sizes = np.diff(starts, append=len(times))
    firsts, lasts = times[starts], times[starts + sizes - 1]
    offsets = np.array([trace.time_offset for trace in traces], np.float64) / 1000
    restarts = not firsts.any() or 2 * np.count_nonzero(firsts[1:] < lasts[:-1]) >= len(starts)
    if restarts and not np.isnan(offsets).any():
        return times + np.repeat(offsets, sizes)
    if not firsts.any():  # the pauses are unknown, so the strokes follow without any
        return times + np.repeat(np.cumsum(lasts) - lasts, sizes)
    return times


def _declares_y_axis(context: Context) -> bool:
    return any(channel.name == "Y" and channel.declared_sign for channel in context.regular)


def _writer(ink: Element) -> str | None:
    for annotation in ink.iterfind("{*}annotation"):
        if heading_key(annotation.get("type", "")[:100]) in _WRITER_KEYS:
            return annotation.text
    for element in ink.iterfind("{*}annotationXML//{*}*"):
        if heading_key(local_name(element)) in _WRITER_KEYS and (element.text or "").strip():
            return element.text
    return None
