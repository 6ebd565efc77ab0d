from dataclasses import replace

import numpy as np
import pytest
import tensorflow as tf
from ai_edge_litert.interpreter import Interpreter

from dwid_tf import Classifier, DwidError, Ink
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.methods.shared.stage import load_plain_weights
from dwid_tf.methods.strokenet.features import window_features
from dwid_tf.methods.strokenet.network import StrokeNet
from dwid_tf.methods.strokenet.points import WINDOW_POINTS, trajectory
from dwid_tf.methods.strokenet.windows import (
    line_points,
    training_windows,
    vary_devices,
    window_rates,
)
from dwid_tf.models.folder import BUNDLED, LITERT, ModelFiles
from dwid_tf.records.description import Records
from dwid_tf.records.schema import Labels, decode, encode
from dwid_tf.segmentation import segment


def window(points):
    return np.pad(np.float32(points), [(0, WINDOW_POINTS - len(points)), (0, 0)], "edge")[None]


@pytest.mark.parametrize("which", ["trained", "bundled"])
def test_the_litert_file_equals_the_keras_model(strokenet, page, which):
    files = ModelFiles.read(strokenet if which == "trained" else BUNDLED)
    recipe, weights = files.description.recipe.strokenet, files.weights()
    network, dynamics = StrokeNet(1, recipe), recipe.dynamics
    load_plain_weights(network, (weights | {"classifier.kernel": np.ones(192)}).values())
    run = Interpreter(model_content=files[LITERT]).get_signature_runner()
    points = trajectory(segment(page)[0], dynamics)
    for some in (window(points[:WINDOW_POINTS]), window(points[-60:])):
        for name, function in (("embedding", network.embed), ("statistics", network.statistics)):
            expected = function(window_features(some, dynamics)).numpy()
            actual = run(points=some)[name]
            assert np.linalg.norm(actual - expected) < 0.01 * np.linalg.norm(expected)


@pytest.mark.parametrize("dynamics", [(), ("pressure", "time")])
def test_training_and_recognition_see_the_same_points(page, dynamics):
    line = segment(page)[0]
    from_record = line_points(decode(encode(line, Labels(0, 0, 0))), dynamics)
    np.testing.assert_allclose(from_record, trajectory(line, dynamics), atol=1e-4)


def test_features_follow_the_shape_and_not_the_points():
    corner = [(0, 0, 0), (2, 0, 0), (2, 2, 0)]
    dense = [(x, 0, 0) for x in np.linspace(0, 2, 9)] + [(2, y, 0) for y in np.linspace(0, 2, 30)]
    few, many = (window_features(window(points), ()) for points in (corner, dense))
    np.testing.assert_allclose(few.features, many.features, atol=1e-3)
    assert float(tf.reduce_sum(few.present)) == pytest.approx(24, abs=1e-3)
    assert np.argmax(few.features[0, :, 2]) == 12  # the turn


def test_other_devices_change_the_points_but_keep_the_shape(page):
    points = np.repeat(window(trajectory(segment(page)[0], ())[:WINDOW_POINTS]), 20, axis=0)
    varied = vary_devices(points, tf.constant([1, 2])).numpy()
    assert len({each.tobytes() for each in varied}) > 15
    distances = np.linalg.norm(varied[:, :, None, :2] - points[0, :, :2], axis=3)
    assert distances.min(axis=2).max() < 0.2


def test_windows_resume_and_favour_writers_with_little_ink(workspace):
    shards = Records.load(workspace / "records").shard_paths(workspace / "records", "train")

    def writers(count, start=0):
        windows = training_windows(shards, np.float32([3, 1, 1]), (), 0, start).take(count)
        return [each.writer for each in windows.as_numpy_iterator()]

    drawn = writers(300)
    assert writers(50, start=250) == drawn[250:]
    assert np.bincount(drawn).argmax() == 0
    assert (np.diff(window_rates([10, 100, 1000])) < 0).all()


def test_a_trained_strokenet_names_its_writers(strokenet, write):
    classifier = Classifier(strokenet)
    assert [classifier.identify(write(n, seed=99)).writer for n in range(3)] == list(
        classifier.writers
    )
    with pytest.raises(DwidError, match="uses time and pressure, which this ink does not have"):
        classifier.identify(Ink.from_strokes(write(0).strokes))


def test_the_bundled_model_is_small_and_sees_shape_alone(page):
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) <= 10_000_000
    elsewhere = replace(page, xy=page.xy * 10 + 1e5, channels={})
    templates = [load_recognizer().specimen(ink).templates.rows for ink in (page, elsewhere)]
    np.testing.assert_allclose(*templates, atol=1e-3)
