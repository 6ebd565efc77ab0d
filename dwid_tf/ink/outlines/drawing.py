"""Ink drawn as filled outlines, laid out as several apps do it, for tests and benchmarks."""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.ink.outlines.curves import Points, places_in

# A style makes the rings of one stroke from its points and the pen's radius at each.
Style = Callable[[Points, Floats], list[Points]]

_ARC_STEP = np.pi / 8
_HALF_TURN = np.exp(1j * np.linspace(0, np.pi, 9))
_DISC = np.exp(1j * np.arange(16) * _ARC_STEP)


def as_outlines(
    strokes: Iterable[Floats], style: str, width: float, seed: int = 0
) -> list[list[Floats]]:
    """One shape for each stroke, in one of `STYLES`. The width swells and shrinks by up to 40%."""
    draw, shapes = np.random.default_rng(seed), []
    for stroke in strokes:
        path = stroke @ (1, 1j)
        along = np.abs(np.diff(path, prepend=path[0])).cumsum() / width
        # Apps leave out points that the pen has hardly moved to.
        kept = np.diff(along // 0.25, prepend=-1) > 0
        path, along = path[kept], along[kept]
        moved = np.diff(path, prepend=np.inf) != 0
        waves = np.sin(along[moved, None] / (2, 7) + draw.uniform(0, 2 * np.pi, 2))
        path, radii = path[moved], width / 2 * (1 + waves @ (0.15, 0.25))
        rings = STYLES[style](path, radii) if len(path) > 1 else [path + radii * _DISC]
        shapes.append([np.column_stack([ring.real, ring.imag]) for ring in rings])
    return shapes


def _headings(path: Points) -> Points:
    return np.exp(1j * np.angle(np.diff(path)))


def _turns(path: Points) -> Floats:
    headings = _headings(path)
    return np.pad(np.angle(headings[1:] / headings[:-1]), 1)


def _side(path: Points, radii: Floats, corners: Floats) -> Points:
    """One side of a stroke, with this many points for the turn at each vertex."""
    headings, counts = _headings(path), corners.astype(np.intp)
    at = np.repeat(np.arange(len(path)), counts)
    shares = np.where(counts[at] > 1, places_in(counts) / np.maximum(counts[at] - 1, 1), 0.5)
    normals = -1j * np.append(headings[0], headings)[at] * np.exp(1j * _turns(path)[at] * shares)
    return path[at] + radii[at] * normals


def _sides(path: Points, radii: Floats, corners: Callable[[Floats], Floats]) -> list[Points]:
    """The way out, the end cap, the way back and the start cap. Turns are positive outside."""
    parts = []
    for points, sizes in (path, radii), (path[::-1], radii[::-1]):
        side = _side(points, sizes, corners(_turns(points)))
        parts += [side, points[-1] + (side[-1] - points[-1]) * _HALF_TURN[1:-1]]
    return parts


def _arcs(turns: Floats) -> Floats:
    return 1 + np.abs(turns) // _ARC_STEP


def _segments(path: Points, radii: Floats) -> list[Points]:
    """OneNote: each segment is offset alone, so the inside of a bend zigzags. The cap is last."""
    parts = _sides(path, radii, lambda turns: 1 + _arcs(np.maximum(turns, 0)))
    return [np.concatenate(parts)]


def _smooth(path: Points, radii: Floats) -> list[Points]:
    """iOS apps: smooth sides after the start cap, turning the other way; a new ring at a cusp."""
    cuts = [0, *np.flatnonzero(np.abs(_turns(path)) > 2.6), len(path) - 1]
    runs = (slice(start, end + 1) for start, end in pairwise(cuts))
    return [np.concatenate(_sides(path[run], radii[run], _arcs))[::-1] for run in runs]


def _freehand(path: Points, radii: Floats) -> list[Points]:
    """perfect-freehand: a half circle on both sides of a sharp turn, and 1.5 turns at the end."""
    out, cap, back, start = _sides(
        path, radii, lambda turns: np.where(abs(turns) > np.pi / 2, 9.0, 1.0)
    )
    return [np.concatenate([out, path[-1] + (out[-1] - path[-1]) * _DISC, cap, back, start])]


def _flat(path: Points, radii: Floats) -> list[Points]:
    """Write's flat pen: square ends, and cut corners at sharp turns."""
    path = path.copy()
    path[[0, -1]] += _headings(path)[[0, -1]] * radii[[0, -1]] * (-1, 1)
    out, _, back, _ = _sides(path, radii, lambda turns: np.where(abs(turns) > np.pi / 2, 2.0, 1.0))
    return [np.concatenate([out, back])]


def _capsules(path: Points, radii: Floats) -> list[Points]:
    """GoodNotes and Write's round pen: a ring for each segment, which starts at its left end."""
    ends = np.column_stack([np.arange(len(path) - 1), np.arange(1, len(path))])
    ends = np.where((np.diff(path).real < 0)[:, None], ends[:, ::-1], ends)
    across = -1j * np.exp(1j * np.angle(np.diff(path[ends]))) * _HALF_TURN
    near, far = (
        path[at, None] + sign * radii[at, None] * across
        for at, sign in zip(ends.T, (-1, 1), strict=True)
    )
    return list(np.hstack([near[:, -1:], far, near[:, :-1]]))


def _quads(path: Points, radii: Floats) -> list[Points]:
    """A disc at each point and a four-sided ring for each segment, in turn."""
    across = 1j * _headings(path)
    near, far = radii[:-1] * across, radii[1:] * across
    quads = np.column_stack([path[:-1] + near, path[1:] + far, path[1:] - far, path[:-1] - near])
    discs = path[:, None] + radii[:, None] * _DISC
    return [discs[0], *(ring for pair in zip(quads, discs[1:], strict=True) for ring in pair)]


STYLES: dict[str, Style] = {
    "segments": _segments,
    "smooth": _smooth,
    "freehand": _freehand,
    "flat": _flat,
    "capsules": _capsules,
    "quads": _quads,
}
