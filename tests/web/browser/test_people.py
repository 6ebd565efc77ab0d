"""People: seeing samples, and putting mistakes right."""

from dataclasses import replace

from selenium.webdriver.common.keys import Keys

NAMES = "#writers summary b"


def held(gallery):
    return [(each.id, each.writer) for each in gallery.samples()]


def test_a_sample_is_shown_moved_and_removed(tab, server, ann_and_ben, write):
    ann_and_ben.enroll("Ann", replace(write(1, 1), source="essay.pdf"))
    tab.visit("#people")
    tab.press("Ann")
    tab.lists(".samples bdi", ["No file name", "essay.pdf"])
    tab.until(lambda: len(tab.texts(".samples path")) == 2)
    about = f"essay.pdf, {tab.texts('.samples small')[1].split(' · ')[0]}"
    assert ann_and_ben.samples()[0].enrolled[:4] in about

    tab.press(f"Move {about}")
    tab.fill("Move to", "ben" + Keys.ENTER)
    tab.sees("the same person as 'Ben'?", "dialog [role=alert]")
    tab.fill("Move to", "Ben" + Keys.ENTER)
    tab.sees("Moved the sample to Ben")
    assert (3, "Ben") in held(ann_and_ben)
    server.broken["samples/3"] = 500
    tab.press("Undo")

    tab.sees("Something went wrong on the server")
    tab.press(f"Remove {about}")
    tab.press("Remove")
    tab.sees("Removed a sample of Ann")
    assert held(ann_and_ben) == [(1, "Ann"), (2, "Ben")]


def test_people_are_renamed_found_merged_and_removed(tab, ann_and_ben):
    tab.visit("#people")
    tab.press("Ann")
    tab.press("Rename Ann")
    tab.fill("New name", "Zoë  Łęcka" + Keys.ENTER)
    tab.lists(NAMES, ["Ben", "Zoë Łęcka"])
    tab.fill("Find", "  LECKA   zoe ")
    tab.lists(NAMES, ["Zoë Łęcka"])
    tab.fill("Find", "")

    tab.press("Ben")
    tab.press("Rename Ben")
    tab.fill("New name", "Zoë Łęcka" + Keys.ENTER)
    tab.sees("is already enrolled", "dialog")
    tab.press("Merge")
    tab.lists(NAMES, ["Zoë Łęcka"])
    tab.press("Undo")
    tab.lists(NAMES, ["Ben", "Zoë Łęcka"])
    for answer, left in (("Cancel", 2), ("Remove", 1)):
        tab.press("Remove person Ben")
        tab.press(answer)
        tab.until(lambda left=left: not tab.texts("dialog") and len(held(ann_and_ben)) == left)
