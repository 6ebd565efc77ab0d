"""The same writing, in the tables and JSON that different programs make of it."""

import json
import random
import re
from itertools import pairwise

import numpy as np
import pytest

import dwid_tf
from dwid_tf import InkError
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.reading import read_source
from dwid_tf.ink.synthetic import Hand


def table(header, row, between=lambda stroke, following: [], delimiter=","):
    """`row` is given x, y, the stroke's number, the point's number and whether it is the last."""

    def save(strokes):
        rows = [header.split(",")] if header else []
        for n, stroke in enumerate(strokes):
            rows += between(strokes[n - 1], stroke) if n else []
            rows += [row(x, y, n, i, i == len(stroke) - 1) for i, (x, y) in enumerate(stroke)]
        return "".join(delimiter.join(map(str, cells)) + "\n" for cells in rows)

    return save


def events(heading, down, move, up, hover=None):
    def row(x, y, n, i, is_last):
        return x, y, down if i == 0 else up if is_last else move

    return table(f"x,y,{heading}", row, hovering(hover) if hover is not None else lambda *_: [])


def hovering(*cells):
    return lambda a, b: [(*point, *cells) for point in np.linspace(a[-1], b[0], 8)[1:-1]]


def separated(*cells):
    return table("x,y,pressure", lambda x, y, *_: (x, y, 0.5), lambda *_: [cells])


def marked(heading, mark):
    return table(f"x,y,{heading}", lambda x, y, *place: (x, y, mark(*place)))


def as_json(build):
    return lambda strokes: json.dumps(build(strokes))


def columns(stroke):
    return [list(each) for each in zip(*stroke, strict=True)]


def objects(stroke, **more):
    return [{"x": x, "y": y, **more} for x, y in stroke]


def pieces(build):
    return as_json(lambda strokes: [build(a, b) for s in strokes for a, b in pairwise(s)])


def flat(build):
    return as_json(
        lambda strokes: [
            build(x, y, n, i, i == len(stroke) - 1)
            for n, stroke in enumerate(strokes)
            for i, (x, y) in enumerate(stroke)
        ]
    )


