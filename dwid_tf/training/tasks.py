"""What differs between training the paper's CNN and training StrokeNet."""

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from dwid_tf.devices import fastest_path, fastest_precision
from dwid_tf.errors import DwidError
from dwid_tf.model_folder import LITERT, WEIGHTS, Model, save_arrays
from dwid_tf.networks.deepwriterid import SparseCNN
from dwid_tf.networks.strokenet import StrokeNet
from dwid_tf.pipeline.batches import BatchMaker, Share, measure_channels, training_characters
from dwid_tf.pipeline.characters import characters_of, fit_to_box
from dwid_tf.pipeline.windows import (
    spaced_windows,
    training_windows,
    window_batches,
    window_rates,
)
from dwid_tf.publishing import new_file
from dwid_tf.recipe import Recipe, RunOptions
from dwid_tf.records import Records
from dwid_tf.training.export import to_litert
from dwid_tf.training.pictures import drop_segment_picture, signature_picture

_VALIDATION_BATCH = 100
_MAX_VALIDATED = 20_000  # so that a large split costs no more time or memory
_PICTURED_CHARACTERS = 6
_COSINE_SCALE = 24.0


class Task(ABC):
    """A network, and the records as it reads them."""

    example: str  # what one row of a batch is called

    def __init__(self, folder: Path, recipe: Recipe, options: RunOptions) -> None:
        self.records, self.recipe = Records.load(folder), recipe
        if np.count_nonzero(self.records.training_characters) < 2:
            raise DwidError(f"{folder} has one writer to train on; it takes two to tell apart")
        self.precision = fastest_precision() if options.precision == "auto" else options.precision
        self.path = fastest_path() if options.path == "auto" else options.path
        self.writers = len(self.records.training_writers)
        self.training_shards = self.records.shard_paths(folder, "train")
        self.validation_shards = self.records.shard_paths(folder, "validation")

    def description(self) -> Model:
        """What the model's folder says of it."""
        records, scales = self.records, self._channel_scales()
        return Model(
            self.recipe, records.segmentation, records.fingerprint, scales, records.training_writers
        )

    @abstractmethod
    def network(self) -> keras.Model:
        """A new network to train."""

    @abstractmethod
    def batches(self, replicas: int = 1, step: int = 0, share: Share = Share()) -> tf.data.Dataset:
        """One replica's share of a step at a time, from this step on."""

    @abstractmethod
    def validation_batches(self) -> tf.data.Dataset:
        """The validation examples of the writers whom the network knows."""

    @abstractmethod
    def logits(self, scores: tf.Tensor, writer: tf.Tensor | None = None) -> tf.Tensor:
        """Those of the loss if the true writers are given, and else those of recognition."""

    def export(self, network: keras.Model, folder: Path) -> None:
        """Write what recognition needs of the network."""
        save_arrays(folder / WEIGHTS, network.plain_weights())

    def schedule(self, network: keras.Model, step: int) -> None:  # noqa: B027
        """Set whatever changes in the course of a run."""

    def pictures(self) -> dict[str, np.ndarray]:
        """Images of the input."""
        return {}

    def _channel_scales(self) -> tuple[float, ...]:
        return ()

    def _known(self, examples: tf.data.Dataset) -> tf.data.Dataset:
        return examples.filter(lambda each: each.writer < self.writers).take(_MAX_VALIDATED)

    @staticmethod
    def _log_shares(amounts: np.ndarray) -> np.ndarray:
        """Added to the logits in the loss, so that the network does not learn who wrote most.

        Pooling a page would count that once for each example, and name those writers too often.
        """
        return np.log(np.where(amounts > 0, amounts / amounts.mean(), 1), dtype=np.float32)


class CnnTask(Task):
    """The paper's network, on pseudo-characters."""

    example = "character"

    def network(self) -> keras.Model:
        cnn, whitening = self.recipe.cnn, self._channel_statistics[1]
        return SparseCNN(cnn.level, self.writers, cnn.dropout, True, self.precision, whitening)

    def batches(self, replicas: int = 1, step: int = 0, share: Share = Share()) -> tf.data.Dataset:
        recipe, seed = self.recipe, share.own_seed(self.recipe.seed)
        maker = BatchMaker(self._channel_scales(), recipe.cnn.augmentation, seed, self.path)
        first = step * replicas // share.workers
        return maker.batches(self._characters(step, share), recipe.batch_size // replicas, first)

    def validation_batches(self) -> tf.data.Dataset:
        characters = tf.data.TFRecordDataset(self.validation_shards).flat_map(characters_of)
        maker = BatchMaker(self._channel_scales(), path=self.path)
        return maker.batches(self._known(characters), _VALIDATION_BATCH)

    def logits(self, scores: tf.Tensor, writer: tf.Tensor | None = None) -> tf.Tensor:
        amounts = np.array(self.records.training_characters)
        return scores if writer is None else scores + self._log_shares(amounts)

    def schedule(self, network: keras.Model, step: int) -> None:
        warmup = self.recipe.cnn.dropout_warmup * self.recipe.steps
        network.dropout_strength.assign(step / max(warmup, step))

    def pictures(self) -> dict[str, np.ndarray]:
        batch = fit_to_box(next(iter(self._characters().padded_batch(_PICTURED_CHARACTERS))))
        maps = signature_picture(batch, self.recipe.cnn.level)
        return {"drop_segment": drop_segment_picture(batch), "signature_maps": maps}

    def _characters(self, step: int = 0, share: Share = Share()) -> tf.data.Dataset:
        per_epoch, start = self.records.splits["train"].characters, step * self.recipe.batch_size
        return training_characters(self.training_shards, per_epoch, self.recipe.seed, start, share)

    @cached_property
    def _channel_statistics(self) -> tuple[np.ndarray, np.ndarray]:
        return measure_channels(self._characters(), self.recipe.cnn.level)

    def _channel_scales(self) -> tuple[float, ...]:
        return tuple(self._channel_statistics[0].tolist())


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

    def network(self) -> keras.Model:
        return StrokeNet(self.writers, self._dynamics, True, self.precision)

    def batches(self, replicas: int = 1, step: int = 0, share: Share = Share()) -> tf.data.Dataset:
        seed, size = self.recipe.seed, self.recipe.batch_size
        windows = training_windows(
            self.training_shards, self._rates, self._dynamics, seed, step * size, share
        )
        vary, first = self.recipe.strokenet.vary_devices, step * replicas // share.workers
        return window_batches(windows, size // replicas, vary, share.own_seed(seed), first)

    def validation_batches(self) -> tf.data.Dataset:
        windows = spaced_windows(self.validation_shards, self._dynamics)
        return self._known(windows).batch(_VALIDATION_BATCH)

    def logits(self, scores: tf.Tensor, writer: tf.Tensor | None = None) -> tf.Tensor:
        if writer is None:
            return _COSINE_SCALE * scores
        margin = self.recipe.strokenet.margin * tf.one_hot(writer, self.writers)
        shares = self._log_shares(self._rates * self.records.training_characters)
        return _COSINE_SCALE * (scores - margin) + shares

    def export(self, network: keras.Model, folder: Path) -> None:
        weights = [array.astype(np.float16) for array in network.plain_weights()]
        with new_file(folder / LITERT, overwrite=True) as draft:
            draft.write_bytes(to_litert(weights, self._dynamics))
        save_arrays(folder / WEIGHTS, weights)


def task_for(folder: Path, recipe: Recipe, options: RunOptions) -> Task:
    """The task that a recipe names, on the records in a folder."""
    return (StrokeNetTask if recipe.network == "strokenet" else CnnTask)(folder, recipe, options)
