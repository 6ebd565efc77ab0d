"""Recognition with the paper's network."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import tensorflow as tf

from dwid_tf.architecture import DENSE_UNITS
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.scoring import Scoring
from dwid_tf.model_folder import WEIGHTS, ModelFiles
from dwid_tf.networks.deepwriterid import SparseCNN
from dwid_tf.networks.stage import load_plain_weights
from dwid_tf.pipeline.batches import BatchMaker, overlapped
from dwid_tf.pipeline.characters import characters_of
from dwid_tf.pipeline.schema import Labels, encode
from dwid_tf.recipe import NO_AUGMENTATION
from dwid_tf.segmentation import Line

_BATCH_SIZE = 100


class DeepWriterID:
    """Pools the network's outputs over the pseudo-characters of each line."""

    def __init__(self, files: ModelFiles) -> None:
        model = files.description
        self._writers = len(model.writers)
        self._plain = BatchMaker(model.channel_scales)
        self._dropping = BatchMaker(model.channel_scales, replace(NO_AUGMENTATION, drop_segment=1))
        network = SparseCNN(model.recipe.cnn.level, self._writers)
        load_plain_weights(network, files.arrays(WEIGHTS))
        self._logits = tf.function(network, input_signature=[self._plain.spec.inputs])
        self._hidden = tf.function(network.embed, input_signature=[self._plain.spec.inputs])

    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, 512) the mean of the last hidden layer, at unit length."""
        sums, _ = self._sum_by_line(lines, self._hidden, DENSE_UNITS[-1], passes=0)
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-12)

    def score(self, lines: Sequence[Line], scoring: Scoring) -> tuple[Floats, Floats]:
        """(lines, writers) sums over pseudo-characters, and the number of those."""
        normalise = tf.nn.softmax if scoring.pooling == "probability" else tf.nn.log_softmax
        return self._sum_by_line(
            lines, lambda inputs: normalise(self._logits(inputs)), self._writers, scoring.passes
        )

    def _sum_by_line(
        self, lines: Sequence[Line], outputs: Callable[[Any], tf.Tensor], size: int, passes: int
    ) -> tuple[Floats, Floats]:
        sums, repeats = np.zeros((len(lines), size)), max(passes, 1)
        if records := [encode(line, Labels(0, number, 0)) for number, line in enumerate(lines)]:
            characters = tf.data.Dataset.from_tensor_slices(records).flat_map(characters_of)
            maker = self._dropping if passes else self._plain
            for batch, rows in overlapped(
                outputs, maker.batches(characters.repeat(repeats), _BATCH_SIZE)
            ):
                np.add.at(sums, batch.document.numpy(), rows.numpy().astype(float))
        return sums / repeats, np.array([len(line.character_starts) for line in lines], float)
