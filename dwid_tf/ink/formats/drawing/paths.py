"""Vector paths as PDF and SVG both describe them: nodes, and the paint of each path."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.formats.colours import BLACK, NO_COLOUR
from dwid_tf.ink.ink import Floats, Indices, starts_of
from dwid_tf.ink.limits import check_point_count

# Kinds of node. A cubic curve is two controls and its end; a close repeats its subpath's start.
MOVE, LINE, CONTROL, CURVE, CLOSE = range(5)

Matrix = tuple[float, float, float, float, float, float]  # x' = ax + cy + e, y' = bx + dy + f
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)

_MOST_PIECES = 16  # of one curve; a quarter circle gets seven


class Paint(NamedTuple):
    """How a path is painted. Either colour may be `NO_COLOUR`."""

    stroke_colour: int = NO_COLOUR
    fill_colour: int = BLACK
    stroke_opacity: float = 1.0
    fill_opacity: float = 1.0
    width: float = 1.0
    round_cap: bool = False
    blended: bool = False


_PAINTS = np.dtype(list(Paint.__annotations__.items()))


@dataclass(frozen=True)
class Drawing:
    """The paths of one page in painting order, with y growing downwards.

    Attributes:
        nodes: (nodes, 2) positions. Each path starts with a `MOVE`.
        kinds: (nodes,) the kind of each.
        path_of_node: (nodes,) the number of each one's path.
        paints: (paths,) records with the fields of `Paint`.
        size: the page's width and height.
        mm: millimetres to the unit of positions and widths.
        backdrop: the colour behind all paths, or `NO_COLOUR` if that is unknown.
        has_text: whether the page also holds typeset text.
    """

    nodes: Floats
    kinds: Indices
    path_of_node: Indices
    paints: np.recarray
    size: Floats
    mm: float
    backdrop: int
    has_text: bool


def placed(
    nodes: Floats, path_of_node: Indices, paints: list[Paint], matrices: list[Matrix]
) -> tuple[Floats, np.recarray]:
    """Nodes and paints, after each path's matrix has moved its nodes and scaled its width."""
    a, b, c, d, e, f = np.reshape(matrices, (-1, 6)).T
    table = np.array(paints, _PAINTS).view(np.recarray)
    table.width = np.abs(table.width) * np.sqrt(np.abs(a * d - b * c))
    x, y = nodes.T
    rows = [
        p[path_of_node] * x + q[path_of_node] * y + r[path_of_node]
        for p, q, r in ((a, c, e), (b, d, f))
    ]
    return np.column_stack(rows), table


def transformed(xy: Floats, matrix: Matrix) -> Floats:
    """(points, 2) positions after the matrix."""
    return xy @ np.reshape(matrix[:4], (2, 2)) + matrix[4:]


def compose(first: Matrix, then: Matrix) -> Matrix:
    """The matrix that applies one after the other."""
    a, b, c, d, e, f = first
    g, h, i, j, k, m = then
    return (
        a * g + b * i,
        a * h + b * j,
        c * g + d * i,
        c * h + d * j,
        e * g + f * i + k,
        e * h + f * j + m,
    )


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """The indices of all these ranges, one range after another."""
    return np.arange(sizes.sum()) + np.repeat(starts - starts_of(sizes), sizes)


def flattening(nodes: Floats, kinds: Indices) -> tuple[Floats, Indices]:
    """Points along the paths, and for each node the index of the first point that it gives.

    A curve is cut into more pieces the further it turns, whatever the unit. Columns after x and y
    are interpolated with them.
    """
    ends = np.flatnonzero(kinds == CURVE)
    polygons = nodes[ends[:, None] + np.arange(-3, 1)]
    around = np.linalg.norm(np.diff(polygons[..., :2], axis=1), axis=2).sum(axis=1)
    chord = np.linalg.norm(polygons[:, 3, :2] - polygons[:, 0, :2], axis=1)
    bend = np.nan_to_num(np.sqrt(np.abs(1 - chord / around)))
    pieces = np.clip(np.ceil(_MOST_PIECES * bend), 1, _MOST_PIECES).astype(np.intp)

    counts = (kinds != CONTROL).astype(np.intp)
    counts[ends] = pieces
    check_point_count(int(counts.sum()))
    firsts, points = starts_of(counts), np.repeat(nodes, counts, axis=0)
    curve = np.repeat(np.arange(len(ends)), pieces - 1)
    step = ranges(np.zeros_like(pieces), pieces - 1)
    t = ((step + 1) / pieces[curve])[:, None]
    weights = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3
    points[firsts[ends][curve] + step] = sum(w * polygons[curve, n] for n, w in enumerate(weights))
    return points, firsts
