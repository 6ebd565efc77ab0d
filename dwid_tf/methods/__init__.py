"""The ways from ink to a writer. Each loads its own dependencies, and only when it is used."""

from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.model_folder import Model, load_weights
from dwid_tf.scores import Scorer, Scoring


def load_classifier(folder: Path, scoring: Scoring = Scoring()) -> Scorer:
    """A trained model, as a scorer of the writers that it was trained on."""
    model = Model.load(folder)
    if model.method != "deepwriterid":
        raise DwidError(f"{folder} holds a {model.method} model, which this release does not know")
    weights = load_weights(folder)

    from dwid_tf.methods.deepwriterid import DeepWriterID

    try:
        return DeepWriterID(model, weights, scoring)
    except ValueError as error:
        raise DwidError(f"the weights in {folder} do not match its {Model.FILE}") from error
