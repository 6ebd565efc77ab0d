"""Notes for the user on what was done to their ink. They are logged unless they are collected."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from dwid_tf.errors import printable

_log = logging.getLogger(__name__)
_collection: ContextVar[list[str] | None] = ContextVar("collection", default=None)


def note(message: str, subject: str | None) -> None:
    """Tell the user something about a file, or about ink that came from none."""
    if (notes := _collection.get()) is None:
        _log.warning("%s", f"{printable(subject)}: {message}" if subject else message)
    elif message not in notes:
        notes.append(message)


@contextmanager
def collected_notes() -> Iterator[list[str]]:
    """A list that takes the notes made within the block, each once, in place of the log."""
    notes: list[str] = []
    before = _collection.set(notes)
    try:
        yield notes
    finally:
        _collection.reset(before)
