"""What a saved model holds. Reading one needs no TensorFlow and runs no code."""

import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from dwid_tf.architecture import channel_count
from dwid_tf.errors import DwidError
from dwid_tf.publishing import new_file
from dwid_tf.recipe import Recipe
from dwid_tf.segmentation import Segmentation
from dwid_tf.stored import Description

WEIGHTS = "weights.npz"
CHECKPOINTS = "checkpoints"
LOGS = "logs"


@dataclass(frozen=True)
class Model(Description):
    """Every setting that recognition needs to repeat the preprocessing of training.

    Attributes:
        records: the fingerprint of the training data.
        channel_scales: what each signature channel is divided by.
        writers: in the order of the network's outputs.
    """

    FILE, KIND, VERSION = "model.json", "model", 1

    method: str
    recipe: Recipe
    segmentation: Segmentation
    records: str
    channel_scales: tuple[float, ...]
    writers: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.channel_scales) != channel_count(self.recipe.level):
            raise ValueError("its channel scales do not match its level")


def save_weights(folder: Path, weights: Sequence[np.ndarray]) -> None:
    """Replace the model's weights in one step."""
    with new_file(folder / WEIGHTS, overwrite=True) as draft:
        np.savez(draft, *weights)


def load_weights(folder: Path) -> list[np.ndarray]:
    """The arrays that `save_weights` was given."""
    path = folder / WEIGHTS
    if not path.exists():
        raise DwidError(f"{folder} has no weights: its training has not reached a checkpoint")
    try:
        with np.load(path, allow_pickle=False) as arrays:
            return [arrays[f"arr_{number}"] for number in range(len(arrays))]
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise DwidError(f"{path} is damaged: {error}") from error
