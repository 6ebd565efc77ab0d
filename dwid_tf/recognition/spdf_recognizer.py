"""Recognition with SPDF's histograms, alone or beside the bundled network."""

from collections.abc import Sequence

import numpy as np

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.model_folder import BUNDLED, ModelFiles, SpdfModel
from dwid_tf.recognition.combined_matcher import CombinedMatcher
from dwid_tf.recognition.decisions import Matcher
from dwid_tf.recognition.histogram_matcher import HistogramMatcher
from dwid_tf.recognition.network_recognizer import NetworkRecognizer
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.screening import MIN_SIGNATURE_LETTERS
from dwid_tf.recognition.templates import Hand
from dwid_tf.segmentation import Line
from dwid_tf.spdf.histograms import SETUPS


class SpdfRecognizer(Recognizer):
    """Histograms. A template is counts per letter, so that a weighted mean pools the counts."""

    min_letters = MIN_SIGNATURE_LETTERS

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        name = SpdfModel.parse(files[SpdfModel.FILE], files.origin).setup
        if name not in SETUPS:
            raise DwidError(f"{files.origin} uses {name}, which this release does not know")
        self.setup = SETUPS[name]

    def embed(self, lines: Sequence[Line]) -> Floats:
        rates = [self.setup.count(line) / line.letters for line in lines]
        return np.array(rates).reshape(len(lines), self.setup.size)

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        return HistogramMatcher(self.setup, hands)

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        raise DwidError("SPDF calibrates itself on the enrolled ink; enrol more to improve it")


class CombinedRecognizer(Recognizer):
    """A network and SPDF. A template is SPDF's followed by the network's."""

    folder = BUNDLED

    def __init__(self, files: ModelFiles) -> None:
        super().__init__(files)
        self._parts = SpdfRecognizer(files), NetworkRecognizer(files)

    def embed(self, lines: Sequence[Line]) -> Floats:
        return np.hstack([part.embed(lines) for part in self._parts])

    def matcher(self, hands: Sequence[Hand]) -> Matcher:
        cut = self._parts[0].setup.size
        columns = slice(cut), slice(cut, None)
        return CombinedMatcher([part.matcher for part in self._parts], columns, hands)

    def calibration(self, hands: Sequence[Hand]) -> Floats:
        return self._parts[0].calibration(hands)
