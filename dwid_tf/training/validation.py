"""Accuracy on the validation split while a run goes on."""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from dwid_tf.pipeline.batches import BatchMaker
from dwid_tf.pipeline.characters import characters_of

_BATCH_SIZE = 100
_MAX_CHARACTERS = 20_000  # so that a large split costs no more time or memory


class Validator:
    """Measures a network on the validation characters of the writers that it knows."""

    def __init__(
        self, network: keras.Model, shards: Sequence[str], maker: BatchMaker, writers: int
    ) -> None:
        characters = tf.data.TFRecordDataset(shards).flat_map(characters_of)
        known = characters.filter(lambda character: character.writer < writers)
        self._batches = maker.batches(known.take(_MAX_CHARACTERS), _BATCH_SIZE)
        self._log_probabilities = tf.function(
            lambda inputs: tf.nn.log_softmax(network(inputs)), input_signature=[maker.spec.inputs]
        )

    def __call__(self) -> dict[str, float]:
        """Loss, and accuracy per character and per document; nothing if there is no ink."""
        losses, hits = [], []
        totals: dict[tuple[int, int], np.ndarray] = {}
        for batch in self._batches:
            scores, writers = self._log_probabilities(batch.inputs).numpy(), batch.writer.numpy()
            losses.extend(-scores[np.arange(len(writers)), writers])
            hits.extend(scores.argmax(axis=1) == writers)
            for row, *key in zip(scores, writers, batch.document.numpy(), strict=True):
                totals[key[0], key[1]] = totals.get((key[0], key[1]), 0) + row
        if not totals:
            return {}
        named = [total.argmax() == writer for (writer, _), total in totals.items()]
        return {
            "loss": float(np.mean(losses)),
            "accuracy/character": float(np.mean(hits)),
            "accuracy/document": float(np.mean(named)),
        }
