"""What TensorBoard shows of a run."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import tensorflow as tf

from dwid_tf.architecture import GRID
from dwid_tf.pipeline.augmentation import drop_segments
from dwid_tf.pipeline.characters import Characters, fit_to_box
from dwid_tf.pipeline.maps import signature_maps, to_dense

_ROWS = 6
_DRAWS = 7
_MAX_CHANNELS = 15
_INK = np.array([0.1, 0.1, 0.1])
_DROPPED = np.array([1.0, 0.7, 0.6])
_POSITIVE, _NEGATIVE = np.array([0.8, 0.1, 0.1]), np.array([0.1, 0.3, 0.8])
_FAINTEST = 0.25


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

    def pictures(self, characters: tf.data.Dataset, level: int) -> None:
        """Show DropSegment and the signature maps on the first few characters."""
        batch = fit_to_box(next(iter(characters.padded_batch(_ROWS))))
        with self._writers["train"].as_default(0):
            tf.summary.image("drop_segment", drop_segment_picture(batch)[None])
            tf.summary.image("signature_maps", signature_picture(batch, level)[None])


def drop_segment_picture(batch: Characters) -> np.ndarray:
    """A row for each character: itself, then draws with the dropped segments pale."""
    draws = [batch, *(drop_segments(batch, tf.constant([0, draw])) for draw in range(_DRAWS))]
    kept = np.concatenate([_images(draw, 0) for draw in draws], axis=3)[..., None]
    return _sheet(np.where(kept, _INK, np.where(kept[:, :, :, :1], _DROPPED, 1.0)))


def signature_picture(batch: Characters, level: int) -> np.ndarray:
    """A row for each character and a column for each channel: red positive, blue negative."""
    images = _images(batch, level)[..., :_MAX_CHANNELS, None]
    strength = np.abs(images) / np.abs(images).max(axis=(0, 1, 2), keepdims=True).clip(1e-9)
    strength = np.where(images[:, :, :, :1] > 0, np.sqrt(strength).clip(_FAINTEST), 0)
    return _sheet(1 - strength * (1 - np.where(images >= 0, _POSITIVE, _NEGATIVE)))


def _images(batch: Characters, level: int) -> np.ndarray:
    return to_dense(signature_maps(batch, level), len(batch.writer)).numpy()


def _sheet(tiles: np.ndarray) -> np.ndarray:
    """One picture from (rows, 96, 96, columns, 3) tiles, less their empty margins."""
    inner = slice(GRID // 6, -GRID // 6)
    tiles = tiles[:, inner, inner].transpose(0, 1, 3, 2, 4)
    return tiles.reshape(tiles.shape[0] * tiles.shape[1], -1, 3).astype(np.float32)
