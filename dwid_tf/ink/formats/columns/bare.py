"""The tablets' columns without a header.

SVC2004, Wacom `.svc` and, as far as is known, NLPR files share the layout: a count, then rows of
x, y, time, status, azimuth, altitude and pressure.
"""

import re

import numpy as np

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.formats.points.headings import MEASURED, names_of
from dwid_tf.ink.formats.points.pen_lifts import find_strokes
from dwid_tf.ink.formats.points.rows import Labels, Rows, after_blank_lines
from dwid_tf.ink.formats.points.units import in_convention
from dwid_tf.ink.formats.source import Source, to_numbers, word_starts
from dwid_tf.ink.ink import Floats, Indices, Ink
from dwid_tf.ink.limits import check_count, counted_rows

_BARE_COLUMNS = ("x", "y", "time", "status", "azimuth", "altitude", "pressure")
_BARE_START = re.compile(
    r"\s*+(?:\d{1,12}[ \t]*+(?:[\r\n]|\Z)|(?:-?[\d.]++[ \t]++)+-?[\d.]++[ \t]*+[\r\n])"
)
_SVC2004_PRESSURE_MAX = 1023
_TENTHS_OF_A_DEGREE = {"azimuth": "decideg", "altitude": "decideg"}


def is_bare(text: str) -> bool:
    """Whether the text starts with a count or a row of bare numbers."""
    return bool(_BARE_START.match(text[:4096]))


def parse_bare(text: str, source: Source) -> list[Ink]:
    """Read columns without a header, in which y grows upwards and angles are in 0.1 degrees."""
    table, lines = _bare_table(text, source)
    names = _bare_names(table.shape[1], source.options.columns)
    columns = {name: values for name, values in zip(names, table.T, strict=True) if name}
    marks = {name: Labels.of_numbers(name, columns[name]) for name in columns.keys() - MEASURED}
    measured = {name: columns[name] for name in columns.keys() & MEASURED}
    rows = Rows(measured, marks, has_button_bits=True)
    if not marks and len(filled := _filled(lines)) == len(table):
        rows.breaks = after_blank_lines(filled)
    strokes = find_strokes(rows, source)
    units = dict(_TENTHS_OF_A_DEGREE)
    if "status" in columns and (columns["status"][strokes.is_start & strokes.is_ink] == 0).any():
        units["pressure"] = f"0-{_SVC2004_PRESSURE_MAX}"
    kept, starts = strokes.select(measured)
    return [source.ink(in_convention(kept, source, units), starts, "up")]


def _bare_names(count: int, given: tuple[str, ...] | None) -> list[str | None]:
    if given is None:
        if count not in (4, 7):
            raise InkError(f"{count} columns have no header; name them with --columns")
        return list(_BARE_COLUMNS[:count])
    names = names_of(given)
    if len(names) != count or "x" not in names or "y" not in names:
        raise InkError(f"--columns must name all {count} columns, x and y among them")
    return names


def _bare_table(text: str, source: Source) -> tuple[Floats, list[str]]:
    """The numbers, and the lines under the count."""
    counted_rows(text)
    check_count(int(np.count_nonzero(word_starts(text.encode()))), "values")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    first = next(number for number, line in enumerate(lines) if line.strip())
    count = int(lines[first].strip()) if lines[first].strip().isdecimal() else None
    first += count is not None
    if not any(map(str.strip, lines[first:])):
        raise InkError(f"all {count} rows are missing") if count else NoInkError("there is no ink")
    try:
        table = np.loadtxt(lines[first:], ndmin=2, comments=None)
        if not np.isfinite(table).all():
            raise ValueError
    except ValueError:
        table = _row_by_row(lines, first, source)
    if count is not None and len(table) < count - 1:  # real files are off by one
        raise InkError(f"the file is cut off: {len(table)} of its {count} rows are there")
    return table, lines[first:]


def _row_by_row(lines: list[str], first: int, source: Source) -> Floats:
    """Parse one row at a time, to name the line at fault and to skip a tablet's stray letter."""
    rows: list[Floats] = []
    for number, line in enumerate(lines[first:], first + 1):
        if stray := re.match(r"\s*[A-Za-z\x1a](?=[\d\s]|$)", line):
            source.note("a stray letter before a row was ignored")
            line = line[stray.end() :]
        if words := line.split(maxsplit=64):
            rows.append(to_numbers(words, number))
            if len(words) != len(rows[0]):
                raise InkError(f"{len(words)} values, but the first row has {len(rows[0])}", number)
    if not rows:
        raise NoInkError("there is no ink")
    return np.array(rows)


def _filled(lines: list[str]) -> Indices:
    return np.flatnonzero([bool(line.strip()) for line in lines])
