"""Notes for the user on what was done to their ink. They are logged unless they are collected."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from dwid_tf.errors import printable


class Note(NamedTuple):
    """A message, and the file that it is about if the ink came from one."""

    message: str
    file: str | None

    def __str__(self) -> str:
        return f"{printable(self.file)}: {self.message}" if self.file else self.message


_log = logging.getLogger(__name__)
_collection: ContextVar[list[Note] | None] = ContextVar("collection", default=None)


def note(message: str, file: str | None) -> None:
    """Tell the user something about their ink."""
    if (notes := _collection.get()) is None:
        _log.warning("%s", Note(message, file))
    else:
        notes.append(Note(message, file))


@contextmanager
def collected_notes() -> Iterator[list[Note]]:
    """A list that takes the notes made within the block, in place of the log."""
    notes: list[Note] = []
    before = _collection.set(notes)
    try:
        yield notes
    finally:
        _collection.reset(before)
