"""Version 6 of the `.rm` format: a tree of groups, whose items are strokes and further groups."""

import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from dwid_tf.ink.formats.pages import Mark
from dwid_tf.ink.formats.remarkable.anchors import anchor_heights
from dwid_tf.ink.formats.remarkable.tagged import (
    NO_ID,
    Cursor,
    Id,
    fields,
    in_sequence,
    latest,
    unsigned,
)
from dwid_tf.ink.formats.remarkable.tools import FLOAT_POINT, PACKED_POINT, marks_of
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.limits import check_depth

_ROOT = (0, 1)
# Kinds of block.
_GROUP, _TEXT = 2, 7
_GROUP_ITEM, _LINE_ITEM = 4, 5
_ITEMS = (3, _GROUP_ITEM, _LINE_ITEM, 6, 8)
# Numbers of fields: an item's, a line's and a group's.
_PARENT, _ITEM, _LEFT, _VALUE = 1, 2, 3, 6
_TOOL, _POINTS = 1, 5
_NODE, _VISIBLE, _ANCHOR, _ANCHOR_X = 1, 3, 7, 10


def marks(body: memoryview, source: Source) -> list[Mark]:
    """The marks of the visible layers, each where the typed text that it is tied to has put it."""
    return list(_Scene(body, source).marks(_ROOT, (0.0, 0.0), 0))


class _Scene:
    def __init__(self, body: memoryview, source: Source) -> None:
        self._source = source
        self._groups: dict[Id, dict[int, Any]] = {}
        self._left_of: dict[Id, dict[Id, Id]] = defaultdict(dict)  # for each group's items
        self._values: dict[Id, tuple[int, int, memoryview]] = {}
        self._text: memoryview | None = None
        for kind, version, block in Cursor(body).blocks():
            source.count(1, "items in a notebook")
            if kind == _GROUP:
                group = fields(block, _ANCHOR_X)
                self._groups[group[_NODE]] = group
            elif kind == _TEXT:
                self._text = block
            elif kind in _ITEMS:
                item = fields(block, _VALUE)
                self._left_of[item[_PARENT]][item[_ITEM]] = item[_LEFT]
                if _VALUE in item:  # a deleted item has none; the first byte repeats the kind
                    self._values[item[_ITEM]] = kind, version, item[_VALUE][1:]

    @cached_property
    def _heights(self) -> dict[Id, float]:
        return anchor_heights(self._text, self._source) if self._text else {}

    def marks(self, node: Id, origin: tuple[float, float], depth: int) -> Iterator[Mark]:
        check_depth(depth, "groups")
        group = self._groups.get(node, {})
        if _VISIBLE in group and not unsigned(latest(group[_VISIBLE])):
            self._source.note("a hidden layer was left out")
            return
        if _ANCHOR in group and _ANCHOR_X in group and latest(group[_ANCHOR]) != NO_ID:
            (x,) = struct.unpack("<f", latest(group[_ANCHOR_X]))
            origin = origin[0] + x, origin[1] + self._heights.get(latest(group[_ANCHOR]), 0.0)
        for item in in_sequence(self._left_of.pop(node, {})):
            kind, version, value = self._values.pop(item, (0, 0, memoryview(b"")))
            if kind == _GROUP_ITEM:
                yield from self.marks(fields(value, 2)[2], origin, depth + 1)
            elif kind == _LINE_ITEM:
                line = fields(value, _POINTS)
                points = np.frombuffer(line[_POINTS], FLOAT_POINT if version == 1 else PACKED_POINT)
                for mark in marks_of(unsigned(line[_TOOL]), points, self._source):
                    yield mark._replace(xy=mark.xy + origin)
