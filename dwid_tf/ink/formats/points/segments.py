"""Ink that is saved as straight pieces, each from one point to the next."""

import numpy as np

from dwid_tf.ink.formats.points.rows import mostly
from dwid_tf.ink.ink import Floats, Indices, Mask

# The headings of x and y at a piece's start, and of x and y at its end.
END_KEYS = (
    ("mx", "my", "lx", "ly"),  # jQuery Signature Pad's moveTo and lineTo
    ("x0", "y0", "x1", "y1"),
    ("x1", "y1", "x2", "y2"),
    ("startx", "starty", "endx", "endy"),
    ("xstart", "ystart", "xend", "yend"),
    ("fromx", "fromy", "tox", "toy"),
    ("prevx", "prevy", "currx", "curry"),
)

Points = tuple[dict[str, Floats], Indices]  # columns, and where each stroke starts in them


def touch(ends: Floats) -> bool:
    """Whether most of the (pieces, 4) start where the one before ends."""
    return mostly((ends[1:, :2] == ends[:-1, 2:]).all(axis=1))


def from_ends(ends: Floats) -> Points:
    """The strokes that (pieces, 4) make, whose values are in the order of `END_KEYS`."""
    x, y = ends.reshape(-1, 2).T
    columns, starts = _joined({"x": x, "y": y}, np.arange(0, len(x), 2))
    # jQuery Signature Pad begins each stroke with a step of one pixel down, so that dots show.
    sizes = np.diff(starts, append=len(columns["x"]))
    if len(starts) and sizes.min() > 1:
        across, down = (columns[axis][starts + 1] - columns[axis][starts] for axis in "xy")
        if not across.any() and (down == 1).all():
            columns = {axis: np.delete(values, starts + 1) for axis, values in columns.items()}
            starts = starts - np.arange(len(starts))
    return columns, starts


def chained(columns: dict[str, Floats], starts: Indices) -> Points:
    """Join strokes that are pieces: none has over two points, and most touch the one before."""
    if len(starts) < 2 or np.diff(starts, append=len(columns["x"])).max() > 2:
        return columns, starts
    is_chain = mostly(_repeats(columns)[starts[1:]])
    return _joined(columns, starts) if is_chain else (columns, starts)


def _repeats(columns: dict[str, Floats]) -> Mask:
    return (np.diff(columns["x"], prepend=np.nan) == 0) & (
        np.diff(columns["y"], prepend=np.nan) == 0
    )


def _joined(columns: dict[str, Floats], starts: Indices) -> Points:
    is_new, is_start = ~_repeats(columns), np.zeros(len(columns["x"]), bool)
    is_start[starts] = True
    kept = {name: values[is_new] for name, values in columns.items()}
    return kept, np.flatnonzero(is_start[is_new])
