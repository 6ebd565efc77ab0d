"""Further writers made from real ones, by mirroring, turning or reversing their ink.

Latin script moves the pen in few of the ways that it can move. A network that must also tell these
writers apart learns filters for the others, which serve other scripts.
"""

import numpy as np

# Each is a matrix for rows of x and y, and whether the pen runs backwards. The first is no change.
_VARIANTS = (
    ([[1, 0], [0, 1]], False),
    ([[-1, 0], [0, 1]], False),
    ([[0, 1], [1, 0]], False),
    ([[1, 0], [0, 1]], True),
    ([[1, 0], [0, -1]], False),
    ([[-1, 0], [0, 1]], True),
    ([[0, -1], [1, 0]], False),
    ([[-1, 0], [0, -1]], True),
)
_MATRICES, _IS_REVERSED = map(np.array, zip(*_VARIANTS, strict=True))
_UNCHANGED = 0.5

SHARES = np.array([_UNCHANGED, *[(1 - _UNCHANGED) / len(_VARIANTS[1:])] * len(_VARIANTS[1:])])


def as_variants(points: np.ndarray, seed: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """(windows, points, 3) tables, each changed at random; and (windows,) the variants' numbers."""
    variants = np.random.default_rng(seed).choice(len(SHARES), len(points), p=SHARES)
    points, backwards = points.copy(), _IS_REVERSED[variants]
    points[backwards] = _reversed(points[backwards])
    points[..., :2] = points[..., :2] @ _MATRICES[variants].astype(points.dtype)
    return points, variants


def _reversed(points: np.ndarray) -> np.ndarray:
    """From the last point to the first, which then repeats as the padding."""
    count = points.shape[1]
    padding = (points[:, ::-1, :2] != points[:, -1:, :2]).any(axis=2).argmax(axis=1) - 1
    places = count - 1 - padding.clip(0)[:, None] - np.arange(count)
    result = np.take_along_axis(points, places.clip(0)[..., None], axis=1)
    # A lift is marked on the point where the pen lands, which is now the other end of the move.
    result[:, 1:, 2], result[:, 0, 2] = result[:, :-1, 2] * (places[:, 1:] >= 0), 0
    return result
