"""What the pen does at each point of a line."""

import numpy as np

from dwid_tf.ink.ink import CHANNELS, Floats, Mask
from dwid_tf.segmentation import Line

# Rates are taken over this many steps before and after, since time stamps are often coarse.
_BEFORE, _AFTER = 2, 1


def measure(line: Line) -> tuple[dict[str, Floats], Mask]:
    """Each quantity that the line's channels allow, and the points where all of them are defined.

    A channel that never changes says nothing of the writer, and counts as missing.

    Returns:
        (points,) arrays: `direction` and `turn` in radians; `velocity` in line heights per
        second and `step` in the file's units per sample; `pressure`, and `pressure_change` per
        second; `azimuth` and `altitude` in degrees.
    """
    ink = line.ink
    channels = {name: ink.channels[name] for name in CHANNELS if np.ptp(ink.channels.get(name, 0))}
    point, first = np.arange(len(ink.xy)), ink.stroke_starts[ink.stroke_of_point]
    last = ink.stroke_ends[ink.stroke_of_point]
    start, stop = np.maximum(point - _BEFORE, first), np.minimum(point + _AFTER, last)

    across, down = (ink.xy[stop] - ink.xy[start]).T
    direction = np.arctan2(down, across)
    turn = direction[stop] - direction[np.maximum(point - 1, first)]
    quantities = {"direction": direction, "turn": (turn + np.pi) % (2 * np.pi) - np.pi}
    quantities |= {name: values for name, values in channels.items() if name != "time"}
    defined = point > first
    if "time" in channels:
        seconds = channels["time"][stop] - channels["time"][start]
        defined &= seconds > 0
        seconds[~defined] = 1
        travel = ink.step_lengths.cumsum()
        quantities["velocity"] = (travel[stop] - travel[start]) / seconds
        quantities["step"] = ink.step_lengths * line.height
        if "pressure" in channels:
            change = channels["pressure"][stop] - channels["pressure"][start]
            quantities["pressure_change"] = change / seconds
    return quantities, defined
