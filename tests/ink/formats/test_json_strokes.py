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
        [{"points": POINTS, "compositeOperation": "destination-out"}, {"points": POINTS}],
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
        ('{"x": [], "y": []}', "there is no ink"),
        ('{"lines": ["a poem"]}', "not a list of strokes"),
        ('{"lines": [[[1, 2]]], "paths": [[[3, 4]]]}', "both 'lines' and 'paths' could be"),
        ('[{"x": [1, 2], "y": [1]}]', "differ in length"),
        (json.dumps([[list(range(20)), list(range(19))]]), "differ in length"),
        ('["image/jsignature;base30", "3E13Z5Y5_1O24Z66"]', "base30"),
        (json.dumps([[[0, 0]] + [[n, 1]] * n for n in range(12)]), "every stroke starts at 0, 0"),
        (
            json.dumps([[[1, 2, 3], [2, 3, 4], [3, 4, 5]]] * 12),
            "could be its points, or its x and y",
        ),
        (json.dumps([[[n, n % 7, n % 5] for n in range(200)]]), "put x and y first"),
        (json.dumps([{"drawing": []}] * 10_001), "10,000 drawings"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json(read, text, cause):
    with pytest.raises(InkError, match=cause):
        read(text, "ink.json")


@pytest.mark.parametrize(
    ("extras", "channels"),
    [
        ([[0.5], [0.7], [0.6], [0.2]], {"pressure": [0.5, 0.7, 0.6, 0.2]}),
        ([[0.5], [0.5], [0.5], [0.5]], {"pressure": [0.5] * 4}),
        ([[0.2], [0.7], [0.2], [0.7]], {"pressure": [0.2, 0.7, 0.2, 0.7]}),
        ([[0], [0.01], [0.2], [0.21]], {"time": [0, 0.01, 0.2, 0.21]}),
        ([[500], [400], [700], [600]], {}),
        (
            [[0.5, 0], [0.6, 10], [0.7, 200], [0.8, 210]],
            {"time": [0, 0.01, 0.2, 0.21], "pressure": [0.5, 0.6, 0.7, 0.8]},
        ),
    ],
)
def test_unnamed_values_are_told_by_how_they_run(read, extras, channels):
    points = [[n, 2 * n, *extra] for n, extra in enumerate(extras)]
    (ink,) = read(json.dumps([points[:2], points[2:]]), "ink.json")
    assert {name: values.tolist() for name, values in ink.channels.items()} == channels
    assert bool(ink.notes) == (not channels)


def test_each_drawing_in_json_lines_is_a_document(read):
    lines = [{"word": "i", "drawing": [[[n, n, n], [0, 5, 9]], [[n], [-3]]]} for n in (1, 2)]
    first, second = read("\r\n".join(map(json.dumps, lines)) + "\r\n", "ink.ndjson")
    assert (first.part, second.part) == ("1", "2")
    assert [stroke.tolist() for stroke in second.strokes] == [[[2, 0], [2, 5], [2, 9]], [[2, -3]]]


def test_the_tick_that_jquery_signature_pad_adds_is_taken_off(read):
    ends = [(5, 5, 5, 6), (5, 6, 8, 9), (20, 5, 20, 6)]
    content = [dict(zip(("mx", "my", "lx", "ly"), each, strict=True)) for each in ends]
    (ink,) = read(json.dumps(content), "ink.json")
    assert [stroke.tolist() for stroke in ink.strokes] == [[[5, 5], [8, 9]], [[20, 5]]]


def line(y):
    return {"penColor": "black", "points": [{"x": x, "y": y} for x in range(0, 50, 5)]}


ACROSS = [{"x": 22, "y": -50}, {"x": 22, "y": 50}]


@pytest.mark.parametrize(
    "eraser",
    [
        {"compositeOperation": "destination-out", "minWidth": 9, "maxWidth": 9, "points": ACROSS},
        {"penColor": "rgb(255, 255, 255)", "minWidth": 9, "maxWidth": 9, "points": ACROSS},
        {"drawMode": False, "strokeWidth": 18, "paths": ACROSS},
        {"tool": "eraser", "size": 18, "points": ACROSS},
    ],
)
def test_an_eraser_cuts_what_lies_under_it_but_nothing_later(read, eraser):
    (ink,) = read(json.dumps([line(0), line(90), eraser, line(10)]), "ink.json")
    ends = [stroke[[0, -1]].ravel().tolist() for stroke in ink.strokes]
    assert ends == [[0, 0, 10, 0], [35, 0, 45, 0], [0, 90, 45, 90], [0, 10, 45, 10]]


def test_erasing_in_turns_agrees_with_the_definition(read):
    draw = np.random.default_rng(0)
    xy, radii = draw.uniform(0, 100, (300, 2)), draw.uniform(1, 12, 300)
    erases = draw.random(300) < 0.3
    content = [
        {"points": [point], "eraser": bool(is_eraser), "brushRadius": radius}
        for point, radius, is_eraser in zip(xy.tolist(), radii, erases, strict=True)
    ]
    covers = np.triu(np.linalg.norm(xy[:, None] - xy, axis=2) < radii) & erases
    (ink,) = read(json.dumps(content), "ink.json")
    np.testing.assert_array_equal(ink.xy, xy[~erases & ~covers.any(axis=1)])


def test_white_on_a_dark_board_is_ink_and_highlighter_is_not(read):
    content = [line(0) | {"penColor": "#fff"}, line(9) | {"tool": "highlighter"}]
    assert set(read(json.dumps(content), "ink.json")[0].xy[:, 1]) == {0}


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ([line(1) | {"compositeOperation": "destination-out"}], "all of it was erased"),
        ([{"tool": "eraser", "points": ACROSS}], "has no width"),
        ([line(20 * n) | {"penColor": "white"} for n in range(1, 9)], "an eraser's or writing"),
    ],
)
def test_erasing_that_leaves_no_certain_ink(read, rest, cause):
    with pytest.raises(InkError, match=cause):
        read(json.dumps([line(0), *rest]), "ink.json")
