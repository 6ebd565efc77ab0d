"""The gallery's SQLite file. `docs/storage.md` describes it."""

import io
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from dwid_tf.errors import DwidError, EmptyGalleryError, InkError, NotEnrolledError, StorageError
from dwid_tf.ink.formats import inkml
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.formats.xml import parse_xml
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.model_folder import ModelFiles, SpdfModel
from dwid_tf.recognition.space import Population
from dwid_tf.recognition.templates import Hand, Specimen, Templates
from dwid_tf.recognition.threads import one_blas_thread

VERSION = 1

_APPLICATION_ID = int.from_bytes(b"dwid")
_PATIENCE = 600  # seconds to wait for another process, which may be rebuilding
_OWNER_ONLY = 0o600
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE model (name TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE state (name TEXT PRIMARY KEY, value);
CREATE TABLE writers (name TEXT PRIMARY KEY, lines INTEGER, letters REAL, mean BLOB);
CREATE TABLE samples (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    writer TEXT NOT NULL,
    source TEXT,
    enrolled TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    ink BLOB NOT NULL
);
CREATE TABLE lines (sample INTEGER, writer TEXT, digest BLOB, letters REAL, template BLOB);
CREATE INDEX samples_by_writer ON samples (writer);
CREATE INDEX lines_by_sample ON lines (sample);
CREATE INDEX lines_by_writer ON lines (writer, digest);
CREATE INDEX lines_by_digest ON lines (digest)
"""


@dataclass(frozen=True)
class EnrolledWriter:
    """One writer in a gallery, with their amount of ink."""

    name: str
    lines: int
    letters: int


@dataclass(frozen=True)
class EnrolledSample:
    """One document in a gallery. `enrolled` is an ISO 8601 time in UTC."""

    id: int
    writer: str
    source: str | None
    enrolled: str
    lines: int
    letters: int


@contextmanager
def transaction(path: Path, write: bool = False, create: bool = False) -> Iterator["Store"]:
    """Open a gallery for one transaction, which is on disk when the block ends."""
    if create:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Closing a descriptor drops the process's locks on a file, so an old one is left alone.
        if not path.exists():
            path.touch(_OWNER_ONLY)
    elif not path.is_file():
        raise _no_gallery(path)
    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(
            sqlite3.connect(address, _PATIENCE, isolation_level=None, uri=True)
        ) as database:
            for pragma in ("secure_delete = ON", "synchronous = EXTRA", "trusted_schema = OFF"):
                database.execute(f"PRAGMA {pragma}")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _check_format(database, path, create)
            yield Store(database, path)
            if write:
                Store(database, path).set("revision", os.urandom(16))
            database.execute("COMMIT")
    except sqlite3.Error as error:
        raise StorageError(f"{path} cannot be used as a gallery: {error}") from error


def _no_gallery(path: Path) -> EmptyGalleryError:
    return EmptyGalleryError(f"{path} does not exist yet; enrol someone to start it")


def _check_format(database: sqlite3.Connection, path: Path, create: bool) -> None:
    (owner,), (version,), (changes,) = (
        database.execute(f"PRAGMA {name}").fetchone()
        for name in ("application_id", "user_version", "schema_version")
    )
    if not changes:
        if not create:
            raise _no_gallery(path)
        path.chmod(_OWNER_ONLY)
        for statement in _SCHEMA.split(";"):
            database.execute(statement)
    elif owner != _APPLICATION_ID:
        raise DwidError(f"{path} is a database, but not a gallery")
    elif version != VERSION:
        raise DwidError(
            f"{path} has format version {version}, and this release reads version {VERSION}; "
            "upgrade dwid_tf"
        )


class Store:
    """The tables, within one transaction. Writers' means and scatter summarise their lines."""

    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._run, self._run_many, self._path = database.execute, database.executemany, path

    def get(self, name: str) -> bytes | None:
        """A value of the gallery's state."""
        row = self._run("SELECT value FROM state WHERE name = ?", [name]).fetchone()
        return None if row is None else bytes(row[0])

    def set(self, name: str, value: bytes | None) -> None:
        """Replace a value of the gallery's state, or with None delete it."""
        self._run("DELETE FROM state WHERE name = ?", [name])
        if value is not None:
            self._run("INSERT INTO state VALUES (?, ?)", [name, value])

    def get_array(self, name: str) -> Floats | None:
        """A value that `set_array` stored."""
        value = self.get(name)
        return None if value is None else np.load(io.BytesIO(value), allow_pickle=False)

    def set_array(self, name: str, array: Floats | None) -> None:
        """As `set`."""
        content = io.BytesIO()
        if array is not None:
            np.save(content, array)
        self.set(name, content.getvalue() or None)

    def model(self) -> ModelFiles:
        """The gallery's own copy of its model."""
        return ModelFiles(self._path, dict(self._run("SELECT name, content FROM model")))

    def set_model(self, files: ModelFiles) -> None:
        """Adopt a model, and forget all that another one made."""
        for table in ("model", "state", "writers", "lines"):
            self._run(f"DELETE FROM {table}")
        self._run_many("INSERT INTO model VALUES (?, ?)", files.contents.items())
        self.set("model", files.identity.encode())

    def add_sample(self, writer: str, ink: Ink) -> int:
        """Keep the ink, and return its id."""
        source = ink.source and Path(ink.source).name.encode(errors="replace").decode()
        row = [writer, source, zlib.compress(to_inkml(ink), 1)]
        added = self._run("INSERT INTO samples (writer, source, ink) VALUES (?, ?, ?)", row)
        return int(added.lastrowid or 0)

    def add_lines(self, sample: int, writer: str, specimen: Specimen) -> None:
        """Keep a sample's templates. `update_writers` must follow."""
        lines = zip(
            specimen.digests, specimen.templates.letters, specimen.templates.embeddings, strict=True
        )
        rows = [
            (sample, writer, key, letters, row.astype("<f4").tobytes())
            for key, letters, row in lines
        ]
        self._run_many("INSERT INTO lines VALUES (?, ?, ?, ?, ?)", rows)

    def remove_samples(self, samples: Iterable[int]) -> None:
        """Erase ink and templates. `recount` must follow."""
        rows = [[sample] for sample in samples]
        self._run_many("DELETE FROM samples WHERE id = ?", rows)
        self._run_many("DELETE FROM lines WHERE sample = ?", rows)

    @one_blas_thread()
    def update_writers(self, before: Mapping[str, Templates | None]) -> None:
        """Bring the summaries up to date for these writers, given the lines that they had."""
        scatter = self.get_array("scatter")
        # With SPDF, the matcher is fitted to the lines themselves.
        wanted = not self._run("SELECT 1 FROM model WHERE name = ?", [SpdfModel.FILE]).fetchone()
        for writer, old in before.items():
            if new := self.templates(writer):
                if wanted:
                    change = new.scatter - old.scatter if old else new.scatter
                    scatter = change if scatter is None else scatter + change
                row = [writer, len(new), new.amount, new.mean.astype("<f4").tobytes()]
                self._run("REPLACE INTO writers VALUES (?, ?, ?, ?)", row)
        self.set_array("scatter", scatter)

    def recount(self) -> None:
        """Make the summaries afresh, since subtracting a writer would leave a trace of them."""
        self._run("DELETE FROM writers")
        self.set("scatter", None)
        self.update_writers(
            {name: None for (name,) in self._run("SELECT DISTINCT writer FROM lines")}
        )

    def names(self) -> list[str]:
        """The writers, in the order of `population` and `hands`."""
        names = [name for (name,) in self._run("SELECT name FROM writers ORDER BY name")]
        if not names:
            raise EmptyGalleryError(f"nobody is enrolled in {self._path}")
        return names

    def writers(self) -> list[EnrolledWriter]:
        """In the order of their names."""
        rows = self._run("SELECT name, lines, CAST(letters AS INT) FROM writers ORDER BY name")
        return [EnrolledWriter(*row) for row in rows]

    def population(self) -> Population:
        """The writers' summaries, which are quick to read however much ink there is."""
        rows = self._run("SELECT lines, letters, mean FROM writers ORDER BY name")
        lines, letters, means = zip(*rows, strict=True)
        if (scatter := self.get_array("scatter")) is None:
            raise DwidError(f"{self._path} is damaged; `dwid gallery rebuild` mends it")
        return Population(_matrix(means), np.array(letters), scatter, sum(lines) - len(lines))

    def hands(self) -> list[Hand]:
        """Every writer's documents."""
        rows = self._run(
            "SELECT writer, sample, letters, template FROM lines ORDER BY writer, rowid"
        )
        return [
            Hand(
                [_templates([row[2:] for row in lines]) for _, lines in groupby(own, itemgetter(1))]
            )
            for _, own in groupby(rows, itemgetter(0))
        ]

    def templates(self, writer: str) -> Templates | None:
        """A writer's lines, each once however often it was enrolled."""
        query = "SELECT letters, template FROM lines WHERE writer = ? GROUP BY digest"
        rows = self._run(query, [writer]).fetchall()
        return _templates(rows) if rows else None

    def writers_of_line(self, digest: bytes) -> list[str]:
        """Those under whom this line is enrolled."""
        return [
            name
            for (name,) in self._run("SELECT DISTINCT writer FROM lines WHERE digest = ?", [digest])
        ]

    def samples(self, writer: str | None = None) -> list[EnrolledSample]:
        """All samples, or one writer's, in the order of enrolment."""
        query = f"""
            SELECT id, samples.writer, source, enrolled, count(sample), CAST(total(letters) AS INT)
            FROM samples LEFT JOIN lines ON sample = id
            {"" if writer is None else "WHERE samples.writer = :writer"} GROUP BY id"""
        return [EnrolledSample(*row) for row in self._run(query, {"writer": writer})]

    def ink(self, sample: int) -> Ink:
        """A sample as it was enrolled."""
        # As text, since SQLite cannot bind an integer past 64 bits.
        row = self._run("SELECT ink FROM samples WHERE id = ?", [str(sample)]).fetchone()
        if row is None:
            raise NotEnrolledError(f"{self._path} has no sample {sample}")
        try:
            return inkml.parse(parse_xml(zlib.decompress(row[0])), Source(b"", self._path.name))
        except (zlib.error, InkError) as error:
            raise DwidError(f"sample {sample} of {self._path} is damaged: {error}") from error


def _templates(rows: list[tuple[float, bytes]]) -> Templates:
    letters, templates = zip(*rows, strict=True)
    return Templates(_matrix(templates), np.array(letters))


def _matrix(rows: tuple[bytes, ...]) -> Floats:
    return np.frombuffer(b"".join(rows), "<f4").reshape(len(rows), -1).astype(np.float64)
