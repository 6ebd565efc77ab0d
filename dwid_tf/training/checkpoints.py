"""The model folder during a run: claiming it, and its checkpoints."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from dwid_tf.errors import DwidError
from dwid_tf.model_folder import CHECKPOINTS, WEIGHTS, Model
from dwid_tf.publishing import new_folder

_KEPT = 2


def claim_folder(folder: Path, model: Model) -> None:
    """Start a model folder, or check that it holds this same run."""
    if not (folder / Model.FILE).exists():
        with new_folder(folder) as draft:
            model.save(draft)
        return
    existing = Model.load(folder)
    if (existing.records, existing.writers) != (model.records, model.writers):
        raise DwidError(f"{folder} was trained on other records; name a new --model_dir")
    before, now = _flattened(asdict(existing.recipe)), _flattened(asdict(model.recipe))
    if changed := [f"{name} was {before[name]}" for name in now if now[name] != before[name]]:
        raise DwidError(
            f"{folder} holds a run with other settings ({', '.join(changed)}); "
            "resume with the same ones, or name a new --model_dir"
        )


class Checkpoints:
    """Saves and restores all that a run needs to go on as if unbroken."""

    def __init__(
        self, folder: Path, network: keras.Model, optimizer: keras.optimizers.Optimizer
    ) -> None:
        self._folder, self._optimizer = folder, optimizer
        variables = [variable.value for variable in network.variables + optimizer.variables]
        self._manager = tf.train.CheckpointManager(
            tf.train.Checkpoint(variables=variables), str(folder / CHECKPOINTS), _KEPT
        )

    def restore(self) -> int:
        """Load the latest checkpoint, if there is one, and return the steps taken so far."""
        if latest := self._manager.latest_checkpoint:
            try:
                self._manager.checkpoint.restore(latest).assert_consumed()
            except (tf.errors.OpError, AssertionError, ValueError, IndexError) as error:
                raise DwidError(f"the checkpoint {latest} is damaged") from error
        elif (self._folder / WEIGHTS).exists():
            raise DwidError(
                f"{self._folder} holds a model without checkpoints; name a new --model_dir"
            )
        return int(self._optimizer.iterations.numpy())

    def save(self, step: int) -> None:
        """Add a checkpoint, and drop the oldest."""
        self._manager.save(step)


def _flattened(settings: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in settings.items():
        flat |= _flattened(value) if isinstance(value, dict) else {name: value}
    return flat
