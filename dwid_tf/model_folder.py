"""What a saved model holds. Reading one needs no TensorFlow and runs no code."""

import hashlib
import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from dwid_tf.architecture import channel_count
from dwid_tf.errors import DwidError
from dwid_tf.ink.fingerprints import Fingerprints
from dwid_tf.publishing import new_file
from dwid_tf.recipe import Recipe
from dwid_tf.records import FINGERPRINTS
from dwid_tf.segmentation import Segmentation
from dwid_tf.stored import Description

WEIGHTS = "weights.npz"
LITERT = "network.tflite"
PRIOR = "prior.npz"
CHECKPOINT = "checkpoint.npz"
LOGS = "logs"
BUNDLED = Path(__file__).with_name("bundled")


@dataclass(frozen=True)
class Model(Description):
    """Every setting that recognition needs to repeat the preprocessing of training.

    Attributes:
        records: the fingerprint of the training data.
        channel_scales: what each of the CNN's signature channels is divided by.
        writers: in the order of the network's outputs. The bundled model keeps none.
    """

    FILE, KIND, VERSION = "model.json", "model", 1

    recipe: Recipe
    segmentation: Segmentation
    records: str
    channel_scales: tuple[float, ...]
    writers: tuple[str, ...]

    def __post_init__(self) -> None:
        is_cnn = self.recipe.network == "deepwriterid"
        if is_cnn and len(self.channel_scales) != channel_count(self.recipe.cnn.level):
            raise ValueError("its channel scales do not match its level")


@dataclass(frozen=True)
class SpdfModel(Description):
    """SPDF has no folder. A gallery keeps this in place of a model's files."""

    FILE, KIND, VERSION = "spdf.json", "spdf", 1

    setup: str


@dataclass(frozen=True, eq=False)
class ModelFiles:
    """A model's files in memory, from its folder or from the gallery that keeps a copy."""

    origin: Path
    contents: Mapping[str, bytes]

    @classmethod
    def read(cls, folder: Path) -> "ModelFiles":
        """All that recognition can use of a model folder."""
        Model.load(folder)
        paths = (folder / name for name in (Model.FILE, WEIGHTS, LITERT, PRIOR))
        return cls(folder, {path.name: path.read_bytes() for path in paths if path.exists()})

    def __getitem__(self, name: str) -> bytes:
        if name not in self.contents:
            raise DwidError(f"{self.origin} has no {name}: its training has not got that far")
        return self.contents[name]

    @cached_property
    def description(self) -> Model:
        """The model's settings."""
        return Model.parse(self[Model.FILE], self.origin / Model.FILE)

    @cached_property
    def identity(self) -> str:
        """Equal for two models exactly when their templates are interchangeable."""
        decisive = (content for name, content in sorted(self.contents.items()) if name != PRIOR)
        return hashlib.sha256(b"".join(decisive)).hexdigest()

    def arrays(self, name: str) -> list[np.ndarray]:
        """The arrays that `save_arrays` was given."""
        return load_arrays(self[name], self.origin / name)


def folder_named(model: Path) -> Path:
    """The folder of a model, which may be given as `bundled`."""
    return BUNDLED if str(model) == BUNDLED.name else model


def load_fingerprints(folder: Path) -> Fingerprints:
    """Those of the training strokes of a model or of records, in order."""
    if not (path := folder / FINGERPRINTS).exists():
        raise DwidError(f"{folder} has no {FINGERPRINTS}; build or train it again")
    arrays = load_arrays(path.read_bytes(), path)
    if [(each.dtype, each.ndim) for each in arrays] != [(np.uint64, 1)]:
        raise DwidError(f"{path} is damaged: it holds something else")
    return arrays[0]


def load_arrays(content: bytes, path: Path) -> list[np.ndarray]:
    """Undo `save_arrays`, given the file's content."""
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return [arrays[f"arr_{number}"] for number in range(len(arrays))]
    except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise DwidError(f"{path} is damaged: {error}") from error


def save_arrays(path: Path, arrays: Sequence[np.ndarray]) -> None:
    """Replace one of a model's files in one step."""
    with new_file(path, overwrite=True) as draft:
        np.savez(draft, *arrays)
