"""The pad itself: pens, fingers and mice, and ink that must not be lost."""

import numpy as np
from selenium.common.exceptions import WebDriverException

from dwid_tf import read

HOOK = [(40, 120), (60, 40), (80, 120), (140, 60)]
PHONE = (390, 720)
INK_IS_IN_VIEW = """
const { x, y, width, height } = pad.getBBox(), view = pad.viewBox.baseVal;
return x + width <= view.x + view.width && y >= view.y && y + height <= view.y + view.height;
"""


def stroke(kind, pointer, points, end="pointerup"):
    down, move = ("pointerdown", kind, pointer, points[:1]), ("pointermove", kind, pointer, points)
    return down, move, (end, kind, pointer, points[-1:])


def test_the_browsers_own_mouse_finger_and_pen_write(tab):
    tab.visit("#enrol")
    for count, kind in enumerate(("mouse", "touch", "pen"), 1):
        try:
            tab.drag(kind, HOOK)
        except WebDriverException as error:  # Firefox's WebDriver has no pen
            assert (kind, tab.driver.name) == ("pen", "firefox"), error  # noqa: PT017
            tab.driver.execute("clearActionState")
            tab.pointer(*stroke("pen", 1, HOOK))
        tab.until(lambda count=count: tab.strokes == count)
    for button, strokes in (("Undo", 2), ("Clear", 0), ("Undo", 2)):
        tab.press(button)
        assert tab.strokes == strokes


def test_a_resting_hand_neither_writes_nor_stops_the_writing(tab):
    tab.visit("#enrol")
    *heel, lifted = stroke("touch", 1, [(300, 300), (303, 302)])
    tab.pointer(*heel, *stroke("touch", 2, HOOK), *stroke("touch", 3, [(60, 20)]), lifted)
    assert tab.strokes == 2
    tab.pointer(*heel, *stroke("pen", 4, HOOK), lifted, *heel, lifted)
    assert (tab.strokes, tab.texts("#notice")) == (3, [""])

    tab.pointer(*stroke("touch", 5, HOOK))
    tab.sees("Touches are ignored while a pen is in use")
    tab.press("Write with a finger")
    tab.pointer(*stroke("touch", 6, HOOK, "pointercancel"))
    assert tab.strokes == 5
    tab.sees("cut that stroke short")


def test_ink_outlasts_a_reload_going_back_and_a_turned_device(tab, write):
    tab.resize(*PHONE[::-1])
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    tab.write(ink := write(0, lines=1))
    tab.resize(*PHONE)
    tab.until(lambda: tab.run(INK_IS_IN_VIEW))
    tab.press("More room")
    tab.driver.refresh()
    tab.visit("docs")
    tab.driver.back()
    tab.lists("#name", ["Ann"])
    tab.pointer(*stroke("pen", 1, HOOK))

    (saved,) = read(tab.download("Save InkML"))
    assert (saved.writer, len(saved.strokes)) == ("Ann", len(ink.strokes) + 1)
    assert saved.strokes[-1][:, 1].min() > saved.strokes[0][:, 1].max()
    assert np.diff(saved.channels["time"]).min() >= 0
    np.testing.assert_allclose(saved.channels["pressure"], 0.25)
    np.testing.assert_allclose(saved.channels["altitude"], 60)


def test_on_a_phone_the_pad_stays_still_and_messages_are_in_view(tab, ann_and_ben, write):
    tab.resize(*PHONE)
    tab.visit("#enrol")
    place = tab.box()
    assert tab.box("#next-sentence")["right"] <= PHONE[0]
    tab.write(write(0, 1, lines=2))
    for view, button, said, within in [
        ("Enrol", "Add sample", "name first", "#notice"),
        ("Identify", "Who wrote it?", "Written by Ann", "#answer h2"),
    ]:
        tab.press(view)
        tab.press(button)
        tab.sees(said, within)
        assert (tab.box(), tab.box(within)["bottom"] < PHONE[1]) == (place, True)
    for beside in ("#amount", "#answer"):
        tab.drag("touch", [(20, 10), (20, -40), (20, -90)], beside)
        assert tab.box() == place
    assert tab.run("return document.querySelector('main').scrollWidth") == PHONE[0]
