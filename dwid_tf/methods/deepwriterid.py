"""Recognition with the paper's network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import tensorflow as tf

from dwid_tf.model_folder import Model
from dwid_tf.networks.deepwriterid import SparseCNN
from dwid_tf.pipeline.batches import Batch, BatchMaker
from dwid_tf.pipeline.characters import characters_of
from dwid_tf.pipeline.schema import Labels, encode
from dwid_tf.recipe import NO_AUGMENTATION
from dwid_tf.scores import Evidence, Scoring
from dwid_tf.segmentation import Line

_BATCH_SIZE = 100
_LINES_IN_MEMORY = 2_000


class DeepWriterID:
    """Scores ink by the network's own output layer."""

    def __init__(self, model: Model, weights: Sequence[np.ndarray], scoring: Scoring) -> None:
        self.writers, self.segmentation = model.writers, model.segmentation
        self._scoring = scoring
        only_drop = replace(NO_AUGMENTATION, drop_segment=1.0) if scoring.passes else None
        self._maker = BatchMaker(model.channel_scales, only_drop)
        network = SparseCNN(model.recipe.level, len(model.writers))
        network.load_paper_weights(weights)
        self._logits = tf.function(network, input_signature=[self._maker.spec.inputs])

    def score(self, documents: Iterable[Sequence[Line]]) -> Iterator[Evidence]:
        """The evidence of each document's lines, in order."""
        records: list[bytes] = []
        count = 0
        for lines in documents:
            records += [encode(line, Labels(0, count, 0)) for line in lines]
            count += 1
            if len(records) >= _LINES_IN_MEMORY:
                yield from self._score_records(records, count)
                records, count = [], 0
        yield from self._score_records(records, count)

    def _score_records(self, records: list[bytes], documents: int) -> Iterator[Evidence]:
        totals, counts = np.zeros((documents, len(self.writers))), np.zeros(documents, int)
        passes = max(self._scoring.passes, 1)
        if records:
            characters = tf.data.Dataset.from_tensor_slices(records).flat_map(characters_of)
            for batch in self._maker.batches(characters.repeat(passes), _BATCH_SIZE):
                np.add.at(totals, batch.document.numpy(), self._character_scores(batch))
                np.add.at(counts, batch.document.numpy(), 1)
        return map(Evidence, totals / passes, (counts // passes).tolist())

    def _character_scores(self, batch: Batch) -> np.ndarray:
        normalise = tf.nn.softmax if self._scoring.pooling == "probability" else tf.nn.log_softmax
        return normalise(self._logits(batch.inputs)).numpy()
