"""Keeping ink that a method has already seen out of its test."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.bulk import name_some
from dwid_tf.ink.fingerprints import Fingerprints, fingerprints
from dwid_tf.models.folder import load_fingerprints
from dwid_tf.recognition.labelled import Row
from dwid_tf.records.description import FINGERPRINTS

_log = logging.getLogger(__name__)


class SeenInk:
    """The strokes that a model was trained on, and those that were enrolled.

    Args:
        model: its folder, or None for a method that is not trained.
    """

    def __init__(self, model: Path | None) -> None:
        self._seen: dict[str, Fingerprints] = {}
        if model and (model / FINGERPRINTS).exists():
            self._seen["the ink that the model was trained on"] = load_fingerprints(model)
        elif model:
            _log.warning("%s has no %s, so its training ink goes unnoticed", model, FINGERPRINTS)

    def enrolling(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Pass rows on, and count them as seen once they have all gone by."""
        strokes = bytearray()
        for row in rows:
            strokes += _fingerprints(row).tobytes()
            yield row
        self._seen["the train rows"] = np.unique(np.frombuffer(strokes, "<u8"))

    def testing(self, rows: Iterable[Row]) -> Iterator[Row]:
        """Pass test rows on, until one of them repeats seen ink.

        Raises:
            DwidError: at the end, if any of them repeats seen ink.
        """
        leaked, sources = [], set()
        for row in rows:
            strokes = _fingerprints(row)
            if found := {name for name, seen in self._seen.items() if _overlap(strokes, seen)}:
                leaked.append(row.sample.path)
                sources |= found
            elif not leaked:
                yield row
        if leaked:
            raise DwidError(
                f"test ink repeats strokes of {' and of '.join(sorted(sources))}, so its figures "
                f"would mean nothing: {name_some(leaked)}. Take those rows out of the test"
            )


def _fingerprints(row: Row) -> Fingerprints:
    return fingerprints(line.given for line in row.lines)


def _overlap(strokes: Fingerprints, ordered: Fingerprints) -> bool:
    return bool((ordered.searchsorted(strokes) < ordered.searchsorted(strokes, "right")).any())
