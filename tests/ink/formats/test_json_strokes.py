import json

import numpy as np
import pytest

from dwid_tf import InkError
from dwid_tf.segmentation import segment

POINTS = [{"x": 1, "y": 2, "time": 1700000000000}, {"x": 3, "y": 4.5, "time": 1700000000016}]


@pytest.mark.parametrize(
    "content",
    [
        [[point | {"color": "black"} for point in POINTS]],
        [{"color": "black", "points": POINTS}],
        [{"points": POINTS}, {"points": POINTS, "compositeOperation": "destination-out"}],
        [[{"x": 1, "y": 2, "t": 0.5}, {"x": 3, "y": 4.5, "t": 0.516}], []],
        {"strokes": [[[1, 2, 0], [3, 4.5, 16]]]},
    ],
)
def test_every_layout_gives_the_same_ink(read, content):
    (ink,) = read(json.dumps(content), "ink.json")
    assert ink.xy.tolist() == [[1, 2], [3, 4.5]]
    np.testing.assert_allclose(ink.channels["time"], [0, 0.016])


@pytest.mark.parametrize("time", [{}, {"time": 5}])
def test_repeated_points_need_no_time(read, time):
    points = [{"x": x, "y": 1} | time for x in (1, 1, 2)]
    (ink,) = read(json.dumps([{"points": points}]), "ink.json")
    assert list(ink.channels) == list(time)
    assert np.isfinite(segment(ink)[0].ink.xy).all()


def test_pointer_event_angles_are_radians(read):
    point = {"x": 0, "y": 0, "azimuthAngle": np.pi, "altitudeAngle": np.pi / 4}
    (ink,) = read(json.dumps([[point]]), "ink.json")
    assert (ink.channels["azimuth"][0], ink.channels["altitude"][0]) == (180, 45)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[{"x": 1,\n"y": }]]', "line 2: the JSON is malformed"),
        ('[[{"x": NaN, "y": 1}]]', "finite"),
        ('[[{"x": 1, "y": 1}, {"x": 1}]]', "y is missing"),
        ('[[{"x": true, "y": 1}]]', "not a number"),
        ('{"name": "settings"}', "not a list of strokes"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json(read, text, cause):
    with pytest.raises(InkError, match=cause):
        read(text, "ink.json")
