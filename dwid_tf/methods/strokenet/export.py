"""StrokeNet as a LiteRT file, features included."""

from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from dwid_tf.methods.shared.stage import load_plain_weights
from dwid_tf.methods.strokenet.features import window_features
from dwid_tf.methods.strokenet.network import StrokeNet
from dwid_tf.methods.strokenet.points import WINDOW_POINTS
from dwid_tf.models.recipe import StrokeNetRecipe


def to_litert(weights: Sequence[np.ndarray], recipe: StrokeNetRecipe) -> bytes:
    """A model of one window, with float16 weights. `docs/litert.md` gives its signature."""
    network, dynamics = StrokeNet(weights[-1].shape[1], recipe), recipe.dynamics
    load_plain_weights(network, weights)

    @tf.function(input_signature=[tf.TensorSpec([1, WINDOW_POINTS, 3 + len(dynamics)])])
    def embed(points: tf.Tensor) -> dict[str, tf.Tensor]:
        window = window_features(points, dynamics)
        weight = tf.reduce_sum(window.present, axis=(1, 2))
        outputs = {"embedding": network.embed(window), "statistics": network.statistics(window)}
        return outputs | {"weight": weight, "advance": window.points}

    owner = tf.Module()
    owner.weights = [variable.value for variable in network.weights]
    converter = tf.lite.TFLiteConverter.from_concrete_functions(
        [embed.get_concrete_function()], owner
    )
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.target_spec.supported_types = [tf.float16]
    return bytes(converter.convert())
