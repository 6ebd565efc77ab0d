"""Where typed text puts the strokes that are anchored to it. Their own y is relative to a line."""

import struct

from dwid_tf.ink.formats.remarkable.tagged import Cursor, Id, fields, in_sequence, unsigned
from dwid_tf.ink.formats.source import Source

_PAGE_TOP, _PAGE_END = (0, 2**48 - 2), (0, 2**48 - 1)
# In pixels, as the rmc project measured them. A paragraph counts as one line, even if it wraps.
_LINE_HEIGHT = 70.0
_HEIGHT_OF_STYLE = {2: 150.0, 4: 35.0, 5: 35.0, 6: 35.0, 7: 35.0}  # a heading, and kinds of list


def anchor_heights(block: memoryview, source: Source) -> dict[Id, float]:
    """The y of each character in the page's block of text."""
    text = fields(block, 3)
    content = fields(text[2], 2)
    left_of, breaks = _characters(Cursor(fields(content[1], 1)[1]), source)
    line_heights = _line_heights(Cursor(fields(content[2], 1)[1]), source)
    _, y = struct.unpack("<2d", text[3])
    heights = {_PAGE_TOP: y}
    for character in in_sequence(left_of):
        if character in breaks:
            y += line_heights.get(character, _LINE_HEIGHT)
        heights[character] = y
    return heights | {_PAGE_END: y}


def _characters(runs: Cursor, source: Source) -> tuple[dict[Id, Id], set[Id]]:
    """Each character's left neighbour, and the line breaks. A run's ids count up from its first."""
    left_of, breaks = {}, set()
    for _ in range(runs.integer()):
        run = fields(runs.field()[1], 6)
        (device, first), left, deleted, typed = run[2], run[3], unsigned(run[5]), ""
        if 6 in run:
            string = Cursor(run[6])
            typed = str(string.take(string.integer() + 1)[1:], "utf-8")
        size = deleted or len(typed) or 1  # a change of font takes one id
        source.count(size, "items in a notebook")
        for count in range(first, first + size):
            left_of[device, count], left = left, (device, count)
        breaks |= {(device, first + n) for n, character in enumerate(typed) if character == "\n"}
    return left_of, breaks


def _line_heights(styles: Cursor, source: Source) -> dict[Id, float]:
    """For the break that starts each styled paragraph, the height of its line."""
    heights = {}
    source.count(count := styles.integer(), "items in a notebook")
    for _ in range(count):
        character, style = styles.id(), styles.fields(2)[2][1]
        heights[character] = _HEIGHT_OF_STYLE.get(style, _LINE_HEIGHT)
    return heights
