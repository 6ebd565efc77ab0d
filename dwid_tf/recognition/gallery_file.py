"""A gallery's file, in today's format whichever release wrote it."""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from dwid_tf.errors import StorageError
from dwid_tf.recognition.database import OWNER_ONLY, VERSION, transaction
from dwid_tf.recognition.migrations import migrate
from dwid_tf.recognition.store import Store


class GalleryFile:
    """Migrates an old file when it is first opened; or, if it is read-only, a private copy."""

    def __init__(self, path: Path) -> None:
        self._path = self._readable = path
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._migrating = threading.Lock()

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """One transaction. It raises as `transaction` does."""
        with transaction(self._readable) as (database, version):
            if version == VERSION:
                yield Store(database, self._path)
                return
        self._migrate()
        with self.reading() as store:
            yield store

    @contextmanager
    def writing(self, create: bool = False) -> Iterator[Store]:
        """One transaction, all of which is on disk when the block ends."""
        if self._scratch:
            raise StorageError(f"{self._path} is read-only")
        with self._changing(self._path, create) as store:
            yield store

    @contextmanager
    def _changing(self, file: Path, create: bool = False) -> Iterator[Store]:
        with transaction(file, write=True, create=create) as (database, version):
            store = Store(database, self._path)
            if not version:
                file.chmod(OWNER_ONLY)
                store.create()
            elif version < VERSION:
                migrate(database, version, self._path)
            yield store
            store.set("revision", os.urandom(16))

    def _migrate(self) -> None:
        with self._migrating:
            file = self._readable
            if not all(os.access(each, os.W_OK) for each in (file, file.absolute().parent)):
                self._scratch = tempfile.TemporaryDirectory()
                file = Path(self._scratch.name) / "gallery.db"
                with transaction(self._path) as (old, _), closing(sqlite3.connect(file)) as copy:
                    old.backup(copy)
            with self._changing(file):
                self._readable = file
