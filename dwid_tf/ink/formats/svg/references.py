"""What `<use>` refers to, and how far that expands a drawing. Only the file itself is searched."""

import re

from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.formats.svg.geometry import SHAPES
from dwid_tf.ink.formats.xml import Element, local_name
from dwid_tf.ink.limits import check_depth, check_point_count

_XLINK = "{http://www.w3.org/1999/xlink}href"
# Definitions, masks, patterns, scripts and foreign objects are not among them.
_PAINTED = [f"{{*}}{name}" for name in (*SHAPES, "a", "g", "image", "svg", "switch", "text", "use")]
_GLYPH = re.compile(r"glyph.*|MJ.*|g\d+-\d+|(?:DejaVu|STIX|Cm)[\w-]{0,40}-[0-9a-f]+")
# For each byte, whether it can be part of a number.
_IN_NUMBER = bytes(byte in b"0123456789." for byte in range(256))

_Size = tuple[int, int, int]  # tags and attributes, their characters, and the numbers in paths


def children(element: Element) -> list[Element]:
    """Those of an element's children that are painted."""
    return list(element.iterchildren(*_PAINTED)) if len(element) else []


class References:
    """The elements of a file, by id."""

    def __init__(self, root: Element) -> None:
        self._by_id = {each.get("id"): each for each in root.iterfind(".//*[@id]")}
        self._sizes: dict[Element, _Size] = {}

    def used_by(self, use: Element) -> list[Element]:
        """The element that a `<use>` shows, if it is in this file."""
        address, _, name = (use.get("href") or use.get(_XLINK) or "").partition("#")
        return [self._by_id[name]] if not address and name in self._by_id else []

    def is_glyph(self, use: Element) -> bool:
        """Whether a `<use>` shows a glyph, as cairo, TeX and Matplotlib name theirs."""
        return any(_GLYPH.fullmatch(each.get("id", "")) for each in self.used_by(use))

    def check_expansion(self, page: Element, source: Source) -> None:
        """Count what a page expands to against the limits, before any of it is decoded."""
        markup, characters, numbers = self._size(page, 0)
        source.count(markup, "XML tags and attributes")
        source.count(numbers, "values")
        source.count_unpacked(characters)
        check_point_count(numbers // 2)

    def _size(self, element: Element, depth: int) -> _Size:
        check_depth(depth, "elements")
        if element in self._sizes:
            return self._sizes[element]
        name = local_name(element)
        data = (element.get("d") or element.get("points") or "").encode()
        numbers = max((b"\0" + data.translate(_IN_NUMBER)).count(b"\0\1"), data.count(b"."))
        values = element.values()
        size = 1 + len(values), 0 if name == "image" else sum(map(len, values)), numbers
        for child in self.used_by(element) if name == "use" else children(element):
            inner = self._size(child, depth + 1)
            size = size[0] + inner[0], size[1] + inner[1], size[2] + inner[2]
        self._sizes[element] = size
        return size
