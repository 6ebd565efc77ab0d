import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwid_tf
from dwid_tf import Gallery, Ink
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.segmentation import segment
from dwid_tf.segmentation.heights import stroke_height
from dwid_tf.segmentation.profile import profile, turned
from dwid_tf.segmentation.tidying import rotated, tidy
from dwid_tf.segmentation.tidying.orientation import ORIENTATIONS
from dwid_tf.segmentation.tidying.sampling import with_curves


def shapes(ink):
    return np.concatenate([line.ink.xy for line in segment(ink)])


def path(*corners):
    steps = pairwise(corners)
    return np.concatenate(
        [np.linspace(a, b, int(np.hypot(*np.subtract(a, b))) + 2) for a, b in steps]
    )


def denser(stroke, times):
    places = np.linspace(0, len(stroke) - 1, times * len(stroke))
    return np.column_stack([np.interp(places, np.arange(len(stroke)), axis) for axis in stroke.T])


def test_clean_ink_is_not_changed(page):
    tidied = tidy(page)
    assert tidied.notes == ()
    np.testing.assert_array_equal(np.concatenate([line.ink.xy for line in tidied.lines]), page.xy)


@pytest.mark.parametrize("orientation", ORIENTATIONS[1:])
def test_every_orientation_is_set_upright_with_a_note(page, caplog, orientation):
    ink = rotated(page, orientation.quarters * np.pi / 2, orientation.flipped)
    np.testing.assert_allclose(profile(ink, 9), turned(profile(page, 9), *orientation), atol=1e-6)
    np.testing.assert_allclose(shapes(replace(ink, source="a.json")), shapes(page), atol=1e-9)
    assert "a.json: the writing looks" in caplog.text


def test_what_is_declared_is_not_second_guessed(read, page):
    def undone(ink, **options):
        tidied = tidy(read(dwid_tf.to_inkml(ink), **options)[0])
        return tidied.flipped, round(np.degrees(tidied.turn)) % 360

    sideways = rotated(page, np.pi / 2)
    assert undone(page.flipped()) == (True, 0)
    assert undone(replace(page.flipped(), declared="y axis")) == (False, 0)
    assert undone(replace(sideways, declared="y axis")) == (False, 270)
    assert undone(replace(sideways, declared="upright")) == (False, 0)
    assert undone(sideways, y_axis="down") == (False, 0)


@settings(max_examples=20)
@given(st.floats(-180, 180), st.booleans(), st.integers(0, 3))
def test_any_tilt_is_levelled_and_the_slant_kept(write, degrees, flipped, hand):
    page = write(hand, lines=2)
    lines = tidy(rotated(page, np.radians(degrees), flipped)).lines
    assert len(lines) == 2
    before, after = page.steps @ (1, 1j), np.concatenate([x.ink.steps for x in lines]) @ (1, 1j)
    turns = np.degrees(np.angle(after * before.conj()))[before != 0]
    assert np.abs(turns).max() < 4


def test_a_line_that_slopes_alone_is_levelled_and_drawn_where_it_was(write):
    top, bottom = write(0, lines=3), rotated(write(0, 1, lines=1), 0.12)
    ink = Ink.from_strokes([*top.strokes, *(stroke + (0, 170) for stroke in bottom.strokes)])
    line = segment(ink)[-1]
    assert abs(np.polyfit(*line.ink.xy.T, 1)[0]) < 0.02
    upright = rotated(line.given, tidy(ink).turn)
    np.testing.assert_allclose(line.on_page(line.ink.xy), upright.xy, atol=1e-9)


@pytest.mark.parametrize("points", [2, 5])
def test_segments_are_chained_and_lines_name_their_strokes_in_the_file(page, points):
    pieces = [s[n : n + points] for s in page.strokes for n in range(0, len(s) - 1, points - 1)]
    ink = Ink.from_strokes(pieces)
    assert [n for line in segment(ink) for n in line.strokes] == list(range(len(pieces)))
    assert "joined" in tidy(ink).notes[0]
    assert sum(len(line.ink.xy) for line in segment(ink)) == pytest.approx(len(page.xy), abs=10)


def test_gaps_in_time_are_pen_lifts_unless_the_pen_rested(page):
    np.testing.assert_allclose(shapes(replace(page, stroke_starts=np.array([0]))), shapes(page))
    rests = 0.5 * np.cumsum(np.arange(len(page.xy)) % 50 == 7)
    resting = replace(page, channels={"time": page.channels["time"] + rests})
    assert sum(len(line.ink.strokes) for line in segment(resting)) == len(page.strokes)


