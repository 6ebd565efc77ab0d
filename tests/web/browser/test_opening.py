"""One file on the pad."""

import io
import zipfile
from dataclasses import replace

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from dwid_tf import read, to_inkml
from dwid_tf.web.guard import MAX_BODY_BYTES

TAP = [("pointerdown", "touch", 1, [(50, 50)]), ("pointerup", "touch", 1, [(50, 50)])]


def presentation(inks):
    """A PowerPoint package with one inked slide for each."""
    links = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
    with zipfile.ZipFile(data := io.BytesIO(), "w") as package:
        for n, ink in enumerate(inks, 1):
            link = (
                f'<Relationships><Relationship Id="r" Target="../ink/ink{n}.xml"/></Relationships>'
            )
            width, height = (np.ptp(ink.xy, axis=0) * 10_000).astype(int)
            frame = f'<xfrm><off x="0" y="0"/><ext cx="{width}" cy="{height}"/></xfrm>'
            slide = f'<sld {links}><contentPart r:id="r">{frame}</contentPart></sld>'
            package.writestr(f"ppt/ink/ink{n}.xml", to_inkml(replace(ink, writer=None)))
            package.writestr(f"ppt/slides/slide{n}.xml", slide)
            package.writestr(f"ppt/slides/_rels/slide{n}.xml.rels", link)
    return data.getvalue()


def pdf(ink):
    axes = Figure(figsize=(6, 4)).add_axes((0, 0, 1, 1), aspect=1, frame_on=False)
    for stroke in ink.flipped().strokes:
        axes.plot(*stroke.T, color="black", linewidth=1)[0].get_path().should_simplify = False
    axes.set_axis_off()
    with PdfPages(data := io.BytesIO()) as pages:
        pages.savefig(axes.figure)
    return data.getvalue()


def test_a_file_keeps_its_own_name_and_covers_the_handwriting(tab, gallery, write):
    tab.visit("#enrol")
    tab.fill("Name", "Ann")
    tab.write(own := write(0, lines=1))
    tab.open("b.inkml", other := replace(write(1), writer="Ben"))
    tab.pointer(*TAP)
    tab.sees("cannot be written on")
    tab.driver.refresh()
    tab.sees("labelled Ben", "#file-name")
    assert (tab.texts("#name"), tab.strokes) == (["Ben"], len(other.strokes))
    tab.press("Identify")
    assert read(tab.download("Save InkML"))[0].writer == "Ben"

    tab.press("Enrol")
    tab.fill("Name", "Cy")
    tab.press("Add sample")
    tab.sees("The file says that it is by Ben", "dialog")
    tab.press("Yes, add to Cy")
    tab.sees("Added to Cy")
    assert [(each.writer, each.source) for each in gallery.samples()] == [("Cy", "b.inkml")]
    assert (tab.texts("#name"), tab.strokes) == (["Ann"], len(own.strokes))


def test_the_pages_of_an_office_file_and_a_pdf(tab, gallery, write):
    tab.visit("#enrol")
    tab.open("talk.pptx", presentation([write(0), write(0, 1)]))
    tab.fill("Name", "Ann")
    tab.press("Add sample")
    tab.control("Undo adding")
    assert tab.texts("#parts") == ["slide2"]
    assert gallery.samples()[0].source == "talk.pptx (slide1)"
    tab.press("Undo adding")
    tab.lists("#parts", ["slide1"])
    tab.press("Add sample")
    tab.sees("Added to Ann")

    tab.press("Identify")
    tab.open("notes.pdf", pdf(write(0, 2)))
    tab.press("Who wrote it?")
    tab.sees("Ann", "#answer h2")


def test_a_refused_file_shows_no_ink_and_the_last_one_opened_wins(tab, server, write):
    tab.visit("#identify")
    with server.slow("inspect") as has_arrived:
        tab.drop({"slow.inkml": to_inkml(write(0))})
        tab.until(has_arrived)
        tab.drop({"quick.inkml": to_inkml(quick := write(1, lines=1))})
        tab.sees("Opened quick.inkml")
    tab.until(lambda: server.unanswered == 0)
    assert (tab.texts("#file-name b"), tab.strokes) == (["quick.inkml"], len(quick.strokes))

    for name, content, cause in [
        ("bad.inkml", b"<ink>", "not well-formed"),
        ("big.pdf", bytes(MAX_BODY_BYTES + 1), "big.pdf is 17 MB, and the server takes 16 MB"),
    ]:
        tab.choose(tab.file(name, content))
        tab.sees(cause)
        assert tab.strokes == 0


def test_advice_about_a_file_can_be_followed_on_the_page(tab, write):
    strokes = enumerate(write(0, lines=2).strokes)
    rows = "".join(f"{x},{y},{n},900\n" for n, stroke in strokes for x, y in stroke)
    tab.visit("#identify")
    tab.open("a.csv", f"x,y,stroke,pressure\n{rows}".encode())
    assert "--" not in tab.sees("the reading option “Highest pressure”")
    tab.press("Reading options")
    tab.fill("Highest pressure", "1023")
    tab.press("Read it again")
    tab.lists("#notice p", ["Opened a.csv."])
