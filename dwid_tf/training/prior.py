"""The last step of training: what a gallery needs to know of the new model's templates."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import tee
from pathlib import Path

import tensorflow as tf

from dwid_tf.methods import Method, load_method
from dwid_tf.model_folder import PRIOR, ModelFiles, save_arrays
from dwid_tf.pipeline.schema import Labels, decode_line
from dwid_tf.recognition.calibration import fit_prior
from dwid_tf.recognition.templates import Hand, Templates, specimens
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
    labelled, again = tee(_some_lines(shards))
    embedded = specimens(method.embed, ([line] for line, _ in again))
    documents: dict[Labels, list[Templates]] = defaultdict(list)
    for specimen, (_, labels) in zip(embedded, labelled, strict=True):
        documents[labels].append(specimen.templates)
    hands: dict[int, Hand] = {}
    for labels, lines in documents.items():
        earlier = hands.get(labels.writer, Hand([], labels.group))
        joined = [*earlier.documents, Templates.joined(lines)]
        hands[labels.writer] = earlier._replace(documents=joined)
    return list(hands.values())


def _some_lines(shards: Sequence[str]) -> Iterator[tuple[Line, Labels]]:
    if not shards:
        return
    taken: Counter[int] = Counter()
    # Lines were dealt to the shards in turn, so taking them in turn restores their order.
    files = tf.data.Dataset.from_tensor_slices(shards)
    for record in files.interleave(tf.data.TFRecordDataset, len(shards)).as_numpy_iterator():
        line, labels = decode_line(record)
        has_room = labels.writer in taken or len(taken) < _MAX_WRITERS
        if has_room and taken[labels.writer] < _LINES_PER_WRITER:
            taken[labels.writer] += 1
            yield line, labels
