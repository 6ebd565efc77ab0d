"""The encoding of version 6: blocks of numbered fields, and sequences that devices can merge.

reMarkable publishes no specification. The layout is the one that the rmscene project worked out.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

Id = tuple[int, int]  # the device, and its count of edits
NO_ID = (0, 0)

_BLOCK = struct.Struct("<I2xBB")  # the length, the version and the kind
_ID, _NESTED = 0xF, 0xC


class Cursor:
    """Reads values one after another."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._offset = data, 0

    def take(self, size: int) -> memoryview:
        """The next bytes."""
        self._offset += size
        if self._offset > len(self._data):
            raise ValueError("it is cut short")
        return self._data[self._offset - size : self._offset]

    def integer(self) -> int:
        """An integer of seven bits a byte, lowest first."""
        value = 0
        for shift in range(0, 70, 7):
            byte = self._data[self._offset]
            self._offset += 1
            value |= (byte & 127) << shift
            if byte < 128:
                break
        return value

    def id(self) -> Id:
        """An id without a tag."""
        return self.take(1)[0], self.integer()

    def field(self) -> tuple[int, Any]:
        """A field's number, and its id or bytes. A tag's low bits give the type or the size."""
        number, kind = divmod(self.integer(), 16)
        if kind == _ID:
            return number, self.id()
        return number, self.take(unsigned(self.take(4)) if kind == _NESTED else kind)

    def fields(self, last: int) -> dict[int, Any]:
        """The fields up to this number. Newer software adds others, which may be of new types."""
        found: dict[int, Any] = {}
        for _ in range(last + 1):
            if last in found or self._offset >= len(self._data):
                break
            number, found[number] = self.field()
        return found

    def blocks(self) -> Iterator[tuple[int, int, memoryview]]:
        """The kind, version and content of each block."""
        while self._offset < len(self._data):
            size, version, kind = _BLOCK.unpack(self.take(_BLOCK.size))
            yield kind, version, self.take(size)


def fields(data: memoryview, last: int) -> dict[int, Any]:
    """The fields of a block or of a nested field, up to this number."""
    return Cursor(data).fields(last)


def latest(register: memoryview) -> Any:
    """The value of a field that is stored with the id of its last edit."""
    return fields(register, 2)[2]


def unsigned(data: memoryview) -> int:
    """The value of an integer field."""
    return int.from_bytes(data, "little")


def in_sequence(left_of: Mapping[Id, Id]) -> Iterator[Id]:
    """Items in order, given each one's left neighbour at the time when it was inserted.

    Of those that share a neighbour, the one inserted last is nearest to it. An item whose
    neighbour is gone follows the one before it in the file.
    """
    following, previous = defaultdict(list), NO_ID
    for item, left in left_of.items():
        following[left if left in left_of or left == NO_ID else previous].append(item)
        previous = item
    pending = [NO_ID]
    while pending:
        item = pending.pop()
        pending += sorted(following.pop(item, ()), key=lambda each: each[1])
        if item != NO_ID:
            yield item
