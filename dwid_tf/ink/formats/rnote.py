"""Rnote: gzipped JSON. Brush strokes are ink; shapes, typed text and pictures are not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from dwid_tf.ink.formats.drawing.paths import CONTROL, CURVE, LINE, MOVE, flattening
from dwid_tf.ink.formats.pages import Stroke, documents
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Floats, Ink

NAME = "Rnote"
SIGNATURE = re.compile(r'"stroke_components"\s*:')

_PAGED_LAYOUTS = ("fixed_size", "continuous_vertical", "endless_vertical")


def parse(file: Any, source: Source) -> list[Ink]:
    """A document for each page, or one for a canvas that is endless in both directions."""
    data = file["data"]
    snapshot = data.get("engine_snapshot") or data["store_snapshot"]  # the latter before 0.6
    document = snapshot.get("document") or data.get("document") or data["sheet"]
    settings = document.get("config", document)
    paper, is_paged = settings["format"], settings.get("layout") in _PAGED_LAYOUTS
    pages = defaultdict(list)
    for path in _pen_paths(snapshot, source):
        points = _points(path)
        page = int(points[0, 1] // paper["height"]) if is_paged else 0
        pages[max(page, 0) + 1].append(Stroke(points[:, :2], points[:, 2]))
    return documents(sorted(pages.items()), source, scale=25.4 / paper.get("dpi", 96))


def _pen_paths(snapshot: Any, source: Source) -> Iterator[Any]:
    """In writing order. The file's order is that of its slots, which new strokes take over."""
    slots = snapshot["stroke_components"]
    trash = enumerate(snapshot.get("trash_components", []))
    trashed = {number for number, slot in trash if (slot["value"] or {}).get("trashed")}
    brushed = [
        (snapshot["chrono_components"][number]["value"], slot["value"]["brushstroke"]["path"])
        for number, slot in enumerate(slots)
        if "brushstroke" in (slot["value"] or ()) and number not in trashed
    ]
    source.count(len(brushed), "items in a notebook")
    for history, path in sorted(brushed, key=lambda each: each[0]["t"]):
        if history.get("layer") == "highlighter":
            source.note("highlighter was left out")
        elif path:
            yield path


def _points(path: Any) -> Floats:
    """(points, 3) x, y and pressure. Before version 0.5.9, each segment has a start of its own."""
    listed = path if isinstance(path, list) else path["segments"]
    segments = [segment for tagged in listed for segment in tagged.values()]
    first = segments[0] if isinstance(path, list) else path
    start = first.get("start") or first["element"]
    nodes, kinds = [[*start["pos"], start["pressure"]]], [MOVE]
    for segment in segments:
        end = segment.get("end") or segment["element"]
        last = [*end["pos"], end["pressure"]]
        if "cp" in segment:
            control = np.array([*segment["cp"], last[2]])
            nodes += [(2 * control + nodes[-1]) / 3, (2 * control + last) / 3]
        elif "cp1" in segment:
            nodes += [[*segment["cp1"], nodes[-1][2]], [*segment["cp2"], last[2]]]
        kinds += [LINE] if len(nodes) == len(kinds) else [CONTROL, CONTROL, CURVE]
        nodes.append(last)
    table = np.array(nodes, np.float64)[:, [0, 1, 2]]
    return flattening(table, np.array(kinds))[0] if CURVE in kinds else table
