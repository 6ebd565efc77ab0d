from dataclasses import replace

import numpy as np
import pytest

from dwid_tf import Ink, InkError
from dwid_tf.methods.spdf.histograms import BEST, PAPER, TYPED
from dwid_tf.methods.spdf.strokes import Stroke, stroke_types
from dwid_tf.segmentation import Line, segment
from dwid_tf.segmentation.corners import segment_starts

ARC = [(np.sin(angle), -np.cos(angle)) for angle in np.linspace(0, 3, 40)]


def line(points, **channels):
    """One stroke, in line heights."""
    ink = replace(
        Ink.from_strokes([points]), channels={k: np.array(v, float) for k, v in channels.items()}
    )
    return Line(ink, segment_starts(ink, 1 / 27), np.array([0]))


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        ([(0, 0), (1, 0.1)], "HORIZONTAL"),
        ([(0, 0), (0, 1)], "VERTICAL"),
        ([(0, 0), (-1, 1)], "LEFT_FALLING"),
        ([(0, 0), (1, 1)], "RIGHT_FALLING"),
        ([(0, 0), (0.05, 0.05)], "DOT"),
        ([(0, 0), (1, -1)], "RISING"),
        ([(0, 0), (0, 1), (-0.2, 0.8)], "VERTICAL HOOK"),
        (ARC, "TURNING_CLOCKWISE"),
        (ARC[::-1], "TURNING_ANTICLOCKWISE"),
        ([(0, 0), (-1, 0), (-1, -1)], "LEFTWARD UPWARD"),
        ([(0, 0), (-1, -1)], "LEFT_RISING"),
        ([(0, 0), (0.001, 0)], "FALSE"),
    ],
)
def test_stroke_types(points, expected):
    types = dict.fromkeys(stroke_types(line(points)))
    assert " ".join(Stroke(each).name for each in types) == expected


def test_pressure_tells_connections_and_hover_from_strokes():
    zigzag = [(0, 0), (0.5, 0), (1, 0), (0.5, 0.5), (0, 1), (0.5, 1), (1, 1)]
    joined = line(zigzag, pressure=[1, 1, 1, 0.1, 0.1, 1, 1])
    assert stroke_types(joined).tolist() == [1, 1, 1, 0, 0, 1, 1]
    strokes = [[(0, 0, 1), (1, 0, 1)], [(0, 1, 0), (1, 1, 0)]]
    ink = Ink.from_strokes(strokes, ("x", "y", "pressure"))
    hovering = replace(joined, ink=ink, segment_starts=ink.stroke_starts)
    assert stroke_types(hovering).tolist() == [Stroke.HORIZONTAL] * 2 + [Stroke.FALSE] * 2


def test_no_value_is_lost_past_a_range():
    x = np.array([0, 1, 2, 900, 1800, 9000])
    wild = line(
        np.column_stack([x, 0 * x]),
        time=np.arange(6) / 100,
        pressure=np.linspace(0, 1, 6),
        azimuth=x / 25,
        altitude=x / 100,
    )
    for setup in (PAPER, TYPED):
        parts = setup.split(setup.count(wild))
        assert [part.shape for part in parts] == [(12, 64), (12, 30), (12, 18), (12, 18)]
        assert [part.sum() for part in parts] == [5] * 4
    azimuth, altitude = TYPED.features[2:]
    assert azimuth.bin_of(np.array([-10, 370])).tolist() == [17, 0]
    assert altitude.bin_of(np.array([-10, 100])).tolist() == [0, 17]


def test_velocity_needs_no_unit_of_length_but_in_the_papers_setup(page):
    small, large = (segment(ink)[0] for ink in (page, replace(page, xy=page.xy * 64)))
    np.testing.assert_array_equal(BEST.count(small), BEST.count(large))
    assert (PAPER.count(small) != PAPER.count(large)).any()


def test_constant_channels_count_as_missing(page):
    flat = replace(page, channels=dict(page.channels) | {"pressure": np.full(len(page.xy), 0.5)})
    assert [part.any() for part in TYPED.split(TYPED.count(segment(flat)[0]))] == [
        False,
        True,
        False,
        False,
    ]
    with pytest.raises(InkError, match="needs time, pressure, azimuth or altitude"):
        BEST.count(segment(replace(flat, channels={"pressure": flat.channels["pressure"]}))[0])
