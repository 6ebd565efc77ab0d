"""A training run, from records to a model folder."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from dwid_tf.errors import DwidError
from dwid_tf.model_folder import CHECKPOINTS, LOGS, WEIGHTS, Model
from dwid_tf.networks.deepwriterid import SparseCNN
from dwid_tf.pipeline.batches import Batch, BatchMaker, measure_channels, training_characters
from dwid_tf.progress import progress_bar
from dwid_tf.recipe import Recipe, RunOptions
from dwid_tf.records import Records
from dwid_tf.training.board import Board
from dwid_tf.training.checkpoints import Checkpoints, claim_folder
from dwid_tf.training.devices import default_strategy, fastest_precision
from dwid_tf.training.optimizers import make_optimizer
from dwid_tf.training.steps import make_step
from dwid_tf.training.validation import Validator

_log = logging.getLogger(__name__)
_STEPS_PER_POINT = 20  # of TensorBoard's training curves


def train(
    records_folder: Path,
    model_folder: Path,
    recipe: Recipe = Recipe(),
    options: RunOptions = RunOptions(),
    strategy: tf.distribute.Strategy | None = None,
) -> dict[str, float]:
    """Train a model, or resume the same run, and return its last validation figures."""
    strategy = strategy or default_strategy()
    if recipe.batch_size % strategy.num_replicas_in_sync:
        raise DwidError(
            f"batch_size {recipe.batch_size} must be a multiple of the number of devices, "
            f"{strategy.num_replicas_in_sync}"
        )
    data = _Data.open(records_folder, recipe)
    model = claim_folder(model_folder, data.new_model())
    return _Run(data, model, model_folder, options, strategy).finish()


@dataclass(frozen=True)
class _Data:
    """Records, as one recipe reads them."""

    records: Records
    recipe: Recipe
    training_shards: list[str]
    validation_shards: list[str]

    @classmethod
    def open(cls, folder: Path, recipe: Recipe) -> "_Data":
        records = Records.load(folder)
        if np.count_nonzero(records.training_characters) < 2:
            raise DwidError(f"{folder} has one writer to train on; it takes two to tell apart")
        shards = (records.shard_paths(folder, split) for split in ("train", "validation"))
        return cls(records, recipe, *shards)

    def characters(self, step: int = 0) -> tf.data.Dataset:
        per_epoch, start = self.records.splits["train"].characters, step * self.recipe.batch_size
        return training_characters(self.training_shards, per_epoch, self.recipe.seed, start)

    @property
    def log_shares(self) -> np.ndarray:
        """Of each writer's training ink. One who has none only needs to be kept from winning."""
        amounts = np.array(self.records.training_characters)
        return np.log(np.where(amounts, amounts / amounts.mean(), 1), dtype=np.float32)

    @cached_property
    def channel_statistics(self) -> tuple[np.ndarray, np.ndarray]:
        return measure_channels(self.characters(), self.recipe.level)

    def new_model(self) -> Model:
        return Model(
            method="deepwriterid",
            recipe=self.recipe,
            segmentation=self.records.segmentation,
            records=self.records.fingerprint,
            channel_scales=tuple(self.channel_statistics[0].tolist()),
            writers=self.records.training_writers,
        )


class _Run:
    """The network, its optimiser, and all that watches them."""

    def __init__(
        self,
        data: _Data,
        model: Model,
        folder: Path,
        options: RunOptions,
        strategy: tf.distribute.Strategy,
    ) -> None:
        self._data, self._model, self._options, self._strategy = data, model, options, strategy
        recipe, writers = model.recipe, len(model.writers)
        precision = fastest_precision() if options.precision == "auto" else options.precision
        _, whitening = data.channel_statistics
        keras.utils.set_random_seed(recipe.seed)
        with strategy.scope():
            network = SparseCNN(recipe.level, writers, recipe.dropout, True, precision, whitening)
            self._optimizer = make_optimizer(recipe, precision)
            self._optimizer.build(network.trainable_variables)
            self._checkpoints = Checkpoints(folder, network, self._optimizer)
            self._first_step = self._checkpoints.restore()
        if (
            not self._first_step
            and (folder / WEIGHTS).exists()
            and not (folder / CHECKPOINTS).exists()
        ):
            raise DwidError(f"{folder} holds a model without checkpoints; name a new --model_dir")
        self._step = make_step(
            strategy, network, self._optimizer, recipe.batch_size, data.log_shares
        )
        self._network = network
        plain = BatchMaker(model.channel_scales)
        self._validate = Validator(network, data.validation_shards, plain, writers)
        self._board = Board(folder / LOGS)

    def finish(self) -> dict[str, float]:
        """Take the steps that remain."""
        recipe, step = self._model.recipe, self._first_step
        if step:
            _log.warning("%d of %d steps were already taken", step, recipe.steps)
        else:
            self._board.pictures(self._data.characters(), recipe.level)
        batches, every = self._batches(), self._options.checkpoint_every
        figures: dict[str, float] = {}
        with progress_bar("Training", recipe.steps, "step", step) as bar:
            while step < recipe.steps:
                count = min(n - step % n for n in (_STEPS_PER_POINT, every, recipe.steps))
                step += count
                loss = self._take_steps(batches, count, step)
                if step % every == 0 or step == recipe.steps:
                    self._checkpoints.save(step)
                    figures = self._validate()
                    self._board.scalars("validation", figures, step)
                accuracy = figures.get("accuracy/document")
                shown = "" if accuracy is None else f", validation documents {accuracy:.1%}"
                bar.set_postfix_str(f"loss {loss:.3f}{shown}", refresh=False)
                bar.update(count)
        return figures or self._validate()

    def _batches(self) -> Iterator[Batch]:
        """Each replica gets batches of its own, since splitting one would corrupt its tables."""
        recipe, replicas = self._model.recipe, self._strategy.num_replicas_in_sync
        maker = BatchMaker(self._model.channel_scales, recipe.augmentation, recipe.seed)

        def dataset(_: tf.distribute.InputContext) -> tf.data.Dataset:
            characters = self._data.characters(self._first_step)
            return maker.batches(
                characters, recipe.batch_size // replicas, self._first_step * replicas
            )

        return iter(self._strategy.distribute_datasets_from_function(dataset))

    def _take_steps(self, batches: Iterator[Batch], count: int, last: int) -> float:
        self._network.dropout_strength.assign(self._model.recipe.dropout_strength(last))
        started = time.perf_counter()
        loss, accuracy = np.mean([self._step(batches) for _ in range(count)], axis=0).tolist()
        if not np.isfinite(loss):
            raise DwidError(
                f"the loss is not finite by step {last}; try a lower --learning_rate. "
                "The last checkpoint is unchanged"
            )
        characters = count * self._model.recipe.batch_size
        scalars = {
            "loss": loss,
            "accuracy/character": accuracy,
            "characters_per_second": characters / (time.perf_counter() - started),
            "learning_rate": float(self._optimizer.learning_rate),
        }
        self._board.scalars("train", scalars, last)
        return float(loss)
