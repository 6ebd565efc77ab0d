"""The last step of training: what a gallery needs to know of the new model's templates."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import tensorflow as tf

from dwid_tf.methods import Method, load_method
from dwid_tf.model_folder import PRIOR, ModelFiles, save_arrays
from dwid_tf.pipeline.schema import Labels, decode_line
from dwid_tf.recognition.calibration import fit_prior
from dwid_tf.recognition.templates import Hand, specimens
from dwid_tf.segmentation import Line
from dwid_tf.training.tasks import Task

_LINES_PER_WRITER = 24
_MAX_WRITERS = 500


def save_prior(task: Task, folder: Path) -> None:
    """Measure the spread of templates on training ink, and calibrate on validation ink."""
    method = load_method(ModelFiles.read(folder))
    training, held_out = (
        _hands(method, each) for each in (task.training_shards, task.validation_shards)
    )
    save_arrays(folder / PRIOR, fit_prior(training, held_out).to_arrays())


def _hands(method: Method, shards: Sequence[str]) -> list[Hand]:
    if not shards:
        return []
    taken: Counter[int] = Counter()
    documents: dict[Labels, list[Line]] = defaultdict(list)
    # Lines were dealt to the shards in turn, so taking them in turn restores their order.
    files = tf.data.Dataset.from_tensor_slices(shards)
    for record in files.interleave(tf.data.TFRecordDataset, len(shards)).as_numpy_iterator():
        line, labels = decode_line(record)
        if taken[labels.writer] < _LINES_PER_WRITER and (
            labels.writer in taken or len(taken) < _MAX_WRITERS
        ):
            taken[labels.writer] += 1
            documents[labels].append(line)
    hands: dict[int, Hand] = {}
    for labels, specimen in zip(
        documents, specimens(method.embed, documents.values()), strict=True
    ):
        earlier = hands.get(labels.writer, Hand([], labels.group))
        hands[labels.writer] = earlier._replace(documents=[*earlier.documents, specimen.templates])
    return list(hands.values())
