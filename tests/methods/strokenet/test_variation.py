import numpy as np
import pytest

from dwid_tf import DwidError, Ink
from dwid_tf.methods.registry import task_for
from dwid_tf.methods.strokenet.apps import imitate_apps
from dwid_tf.methods.strokenet.points import WINDOW_POINTS, padded, trajectory
from dwid_tf.methods.strokenet.variants import as_variants
from dwid_tf.models.recipe import Recipe, RunOptions, StrokeNetRecipe
from dwid_tf.scoring.projection import fit_projection
from dwid_tf.scoring.templates import Templates, Writer
from dwid_tf.segmentation import segment


def strokes(points):
    """Without the padding."""
    ink = Ink.from_strokes(np.split(points[:, :2], np.flatnonzero(points[:, 2])))
    return ink.select(np.arange(np.flatnonzero(ink.step_lengths)[-1] + 1)).strokes


@pytest.fixture
def windows(page):
    return np.repeat(padded(trajectory(segment(page)[0], ())[:200])[None, :WINDOW_POINTS], 60, 0)


def test_apps_move_points_a_little_and_keep_the_pen_lifts(windows):
    changed = imitate_apps(windows, 0, share=0.7)
    assert len({each.tobytes() for each in changed}) > 40
    np.testing.assert_array_equal(changed[..., 2], windows[..., 2])
    distances = np.linalg.norm(changed[:, :, None, :2] - windows[0, :, :2], axis=3).min(axis=2)
    assert 0.05 < distances.max() < 0.4


def test_a_reversed_variant_has_the_same_strokes_backwards(windows):
    changed, variants = as_variants(windows, 0)
    np.testing.assert_array_equal(changed[variants == 0], windows[variants == 0])
    forwards, backwards = strokes(windows[0]), strokes(changed[variants == 3][0])
    for before, after in zip(forwards, backwards[::-1], strict=True):
        np.testing.assert_array_equal(before, after[::-1])


def test_variants_are_further_writers_in_training_alone(workspace):
    recipe = Recipe("strokenet", strokenet=StrokeNetRecipe(add_variants=True))
    task = task_for(workspace / "records", recipe, RunOptions())
    batch = next(iter(task.batches()))
    assert 0.3 < np.mean(batch.writer.numpy() >= task.writers) < 0.7
    scores = task.network()(batch.inputs)
    assert task.logits(scores, batch.writer).shape == (100, 8 * task.writers)
    assert task.logits(scores).shape == (100, task.writers)
    with pytest.raises(DwidError, match="takes no dynamics"):
        StrokeNetRecipe(dynamics=("time",), add_variants=True)


def test_the_projection_ignores_the_nuisance():
    draw = np.random.default_rng(0)
    means, nuisance = draw.normal(size=(20, 40)), draw.normal(size=(3, 40))
    writers = [Writer([Templates(draw.normal(m, 1, (8, 40)), np.ones(8))]) for m in means]
    assert np.abs(nuisance @ fit_projection(writers)[1]).max() > 0.1
    np.testing.assert_allclose(nuisance @ fit_projection(writers, nuisance)[1], 0, atol=1e-9)
