"""The angle at which writing runs across its page.

Points are complex numbers here, so that squaring an offset doubles its angle. The sum of a line's
squared offsets from its centre then points at twice the angle of the line's long axis.
"""

import numpy as np

from dwid_tf.ink.ink import Indices, Ink

_LINE_BREAK = 8.0  # in letter sizes, as all lengths here are: a longer pen-up move ends a run
# A shorter run, or a squatter one, shows the shapes of its letters rather than its course.
_MIN_LENGTH, _MIN_ELONGATION = 14.0, 0.8
_SLIGHT = np.radians(3)  # writers vary by this much, and the networks are trained to allow for it


def page_tilt(ink: Ink, unit: float) -> float:
    """The angle of a page's lines from the nearest axis, in radians; zero if slight or unclear."""
    starts = ink.stroke_starts
    moves = np.hypot(*(ink.xy[starts] - ink.xy[starts - 1]).T)
    return _tilt(ink, unit, np.union1d(0, starts[moves > _LINE_BREAK * unit]))


def line_tilt(line: Ink, unit: float) -> float:
    """The same for one line, whatever its gaps."""
    return _tilt(line, unit, np.zeros(1, np.intp))


def _tilt(ink: Ink, unit: float, run_starts: Indices) -> float:
    weights = ink.step_lengths / unit + 1e-9
    points = (ink.xy - ink.steps / 2 - ink.xy[0]) @ (1, 1j) / unit
    amounts = np.add.reduceat(weights, run_starts)
    centres, squares, spreads = (
        np.add.reduceat(weights * values, run_starts) / amounts
        for values in (points, points**2, np.abs(points) ** 2)
    )
    axes, spreads = squares - centres**2, spreads - np.abs(centres) ** 2
    # Evenly spread along a length L, ink has a variance of L squared over 12.
    is_clear = np.abs(axes) > np.maximum(_MIN_LENGTH**2 / 12, _MIN_ELONGATION * spreads)
    axes, amounts = axes[is_clear], amounts[is_clear]
    # Doubling the angles again makes runs along either axis agree.
    angle = float(np.angle(amounts @ (axes**2 / np.abs(axes)))) / 4
    return angle if abs(angle) > _SLIGHT else 0.0
