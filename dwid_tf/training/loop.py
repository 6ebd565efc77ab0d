"""A training run, from records to a model folder."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from dwid_tf.errors import DwidError
from dwid_tf.model_folder import LOGS, PRIOR
from dwid_tf.pipeline.batches import Batch
from dwid_tf.progress import progress_bar
from dwid_tf.recipe import Recipe, RunOptions
from dwid_tf.training.board import Board
from dwid_tf.training.checkpoints import Checkpoints, claim_folder
from dwid_tf.training.devices import default_strategy, fastest_precision
from dwid_tf.training.optimizers import make_optimizer
from dwid_tf.training.prior import save_prior
from dwid_tf.training.steps import make_step
from dwid_tf.training.tasks import Task, task_for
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
    keras.utils.set_random_seed(recipe.seed)
    task = task_for(records_folder, recipe)
    claim_folder(model_folder, task.description())
    figures = _Run(task, model_folder, options, strategy).finish()
    if not (model_folder / PRIOR).exists():
        save_prior(task, model_folder)
    return figures


class _Run:
    """The network, its optimiser, and all that watches them."""

    def __init__(
        self, task: Task, folder: Path, options: RunOptions, strategy: tf.distribute.Strategy
    ) -> None:
        self._task, self._folder, self._options, self._strategy = task, folder, options, strategy
        precision = fastest_precision() if options.precision == "auto" else options.precision
        with strategy.scope():
            self._network = task.network(precision)
            self._optimizer = make_optimizer(task.recipe, precision)
            self._optimizer.build(self._network.trainable_variables)
            self._checkpoints = Checkpoints(folder, self._network, self._optimizer)
            self._first_step = self._checkpoints.restore()
        size = task.recipe.batch_size
        self._step = make_step(strategy, self._network, self._optimizer, size, task.logits)
        self._validate = Validator(task, self._network)
        self._board = Board(folder / LOGS)

    def finish(self) -> dict[str, float]:
        """Take the steps that remain."""
        steps, step, every = (
            self._task.recipe.steps,
            self._first_step,
            self._options.checkpoint_every,
        )
        if step:
            _log.warning("%d of %d steps were already taken", step, steps)
        else:
            self._board.pictures(self._task.pictures())
        if step == steps:
            return self._publish(step)

        # Each replica gets batches of its own, since splitting one would corrupt its tables.
        dataset = self._task.batches(self._strategy.num_replicas_in_sync, step)
        batches = iter(self._strategy.distribute_datasets_from_function(lambda _: dataset))
        figures: dict[str, float] = {}
        with progress_bar("Training", steps, "step", step) as bar:
            while step < steps:
                count = min(n - step % n for n in (_STEPS_PER_POINT, every, steps))
                step += count
                loss = self._take_steps(batches, count, step)
                if step % every == 0 or step == steps:
                    self._checkpoints.save(step)
                    figures = self._publish(step)
                accuracy = figures.get("accuracy/document")
                shown = "" if accuracy is None else f", validation documents {accuracy:.1%}"
                bar.set_postfix_str(f"loss {loss:.3f}{shown}", refresh=False)
                bar.update(count)
        return figures

    def _take_steps(self, batches: Iterator[Batch], count: int, last: int) -> float:
        self._task.schedule(self._network, last)
        started = time.perf_counter()
        loss, accuracy = np.mean([self._step(batches) for _ in range(count)], axis=0).tolist()
        if not np.isfinite(loss):
            raise DwidError(
                f"the loss is not finite by step {last}; try a lower --learning_rate. "
                "The last checkpoint is unchanged"
            )
        examples, name = count * self._task.recipe.batch_size, self._task.example
        scalars = {
            "loss": loss,
            f"accuracy/{name}": accuracy,
            f"{name}s_per_second": examples / (time.perf_counter() - started),
            "learning_rate": float(self._optimizer.learning_rate),
        }
        self._board.scalars("train", scalars, last)
        return float(loss)

    def _publish(self, step: int) -> dict[str, float]:
        self._task.export(self._network, self._folder)
        figures = self._validate()
        self._board.scalars("validation", figures, step)
        return figures
