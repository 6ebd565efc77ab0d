"""The record: one line of writing, as points. `docs/formats.md` lists its fields."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from dwid_tf.ink.ink import CHANNELS
from dwid_tf.segmentation import Line

_POINT_FIELDS = ("x", "y", *CHANNELS)
_OFFSET_FIELDS = ("stroke_starts", "segment_starts", "character_starts")


class Labels(NamedTuple):
    """Numbers in the lists that the records' description holds."""

    writer: int
    document: int
    group: int


def encode(line: Line, labels: Labels) -> bytes:
    """Serialise a line as a `tf.train.Example`. Absent channels are left out."""
    example = tf.train.Example()
    features = example.features.feature
    points = {"x": line.ink.xy[:, 0], "y": line.ink.xy[:, 1], **line.ink.channels}
    for name, values in points.items():
        features[name].float_list.value.extend(values.astype(np.float32).tolist())
    offsets = (line.ink.stroke_starts, line.segment_starts, line.character_starts)
    for name, starts in zip(_OFFSET_FIELDS, offsets, strict=True):
        features[name].int64_list.value.extend(starts.tolist())
    for name, number in labels._asdict().items():
        features[name].int64_list.value.append(number)
    return example.SerializeToString(deterministic=True)


def decode(record: tf.Tensor) -> dict[str, tf.Tensor]:
    """Parse one record. Absent channels come back empty."""

    def sequence(dtype: tf.DType) -> tf.io.FixedLenSequenceFeature:
        return tf.io.FixedLenSequenceFeature([], dtype, allow_missing=True)

    return tf.io.parse_single_example(
        record,
        {name: sequence(tf.float32) for name in _POINT_FIELDS}
        | {name: sequence(tf.int64) for name in _OFFSET_FIELDS}
        | {name: tf.io.FixedLenFeature([], tf.int64) for name in Labels._fields},
    )
