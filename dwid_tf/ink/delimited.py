"""Delimited text as people and spreadsheets save it: manifests, and ink in named columns."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from dwid_tf.errors import InkError
from dwid_tf.ink.limits import check_count, counted_rows

_DELIMITERS = ",;\t| "
_MAX_TITLE_LINES = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LETTER = re.compile("[A-Za-z]")


class NoHeaderError(InkError):
    """The text is not a table with the columns that were asked for."""


@dataclass(frozen=True)
class Table:
    """The rows under a header, as typed.

    Attributes:
        cells: each column that was asked for, by its name.
        headings: the heading of each of those columns.
        others: the remaining columns, by their headings.
        lines: each row's line number.
    """

    cells: dict[str, Sequence[str]]
    headings: dict[str, str]
    others: dict[str, Sequence[str]]
    lines: Sequence[int]
    delimiter: str

    def text(self, name: str) -> list[str]:
        """A column's cells, without outer spaces or the `'` that `write_table` may have added."""
        cells = (cell.strip() for cell in self.cells.get(name, [""] * len(self.lines)))
        return [cell[1:] if cell[:1] == "'" and _is_formula(cell) else cell for cell in cells]


def read_table(
    text: str,
    aliases: Mapping[str, str],
    required: Sequence[str],
    fallbacks: Mapping[str, str] | None = None,
) -> Table:
    """Find the header under any title, and read the rows that are not blank.

    Args:
        aliases: the name of the column for each heading, in `heading_key` form.
        fallbacks: more aliases, each of which counts only if no other column has its name.
    """
    rows = counted_rows(text)
    try:
        skipped, delimiter, headings, names = _find_header(text, aliases, fallbacks or {}, required)
        check_count(max(rows * len(names), text.count(delimiter)), "values")
        reader = _reader(islice(io.StringIO(text, newline=""), skipped, None), delimiter)
        # One flat list: a list for each row would have the garbage collector scan them all, often.
        cells: list[str] = []
        lines, blank = [], [""] * len(names)
        for row in reader:
            if not "".join(row).strip():
                continue
            lines.append(reader.line_num + skipped)
            if len(row) != len(names):
                if "".join(row[len(names) :]).strip():
                    raise InkError(f"{len(row)} cells stand under {len(names)} headings", lines[-1])
                row = (row + blank)[: len(names)]
            cells += row
    except csv.Error as error:
        raise InkError(f"the table is malformed: {error}") from None
    width = len(names)
    return Table(
        {name: cells[n::width] for n, name in enumerate(names) if name},
        {name: headings[n] for n, name in enumerate(names) if name},
        {headings[n] or f"column {n + 1}": cells[n::width] for n in range(width) if not names[n]},
        lines,
        delimiter,
    )


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write CSV in which no text can run as a spreadsheet formula."""
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        for row in (header, *rows):
            writer.writerow(f"'{cell}" if _is_formula(cell) else cell for cell in row)


def heading_key(heading: str) -> str:
    """A heading without its case, spaces, punctuation and any unit in brackets."""
    return re.sub(r"[(\[].*[)\]]|[\W_]", "", heading.lower())


def column_names(
    headings: Iterable[str], aliases: Mapping[str, str], fallbacks: Mapping[str, str]
) -> list[str | None]:
    """The name of the column under each heading, as `read_table` finds it; None if it has none."""
    keys = [heading_key(heading[:100]) for heading in headings]
    names = [aliases.get(key) for key in keys]
    taken = set(names)
    for place, key in enumerate(keys):
        if names[place] is None and (name := fallbacks.get(key)) not in taken:
            names[place] = name
            taken.add(name)
    return names


def _find_header(
    text: str, aliases: Mapping[str, str], fallbacks: Mapping[str, str], required: Sequence[str]
) -> tuple[int, str, list[str], list[str | None]]:
    lines = islice(io.StringIO(text[:100_000], newline=""), _MAX_TITLE_LINES)
    for number, line in enumerate(lines, 1):
        # Bare numbers are never a header, and most lines of a tablet's file are just that.
        for delimiter in _DELIMITERS if _LETTER.search(line) else "":
            headings: list[str] = next(_reader([line.rstrip("\r\n")], delimiter), [])
            names = column_names(headings, aliases, fallbacks)
            # A title may well mention the columns, but its other words name none.
            if all(name in names for name in required) and (
                delimiter != " " or 2 * names.count(None) < len(names)
            ):
                for name in set(filter(None, names)):
                    if names.count(name) > 1:
                        raise InkError(f"more than one column could be {name}", number)
                return number, delimiter, headings, names
    raise NoHeaderError(f"no header row names the columns {' and '.join(required)}")


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and cell.lstrip("'").startswith(_FORMULA_STARTS)
