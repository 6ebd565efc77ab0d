"""Getting in: the token, a server that is down, the keyboard, a screen reader, and /docs."""

from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from dwid_tf import to_inkml
from dwid_tf.web.app import create_app

TOKEN = "0123456789abcdef"
CONTROLS = """
const all = [...document.querySelectorAll("button, input, select, [role=img], progress, iframe")];
return all.filter((each) => each.checkVisibility());
"""


def test_a_wrong_token_says_so_and_the_right_one_still_works(tab, server, ann_and_ben):
    server.app = create_app(ann_and_ben, TOKEN)
    tab.visit("#people")
    for token, said in (("пароль€", "cannot be the token"), (TOKEN[::-1], "is not right")):
        tab.fill("Token", token + Keys.ENTER)
        tab.sees(said, "dialog [role=alert]")
    tab.press("Cancel")
    tab.press("Try again")
    tab.fill("Token", f" {TOKEN} {Keys.ENTER}")
    tab.sees("2 people are enrolled", "#count")


def test_a_server_that_is_down_is_named(tab, write):
    tab.visit("#identify")
    tab.write(write(0, lines=1))
    tab.run("window.fetch = () => Promise.reject(new TypeError('Failed to fetch'))")
    tab.press("Who wrote it?")
    tab.sees("The server cannot be reached")


def test_a_file_is_enrolled_by_keyboard_alone(tab, gallery, write):
    def reach(name):
        for _ in range(20):
            tab.keys(Keys.TAB)
            if tab.driver.switch_to.active_element.accessible_name.strip() == name:
                return
        raise AssertionError(f"Tab does not reach {name}")

    tab.visit()
    reach("Enrol")
    tab.keys(Keys.ENTER)
    tab.until(lambda: tab.texts("#desk"))
    tab.open("a.inkml", write(0))
    reach("Name")
    tab.keys("Ann")
    reach("Add sample")
    tab.keys(Keys.ENTER)
    tab.sees("Is this really Ann", "dialog")
    assert tab.driver.switch_to.active_element.text == "No, change the name"
    tab.keys(Keys.ESCAPE)
    tab.sees("Nothing was added", "[role=status]")
    tab.keys("synthetic-01")
    reach("Add sample")
    tab.keys(Keys.SPACE)
    tab.sees("Added to synthetic-01", "[role=status]")
    assert len(gallery.samples()) == 1


def test_every_control_and_drawing_has_a_name(tab, ann_and_ben, write):
    tab.visit()
    tab.drop({"a.inkml": to_inkml(write(0, lines=1))})
    tab.sees("Added 1 page")
    for view, shown in (("Files", "#pages li"), ("Enrol", "#name"), ("People", ".samples li")):
        tab.press(view)
        if view == "People":
            tab.press("Ann")
        tab.until(lambda shown=shown: tab.texts(shown))
        controls = tab.run(CONTROLS)
        assert len(controls) > 5
        assert not [
            each.get_attribute("outerHTML") for each in controls if not each.accessible_name
        ]


def test_the_reference_has_the_token_examples_statuses_and_values(tab):
    tab.visit()
    tab.press("API reference")
    tab.sees("POST /api/identify", "article h3")
    text = tab.driver.find_element(By.TAG_NAME, "main").get_attribute("textContent")
    for part in ("Bearer $DWID_TOKEN", "413", '"up" | "down"', "from 1e-9 to 0.5", "best first"):
        assert part in text
    assert "undefined" not in text
