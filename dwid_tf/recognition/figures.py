"""Documents' lines, drawn for a report."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from lxml import html
from lxml.html import builder as tag

from dwid_tf.ink.ink import Ink
from dwid_tf.methods.specimens import digest
from dwid_tf.recognition.documents import Document, short_titles
from dwid_tf.recognition.pages import Element, text
from dwid_tf.segmentation import Line, Segmentation, segment
from dwid_tf.segmentation.resampling import resample
from dwid_tf.support.notes import collected_notes
from dwid_tf.support.progress import map_files

_UNIT = 200  # a line's height, in the whole numbers that paths are written in
_GAP, _STEP, _MIN_WIDTH = 30, 10, 12 * _UNIT
_MARGIN, _FONT = 0.09, 0.04  # of the ink's width, so that numbers have one size on the page


class _Job(NamedTuple):
    load: Callable[[], list[Ink]]
    settings: Segmentation
    digests: dict[int, bytes]  # of the lines to draw, by their places
    marked: Collection[int]
    label: str


class Figures:
    """Makes a report's figures, and then draws them all at once, on all cores.

    Attributes:
        titles: what the report calls each document.
    """

    def __init__(self, documents: Sequence[Document], settings: Segmentation) -> None:
        self.titles = short_titles([(each.file, each.part) for each in documents])
        self._documents, self._settings = documents, settings
        self._waiting: list[tuple[Element, _Job]] = []

    def of(self, place: int, heading: str, most: int, marked: Collection[int] = ()) -> Element:
        """So many of a document's lines, the marked ones first. It is empty until `draw`."""
        document, origin = self._documents[place], self.titles[place]
        digests = document.specimen.digests
        shown = sorted(sorted(range(len(digests)), key=lambda line: line not in marked)[:most])
        if len(shown) < len(digests):
            origin += f" ({len(shown)} of {len(digests)} lines)"
        figure = tag.E("figure", tag.E("figcaption", text("b", heading), text("small", origin)))
        lines = {line: digests[line] for line in shown}
        self._waiting.append((figure, _Job(document.load, self._settings, lines, marked, origin)))
        return figure

    def draw(self) -> None:
        """Read the ink again, and put it into the figures."""
        drawings = map_files(_drawing, [job for _, job in self._waiting], "Drawing")
        for drawing, (figure, _) in zip(drawings, self._waiting, strict=True):
            figure.append(html.fragment_fromstring(drawing))
        self._waiting.clear()


def _drawing(job: _Job) -> str:
    """The lines at one height, numbered from 1."""
    with collected_notes():  # they were given when the ink was first read
        found = {digest(line): line for ink in job.load() for line in segment(ink, job.settings)}
    if not found.keys() >= set(job.digests.values()):
        return "<p>The file has changed since it was read.</p>"
    lines = {number: found[each] for number, each in job.digests.items()}
    sizes = [np.ptp(line.ink.xy, axis=0) * _UNIT + _GAP for line in lines.values()]
    widest = max([_MIN_WIDTH, *(size[0] for size in sizes)])
    width, font, top, rows = (1 + _MARGIN) * widest, _FONT * widest, _GAP, []
    for (number, line), (_, height) in zip(lines.items(), sizes, strict=True):
        row = tag.E("g", transform=f"translate(0 {top:.0f})")
        if is_marked := number in job.marked:
            row.set("class", "marked")
            row.append(tag.E("rect", width=f"{width:.0f}", height=f"{height:.0f}"))
        label = f"{number + 1}{'*' * is_marked}"  # the star is for printers without colour
        baseline, style = f"{height / 2 + font / 3:.0f}", f"font-size:{font:.0f}px"
        row.append(text("text", label, x=str(_GAP), y=baseline, style=style))
        row.append(tag.E("path", d=_path(line, _MARGIN * widest)))
        rows.append(row)
        top += height + _GAP
    frame = {"viewBox": f"0 0 {width:.0f} {top:.0f}", "role": "img"}
    return html.tostring(tag.E("svg", text("title", job.label), *rows, frame), encoding="unicode")


def _path(line: Line, left: float) -> str:
    even, _ = resample(line.ink, _STEP / _UNIT)
    offset = np.array([left, _GAP / 2]) - line.ink.xy.min(axis=0) * _UNIT
    commands = []
    for stroke in even.strokes:
        points = np.rint(stroke * _UNIT + offset).astype(int)
        x, y, *moves = np.diff(points, axis=0, prepend=0).ravel().tolist()
        commands.append(f"M{x} {y}l0 0 {' '.join(map(str, moves))}")
    return "".join(commands)
