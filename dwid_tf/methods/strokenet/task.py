"""Training StrokeNet: its data, its loss and its export."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from dwid_tf.errors import DwidError
from dwid_tf.methods.shared.streams import Share
from dwid_tf.methods.shared.task import VALIDATION_BATCH, Task
from dwid_tf.methods.strokenet.export import to_litert
from dwid_tf.methods.strokenet.network import StrokeNet
from dwid_tf.methods.strokenet.variants import SHARES
from dwid_tf.methods.strokenet.windows import (
    spaced_windows,
    training_windows,
    window_batches,
    window_rates,
)
from dwid_tf.models.folder import LITERT, WEIGHTS, name_weights, save_named_arrays
from dwid_tf.models.recipe import Recipe, RunOptions
from dwid_tf.support.publishing import new_file

_COSINE_SCALE = 24.0


class StrokeNetTask(Task):
    """StrokeNet, on windows, with an additive margin loss."""

    example = "window"

    def __init__(self, folder: Path, recipe: Recipe, options: RunOptions) -> None:
        super().__init__(folder, recipe, options)
        self._dynamics = recipe.strokenet.dynamics
        if missing := [name for name in self._dynamics if name not in self.records.channels]:
            raise DwidError(
                f"some ink in {folder} has no {' or '.join(missing)}; "
                f"pass --dynamics={','.join(self.records.channels)}"
            )
        self._rates = window_rates(self.records.training_characters)
        self._variant_shares = SHARES if recipe.strokenet.add_variants else np.ones(1)
        self._classes = self.writers * len(self._variant_shares)

    def network(self) -> keras.Model:
        return StrokeNet(self._classes, self.recipe.strokenet, True, self.precision)

    def batches(self, replicas: int = 1, step: int = 0, share: Share = Share()) -> tf.data.Dataset:
        seed, size = self.recipe.seed, self.recipe.batch_size
        windows = training_windows(
            self.training_shards, self._rates, self._dynamics, seed, step * size, share
        )
        recipe, first = self.recipe.strokenet, step * replicas // share.workers
        return window_batches(
            windows, size // replicas, recipe, self.writers, share.own_seed(seed), first
        )

    def validation_batches(self) -> tf.data.Dataset:
        windows = spaced_windows(self.validation_shards, self._dynamics)
        return self._known(windows).batch(VALIDATION_BATCH)

    def logits(self, scores: tf.Tensor, writer: tf.Tensor | None = None) -> tf.Tensor:
        if writer is None:
            return _COSINE_SCALE * scores[:, : self.writers]
        margin = self.recipe.strokenet.margin * tf.one_hot(writer, self._classes)
        amounts = np.outer(self._variant_shares, self._rates * self.records.training_characters)
        return _COSINE_SCALE * (scores - margin) + self._log_shares(amounts.ravel())

    def export(self, network: keras.Model, folder: Path) -> None:
        weights = [array.astype(np.float16) for array in network.plain_weights()]
        weights[-1] = weights[-1][:, : self.writers]  # without their variants
        with new_file(folder / LITERT, overwrite=True) as draft:
            draft.write_bytes(to_litert(weights, self.recipe.strokenet))
        save_named_arrays(folder / WEIGHTS, name_weights(weights))
