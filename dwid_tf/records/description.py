"""A records folder: the options that build one, and the description beside its shards."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.ink.bulk import ImportOptions
from dwid_tf.ink.fingerprints import fingerprints
from dwid_tf.ink.ink import Ink
from dwid_tf.segmentation import Line, Segmentation, segment
from dwid_tf.support.descriptions import Description
from dwid_tf.support.settings import Settings, setting

# The file of the training strokes' fingerprints, which a model copies, and its one array.
FINGERPRINTS, STROKES = "fingerprints.npz", "strokes"


@dataclass(frozen=True)
class BuildOptions(Settings):
    """How a corpus becomes records."""

    importing: ImportOptions = ImportOptions()
    segmentation: Segmentation = Segmentation()
    validation_share: float = setting(
        0.05, "Share of training documents held out, if none is marked validation.", within=(0, 0.9)
    )
    shards: int = setting(16, "The most files for each split.", within=(1, 256))
    seed: int = setting(0, "Seeds the validation split and the order.", within=(0, 2**31 - 1))

    def cut(self, ink: Ink) -> tuple[list[Line], bytes]:
        """A document's lines and fingerprints. The workers that run this load no TensorFlow."""
        lines = segment(ink, self.segmentation)
        return lines, fingerprints(line.given for line in lines).tobytes()


@dataclass(frozen=True)
class Shard:
    """One TFRecord file."""

    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Split:
    """The shards of one split, and how much they hold."""

    shards: tuple[Shard, ...]
    documents: int
    lines: int
    characters: int


@dataclass(frozen=True)
class Records(Description):
    """What a records folder holds. A record's labels are positions in these lists.

    Attributes:
        training_characters: each training writer's number of pseudo-characters to train on.
        channels: the channels, such as time, that every line has beside x and y.
        writers: all the writers' names. Those of the training split come first.
        left_out: each file that was not used, with the reason.
    """

    FILE, KIND, VERSION = "records.json", "records", 2

    segmentation: Segmentation
    splits: dict[str, Split]
    training_characters: tuple[int, ...]
    channels: tuple[str, ...]
    writers: tuple[str, ...]
    groups: tuple[str, ...]
    documents: tuple[str, ...]
    left_out: tuple[str, ...]

    @property
    def training_writers(self) -> tuple[str, ...]:
        """The writers that a model of these records tells apart."""
        return self.writers[: len(self.training_characters)]

    @property
    def fingerprint(self) -> str:
        """A digest of the training shards, which changes if the training data does."""
        digests = "".join(shard.sha256 for shard in self.splits["train"].shards)
        return hashlib.sha256(digests.encode()).hexdigest()

    def shard_paths(self, folder: Path, split: str) -> list[str]:
        """The files of a split, or an empty list if there is no such split.

        Raises:
            DwidError: if a file is missing, or its size or digest is wrong.
        """
        shards = self.splits[split].shards if split in self.splits else ()
        for shard in shards:
            path = folder / shard.name
            if not path.is_file() or describe_shard(path) != shard:
                raise DwidError(f"{path} is missing or damaged; build the records again")
        return [str(folder / shard.name) for shard in shards]


def describe_shard(path: Path) -> Shard:
    """A shard's name, size and digest."""
    with path.open("rb") as file:
        return Shard(
            path.name, path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()
        )
