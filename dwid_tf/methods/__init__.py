"""The ways from ink to a template. Each loads its own dependencies, and only when it is used."""

from collections.abc import Sequence
from typing import Protocol

from dwid_tf.errors import DwidError
from dwid_tf.ink.ink import Floats
from dwid_tf.methods.scoring import Scoring
from dwid_tf.model_folder import Model, ModelFiles
from dwid_tf.quiet import load_tensorflow
from dwid_tf.segmentation import Line


class Method(Protocol):
    """A trained network, applied to lines of writing."""

    def embed(self, lines: Sequence[Line]) -> Floats:
        """(lines, size) templates, which lie close together for one writer."""

    def score(self, lines: Sequence[Line], scoring: Scoring) -> tuple[Floats, Floats]:
        """(lines, writers) scores for the writers it was trained on, and their weights."""


def load_method(files: ModelFiles) -> Method:
    """The method that a model's files hold."""
    try:
        if files.description.recipe.network == "strokenet":
            from dwid_tf.methods.strokenet import LiteStrokeNet

            return LiteStrokeNet(files)
        load_tensorflow()
        from dwid_tf.methods.deepwriterid import DeepWriterID

        return DeepWriterID(files)
    except ValueError as error:
        raise DwidError(f"the weights in {files.origin} do not match its {Model.FILE}") from error
