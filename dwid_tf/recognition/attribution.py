"""Who wrote each line of a shared page or whiteboard."""

from collections.abc import Callable

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Ink
from dwid_tf.methods.recognizer import Inks, Recognizer, as_list
from dwid_tf.methods.registry import ModelPath, load_recognizer
from dwid_tf.methods.specimens import Specimen, digest
from dwid_tf.scoring.attributing import LineVerdict, attribute_lines
from dwid_tf.scoring.embedding import main_method
from dwid_tf.scoring.findings import AttributedLine


def attribute(ink: Inks, model: ModelPath = None) -> list[AttributedLine]:
    """Sort the lines of one document into hands. `Gallery.attribute` names them as well.

    Args:
        model: a trained model's folder, or a name such as "spdf"; the bundled model by default.

    Raises:
        DwidError: if several documents are given.
    """
    return attribute_with(load_recognizer(model), ink)


def attribute_with(
    recognizer: Recognizer, ink: Inks, judge: Callable[[Specimen], list[LineVerdict]] | None = None
) -> list[AttributedLine]:
    """As `attribute`. A gallery gives its own `judge` of the lines that are writing."""
    lines = recognizer.lines(_only(ink))
    whole = next(recognizer.specimens([lines]))
    writing = whole[np.flatnonzero(whole.scribbled <= 1 / 2)]
    verdicts = []
    if writing.templates:
        method = main_method(recognizer.references)
        verdicts = judge(writing) if judge else attribute_lines(method, writing.templates)
    found = dict(zip(writing.digests, verdicts, strict=True))
    return [
        AttributedLine(line.box, line.strokes, *found.get(digest(line), (None, None, None)))
        for line in lines
    ]


def _only(ink: Inks) -> Ink:
    if len(inks := as_list(ink)) != 1:
        raise DwidError(f"lines are attributed in one document at a time, not {len(inks)}")
    return inks[0]
