"""Fine-tuning: starting from another model's hidden layers."""

from dataclasses import replace
from typing import Any

import keras
import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.fingerprints import Fingerprints
from dwid_tf.methods.shared.stage import MOMENTUM
from dwid_tf.models.folder import Model, ModelFiles, folder_named, load_fingerprints
from dwid_tf.models.recipe import Recipe


class Parent:
    """The model that `init_from` names. Its output layer and its writers are not taken over."""

    def __init__(self, name: str) -> None:
        self._files = ModelFiles.read(folder_named(name))
        self._model, self._weights = self._files.description, self._files.weights()
        self.trained_on: Fingerprints = load_fingerprints(self._files.origin)

    def adapt(self, recipe: Recipe) -> Recipe:
        """The recipe with the parent's network. It may add to StrokeNet's dynamics."""
        own = self._model.recipe
        dynamics = tuple(dict.fromkeys(own.strokenet.dynamics + recipe.strokenet.dynamics))
        return replace(
            recipe,
            network=own.network,
            cnn=replace(recipe.cnn, level=own.cnn.level),
            strokenet=replace(recipe.strokenet, size=own.strokenet.size, dynamics=dynamics),
        )

    def initialise(self, network: keras.Model, model: Model, inputs: Any) -> None:
        """Set a network with batch normalisation to compute the same features as the parent.

        Normalisation divides each unit by its deviation, which is measured on these inputs.
        Since relu(x / d) = relu(x) / d, multiplying the next layer's kernel by d undoes that.
        """
        weights = list(self._weights.values())
        first, *rest = weights[: 2 * len(network.hidden) : 2]
        kernels = [self._first_kernel(first, network, model), *rest]
        deviations = np.ones(1, np.float32)
        for stage, kernel, bias in zip(network.hidden, kernels, weights[1::2], strict=False):
            if kernel.size != np.prod(stage.kernel_shape):
                raise DwidError(
                    f"the weights in {self._files.origin} do not match its {Model.FILE}"
                )
            matrix = kernel.reshape(stage.matrix.shape)
            stage.matrix.assign(matrix * np.resize(deviations, len(matrix))[:, None])
            for statistic in (stage.mean, stage.variance):
                statistic.assign(np.zeros(statistic.shape))
            network(inputs, training=True)
            for statistic in (stage.mean, stage.variance):  # now a share of this batch's alone
                statistic.assign(statistic / (1 - MOMENTUM))
            deviations = stage.deviations()
            stage.bias.assign((stage.mean + bias.astype(np.float32)) / deviations)

    def _first_kernel(self, kernel: np.ndarray, network: keras.Model, model: Model) -> np.ndarray:
        """The parent's first kernel, for the new model's input. New channels get zeros."""
        stage = network.hidden[0]
        if stage.input_basis is None:
            return np.pad(kernel, [(0, 0), (0, stage.kernel_shape[1] - kernel.shape[1]), (0, 0)])
        rescaling = np.divide(model.channel_scales, self._model.channel_scales)[:, None]
        return np.linalg.solve(stage.input_basis, kernel * rescaling).astype(np.float32)
