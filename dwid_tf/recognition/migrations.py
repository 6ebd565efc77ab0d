"""Bringing a gallery that an earlier release wrote to today's format."""

import logging
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.methods.registry import recognizer_of
from dwid_tf.models.folder import BUNDLED, ModelFiles, SpdfModel
from dwid_tf.recognition.database import VERSION
from dwid_tf.recognition.store import LINES_TABLE, Store
from dwid_tf.recognition.upkeep import embed_again

# The identities of the bundled models of versions 1 and 2.
_EARLIER_BUNDLED = {
    "d2c9c70090701df015c25050e5cf3a54dfe00006abfede112f85a3f9373e6063",
    "754148261966f7018d91c58b2f60c52e3f25d613e9c3ce1bcca9d2699eee9729",
}
_FIRST_TABLES = ("model", "state", "writers", "samples", "lines")

_log = logging.getLogger(__name__)


def migrate(database: sqlite3.Connection, version: int, path: Path) -> None:
    """Keep every sample with its id, name, file name and date, and derive the rest again.

    What `dwid calibrate` had fitted is dropped, since it was fitted to other templates.
    """
    store = Store(database, path)
    files = _with_todays_bundled(store.model())
    if version == 1:
        _renew_tables(database, store)
    else:
        database.execute("DROP TABLE lines")
        database.execute(LINES_TABLE)
    if store.get("calibrated 0"):
        _log.warning("%s was upgraded, so run dwid calibrate on it again", path)
    database.execute(f"PRAGMA user_version = {VERSION}")
    # These versions stored all ink with its writer's name, and as if its y axis were declared.
    for sample in store.samples():
        with suppress(DwidError):  # `embed_again` reports a damaged sample
            store.replace_ink(sample.id, replace(store.ink(sample.id), declared=None))
    embed_again(store, recognizer_of(files))


def _renew_tables(database: sqlite3.Connection, store: Store) -> None:
    run = database.execute
    for table in _FIRST_TABLES:
        run(f"ALTER TABLE {table} RENAME TO old_{table}")
    store.create()
    # Names stay as they are, even those that only differ in what cannot be seen.
    names = run("SELECT DISTINCT writer FROM old_samples").fetchall()
    writers = {name: store.add_writer(name) for (name,) in names}
    for sample, name, *rest in run("SELECT id, writer, source, enrolled, ink FROM old_samples"):
        store.restore_sample(sample, writers[name], *rest)
    # The id of an erased sample is never given again.
    run("DELETE FROM sqlite_sequence WHERE name = 'samples'")
    run("UPDATE sqlite_sequence SET name = 'samples' WHERE name = 'old_samples'")
    for table in _FIRST_TABLES:  # which also zeroes what earlier removals left in their pages
        run(f"DROP TABLE old_{table}")


def _with_todays_bundled(files: ModelFiles) -> ModelFiles:
    spdf = {name: each for name, each in files.contents.items() if name == SpdfModel.FILE}
    network = {name: each for name, each in files.contents.items() if name not in spdf}
    if ModelFiles(files.origin, network).identity not in _EARLIER_BUNDLED:
        return files
    return ModelFiles(files.origin, {**spdf, **ModelFiles.read(BUNDLED).contents})
