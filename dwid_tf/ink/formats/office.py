"""Ink inside PowerPoint, Word and Excel files.

Each piece of ink is an InkML part with coordinates of its own; the slide or page says where
it lies. A slide is one document, and so is a Word file.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dwid_tf.errors import NoInkError
from dwid_tf.ink.formats import inkml
from dwid_tf.ink.formats.archive import Archive, natural_order, within
from dwid_tf.ink.formats.pages import turned
from dwid_tf.ink.formats.source import Source, to_numbers
from dwid_tf.ink.formats.xml import Element, check_markup, parse_xml
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.ink.layout import combine, stack
from dwid_tf.ink.limits import check_point_count, check_trace_count

_INK_PART = re.compile(r"(ppt|word|xl)/ink/[^/]+\.xml")
_RELATIONSHIPS = re.compile(r"(.*)/_rels/([^/]+\.xml)\.rels")
_RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TRACE = re.compile(rb"<(?:\w{1,20}:)?trace[\s>/]")
_EMU_PER_MM = 36_000
_STEPS_PER_DEGREE = 60_000


class _Placement(NamedTuple):
    owner: str  # the slide or document
    block: Element | None  # the Word paragraph that the position is measured from
    content: Element


def matches(archive: Archive) -> bool:
    """Whether the archive is an Office file."""
    return any(name.startswith(("ppt/", "word/", "xl/")) for name in archive.names)


def parse(archive: Archive, source: Source) -> list[Ink]:
    """The writing on each slide, or in the document."""
    pieces = dict(_pieces(archive, source))
    placements = dict(_placements(archive, set(pieces)))

    documents: dict[str, dict[object, list[Ink]]] = defaultdict(lambda: defaultdict(list))
    for name, ink in pieces.items():
        if place := placements.get(name):
            placed = replace(ink, xy=_placed(ink.xy, place.content))
            documents[place.owner][place.block].append(placed)
        else:
            documents["ink"][name].append(ink)
    return [
        replace(stack([combine(block) for block in documents[owner].values()]), part=owner)
        for owner in sorted(documents, key=natural_order)
    ]


def _pieces(archive: Archive, source: Source) -> Iterator[tuple[str, Ink]]:
    parts = {name: archive.read(name) for name in filter(_INK_PART.fullmatch, archive.names)}
    _check_together(b"".join(parts.values()))
    points = 0
    for name, content in parts.items():
        with within(name), suppress(NoInkError):
            ink = inkml.parse(parse_xml(content), source)
            check_point_count(points := points + len(ink.xy))
            yield name, ink


def _check_together(parts: bytes) -> None:
    """The limits hold for all the ink, and are checked before any of it is decoded."""
    check_markup(parts)
    traces = sum(1 for _ in _TRACE.finditer(parts))
    check_trace_count(traces)
    check_point_count(traces + parts.count(b","))


def _placements(archive: Archive, parts: set[str]) -> Iterator[tuple[str, _Placement]]:
    for match in filter(None, map(_RELATIONSHIPS.fullmatch, archive.names)):
        folder, owner = match.groups()
        targets = {
            link.get("Id"): posixpath.normpath(
                posixpath.join(folder, link.get("Target", ""))
            ).lstrip("/")
            for link in archive.xml(match[0])
        }
        if parts.isdisjoint(targets.values()):
            continue
        for content in archive.xml(f"{folder}/{owner}").iter("{*}contentPart"):
            part = targets.get(content.get(_RELATIONSHIP_ID))
            if part in parts and content.find("{*}xfrm/{*}off") is not None:
                paragraph = next(content.iterancestors("{*}p"), None)
                yield str(part), _Placement(owner.removesuffix(".xml"), paragraph, content)


def _placed(xy: Floats, content: Element) -> Floats:
    """The ink in millimetres, fitted to its shape's frame and then to that of each group above."""
    xy = _framed(xy, xy.min(axis=0), np.ptp(xy, axis=0), content.find("{*}xfrm"))
    for group in content.iterancestors("{*}grpSp", "{*}wgp"):
        if (frame := group.find("{*}grpSpPr/{*}xfrm")) is not None:
            xy = _framed(xy, _pair(frame, "chOff"), _pair(frame, "chExt", "c"), frame)
    for anchor in content.iterancestors("{*}anchor"):
        offsets = [anchor.findtext(f"{{*}}position{axis}/{{*}}posOffset", "0") for axis in "HV"]
        xy = xy + to_numbers(offsets) / _EMU_PER_MM
    return xy


def _framed(xy: Floats, corner: Floats, size: Floats, frame: Element) -> Floats:
    """Stretch a box to fill a frame, then mirror and turn it about its centre."""
    extent = _pair(frame, "ext", "c")
    scale = np.divide(extent, size, out=np.ones(2), where=(size > 0) & (extent > 0))
    scale *= [-1 if frame.get(f"flip{axis}") in ("1", "true") else 1 for axis in "HV"]
    (angle,) = np.radians(to_numbers([frame.get("rot", "0")]) / _STEPS_PER_DEGREE)
    return turned((xy - corner - size / 2) * scale, angle) + _pair(frame, "off") + extent / 2


def _pair(frame: Element, name: str, prefix: str = "") -> Floats:
    """A position or a size in millimetres. It is zero if the frame has none."""
    child = frame.find(f"{{*}}{name}")
    values = ["0" if child is None else child.get(prefix + axis, "0") for axis in "xy"]
    return to_numbers(values) / _EMU_PER_MM
