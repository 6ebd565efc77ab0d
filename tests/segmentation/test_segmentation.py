import csv
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dwid_tf
from dwid_tf import Ink
from dwid_tf.ink.synthetic import Hand
from dwid_tf.segmentation import Segmentation, segment
from dwid_tf.segmentation.corners import bending_values, segment_starts
from dwid_tf.segmentation.lines import find_lines
from dwid_tf.segmentation.resampling import resample
from dwid_tf.segmentation.tidying.spikes import remove_spikes

coordinates = st.floats(-1e9, 1e9)
any_strokes = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1), min_size=1)


def cuts(ink):
    lines = segment(ink)
    assert lines
    return [(each.segment_starts.tolist(), each.character_starts.tolist()) for each in lines]


def test_bending_value_is_equation_7():
    corner = Ink.from_strokes([[(0, 0), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3)]])
    assert bending_values(corner).tolist() == [0, 0, 0.25, 0.5, 0.25, 0, 0]
    assert segment_starts(corner, spacing=1).tolist() == [0, 3]


def test_a_noisy_straight_stroke_has_no_corner():
    noise = np.random.default_rng(0).normal(0, 0.05, 200)
    ink = Ink.from_strokes([np.column_stack([np.arange(200), noise])])
    assert segment_starts(ink, spacing=1).tolist() == [0]


@pytest.mark.parametrize("where", [[0], [9], [9, 10], [-1]])
def test_spikes_are_removed(page, where):
    strokes = [stroke.copy() for stroke in page.strokes]
    longest = max(strokes, key=len)
    longest[where] = (5000, -3000)
    cleaned = remove_spikes(Ink.from_strokes(strokes))
    assert len(cleaned.xy) == len(page.xy) - len(where)
    assert len(cleaned.strokes) == len(strokes)
    assert cleaned.xy.max() < 1000


def test_a_missed_pen_lift_is_not_drawn(page):
    first, *middle, last = page.strokes
    cleaned = remove_spikes(Ink.from_strokes([*middle, np.concatenate([first, last])]))
    assert (len(cleaned.strokes), len(cleaned.xy)) == (len(page.strokes), len(page.xy))


@pytest.mark.parametrize("slope", [0, 0.12, -0.12])
def test_lines_may_slope(page, slope):
    assert len(find_lines(replace(page, xy=page.xy @ [[1, slope], [0, 1]]))) == 4


def test_a_late_dot_joins_its_own_line(page):
    dot = page.strokes[3][:1] - (0, 8)
    before, after = find_lines(page), find_lines(Ink.from_strokes([*page.strokes, dot]))
    assert [len(a.xy) - len(b.xy) for a, b in zip(after, before, strict=True)] == [1, 0, 0, 0]


def test_a_page_is_cut_as_its_lines_are(page):
    assert cuts(page) == [cut for line in find_lines(page) for cut in cuts(line)]


@settings(max_examples=15)
@given(st.floats(1e-4, 1e4), st.floats(-1e3, 1e3), st.integers(0, 5))
def test_units_and_origin_do_not_matter(scale, shift, hand):
    ink = Hand.numbered(hand).write(lines=2, words=3)
    assert cuts(replace(ink, xy=(ink.xy + shift) * scale)) == cuts(ink)


def test_right_to_left_is_cut_as_left_to_right(page):
    assert cuts(replace(page, xy=page.xy * (-1, 1))) == cuts(page)


@pytest.mark.parametrize("ratio", [1, 1.3])
def test_characters_are_as_wide_as_the_ratio_allows(page, ratio):
    lines = segment(page, Segmentation(ratio))
    assert len(lines) == 4
    for line in lines:
        pieces = np.split(line.ink.xy[:, 0], line.segment_starts[line.character_starts[1:]])
        widths = np.array([np.ptp(piece) for piece in pieces])
        assert widths.max() <= ratio
        assert np.median(widths) > 0.7 * ratio


@pytest.mark.parametrize("strokes", [[[(5, 5)]], [[(1, 1), (1, 1)]], [[(0, 0)], [(9, 3)]]])
def test_dots_make_no_line(strokes):
    assert segment(Ink.from_strokes(strokes)) == []


@given(any_strokes)
def test_any_ink_gives_finite_ordered_cuts(strokes):
    for line in segment(Ink.from_strokes(strokes)):
        assert np.isfinite(line.ink.xy.astype(np.float32)).all()
        assert set(line.ink.stroke_starts) <= set(line.segment_starts)
        assert line.segment_starts[-1] < len(line.ink.xy)
        assert line.character_starts[0] == 0
        assert (np.diff(line.character_starts) > 0).all()


def test_every_length_resamples_to_its_exact_count():
    for length in range(1, 601):
        even, _ = resample(Ink.from_strokes([[(0, 0), (0.5, 0)] + [(1, 0)] * 5]), 1 / length)
        np.testing.assert_allclose(even.xy[:, 0], np.linspace(0, 1, length + 1), atol=1e-12)


def test_a_wild_point_does_not_make_resampling_explode():
    even, _ = resample(Ink.from_strokes([[(0, 0), (1, 1), (1e11, 0), (2, 2)]]), 0.1)
    assert len(even.xy) < 500


def test_real_pages_have_their_transcribed_lines(corpora):
    rows = list(csv.DictReader((corpora / "iam-pages.csv").read_text().splitlines()))[::25]
    right = segments = characters = 0
    for row in rows:
        lines = segment(dwid_tf.read(corpora / row["path"])[0])
        right += len(lines) == (corpora / row["path"]).read_bytes().count(b"<TextLine ")
        segments += sum(len(line.segment_starts) for line in lines)
        characters += sum(len(line.character_starts) for line in lines)
    assert right / len(rows) > 0.95
    assert 5 < segments / characters < 10


def test_isolated_chinese_characters_make_rows(samples):
    (ink,) = dwid_tf.read(samples / "casia_pot/001_records_1000-1019.pot")
    (line,) = segment(ink)
    assert 12 <= len(line.character_starts) <= 30
