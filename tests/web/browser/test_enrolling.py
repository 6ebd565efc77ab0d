"""Enrol: ink goes to the right person, once, and can be taken back."""

from dataclasses import replace

import numpy as np
from selenium import webdriver

from dwid_tf import Ink

MARKUP = "<img src=x onerror=alert(1)>"
DOT = [("pointerdown", "pen", 1, [(30, 300)]), ("pointerup", "pen", 1, [(30, 300)])]


def owners(gallery):
    return [each.writer for each in gallery.samples()]


def test_the_next_persons_ink_gets_a_question_and_an_undo(tab, gallery, write):
    tab.visit()
    tab.sees("Nobody is enrolled yet", "#census")
    tab.press("Enrol")
    tab.fill("Name", MARKUP)
    tab.write(write(0, lines=3))
    tab.press("Add sample")
    tab.sees(f"Added to {MARKUP}")

    tab.write(second := write(1, lines=2))
    tab.press("Add sample")
    tab.sees(f"Is this really {MARKUP}", "dialog")
    assert not tab.texts("img")
    tab.press("No, change the name")
    tab.sees("Nothing was added")
    tab.press("Add sample")
    tab.press(f"Yes, add to {MARKUP}")
    tab.control("Undo adding")
    assert (owners(gallery), tab.strokes) == ([MARKUP] * 2, 0)
    tab.press("Undo adding")
    tab.sees("back on the pad")
    assert (owners(gallery), tab.strokes) == ([MARKUP], len(second.strokes))


def test_ink_like_someone_elses_can_go_to_them(tab, ann_and_ben, write):
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    tab.write(write(1, 1, lines=3))
    tab.press("Add sample")
    tab.press("Add to Ben")
    tab.sees("Added to Ben")
    assert (owners(ann_and_ben), tab.texts("#name")) == (["Ann", "Ben", "Ben"], ["Ben"])


def test_a_slow_or_failing_server_enrols_once_and_loses_nothing(tab, server, gallery, write):
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    tab.write(ink := write(0, lines=2))
    server.broken["enroll"] = 502
    tab.press("Add sample")
    tab.sees("not answering properly (status 502)")
    assert tab.strokes == len(ink.strokes)

    server.broken.clear()
    with server.slow("enroll") as has_arrived:
        add = tab.control("Add sample")
        webdriver.ActionChains(tab.driver, duration=0).double_click(add).perform()
        tab.until(has_arrived)
        assert (add.get_attribute("aria-busy"), tab.texts("#notice")) == ("true", [""])
        tab.pointer(*DOT)
        add.click()
    tab.sees("Added to Ann")
    assert (server.requests.count("enroll"), owners(gallery), tab.strokes) == (2, ["Ann"], 1)


def test_ink_that_would_be_refused_never_shows_as_enough(tab, ann_and_ben, write):
    heights = np.random.default_rng(0).uniform(0.4, 1, 60) * np.tile([20, -20], 30)
    corners = np.column_stack([8 * np.arange(60), heights])
    zigzag = np.concatenate(np.linspace(corners[:-1], corners[1:], 6, endpoint=False, axis=1))
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    for strokes, measure, refusal in [
        ([zigzag], "looks like a scribble", "looks like a scribble"),
        (write(0, 1).strokes[:4], "a few more words", "too little writing"),
    ]:
        tab.write(Ink.from_strokes(strokes))
        tab.sees(measure, "#amount")
        assert tab.texts("#progress")[0] < 1
        tab.press("Add sample")
        tab.sees(refusal)
        tab.press("Clear")
    assert owners(ann_and_ben) == ["Ann", "Ben"]


def test_unfamiliar_ink_is_explained_without_commands(tab, gallery, write, monkeypatch):
    enroll = gallery.enroll
    monkeypatch.setattr(gallery, "enroll", lambda *a: replace(enroll(*a), advice="dwid calibrate"))
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    tab.write(write(0, lines=2))
    tab.press("Add sample")
    assert "dwid" not in tab.sees("nobody can be named from it yet")
