"""tldraw: `.tldr` files of both generations, and snapshots of a store. Draw shapes are ink."""

import base64
import re
import string
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from dwid_tf.ink.formats.pages import Stroke, documents, turned
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.ink.limits import check_depth, check_point_count

NAME = "tldraw"
SIGNATURE = re.compile(r'"(?:tldrawFileFormatVersion"|pageStates"|typeName"\s*:\s*"page")')

_PREDICTIVE_SINCE = 6  # the version of the draw shape's schema
_DIGITS = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
_TO_DIGITS = bytes.maketrans(_DIGITS, bytes(range(64)))
_STEPS_PER_UNIT = 100


def parse(file: Any, source: Source) -> list[Ink]:
    """A document for each page."""
    # An editor's snapshot and the Obsidian plugins each wrap the store in one more object.
    for wrapper in ("raw", "tldraw", "document"):
        file = file.get(wrapper, file)
    pages = _first_generation(file, source) if "pages" in file else _pages(file, source)
    return documents(enumerate(pages, 1), source)


def _pages(file: Any, source: Source) -> Iterator[list[Stroke]]:
    records = file["records"] if "records" in file else file["store"].values()
    version = file.get("schema", {}).get("sequences", {}).get("com.tldraw.shape.draw", 0)
    children = defaultdict(list)
    for record in sorted(records, key=lambda record: record.get("index", "")):
        if record["typeName"] in ("page", "shape"):
            children[record.get("parentId")].append(record)

    def strokes_in(parent: str, depth: int) -> Iterator[Stroke]:
        """A shape's position is relative to its parent: a page, a frame or a group."""
        check_depth(depth, "shapes")
        for shape in children.pop(parent, ()):
            source.count(1, "items in a notebook")
            if shape["type"] == "highlight":
                source.note("highlighter was left out")
            own = [_stroke(shape["props"], version)] if shape["type"] == "draw" else []
            corner, angle = (float(shape["x"]), float(shape["y"])), float(shape.get("rotation", 0))
            for xy, pressure in [*own, *strokes_in(shape["id"], depth + 1)]:
                yield Stroke(turned(xy, angle) + corner, pressure)

    for page in children.pop(None, ()):
        yield list(strokes_in(page["id"], 0))


def _stroke(properties: Any, version: int) -> Stroke:
    segments = [_points(segment, version) for segment in properties["segments"]]
    points = np.concatenate([np.empty((0, 3)), *segments])
    scale = float(properties.get("scaleX", 1)), float(properties.get("scaleY", 1))
    return Stroke(points[:, :2] * scale, points[:, 2] if properties.get("isPen") else None)


def _points(segment: Any, version: int) -> Floats:
    """(points, 3) x, y and pressure, from any of the four ways in which tldraw has stored them."""
    if isinstance(points := segment.get("points"), list):
        return np.array([(p["x"], p["y"], p.get("z", 0.5)) for p in points], float).reshape(-1, 3)
    if points is not None:
        return np.frombuffer(base64.b64decode(points), "<f2").reshape(-1, 3).astype(np.float64)
    size = 2 if segment.get("dim") == 2 else 3
    decode = _from_residuals if version >= _PREDICTIVE_SINCE else _from_steps
    table = decode(segment["path"], size) if segment["path"] else np.empty((0, size))
    return table if size == 3 else np.column_stack([table, np.full(len(table), 0.5)])


def _from_steps(path: str, size: int) -> Floats:
    """Base64 of the first point in single precision, and of each step in half precision."""
    data = base64.b64decode(path)
    check_point_count(len(data) // (2 * size))
    values = np.frombuffer(data, "<f4", size), np.frombuffer(data[4 * size :], "<f2")
    return np.concatenate(values, dtype=np.float64).reshape(-1, size).cumsum(axis=0)


def _from_residuals(path: str, size: int) -> Floats:
    """Second differences as zigzag integers. A digit has five bits, and a sixth if more follow."""
    digits = np.frombuffer(path.encode().translate(_TO_DIGITS), np.uint8)
    is_last = digits < 32
    check_point_count(len(digits) // (2 * size))
    starts = np.flatnonzero(np.append(True, is_last[:-1]))
    place = np.arange(len(digits)) - np.repeat(starts, np.diff(starts, append=len(digits)))
    zigzag = np.add.reduceat((digits & 31) * 32.0**place, starts)
    residuals = np.where(zigzag % 2, -(zigzag + 1), zigzag) / 2
    return residuals.reshape(-1, size).cumsum(axis=0).cumsum(axis=0) / _STEPS_PER_UNIT


def _first_generation(document: Any, source: Source) -> Iterator[list[Stroke]]:
    for page in sorted(document["pages"].values(), key=_child_index):
        shapes = sorted(page["shapes"].values(), key=_child_index)
        source.count(len(shapes), "items in a notebook")
        yield [
            _old_stroke(shape) for shape in shapes if shape["type"] == "draw" and shape["points"]
        ]


def _old_stroke(shape: Any) -> Stroke:
    points = np.array([[*point, 0.5][:3] for point in shape["points"]], np.float64)
    xy = points[:, :2]
    centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
    corner = np.array(shape["point"], np.float64)[[0, 1]]
    return Stroke(turned(xy - centre, shape.get("rotation", 0.0)) + centre + corner, points[:, 2])


def _child_index(item: Any) -> float:
    return float(item.get("childIndex", 0))
