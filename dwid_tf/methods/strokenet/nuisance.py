"""How far, and in which directions, another device or app moves a line's statistics."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from dwid_tf.ink.ink import Floats
from dwid_tf.methods.strokenet.apps import imitate_apps
from dwid_tf.methods.strokenet.points import WINDOW_POINTS, padded
from dwid_tf.methods.strokenet.recognizer import StrokeNetRecognizer
from dwid_tf.methods.strokenet.windows import vary_devices
from dwid_tf.segmentation import Line

_SHARE = 0.5  # of the lines, for each change that an app makes


def device_offsets(network: StrokeNetRecognizer, lines: Sequence[Line]) -> Floats:
    """(lines, statistics) the change when the start of each is altered as in training."""
    clean = np.array([padded(network.trajectory(line))[:WINDOW_POINTS] for line in lines])
    altered = vary_devices(imitate_apps(clean, 0, _SHARE), tf.constant([0, 0])).numpy()
    return network.statistics_of(altered) - network.statistics_of(clean)
