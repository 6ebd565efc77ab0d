"""StrokeNet: 1-D convolutions along the pen's path, pooled into a writer embedding."""

import keras
import numpy as np
from keras import ops

from dwid_tf.networks.compiling import Tensor, fused
from dwid_tf.networks.stage import Stage
from dwid_tf.networks.trajectory import Window, feature_count, window_features

EMBEDDING = 192
# Width, stride and filters.
_CONVOLUTIONS = ((5, 1, 48), (4, 2, 96), (3, 1, 128), (4, 2, 160), (3, 1, 192), (1, 1, 384))


class StrokeNet(keras.Model):
    """Scores windows of writing by the cosine between their embedding and each writer's.

    Args:
        dynamics: the channels that it uses beside the pen's position.
        normalize: train with batch normalisation, which `plain_weights` folds away.
        precision: of the convolutions.
    """

    def __init__(
        self,
        writers: int,
        dynamics: tuple[str, ...] = (),
        normalize: bool = False,
        precision: str = "float32",
    ) -> None:
        super().__init__(name="strokenet")
        self.precision = precision
        self._window = fused(lambda points: window_features(points, dynamics))
        self.hidden, inputs = [], feature_count(dynamics)
        for number, (width, _, filters) in enumerate(_CONVOLUTIONS):
            self.hidden.append(Stage((width, inputs, filters), normalize, name=f"stage{number}"))
            inputs = filters
        self.hidden.append(Stage((2 * inputs, EMBEDDING), normalize, False, name="projection"))
        self.classifier = keras.layers.Dense(writers, use_bias=False, name="classifier")
        self.classifier.build((None, EMBEDDING))
        self.built = True

    def call(self, points: Tensor, training: bool = False) -> Tensor:
        """(windows, writers) cosines, for points as `window_features` takes them."""
        embeddings = self.embed(self._window(points), training)
        return ops.matmul(ops.normalize(embeddings), ops.normalize(self.classifier.kernel, axis=0))

    def embed(self, window: Window, training: bool = False) -> Tensor:
        """(windows, EMBEDDING), from the mean and deviation of each filter along the ink."""
        x, present = window.features, window.present
        *stages, projection = self.hidden
        for stage, (_, stride, filters) in zip(stages, _CONVOLUTIONS, strict=True):
            x = ops.conv(ops.cast(x, self.precision), stage.kernel(self.precision), stride, "same")
            rows, _ = stage.activate(ops.reshape(x, (-1, filters)), training)
            x, present = ops.reshape(rows, (-1, *x.shape[1:])), present[:, ::stride]
        weights = ops.transpose(present / (ops.sum(present, 1, True) + 1e-4), (0, 2, 1))
        mean, square = ops.matmul(weights, x)[:, 0], ops.matmul(weights, ops.square(x))[:, 0]
        deviation = ops.sqrt(ops.relu(square - ops.square(mean)) + 1e-3)
        pooled = ops.matmul(ops.concatenate([mean, deviation], axis=1), projection.kernel())
        return projection.activate(pooled, training)[0]

    def plain_weights(self) -> list[np.ndarray]:
        """Each layer's kernel and bias without normalisation, then the writers' embeddings."""
        hidden = [array for stage in self.hidden for array in stage.folded()]
        return hidden + self.classifier.get_weights()
