import numpy as np
import pytest

from dwid_tf import Classifier
from dwid_tf.methods.deepwriterid.network import SparseCNN
from dwid_tf.methods.registry import task_for
from dwid_tf.methods.shared.stage import load_plain_weights
from dwid_tf.methods.strokenet.features import window_features
from dwid_tf.methods.strokenet.network import StrokeNet
from dwid_tf.models.folder import BUNDLED, Model, ModelFiles, load_fingerprints
from dwid_tf.models.recipe import Recipe, RunOptions, StrokeNetRecipe
from dwid_tf.training.parent import Parent


def initialised(workspace, name, recipe):
    parent = Parent(str(name))
    task = task_for(workspace / "records", parent.adapt(recipe), RunOptions("float32"))
    network, inputs = task.network(), next(iter(task.batches())).inputs
    parent.initialise(network, task.description(), inputs)
    return network, inputs


def test_a_cnn_starts_with_its_parents_features(workspace, model):
    network, inputs = initialised(workspace, model, Model.load(model).recipe)
    plain = SparseCNN(2, 3)
    load_plain_weights(plain, ModelFiles.read(model).weights().values())
    for training in (False, True):
        features = network.embed(inputs, training) * network.hidden[-1].deviations()
        np.testing.assert_allclose(features, plain.embed(inputs), atol=0.02)


def test_new_dynamics_start_without_effect(workspace):
    recipe = Recipe(batch_size=32, strokenet=StrokeNetRecipe(("pressure",)))
    network, points = initialised(workspace, "bundled", recipe)
    plain = StrokeNet(1, StrokeNetRecipe(size="large"))
    weights = ModelFiles.read(BUNDLED).weights() | {"classifier.kernel": np.ones(192)}
    load_plain_weights(plain, weights.values())
    ours = network.embed(window_features(points, ("pressure",))) * network.hidden[-1].deviations()
    expected = plain.embed(window_features(points[..., :3], ()))
    assert np.corrcoef(np.ravel(ours), np.ravel(expected))[0, 1] == pytest.approx(1, abs=0.01)


def test_the_bundled_model_learns_new_writers(dwid, workspace, write, tmp_path):
    flags = "--init_from=bundled", "--steps=12", "--batch_size=32"
    dwid("train", f"--records={workspace}/records", f"--model_dir={tmp_path}/m", *flags)
    named = [Classifier(tmp_path / "m").identify(write(hand, 50)).writer for hand in range(3)]
    assert named == ["synthetic-01", "synthetic-02", "synthetic-03"]
    both = {*load_fingerprints(BUNDLED), *load_fingerprints(workspace / "records")}
    assert set(load_fingerprints(tmp_path / "m")) == both
