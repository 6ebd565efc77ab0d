from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from dwid_tf import Ink, read
from dwid_tf.experiments.corpora import reference_rows
from dwid_tf.methods.screening import Screening
from dwid_tf.segmentation import segment

PATTERNS = ("zigzag", "waves", "loops", "arches", "circles", "hatching", "crosses")


def doodle(kind, seed):
    """A pattern as a hand draws it: uneven, slanted, wandering, shaky, and with pen lifts."""
    draw = np.random.default_rng(seed)
    swings, points = draw.integers(40, 70), draw.choice([6, 12, 25])
    unevenness = draw.uniform(0.1, 0.7)
    heights, widths = draw.uniform(1 - unevenness, 1 + unevenness, (2, swings + 1))
    lefts, ends = (draw.uniform(0.2, 1) * widths).cumsum(), np.arange(swings + 1)
    t = np.arange(swings * points) / points
    x, size, own = np.interp(t, ends, lefts), np.interp(t, ends, heights) / 2, t.astype(int)
    sine, cosine = size * np.sin(np.pi * t), size * np.cos(np.pi * t)
    down, lean = (t % 1 - 0.5) * heights[own], draw.normal(0, 0.1, swings)[own]
    usual = draw.choice([5, 8, 14, 100])
    x, y, swings_in_stroke = {
        "zigzag": (x, np.interp(t, ends, (-1) ** ends * heights / 2), usual),
        "waves": (x, cosine, usual),
        "loops": (x / 2 + sine * draw.uniform(0.5, 1) * draw.choice([-1, 1]), cosine, usual),
        "arches": (x, 2 * size * np.abs(np.sin(np.pi * t / 2)) * draw.choice([-1, 1]), usual),
        "circles": (t // 2 * 1.5 + sine, cosine, 2),
        "hatching": (lefts[own] + down * lean, down, 1),
        "crosses": (lefts[own] + down * (lean + 0.7 * (-1) ** own), down, 1),
    }[kind]
    xy = 50 * np.column_stack([x + y * draw.uniform(-0.6, 0.6), y + 0.15 * np.sin(t / 7)])
    xy += gaussian_filter1d(draw.normal(0, 0.4 * points**0.5, xy.shape), points / 6, axis=0)
    step = swings_in_stroke * points
    return Ink.from_strokes(np.split(xy.round(draw.choice([0, 2])), range(step, len(xy), step)))


def objection(ink):
    return Screening.of(segment(ink)).objection


@pytest.mark.parametrize("kind", PATTERNS)
def test_an_uneven_pattern_is_not_writing(kind):
    objections = [objection(doodle(kind, seed)) for seed in range(25)]
    assert all(objections)


@pytest.mark.parametrize("kind", ["zigzag", "waves", "loops", "hatching"])
def test_nor_is_one_that_runs_down_the_page(kind):
    inks = (doodle(kind, seed) for seed in range(10))
    assert all(objection(replace(ink, xy=ink.xy[:, ::-1])) for ink in inks)


def test_writing_whose_strokes_were_cut_up_is_no_pattern(write):
    strokes = write(0, lines=1).strokes
    pieces = (stroke[at : at + 3] for stroke in strokes for at in range(0, len(stroke) - 1, 2))
    assert objection(Ink.from_strokes(pieces)) != "scribble"


def test_synthetic_writing_passes(write):
    assert not any(objection(write(hand, lines=1)) for hand in range(10))


@pytest.mark.parametrize("manifest", ["iam-lines", "chinese", "poh"])
def test_real_writing_is_no_scribble(corpora, manifest):
    rows = reference_rows(corpora, manifest)
    inks = (ink for row in rows[:: len(rows) // 30] for ink in read(row.path))
    assert "scribble" not in map(objection, inks)
