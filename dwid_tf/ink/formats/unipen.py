"""UNIPEN 1.0, as the train_r01_v07 release really uses it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source, check_size, read_file, to_numbers, to_seconds
from dwid_tf.ink.ink import Floats, Ink, check_point_count, starts_of
from dwid_tf.ink.layout import combine

_KEYWORD = re.compile(rb"\n\.([A-Z][A-Z_]*)")
_TELLTALE = re.compile(rb"[\r\n]\.(?:PEN_DOWN|INCLUDE|COORD|SEGMENT|DATA_SOURCE)\b")
_MAX_INCLUDES = 64
_MM_PER_UNIT = {"INCH": 25.4, "MM": 1.0}
_RESOLUTION = re.compile(r"([XY])_POINTS_PER_(INCH|MM)")
_COLUMN_OF_COORD = {b"X": "x", b"Y": "y", b"T": "time", b"P": "pressure"}
_COLUMN_OF_COORD |= {b"PHI": "azimuth", b"THETA": "altitude"}


class _Statement(NamedTuple):
    keyword: str
    arguments: bytes
    line: int
    file: Path | None


@dataclass(frozen=True)
class _Header:
    """The declarations in force."""

    coords: tuple[bytes, ...] | None = None
    rate: float | None = None
    per_mm: dict[str, float] = field(default_factory=dict)
    writer: str | None = None


class _Stroke(NamedTuple):
    values: Floats  # (points, coords)
    header: _Header
    start: float  # in seconds, by the sampling rate
    file: Path | None


def matches(source: Source) -> bool:
    """Whether a line starts with one of the main keywords."""
    return bool(_TELLTALE.search(b"\n" + source.data[: 2**20]))


def parse(source: Source) -> list[Ink]:
    """One document for each writer. Segments only label the ink, so they are ignored."""
    by_writer = defaultdict(list)
    for stroke in _strokes(_Includes(source).statements(source.data, source.path, ())):
        by_writer[stroke.header.writer].append(stroke)
    documents = []
    for writer, strokes in by_writer.items():
        ink = combine([_ink(list(run), source) for _, run in groupby(strokes, lambda s: s.header)])
        holder = strokes[0].file if len({stroke.file for stroke in strokes}) == 1 else None
        documents.append(replace(ink, part=writer, source=str(holder) if holder else None))
    return documents


class _Includes:
    """Follows `.INCLUDE` within the corpus, reading no file twice."""

    def __init__(self, source: Source) -> None:
        self._size = len(source.data)
        self._read: set[Path] = set()
        self._roots: list[Path] = []
        if source.path:
            self._roots = [source.path.resolve().parent]
            corpus = (p for p in source.path.resolve().parents if p.name in ("data", "include"))
            beside = (folder.parent / "include" for folder in corpus)
            self._roots[:0] = [folder.resolve() for folder in beside if folder.is_dir()][:1]

    def statements(
        self, data: bytes, file: Path | None, chain: tuple[Path, ...]
    ) -> Iterator[_Statement]:
        data = b"\n" + data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(
            b"\r", b"\n"
        )
        line, counted = 1, 0
        for match, following in pairwise(_then_none(_KEYWORD.finditer(data))):
            assert match
            line, counted = line + data.count(b"\n", counted, match.start()), match.start()
            arguments = data[match.end() : following and following.start()]
            statement = _Statement(match[1].decode(), arguments, line, file)
            if statement.keyword != "INCLUDE":
                yield statement
                continue
            here = (*chain, file.resolve()) if file else chain
            if (included := self._find(statement, here)) not in self._read:
                self._read.add(included)
                content = read_file(included)
                self._size += len(content)
                check_size(self._size)
                yield from self.statements(content, included, here)

    def _find(self, statement: _Statement, chain: tuple[Path, ...]) -> Path:
        name = statement.arguments.decode("latin-1").strip().strip('"').replace("\\", "/")[:255]
        problem = "is not in the corpus"
        for folder in (*self._roots, *(file.parent for file in chain[-1:])):
            try:
                path = (folder / name).resolve()
                if not any(map(path.is_relative_to, self._roots)) or not path.is_file():
                    continue
            except (OSError, ValueError, RuntimeError):
                continue
            if path not in chain and len(self._read) < _MAX_INCLUDES:
                return path
            problem = "is cyclic" if path in chain else f"is past the limit of {_MAX_INCLUDES}"
        raise InkError(f"the include {name!r} {problem}", statement.line, statement.file)


def _then_none(matches: Iterator[re.Match[bytes]]) -> Iterator[re.Match[bytes] | None]:
    yield from matches
    yield None


def _strokes(statements: Iterator[_Statement]) -> Iterator[_Stroke]:
    header, clock, points = _Header(), 0.0, 0
    for statement in statements:
        try:
            if statement.keyword in ("PEN_DOWN", "PEN_UP"):
                check_point_count(points := points + statement.arguments.count(b"\n"))
                values = _component(statement, header)
                # A lone point at the origin only holds a place in the numbering.
                if len(values) == 0 or (len(values) == 1 and not values[0, :2].any()):
                    continue
                if statement.keyword == "PEN_DOWN":
                    yield _Stroke(values, header, clock, statement.file)
                clock += len(values) / (header.rate or 1)
            elif statement.keyword == "DT":
                clock += (_positive_number(statement) or 0) / 1000
            else:
                header = _declared(header, statement)
        except InkError as error:
            raise InkError(error.cause, error.line or statement.line, statement.file) from None


def _component(statement: _Statement, header: _Header) -> Floats:
    text = statement.arguments
    check_point_count(len(text) // 16)
    try:
        values = to_numbers(text.split())
    except InkError:
        for line, row in enumerate(text.split(b"\n"), statement.line):
            to_numbers(row.decode("latin-1").split(), line)
        raise
    # Ink that is opened without its header still shows its columns by its rows.
    in_first_row = len(text.lstrip().partition(b"\n")[0].split())
    width = len(header.coords) if header.coords else in_first_row if 3 <= in_first_row <= 9 else 2
    if len(values) % width:
        raise InkError(f"{len(values)} values do not make points of {width}")
    table = values.reshape(-1, width)
    return table if header.coords else table[:, :2]


def _declared(header: _Header, statement: _Statement) -> _Header:
    if statement.keyword == "COORD":
        coords = tuple(statement.arguments.upper().split())
        if not {b"X", b"Y"} <= set(coords):
            raise InkError(".COORD lacks X or Y")
        return replace(header, coords=coords)
    if statement.keyword == "WRITER_ID":
        return replace(header, writer=" ".join(statement.arguments.decode("latin-1").split()))
    if statement.keyword == "POINTS_PER_SECOND":
        return replace(header, rate=_positive_number(statement))
    if (match := _RESOLUTION.fullmatch(statement.keyword)) and (
        steps := _positive_number(statement)
    ):
        per_mm = header.per_mm | {match[1].lower(): steps / _MM_PER_UNIT[match[2]]}
        return replace(header, per_mm=per_mm)
    return header


def _positive_number(statement: _Statement) -> float | None:
    """None for a declaration such as `?`, which real headers hold."""
    try:
        number = float(statement.arguments.split(maxsplit=1)[0])
    except (ValueError, IndexError):
        return None
    return number if 0 < number < np.inf else None


def _ink(strokes: list[_Stroke], source: Source) -> Ink:
    """Strokes under one header, in millimetres if it gives the scale."""
    header, sizes = strokes[0].header, [len(stroke.values) for stroke in strokes]
    table = np.concatenate([stroke.values for stroke in strokes])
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
        begins = np.array([stroke.start for stroke in strokes]) - starts / header.rate
        columns["time"] = np.repeat(begins, sizes) + np.arange(len(table)) / header.rate
    if "pressure" in columns:
        columns |= source.pressure(columns.pop("pressure"))
    return source.ink(columns, starts, "up", header.writer)