SHAPES = {
    "stroke_num": marked("stroke_num", lambda n, *_: n),
    "unknown ids": marked("Strich", lambda n, *_: f"s{n}"),
    "unknown ids beside others": table("word,x,y,z,seg", lambda x, y, n, i, _: (n // 5, x, y, i % 7 + x, n)),
    "ids within a letter": table("letter,x,y,stroke", lambda x, y, n, *_: ((n // 3, n % 3 > 0), x, y, int(n % 3 == 2)), delimiter=";"),
    "id on the first row": marked("stroke", lambda n, i, _: "" if i else n),
    "unknown id on the first row": marked("Strich", lambda n, i, _: "" if i else n),
    "id -1 in the air": table("x,y,stroke", lambda x, y, n, *_: (x, y, n), hovering(-1)),
    "no id in the air": table("x,y,stroke", lambda x, y, n, *_: (x, y, n), hovering("")),
    "id and no pressure in the air": table("x,y,p,stroke", lambda x, y, n, *_: (x, y, 0.5, n), hovering(0, "air")),
    "point counter": marked("index", lambda n, i, _: i),
    "start flag": marked("new_stroke", lambda n, i, _: i == 0),
    "start flag as stroke": marked("stroke", lambda n, i, _: int(i == 0)),
    "start flag as pen": marked("pen", lambda n, i, _: int(i == 0)),
    "end flag": marked("pen_up", lambda n, i, is_last: int(is_last)),
    "end flag as pen": marked("pen", lambda n, i, is_last: int(is_last)),
    "Android": events("state", 0, 2, 1),
    "Android, hovering": events("action", 0, 2, 1, hover=7),
    "Android, by name": events("action", "ACTION_DOWN", "ACTION_MOVE", "ACTION_UP", "ACTION_HOVER_MOVE"),
    "UIKit": events("phase", 0, 1, 3),
    "UIKit, by name": events("state", "began", "moved", "ended"),
    "codes 0, 1, 2": events("status", 0, 1, 2),
    "codes 1, 2, 3": events("status", 1, 2, 3),
    "codes 2, 1, 0": events("status", 2, 1, 0),
    "codes, hovering": events("status", 1, 0, 2, hover=0),
    "pointer events": events("type", "pointerdown", "pointermove", "pointerup", "pointermove"),
    "path commands": events("command", "M", "L", "L"),
    "up repeats the last point": table("x,y,state", lambda x, y, n, i, _: (x, y, 2 if i else 0), lambda a, _: [(*a[-1], 1)]),
    "0 is down, by pressure": table("x,y,p,state", lambda x, y, *_: (x, y, 0.5, 0), hovering(0, 1)),
    "blank rows": separated(),
    "empty cells": separated("", "", ""),
    "NaN rows": separated("NaN", "NaN", "NaN"),
    "-1 rows": separated(-1, -1, 1),
    "captions": separated("# next stroke"),
    "repeated headers": separated("x", "y", "pressure"),
    "double spacing": lambda strokes: separated()(strokes).replace("\n", "\r\r\n"),
    "rows of segments": lambda strokes: "x1,y1,x2,y2\n" + "".join("{},{},{},{}\n".format(*a, *b) for s in strokes for a, b in pairwise(s)),
    "Quick, Draw!": as_json(lambda strokes: {"word": "a", "drawing": [columns(s) for s in strokes]}),
    "Quick, Draw! with time": as_json(lambda strokes: [[*columns(s), list(range(len(s)))] for s in strokes]),
    "jSignature": as_json(lambda strokes: [dict(zip("xy", columns(s), strict=True)) for s in strokes]),
    "jQuery UI Signature": as_json(lambda strokes: {"lines": strokes}),
    "react-canvas-draw": as_json(lambda strokes: {"lines": [{"points": objects(s), "brushRadius": 2} for s in strokes], "width": 9}),
    "react-sketch-canvas": as_json(lambda strokes: [{"drawMode": True, "paths": objects(s)} for s in strokes]),
    "flat strokes": as_json(lambda strokes: [np.ravel(s).tolist() for s in strokes]),
    "flat strokes with pressure": as_json(lambda strokes: [{"points": [v for p in s for v in (*p, 0.5)]} for s in strokes]),
    "a string in a record": as_json(lambda strokes: {"id": 1, "data": {"signature": json.dumps({"lines": strokes})}}),
    "encoded twice": as_json(json.dumps),
    "a stroke to a line": lambda strokes: "\n".join(json.dumps(objects(s)) for s in strokes),
    "pairs": pieces(lambda a, b: [a, b]),
    "pairs in columns": pieces(lambda a, b: columns([a, b])),
    "jQuery Signature Pad": pieces(lambda a, b: {"lx": b[0], "ly": b[1], "mx": a[0], "my": a[1]}),
    "four numbers": pieces(lambda a, b: [*a, *b]),
    "from and to": pieces(lambda a, b: dict(zip(("from", "to"), objects([a, b]), strict=True))),
    "points with ids": flat(lambda x, y, n, *_: {"x": x, "y": y, "strokeId": n}),
    "points with events": flat(lambda x, y, n, i, _: {"offsetX": x, "offsetY": y, "type": "mousemove" if i else "mousedown"}),
    "points with a flag": flat(lambda x, y, n, i, is_last: [x, y, int(is_last)]),
    "points with a rare key": flat(lambda x, y, n, i, is_last: {"x": x, "y": y} | ({"end": True} if is_last else {})),
    "points with numbers": flat(lambda x, y, n, *_: [x, y, n]),
    "points with nulls": as_json(lambda strokes: [p for s in strokes for p in (*objects(s), None)]),
    "one object of columns": as_json(lambda strokes: dict(zip(("x", "y", "stroke"), columns([(*p, n) for n, s in enumerate(strokes) for p in s]), strict=True))),
}  # fmt: skip

UNREADABLE = {
    "no lifts in a table": (marked("pressure", lambda *_: 0.5), "nothing says where the pen lifts"),
    "no lifts in JSON": (as_json(lambda strokes: [[p for s in strokes for p in s]]), "nothing says where"),
    "time without gaps": (lambda strokes: json.dumps([[[*p, 8 * n] for n, p in enumerate(np.concatenate(strokes).tolist())]]), "no gaps in time"),
    "ids of words only": (marked("word", lambda n, *_: n // 12), "nothing says where"),
    "unknown contact": (table("x,y,k", lambda x, y, *_: (x, y, 1), hovering(0)), "name it pen_down or pen_up"),
    "unknown codes": (table("x,y,state", lambda x, y, *_: (x, y, 4), hovering(5)), "which values of 'state'"),
    "a width named stroke": (table("x,y,stroke", lambda x, y, *_: (x, y, x + y)), "a stroke of their own"),
    "bare pressure as status": (table("", lambda x, y, n, i, _: (x, y, i, 300 + i), delimiter=" "), "which values of 'status'"),
    "moves": (lambda strokes: json.dumps(np.diff(np.concatenate(strokes), axis=0).tolist()), "running sums"),
}  # fmt: skip


@pytest.fixture(scope="module")
def strokes():
    written = Hand.numbered(3).write(lines=1).strokes
    return [stroke.round(2).tolist() for stroke in written if len(stroke) > 2]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_strokes(read, strokes, shape):
    (ink,) = read(SHAPES[shape](strokes), "ink.txt", y_axis="down")
    assert [stroke.tolist() for stroke in ink.strokes] == strokes


@pytest.mark.parametrize("shape", UNREADABLE)
def test_what_cannot_be_known_is_refused_with_its_cause(read, strokes, shape):
    save, cause = UNREADABLE[shape]
    with pytest.raises(InkError, match=cause):
        read(save(strokes), "ink.txt")


def test_a_wrong_value_in_any_shape_gives_sound_ink_or_a_message(strokes):
    draw, outcomes = random.Random(0), set()
    wrong = ["", "null", "[]", "{}", "[[]]", '"a"', "true", "-1", "0", "1e308", "NaN", "1.234"]
    for save in SHAPES.values():
        text = save([stroke[:4] for stroke in strokes[:3]])
        values = list(re.finditer(r"\[[^][]*\]|\{[^{}]*\}", text)) + list(
            re.finditer(r"[\w.]+", text)
        )
        for value in draw.choices(values, k=25):
            mutant = text[: value.start()] + draw.choice(wrong) + text[value.end() :]
            try:
                (ink,) = read_source(Source(mutant.encode(), "ink.txt"))
                outcomes.add(ink.stroke_starts[0] == 0 and all(map(len, ink.strokes)))
            except InkError:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_bare_columns_may_part_their_strokes_with_blank_lines(read, strokes):
    text = table("", lambda x, y, *_: (x, y), lambda *_: [()], " ")(strokes)
    (ink,) = read(text, "ink.txt", columns=("x", "y"), y_axis="down")
    assert [stroke.tolist() for stroke in ink.strokes] == strokes


def test_a_stray_blank_row_lifts_no_pen(read):
    assert len(read("x,y\n1,1\n2,2\n\n3,3\n4,4\n", "ink.csv")[0].strokes) == 1


def test_lifts_that_time_shows_are_left_for_segmentation(read, strokes):
    text = marked("t", lambda n, i, _: 5000 * n + 8 * i)(strokes)
    assert len(read(text, "ink.csv")[0].xy) == sum(map(len, strokes))


def test_the_reported_files(samples):
    folder = samples.parent / "reported"
    if not folder.is_dir():
        pytest.skip("there are no reported files beside the samples")
    (clean,) = dwid_tf.read(folder / "clean.json")
    names = """quickdraw_columns.json per_segment.json segments_lx_mx.json jsignature_native.json
        kbwood_lines.json xyp_triples.json pad_erased_then_rewritten.json stroke_num.csv
        blank_rows.csv android_state.csv id_on_first_row.csv radians.csv thousands.csv"""
    inks = {name.split(".")[0]: dwid_tf.read(folder / name)[0] for name in names.split()}
    for name, ink in inks.items():
        scale, tolerance = (10, 0.051) if name == "thousands" else (1, 0)
        np.testing.assert_allclose(ink.xy / scale, clean.xy, atol=tolerance, err_msg=name)
        np.testing.assert_array_equal(ink.stroke_starts, clean.stroke_starts, err_msg=name)
    assert list(inks["xyp_triples"].channels) == ["pressure"]
    assert inks["radians"].channels["azimuth"][0] == pytest.approx(np.degrees(0.8))
    with pytest.raises(InkError, match="erased"):
        dwid_tf.read(folder / "pad_all_erased.json")
