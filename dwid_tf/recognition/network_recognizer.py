"""Recognition with a trained network's templates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods import Method, load_method
from dwid_tf.model_folder import PRIOR, ModelFiles
from dwid_tf.recognition.calibration import calibrate
from dwid_tf.recognition.decisions import Matcher
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.space import Population, Prior, WriterSpace
from dwid_tf.recognition.store import Store
from dwid_tf.recognition.templates import Hand
from dwid_tf.segmentation import Line


class NetworkRecognizer(Recognizer):
    """A trained network, which is loaded only when ink first needs it."""

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self.segmentation = files.description.segmentation
        self.folder = files.origin

    @cached_property
    def method(self) -> Method:
        """The network."""
        return load_method(self.files)

    @cached_property
    def _prior(self) -> Prior:
        try:
            return Prior.from_arrays(self.files.arrays(PRIOR))
        except (ValueError, TypeError) as error:
            raise DwidError(f"{self.files.origin / PRIOR} is damaged") from error

    def embed(self, lines: Sequence[Line]) -> Floats:
        return self.method.embed(lines)

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        return WriterSpace(self._prior, Population.of([hand.lines for hand in hands]))

    def stored_matcher(self, store: Store) -> Matcher:
        prior = self._prior
        if (fitted := store.get_array("calibration")) is not None:
            prior = replace(prior, calibration=fitted[:-1], strictness=float(fitted[-1]))
        return WriterSpace(prior, store.population())

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        prior = calibrate(self._prior, hands)
        return np.append(prior.calibration, prior.strictness)

    def check(self) -> None:
        self._prior  # noqa: B018
