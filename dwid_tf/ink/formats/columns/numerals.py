"""A table's numbers, with the decimal and thousands marks of any locale.

`1.234` and `1,234` can each mean two things. The column's other cells decide if they can, then the
table's other columns, and last the delimiter's custom. What stays open is refused.
"""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.delimited import Table
from dwid_tf.ink.formats.points.units import clock_seconds
from dwid_tf.ink.formats.source import to_numbers
from dwid_tf.ink.ink import Floats

_OTHER_MARK = {".": ",", ",": "."}
_MARK_NAMES = {".": "point", ",": "comma"}
# A whole column, a cell to a line, in which this mark stands only where thousands would put it.
_GROUPED = {
    mark: re.compile(
        rf"(?: *[-+]?(?:[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})++|\d{{1,3}})(?:[{other}]\d+)? *\n)*+"
    )
    for mark, other in _OTHER_MARK.items()
}
# Spaces and apostrophes between thousands, and a spreadsheet's text marker and per cent sign.
_DECORATION = re.compile(r"(?<=\d)[ \xa0\u202f\u2009'\u2019](?=\d{3}(?!\d))|^'|\s?%$", re.MULTILINE)
_CLEARLY_CLOSER = 3
_LONGEST_STEP = 100  # a tenth of the widest page whose numbers could all be read both ways


def read_numbers(table: Table, names: Sequence[str]) -> dict[str, Floats]:
    """The values of these columns, of which `time` may also hold dates or times of day."""
    columns, texts = {}, {}
    for name in names:
        text = "\n".join(table.cells[name]) + "\n"
        if name == "time" and ":" in text and (times := clock_seconds(table.cells[name])).size:
            columns[name] = times
        elif (plain := _plain(table, name, text)) is not None:
            columns[name] = plain
        else:
            texts[name] = _DECORATION.sub("", text) if _is_decorated(text) else text
    if texts:
        texts |= {name: "\n".join(table.cells[name]) + "\n" for name in columns.keys() - {"time"}}
        marks = _decimal_marks(table, texts)
        for name in [name for name in texts if name not in columns]:
            columns[name] = _parsed(table, name, texts[name], marks[name])
    return columns


def _plain(table: Table, name: str, text: str) -> Floats | None:
    """The column, if it can be read in one way only and needs no cleaning."""
    may_group = "." in text and table.delimiter != "," and _GROUPED["."].fullmatch(text)
    if "," not in text and not may_group:
        with suppress(InkError):
            return to_numbers(table.cells[name])
    return None


def _is_decorated(text: str) -> bool:
    return not text.isascii() or any(sign in text for sign in " '%")


def _decimal_marks(table: Table, texts: dict[str, str]) -> dict[str, str]:
    """The decimal mark of each column."""
    marked = {name: text for name, text in texts.items() if "." in text or "," in text}
    shown = {name: mark for name in marked if (mark := _shown_mark(table, name, marked[name]))}
    marks = dict.fromkeys(texts, ".") | shown
    for name in (name for name in marked if name not in shown):
        mark = "." if "." in texts[name] else ","
        if len(set(shown.values())) == 1:
            marks[name] = next(iter(shown.values()))
            continue
        # Where all of x and y have the mark, a wrong guess changes their unit and nothing else.
        alike = ("x", "y") if name in ("x", "y") else (name,)
        is_harmless = all(texts[each].count(mark) == len(table.lines) for each in alike)
        if not is_harmless or (mark == "," and table.delimiter != ";"):
            raise _ambiguous(table, name, mark)
        marks[name] = mark
    return marks


def _shown_mark(table: Table, name: str, text: str) -> str | None:
    """The decimal mark, if the column's own cells tell it."""
    present = [mark for mark in ".," if mark in text]
    grouping = [mark for mark in present if _GROUPED[mark].fullmatch(text)]
    if len(present) == 2:
        if len(grouping) != 1:
            raise _ambiguous(table, name, ",")
        return _OTHER_MARK[grouping[0]]
    (mark,) = present
    if not grouping or (mark, table.delimiter) == (".", ","):
        return mark
    counts = np.array([cell.count(mark) for cell in table.cells[name]])
    if counts.max() > 1:
        return _OTHER_MARK[mark]
    if counts.all():
        return None
    as_decimals, as_thousands = (_parsed(table, name, text, m) for m in (mark, _OTHER_MARK[mark]))
    unmarked, marked = (np.abs(as_decimals[counts == count]).max(initial=0) for count in (0, 1))
    if unmarked > max(10 * marked, 100):
        return _OTHER_MARK[mark]
    # A pen moves little between rows: 998 is beside 1.002 thousand, and 12 is beside 12.345.
    borders = np.flatnonzero(np.diff(counts))
    decimal_steps, thousand_steps = (
        np.abs(np.diff(each))[borders] for each in (as_decimals, as_thousands)
    )
    if decimal_steps.max(initial=0) < _LONGEST_STEP:
        return mark
    is_closer = np.median(thousand_steps) * _CLEARLY_CLOSER < np.median(decimal_steps)
    return _OTHER_MARK[mark] if is_closer else None


def _parsed(table: Table, name: str, text: str, decimal: str) -> Floats:
    text = text.replace(_OTHER_MARK[decimal], "").replace(decimal, ".").replace("\u2212", "-")
    cells = text.split("\n")[:-1]
    if len(cells) != len(table.lines):  # a cell holds a line break
        cells = list(table.cells[name])
    try:
        return to_numbers(cells)
    except InkError:
        for cell, typed, line in zip(cells, table.cells[name], table.lines, strict=True):
            if not _is_number(cell):
                raise InkError(f"{name} is {typed[:40]!r}, not a finite number", line) from None
        raise


def _ambiguous(table: Table, name: str, mark: str) -> InkError:
    rows = zip(table.cells[name], table.lines, strict=True)
    cell, line = next((cell, line) for cell, line in rows if mark in cell)
    return InkError(
        f"the {_MARK_NAMES[mark]} in {name} {cell[:40]!r} may mark decimals or thousands; "
        "save the file without thousands separators, and with commas between its columns",
        line,
    )


def _is_number(cell: str) -> bool:
    try:
        return bool(np.isfinite(float(cell)))
    except ValueError:
        return False
