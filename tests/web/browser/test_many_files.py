"""Files: many at once, and folders."""

from dataclasses import replace

import pytest
from selenium.webdriver.support.select import Select

from dwid_tf import to_inkml

# No browser lets a script make a dropped folder, so this stands in for the entries that it gives.
DROP_FOLDER = """
const file = (path, text) => ({ isFile: true, fullPath: path, file: (done) => done(new File([text], path.split("/").pop())) });
const folder = (...lots) => ({ isDirectory: true, createReader: () => ({ readEntries: (done) => done(lots.shift() ?? []) }) });
const entry = folder(...arguments[0].map(([path, text]) => [folder([file(path, text)])]));
const dataTransfer = { types: ["Files"], items: [{ kind: "file", webkitGetAsEntry: () => entry, getAsFile() {} }] };
dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
"""  # noqa: E501


@pytest.fixture
def job(tab):
    """Press one of the jobs, which share their names with links."""

    def press(name):
        tab.until(lambda: tab.texts(f"#{name}-all:not([aria-disabled])"))
        tab.driver.find_element("id", f"{name}-all").click()

    return press


def test_a_folder_is_enrolled_but_for_a_doubtful_page(tab, job, gallery, write):
    for name, hand, seed in [("Ann/1", 0, 0), ("Ann/2", 0, 1), ("Ann/3", 1, 1), ("Ben/1", 3, 0)]:
        tab.file(f"class/{name}.inkml", replace(write(hand, seed), writer=None))
    for name in ("Ben/torn.inkml", "Ben/photo.jpg", ".DS_Store"):
        tab.file(f"class/{name}", b"<ink>")
    tab.visit("#files")
    if tab.driver.name == "firefox":  # whose WebDriver cannot choose a folder
        paths = (path for path in tab.folder.glob("class/**/*") if path.is_file())
        tab.run(
            DROP_FOLDER,
            [(f"/{p.relative_to(tab.folder).as_posix()}", p.read_text()) for p in paths],
        )
    else:
        tab.choose(tab.folder / "class", chooser="folder")
    tab.sees("Added 4 pages to the list. Some files were not read")
    passed_over, refused = tab.texts("#unread p")
    assert passed_over == "1 file not named like pen ink: class/Ben/photo.jpg."
    assert refused.startswith("class/Ben/torn.inkml")
    assert tab.texts("#pages input") == ["Ann", "Ann", "Ann", "Ben"]

    job("enrol")
    tab.sees("Added 3 of 4 pages. 1 page needs your answer")
    kept = [(each.writer, each.source) for each in gallery.samples()]
    assert kept == [("Ann", "1.inkml"), ("Ann", "2.inkml"), ("Ben", "1.inkml")]
    tab.press("Yes, add to Ann")
    tab.until(lambda: len(gallery.samples()) == 4)
    tab.press("Undo all")
    tab.sees("Took back 4 samples")
    assert not gallery.writers()


def test_every_dropped_file_is_identified(tab, job, server, ann_and_ben, write):
    tab.visit("#identify")
    tab.drop({f"{hand}.inkml": to_inkml(write(hand, 1)) for hand in (0, 1)})
    tab.run(DROP_FOLDER, [(f"/more/{n}.inkml", to_inkml(write(3, n)).decode()) for n in (0, 1)])
    tab.sees("4 pages", "#batch-count")
    with server.slow("identify") as has_arrived:
        job("identify")
        tab.until(has_arrived)
        tab.press("Stop")
    tab.sees("Stopped")
    assert len(tab.texts("#pages .chip")) == 1
    job("identify")
    tab.sees("Named the writer of 2 of 4 pages")
    assert tab.texts("#pages .chip") == ["Written by Ann", "Written by Ben", *["Nobody here"] * 2]


def test_a_class_is_audited_and_grouped(tab, job, write):
    hands = {"Ann": (0, 0, 0), "Ben": (1, 1, 1), "Cy": (3, 3, 0)}
    pages = [(name, hand) for name, own in hands.items() for hand in own]
    tab.visit("#files")
    tab.drop(
        {
            f"{name}_{n}.inkml": to_inkml(replace(write(hand, n), writer=None))
            for n, (name, hand) in enumerate(pages)
        }
    )
    job("audit")
    tab.sees("9 pages have no name")
    Select(tab.control("Names from")).select_by_visible_text("file names")
    job("audit")
    tab.sees("1 by another hand")
    assert (tab.texts("#pages bdi")[0], tab.texts("#pages .outcome")[0]) == (
        "Cy_8.inkml",
        "By another handAnn is likelier.",
    )
    shown = "return document.querySelector('iframe').contentDocument?.querySelector('section')"
    section = shown + "?.getBoundingClientRect().left"
    assert tab.until(lambda: tab.run(section)) > 8  # its own style applies
    assert "Cy_8.inkml is by another hand" in tab.download("Download the report").read_text("utf-8")

    job("group")
    tab.sees("by 3 hands")
    assert tab.texts("#pages .chip")[:5] == ["Hand 1"] * 4 + ["Hand 2"]
