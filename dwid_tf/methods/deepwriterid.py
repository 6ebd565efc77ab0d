"""Recognition with the paper's network."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import tensorflow as tf

from dwid_tf.architecture import DENSE_UNITS
from dwid_tf.devices import fastest_path
from dwid_tf.ink.ink import Floats, Indices, starts_of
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
        maker = partial(BatchMaker, model.channel_scales, path=fastest_path())
        self._plain, self._dropping = maker(), maker(replace(NO_AUGMENTATION, drop_segment=1))
        network = SparseCNN(model.recipe.cnn.level, self._writers)
        load_plain_weights(network, files.arrays(WEIGHTS))
        self._logits = tf.function(network, input_signature=[self._plain.spec.inputs])
        self._hidden = tf.function(network.embed, input_signature=[self._plain.spec.inputs])

    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, 512) the mean of the last hidden layer, at unit length."""
        sums = _sum_by_line(self._by_character(lines, self._hidden, DENSE_UNITS[-1]), lines)
        return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-12)

    def score(self, lines: Sequence[Line], scoring: Scoring) -> tuple[Floats, Floats]:
        """(lines, writers) means over pseudo-characters, and the number of those."""
        counts = _character_counts(lines).astype(float)
        return _sum_by_line(self.score_characters(lines, scoring), lines) / counts[:, None], counts

    def score_characters(self, lines: Sequence[Line], scoring: Scoring) -> np.ndarray:
        """(pseudo-characters, writers) for all the lines, in order."""
        normalise = tf.nn.softmax if scoring.pooling == "probability" else tf.nn.log_softmax
        return self._by_character(
            lines, lambda inputs: normalise(self._logits(inputs)), self._writers, scoring.passes
        )

    def _by_character(
        self, lines: Sequence[Line], outputs: Callable[[Any], tf.Tensor], size: int, passes: int = 0
    ) -> np.ndarray:
        """The mean of each pseudo-character's outputs over the DropSegment passes."""
        means = np.zeros((_character_counts(lines).sum(), size), np.float32)
        if records := [encode(line, Labels(0, 0, 0)) for line in lines]:
            characters = tf.data.Dataset.from_tensor_slices(records).flat_map(characters_of)
            maker, repeats = self._dropping if passes else self._plain, max(passes, 1)
            batches = maker.batches(characters.repeat(repeats), _BATCH_SIZE)
            for number, (_, rows) in enumerate(overlapped(outputs, batches)):
                places = (number * _BATCH_SIZE + np.arange(len(rows))) % len(means)
                np.add.at(means, places, rows.numpy() / repeats)
        return means


def _character_counts(lines: Sequence[Line]) -> Indices:
    return np.array([len(line.character_starts) for line in lines], np.intp)


def _sum_by_line(rows: np.ndarray, lines: Sequence[Line]) -> Floats:
    return np.add.reduceat(rows, starts_of(_character_counts(lines)), dtype=np.float64)
