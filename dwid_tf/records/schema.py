"""The record: one line of writing, as points. `docs/storage.md` lists its fields."""

from typing import NamedTuple

import numpy as np
import tensorflow as tf

from dwid_tf.ink.ink import CHANNELS, Ink
from dwid_tf.segmentation import Line
from dwid_tf.segmentation.thinning import worth_keeping

_POINT_FIELDS = ("x", "y", *CHANNELS)
_OFFSET_FIELDS = ("stroke_starts", "segment_starts", "character_starts")


class Labels(NamedTuple):
    """A line's writer, document and group, as positions in the lists of `Records`."""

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
    features["stroke_height"].float_list.value.append(line.stroke_height)
    features["shape_points"].int64_list.value.extend(worth_keeping(line).tolist())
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
        | {name: sequence(tf.int64) for name in (*_OFFSET_FIELDS, "shape_points")}
        | {"stroke_height": tf.io.FixedLenFeature([], tf.float32)}
        | {name: tf.io.FixedLenFeature([], tf.int64) for name in Labels._fields},
    )


def decode_line(record: bytes) -> tuple[Line, Labels]:
    """Undo `encode`. The line's position and size on its page are not stored, and so are lost."""
    features = tf.train.Example.FromString(record).features.feature
    columns = {n: np.array(features[n].float_list.value) for n in _POINT_FIELDS if n in features}
    strokes, segments, characters = (np.array(features[n].int64_list.value) for n in _OFFSET_FIELDS)
    line = Line(Ink.from_columns(columns, strokes), segments, characters)
    return line, Labels(*(features[name].int64_list.value[0] for name in Labels._fields))
