"""UNIPEN 1.0, as the train_r01_v07 release really uses it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source, to_seconds
from dwid_tf.ink.formats.unipen.includes import Includes
from dwid_tf.ink.formats.unipen.statements import Declaration, Motion, positive_number
from dwid_tf.ink.ink import Floats, Indices, Ink, starts_of
from dwid_tf.ink.layout import combine
from dwid_tf.ink.limits import check_count, check_point_count

_TELLTALE = re.compile(rb"[\r\n]\.(?:PEN_DOWN|INCLUDE|COORD|SEGMENT|DATA_SOURCE)\b")
_MM_PER_UNIT = {"INCH": 25.4, "MM": 1.0}
_RESOLUTION = re.compile(r"([XY])_POINTS_PER_(INCH|MM)")
_COLUMN_OF_COORD = {b"X": "x", b"Y": "y", b"T": "time", b"P": "pressure"}
_COLUMN_OF_COORD |= {b"THETA": "azimuth", b"PHI": "altitude"}


@dataclass(frozen=True)
class _Header:
    """The declarations in force."""

    coords: tuple[bytes, ...] | None = None
    rate: float | None = None
    per_mm: dict[str, float] = field(default_factory=dict)
    writer: str | None = None


class _Run(NamedTuple):
    motion: Motion
    header: _Header
    file: Path | None


class _Strokes(NamedTuple):
    values: Floats  # (points, coords)
    sizes: Indices
    begins: Floats  # in seconds, by the sampling rate
    header: _Header
    file: Path | None


def matches(source: Source) -> bool:
    """Whether a line starts with one of the main keywords."""
    return bool(_TELLTALE.search(b"\n" + source.data[: 2**20]))


def parse(source: Source) -> list[Ink]:
    """One document for each writer."""
    by_writer, clock = defaultdict(list), 0.0
    for run in list(_runs(source)):  # all are counted before any is parsed
        with _within(run.file):
            strokes, clock = _strokes(run, clock)
        if len(strokes.sizes):
            by_writer[run.header.writer].append(strokes)
    documents = []
    for writer, own in by_writer.items():
        ink = combine([_ink(list(alike), source) for _, alike in groupby(own, lambda s: s.header)])
        holder = own[0].file if len({each.file for each in own}) == 1 else None
        documents.append(replace(ink, part=writer, source=str(holder) if holder else None))
    return documents


@contextmanager
def _within(file: Path | None) -> Iterator[None]:
    try:
        yield
    except InkError as error:
        raise InkError(error.cause, error.line, file) from None


def _runs(source: Source) -> Iterator[_Run]:
    header, values, points = _Header(), 0, 0
    for item, file in Includes(source):
        with _within(file):
            if isinstance(item, Declaration):
                header = _declared(header, item)
                continue
            check_count(values := values + item.word_count, "values")
            width = len(header.coords) if header.coords else int(item.shown_widths.max())
            check_point_count(points := points + item.word_count // width)
        yield _Run(item, header, file)


def _strokes(run: _Run, clock: float) -> tuple[_Strokes, float]:
    """The pen-down components of a run, and the time at which it ends."""
    motion, header, _ = run
    values, firsts = motion.values, motion.firsts
    counts = np.append(firsts[1:], len(values)) - firsts
    widths = np.full(len(counts), len(header.coords)) if header.coords else motion.shown_widths
    sizes, left_over = np.divmod(counts, widths)
    for place in np.flatnonzero(left_over)[:1]:
        cause = f"{counts[place]} values do not make points of {widths[place]}"
        raise InkError(cause, motion.line(place))
    # A lone point at the origin only holds a place in the numbering.
    lone = np.flatnonzero(sizes == 1)
    sizes[lone] = (values[firsts[lone]] != 0) | (values[firsts[lone] + 1] != 0)
    times = np.cumsum(np.append(clock, sizes / (header.rate or 1) + motion.pauses))

    drawn = np.flatnonzero(motion.is_down & (sizes > 0))
    sizes, widths = sizes[drawn], widths[drawn]
    rows = np.repeat(firsts[drawn] - starts_of(sizes) * widths, sizes)
    rows += np.arange(len(rows)) * np.repeat(widths, sizes)
    table = np.array([values[rows + column] for column in range(len(header.coords or "XY"))]).T
    return _Strokes(table, sizes, times[drawn], header, run.file), times[-1]


def _declared(header: _Header, statement: Declaration) -> _Header:
    if statement.keyword == "COORD":
        coords = tuple(statement.arguments.upper().split())
        if not {b"X", b"Y"} <= set(coords):
            raise InkError(".COORD lacks X or Y", statement.line)
        return replace(header, coords=coords)
    if statement.keyword == "WRITER_ID":
        return replace(header, writer=" ".join(statement.arguments.decode("latin-1").split()))
    if statement.keyword == "POINTS_PER_SECOND":
        return replace(header, rate=positive_number(statement.arguments))
    if (match := _RESOLUTION.fullmatch(statement.keyword)) and (
        steps := positive_number(statement.arguments)
    ):
        per_mm = header.per_mm | {match[1].lower(): steps / _MM_PER_UNIT[match[2]]}
        return replace(header, per_mm=per_mm)
    return header


def _ink(runs: list[_Strokes], source: Source) -> Ink:
    """Strokes under one header, in millimetres if it gives the scale."""
    header, sizes = runs[0].header, np.concatenate([run.sizes for run in runs])
    table = np.concatenate([run.values for run in runs])
    columns = {
        _COLUMN_OF_COORD[coord]: values
        for coord, values in zip(header.coords or (b"X", b"Y"), table.T, strict=True)
        if coord in _COLUMN_OF_COORD
    }
    if len(header.per_mm) == 2:
        columns |= {axis: columns[axis] / steps for axis, steps in header.per_mm.items()}
    starts = starts_of(sizes)
    if "time" in columns:
        columns["time"] = to_seconds(columns["time"])
    elif header.rate:
        begins = np.concatenate([run.begins for run in runs]) - starts / header.rate
        columns["time"] = np.repeat(begins, sizes) + np.arange(len(table)) / header.rate
    if "pressure" in columns:
        columns |= source.pressure(columns.pop("pressure"))
    return source.ink(columns, starts, "up", header.writer)
