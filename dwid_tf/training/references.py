"""The last step of training: what a gallery needs to know of the new model's templates."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow as tf

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.ink.manifest import Sample
from dwid_tf.methods.registry import load_network
from dwid_tf.methods.screening import MIN_LETTERS
from dwid_tf.methods.shared.task import Task
from dwid_tf.methods.specimens import specimens
from dwid_tf.methods.strokenet.nuisance import device_offsets
from dwid_tf.methods.strokenet.recognizer import StrokeNetRecognizer
from dwid_tf.models.folder import PROJECTION, TRAINING_KIND, save_named_arrays
from dwid_tf.recognition.fitting import Corpus, fit_references, save_references
from dwid_tf.recognition.labelled import Row, by_writer, map_labelled
from dwid_tf.records.schema import decode_line
from dwid_tf.scoring.arrays import kind_to_arrays
from dwid_tf.scoring.calibration import MIN_WRITERS
from dwid_tf.scoring.kinds import Kind
from dwid_tf.scoring.populations import References
from dwid_tf.scoring.projection import fit_projection
from dwid_tf.scoring.templates import Writer
from dwid_tf.segmentation import Line
from dwid_tf.segmentation.profile import PROFILE_SIZE

_LINES_PER_WRITER, _ALTERED_PER_WRITER = 24, 3
_MAX_WRITERS = 500

_log = logging.getLogger(__name__)


def finish_model(task: Task, folder: Path) -> None:
    """Fit StrokeNet's projection, and then a reference for the kind of ink that was trained on."""
    network = load_network(folder)
    if isinstance(network, StrokeNetRecognizer) and network.gives_statistics:
        _save_projection(task, network, folder)

    embed = load_network(folder).embed
    known = _writers(embed, task.training_shards)
    validated = _writers(embed, task.validation_shards)
    held_out = [writer for number, writer in validated.items() if int(number) >= task.writers]
    corpus = Corpus([*known.values(), *held_out], held_out)
    if len(known) >= MIN_WRITERS:  # for `Classifier`, which has profiles but no templates
        profiles = [writer.columns(slice(-PROFILE_SIZE, None)) for writer in known.values()]
        kind = Kind.fit(profiles, profiles, np.asarray, MIN_LETTERS)
        save_named_arrays(folder / TRAINING_KIND, kind_to_arrays(kind))
    references = References(corpus.first_guess().fitted_to(corpus.writers))
    if len(corpus.judges) >= MIN_WRITERS:  # or else enrolment says that there is no reference
        try:
            references = fit_references({"training": corpus})
        except DwidError as error:
            _log.warning("the model has no reference until `dwid refit` gives it one: %s", error)
    save_references(references, folder)


def _save_projection(task: Task, network: StrokeNetRecognizer, folder: Path) -> None:
    writers, nuisance = _writers(network.statistics, task.training_shards), None
    if task.recipe.strokenet.vary_devices:
        rows = _some_lines(task.training_shards, _ALTERED_PER_WRITER)
        nuisance = device_offsets(network, [line for row in rows for line in row.lines])
    mean, matrix = fit_projection(list(writers.values()), nuisance)
    arrays = {"mean": mean.astype("<f4"), "matrix": matrix.astype("<f2")}
    save_named_arrays(folder / PROJECTION, arrays)


def _writers(embed: Callable[[Sequence[Line]], Floats], shards: Sequence[str]) -> dict[str, Writer]:
    return by_writer(
        map_labelled(partial(specimens, embed, min_letters=MIN_LETTERS), _some_lines(shards))
    )


def _some_lines(shards: Sequence[str], per_writer: int = _LINES_PER_WRITER) -> Iterator[Row]:
    if not shards:
        return
    taken: Counter[int] = Counter()
    # Lines were dealt to the shards in turn, so taking them in turn restores their order.
    files = tf.data.Dataset.from_tensor_slices(shards)
    for record in files.interleave(tf.data.TFRecordDataset, len(shards)).as_numpy_iterator():
        line, labels = decode_line(record)
        has_room = labels.writer in taken or len(taken) < _MAX_WRITERS
        if has_room and taken[labels.writer] < per_writer:
            taken[labels.writer] += 1
            writer, document, site = map(str, labels)
            yield Row(Sample(Path(), writer, None, document, site), [line])
