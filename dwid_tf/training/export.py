"""StrokeNet as a LiteRT file, features included."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

from dwid_tf.architecture import WINDOW_POINTS
from dwid_tf.networks.stage import load_plain_weights
from dwid_tf.networks.strokenet import StrokeNet
from dwid_tf.networks.trajectory import window_features


def to_litert(weights: Sequence[np.ndarray], dynamics: tuple[str, ...]) -> bytes:
    """A model of one window, with float16 weights. `docs/storage.md` gives its signature."""
    network = StrokeNet(weights[-1].shape[1], dynamics)
    load_plain_weights(network, weights)

    @tf.function(input_signature=[tf.TensorSpec([1, WINDOW_POINTS, 3 + len(dynamics)])])
    def embed(points: tf.Tensor) -> tf.Tensor:
        window = window_features(points, dynamics)
        counts = [tf.reduce_sum(window.present, axis=1), window.points[:, None]]
        return tf.concat([network.embed(window), *counts], axis=1)

    frozen = convert_variables_to_constants_v2(embed.get_concrete_function())
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.target_spec.supported_types = [tf.float16]
    return bytes(converter.convert())