@pytest.mark.parametrize(("times", "noise", "grid"), [(12, 0.06, 0.001), (3, 0, 1), (12, 0.3, 1)])
def test_noise_and_pixels_do_not_upset_the_size(page, times, noise, grid):
    draw = np.random.default_rng(0)
    strokes = (draw.normal(denser(stroke, times), noise) for stroke in page.strokes)
    lines, clean = (
        segment(Ink.from_strokes(np.round(s / grid) * grid for s in strokes)),
        segment(page),
    )
    assert [x.letters for x in lines] == pytest.approx([x.letters for x in clean], rel=0.15)
    assert lines[0].stroke_height * lines[0].height == pytest.approx(stroke_height(page), rel=0.15)


def test_sparse_points_are_joined_by_curves():
    angles = np.linspace(0, 2 * np.pi, 9)
    octagon = Ink.from_strokes([np.column_stack([np.cos(angles), np.sin(angles)]), [(5, 5)]])
    circle, dot = with_curves(octagon, unit=1).strokes
    assert dot.tolist() == [[5, 5]]
    assert len(circle) > 30
    np.testing.assert_allclose(np.hypot(*circle[7:-7].T), 1, atol=0.02)


DRAWINGS = {
    "underline": [path((0, 9), (150, 11))],
    "strike-out": [path((20, 44), (120, 42))],
    "ruled by a tool": [[(0, 20), (400, 20)]],
    "box": [path((-20, -30), (450, -30), (450, 20), (-20, 20), (-20, -30))],
    "arrow": [path((500, 0), (500, 100)), path((493, 90), (500, 100), (507, 90))],
    "scribble": [path(*[(30 + 2 * n, 85 + 25 * (n % 2)) for n in range(30)])],
    "axes with ticks": [
        path((500, 0), (500, 120), (700, 120)),
        *(path((x, 115), (x, 125)) for x in range(520, 700, 30)),
    ],
}


@pytest.mark.parametrize("name", DRAWINGS)
def test_what_is_drawn_is_set_aside(page, name):
    ink = Ink.from_strokes([*page.strokes, *DRAWINGS[name]])
    np.testing.assert_allclose(shapes(ink), shapes(page))
    assert tidy(ink).notes == ("rules, figures or scribbles were set aside",)


def test_a_signature_keeps_its_flourish(write):
    signature = Ink.from_strokes([*write(0).strokes[:4], path((0, 8), (90, 4))])
    assert len(segment(signature)[0].strokes) == 5


def test_a_gallery_names_a_turned_page_and_stores_ink_as_it_was_given(tmp_path, write):
    gallery, sideways = Gallery(tmp_path / "g.db"), rotated(write(0), np.pi / 2)
    gallery.enroll("a", sideways)
    gallery.enroll("b", write(1))
    np.testing.assert_array_equal(gallery.ink(1).xy, sideways.xy)
    assert gallery.identify(write(0, 9).flipped()).writer == "a"


def test_the_commands_say_what_was_done(dwid, page, tmp_path):
    (file := tmp_path / "a.inkml").write_bytes(dwid_tf.to_inkml(page.flipped()))
    assert "upside down" in dwid("inspect", file, f"--plot={tmp_path}/a.png")[0]
    assert "upside down" in json.loads(dwid("inspect", file, "--json")[0])["tidied"][0]
    warned = dwid("enroll", f"--gallery={tmp_path}/g.db", "--writer=a", file)[1]
    assert warned.count("a.inkml: the writing looks upside down") == 1


@pytest.mark.parametrize("name", ["rotated_90", "inklist_y_up", "no_pen_lifts"])
def test_reported_files_give_the_clean_lines(samples, name):
    ink, clean = (dwid_tf.read(samples.parent / f"reported/{n}.json")[0] for n in (name, "clean"))
    np.testing.assert_allclose(shapes(ink), shapes(clean), atol=0.01)
    assert tidy(ink).notes


@pytest.mark.parametrize("manifest", ["iam-pages", "chinese", "poh-wide"])
def test_real_pages_of_each_script_are_set_upright(corpora, manifest):
    for number, row in enumerate(reporting_rows(corpora, manifest)[:240:30]):
        ink = Ink.from_strokes(dwid_tf.read(row.path)[0].strokes)
        tidied = tidy(rotated(ink, number * np.pi / 2, flipped=number > 3))
        assert tidied.flipped == (number > 3)
        assert np.cos(tidied.turn + number * np.pi / 2 * (-1 if tidied.flipped else 1)) > 0.9


def test_letters_that_follow_one_another_leftwards_are_not_mirrored(corpora):
    """As in Hebrew, which no model covers: each stroke is as in Latin, but the line runs left."""
    for row in reporting_rows(corpora, "iam-pages")[::40]:
        strokes = dwid_tf.read(row.path)[0].strokes
        tidied = tidy(Ink.from_strokes(s - (2 * np.median(s[:, 0]), 0) for s in strokes))
        assert not tidied.flipped
        assert np.cos(tidied.turn) > 0.9
