from dataclasses import replace

import numpy as np
import pytest

import dwid_tf
from dwid_tf import DwidError, Gallery, Ink
from dwid_tf.ink.layout import stack
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.segmentation.lines import find_lines

T = np.linspace(0, 1, 2000)
SCRIBBLES = {
    "shading": np.column_stack([np.sin(150 * T) + T, 3 * np.sin(150 * T)]),
    "circles": np.column_stack([np.cos(120 * T) * (1 + T), np.sin(120 * T)]),
    "zigzag": np.column_stack([40 * T, np.abs(30 * T % 1 - 0.5) * 4]),
    "underline": np.column_stack([900 * T[::4], np.random.default_rng(0).normal(0, 0.6, 500)]),
    "noise": np.random.default_rng(0).uniform(0, 100, (200, 2)),
}


@pytest.fixture(scope="module")
def real(corpora, tmp_path_factory):
    """A gallery of five real writers, and the test pages of those and five more."""
    rows = read_manifest(corpora / "iam-pages.csv")[:80]
    writers = list(dict.fromkeys(row.writer for row in rows))
    gallery, pages = Gallery(tmp_path_factory.mktemp("real") / "g.db"), []
    for row in rows:
        if row.split == "test":
            pages += dwid_tf.read(row.path)
        elif row.writer in writers[:5]:
            gallery.enroll(row.writer, dwid_tf.read(row.path))
    return (
        gallery,
        [p for p in pages if p.writer in writers[:5]],
        [p for p in pages if p.writer in writers[5:]],
    )


def test_real_writers_are_named_and_strangers_are_not(real):
    gallery, own, strangers = real
    assert np.mean([gallery.identify(page).writer == page.writer for page in own]) >= 0.9
    assert np.mean([gallery.identify(page).reason == "unknown" for page in strangers]) >= 0.95
    assert not any(gallery.identify(page).replay for page in own)


def test_identify(gallery, write):
    result = gallery.identify(write(1, 9))
    assert (result.writer, result.reason, result.mixed, result.replay) == ("b", None, False, False)
    assert [candidate.writer for candidate in result.ranking] == ["b", "a"]
    assert result.ranking[0].score >= result.threshold > result.ranking[1].score
    assert [line.log10_lr > 0 for line in result.lines] == [True] * 4


def test_a_stranger_is_unknown_and_so_is_anyone_at_a_strict_enough_rate(gallery, write):
    assert gallery.identify(write(2)).reason == "unknown"
    strict = gallery.identify(write(0, 9), false_accept_rate=1e-200)
    assert (strict.writer, strict.ranking[0].writer) == (None, "a")
    with pytest.raises(DwidError, match="between 0 and 1"):
        gallery.identify(write(0, 9), false_accept_rate=5)


def test_the_threshold_rises_with_the_gallery_and_with_a_stricter_rate(gallery, write):
    before = gallery.identify(write(0, 9)).threshold
    assert gallery.identify(write(0, 9), 0.001).threshold == pytest.approx(before + 1)
    for hand in range(2, 12):
        gallery.enroll(str(hand), write(hand))
    assert gallery.identify(write(0, 9)).threshold > before


def test_verify_and_compare(gallery, write):
    assert [gallery.verify(name, write(0, 9)).decision for name in "ab"] == ["same", "different"]
    assert gallery.verify("a", write(0, 9), 1e-200).reason == "weak evidence"
    assert dwid_tf.compare(write(0, 9), write(0)).decision == "same"
    assert dwid_tf.compare(write(0, 9), write(1), false_accept_rate=0.2).decision == "different"
    with pytest.raises(DwidError, match="c is not enrolled"):
        gallery.verify("c", write(0))


@pytest.mark.parametrize("model", ["bundled", "spdf", "spdf-types", "spdf+bundled"])
def test_compare_is_verify_in_a_gallery_of_one_and_repeated_lines_count_once(
    tmp_path, write, model
):
    first, second = find_lines(write(0)), find_lines(write(0, 1))
    gallery, known = Gallery(tmp_path / "one.db", model), [write(0), stack(first[:2] + second)]
    gallery.enroll("a", known)
    expected = dwid_tf.compare(write(0, 9), [write(0), write(0, 1)], model).log10_lr
    assert gallery.verify("a", write(0, 9)).log10_lr == pytest.approx(expected, abs=1e-3)
    assert dwid_tf.compare([write(0, 9)] * 2, known, model).log10_lr == pytest.approx(
        expected, abs=1e-3
    )


@pytest.mark.parametrize("strokes", [[[(5, 5)]], [[(0, 0), (9, 0)]], [[(0, 0), (1, 1), (3, -2)]]])
def test_a_mark_is_too_little_ink(gallery, write, strokes):
    mark = Ink.from_strokes(strokes)
    assert gallery.identify(mark).reason == "too little ink"
    for result in (
        gallery.verify("a", mark),
        dwid_tf.compare(mark, write(0)),
        dwid_tf.compare(write(0), mark),
    ):
        assert (result.decision, result.reason, result.log10_lr) == (
            "inconclusive",
            "too little ink",
            None,
        )


@pytest.mark.parametrize("name", SCRIBBLES)
def test_a_scribble_is_called_one(gallery, name):
    scribble = Ink.from_strokes([SCRIBBLES[name]])
    assert gallery.identify(scribble).reason == "scribble"
    with pytest.raises(DwidError, match="cannot be enrolled: scribble"):
        gallery.enroll("c", scribble)


def test_a_page_by_two_hands_is_flagged(gallery, write):
    result = gallery.verify("a", stack([write(0, 9), write(1, 9)]))
    assert (result.mixed, result.mixed_lines) == (True, (4, 5, 6, 7))
    assert gallery.verify("b", stack([write(0, 9), write(1, 9)])).mixed_lines == (0, 1, 2, 3)
    assert [line.log10_lr > 0 for line in result.lines] == [True] * 4 + [False] * 4


def test_copies_of_enrolled_ink_are_flagged(gallery, write):
    line = find_lines(write(0))[2]
    noisy = replace(line, xy=line.xy * 3 + np.random.default_rng(0).normal(0, 0.02, line.xy.shape))
    assert gallery.identify(line).replay
    assert gallery.identify(noisy).replay
    assert gallery.verify("b", write(0)).replay
    assert dwid_tf.compare(noisy, write(0)).replay


@pytest.mark.parametrize("how", ["in files", "down the page", "along the line"])
def test_a_scrap_counts_once_however_often_it_is_repeated(gallery, write, how):
    scrap = Ink.from_strokes(write(1, 9).strokes[:9])
    width, copies = np.ptp(scrap.xy[:, 0]) + 5, range(4)
    shifts = [(width * n, 0) if how == "along the line" else (0, 60 * n) for n in copies]
    ink = [replace(scrap, xy=scrap.xy + shift) for shift in shifts]
    if how != "in files":
        ink = Ink.from_strokes(stroke for copy in ink for stroke in copy.strokes)
    assert sum(line.letters for line in gallery.recognizer.lines(ink)) > 12
    assert gallery.identify(ink).reason == "too little ink"
    assert dwid_tf.compare(write(1), ink).reason == "too little ink"
    with pytest.raises(DwidError, match="too little ink"):
        gallery.enroll("c", ink)


def test_too_little_ink_is_still_ranked(gallery, write):
    result = gallery.identify(Ink.from_strokes(write(1, 9).strokes[:9]))
    assert (result.writer, result.reason) == (None, "too little ink")
    assert result.ranking[0].writer == "b"
    assert result.ranking[0].score < 1
