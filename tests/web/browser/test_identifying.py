"""Identify: the three answers, and what stands beside them."""

from dwid_tf import Identification
from dwid_tf.ink.layout import stack
from dwid_tf.scoring.results import Candidate


def test_a_name_a_stranger_and_a_copy(tab, ann_and_ben, write):
    tab.visit("#identify")
    for ink, title, captions in [
        (write(0, 1, lines=3), "Written by Ann", ["This writing", "Ann\u2019s enrolled writing"]),
        (write(3, lines=3), "Nobody here", []),
    ]:
        tab.write(ink)
        tab.press("Who wrote it?")
        tab.lists("#answer h2", [title])
        assert (tab.texts("#answer figcaption"), tab.texts("#answer td")) == (captions, [])
        tab.press("Clear")
        assert not tab.texts("#answer h2")
    tab.open("again.inkml", write(1))
    tab.press("Who wrote it?")
    tab.sees("A copy of", "#answer h2")


def test_a_near_miss_and_its_numbers(tab, ann_and_ben, write, monkeypatch):
    answer = Identification(None, "unknown", (Candidate("Ben", 1.68), Candidate("Ann", -3)), 1.71)
    monkeypatch.setattr(ann_and_ben, "identify", lambda *_: answer)
    tab.visit("#identify")
    tab.write(write(1, 1, lines=1))
    tab.press("Who wrote it?")
    tab.lists("#answer h2", ["Probably Ben"])
    tab.press("The numbers")
    tab.sees("a score of 1.71", "#answer details p")
    assert tab.texts("#answer td") == ["Ben", "1.68", "Ann", "\u22123.00"]

    answer = Identification(None, "unfamiliar ink", answer.ranking, 1.71, advice="dwid calibrate")
    tab.press("Who wrote it?")
    tab.lists("#answer h2", ["Unfamiliar writing"])
    assert not tab.texts("#answer summary")


def test_no_answer_stands_beside_other_ink(tab, server, gallery, write):
    tab.visit("#identify")
    tab.write(write(0, 1, lines=2))
    tab.press("Who wrote it?")
    tab.sees("Nobody is enrolled yet")
    gallery.enroll("Ann", write(0))
    with server.slow("identify") as has_arrived:
        tab.press("Who wrote it?")
        tab.until(has_arrived)
        tab.press("Clear")
    tab.sees("The writing changed")
    assert not tab.texts("#answer h2")


def test_the_lines_of_a_shared_page_are_told_apart(tab, ann_and_ben, write):
    tab.visit("#identify")
    tab.open("shared.inkml", stack([write(0, 1, lines=3), write(1, 1, lines=3)]))
    tab.press("Who wrote it?")
    tab.lists("#answer h2", ["More than one hand"])
    tab.press("Who wrote each line?")
    tab.lists(".hands li", ["Ann lines 1, 2, 3", "Ben lines 4, 5, 6"])
    assert len(tab.texts(".hands .hand-1:is(path)")) == 3
