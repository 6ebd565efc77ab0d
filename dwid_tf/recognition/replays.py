"""Finding the enrolled samples that a question repeats."""

import numpy as np

from dwid_tf.methods.specimens import Specimen
from dwid_tf.recognition.store import Store
from dwid_tf.scoring.copies import copied_lines
from dwid_tf.scoring.templates import Templates

_MAX_MISSES = 4  # a writer's samples are tried from the nearest on, until so many were no copies


def exact(store: Store, question: Specimen) -> dict[int, int]:
    """Anyone's samples that hold one of the question's lines, each with its writer's id."""
    found = (store.samples_of_line(digest) for digest in question.unique_digests)
    return {sample: writer for each in found for sample, writer in each.items()}


def near(store: Store, question: Specimen, writer: int) -> dict[int, int]:
    """As `exact`, for re-saved copies of one writer's samples."""
    own, new = store.templates(writer), question.templates
    found: dict[int, int] = {}
    for tried, sample in enumerate(sorted(own, key=lambda each: _distance(new, own[each]))):
        if tried - len(found) == _MAX_MISSES:
            break
        if repeats(store, question, sample):
            found[sample] = writer
    return found


def repeats(store: Store, question: Specimen, sample: int) -> bool:
    """Whether some of the question's strokes lie just as a sample's do."""
    return bool(copied_lines(question.skeletons, store.skeletons(sample)))


def _distance(new: Templates, old: Templates) -> float:
    """Between the nearest two lines, allowing for the noise in short ones."""
    squares = np.square(new.rows).sum(axis=1)[:, None] + np.square(old.rows).sum(axis=1)
    noise = 1 / new.letters[:, None] + 1 / old.letters
    return float(((squares - 2 * new.rows @ old.rows.T) / noise).min())
