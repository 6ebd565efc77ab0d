"""A line as the table of points that StrokeNet takes."""

import numpy as np
from numpy.typing import NDArray

from dwid_tf.errors import InkError
from dwid_tf.segmentation import Line
from dwid_tf.segmentation.thinning import worth_keeping

# The network takes this many consecutive points, and reads as far along them as its window goes.
WINDOW_POINTS = 384


def trajectory(line: Line, dynamics: tuple[str, ...]) -> NDArray[np.float32]:
    """(points, 3 + len(dynamics)): x and y in stroke heights, pen lifts, and those channels."""
    if missing := [name for name in dynamics if name not in line.ink.channels]:
        raise InkError(f"the model uses {' and '.join(missing)}, which this ink does not have")
    lifted = np.zeros(len(line.ink.xy))
    lifted[line.ink.stroke_starts[1:]] = 1
    channels = (line.ink.channels[name] for name in dynamics)
    points = np.column_stack([line.ink.xy / line.stroke_height, lifted, *channels])
    return (points if dynamics else points[worth_keeping(line)]).astype(np.float32)


def padded(points: NDArray[np.float32]) -> NDArray[np.float32]:
    """Followed by a window's worth of its last point, with the pen down."""
    table = np.pad(points, [(0, WINDOW_POINTS), (0, 0)], mode="edge")
    table[len(points) :, 2] = 0
    return table
