"""What TensorBoard shows of a run."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import tensorflow as tf


class Board:
    """Writes the `train` and `validation` runs of TensorBoard."""

    def __init__(self, folder: Path) -> None:
        self._writers = {
            run: tf.summary.create_file_writer(str(folder / run)) for run in ("train", "validation")
        }

    def scalars(self, run: str, values: Mapping[str, float], step: int) -> None:
        """Add a point to each of these curves."""
        with self._writers[run].as_default(step):
            for name, value in values.items():
                tf.summary.scalar(name, value)
        self._writers[run].flush()

    def pictures(self, images: Mapping[str, np.ndarray]) -> None:
        """Show these (height, width, 3) images."""
        with self._writers["train"].as_default(0):
            for name, image in images.items():
                tf.summary.image(name, image[None])
