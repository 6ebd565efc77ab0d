import io
import zlib

import numpy as np
import pypdf
import pytest

from dwid_tf import InkError

MM = 25.4 / 72
LOOP = np.array([(100, 600), (110, 622), (104, 631), (99, 618), (108, 601), (121, 605)])
TEXT = "BT /F 9 Tf (a \\) (nested) 1 1 m 9 9 l S %) Tj <4d> Tj ET "


def path(points, paint="S"):
    return (
        " ".join(f"{x} {y} {'l' if n else 'm'}" for n, (x, y) in enumerate(points)) + f" {paint} "
    )


def strokes(inks):
    """In the file's own coordinates."""
    return [(s / MM * (1, -1) + (0, 720)).round(3).tolist() for ink in inks for s in ink.strokes]


def annotation(entries=""):
    return f"<</Subtype/Ink/InkList[[{' '.join(map(str, LOOP.ravel()))}]]{entries}>>"


def form(content, entries=""):
    return f"/Subtype/Form/BBox[0 0 720 720]{entries}", content


def outline(line, width=0.6):
    along = np.gradient(line, axis=0)
    aside = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None] * width / 2
    return np.concatenate([line + aside, (line - aside)[::-1]]).round(3)


def arcs(count=12):
    turns = [np.linspace(n, n + 3 + n / 9, 40) for n in range(count)]
    return [
        np.column_stack([np.cos(t), np.sin(t)]) * (8 + n / 2) + (50 + 30 * n, 300)
        for n, t in enumerate(turns)
    ]


def test_each_page_with_ink_is_a_document(read, pdf):
    inks = read(pdf(path(LOOP), TEXT, path(LOOP[::-1])), "a.pdf")
    assert [ink.part for ink in inks] == ["page1", "page3"]
    assert strokes(inks) == [LOOP.tolist(), LOOP[::-1].tolist()]


def test_segments_of_changing_width_are_chained(read, pdf, page):
    lines = [stroke.round(2) + 100 for stroke in page.select(np.arange(900)).strokes]
    lines = [(line * 0.4).round(3) for line in lines if len(line) > 1]
    content = "".join(
        f"q {1 + n % 3} w {path(line[n : n + 2])} Q "
        for line in lines
        for n in range(len(line) - 1)
    )
    assert strokes(read(pdf(content), "a.pdf")) == [line.tolist() for line in lines]


def test_curves_follow_all_three_operators(read, pdf):
    (ink,) = read(pdf("0 0 m 0 80 80 80 80 0 c 160 80 160 0 v 160 80 240 0 y S"), "a.pdf")
    x, y = np.transpose(strokes([ink])[0])
    tops = [y[(x >= left) & (x <= left + 80)].max() for left in (0, 80, 160)]
    np.testing.assert_allclose(tops, [60, 80 * 4 / 9, 80 * 4 / 9], atol=1)


def test_forms_and_matrices_nest(read, pdf):
    objects = [form("/B Do", "/Matrix[1 0 0 1 10 0]"), form(path(LOOP))]
    resources = "/Resources<</XObject<</A#201 3 0 R/B 4 0 R>>>>"
    content = "q .5 0 0 .5 0 0 cm/A#201 Do Q /B Do"
    inks = read(pdf(content, page=resources, objects=objects), "a.pdf")
    assert strokes(inks) == [((LOOP + (10, 0)) / 2).tolist(), LOOP.tolist()]


@pytest.mark.parametrize("turns", range(4))
def test_a_page_is_turned_as_it_is_shown(read, pdf, turns):
    entries = f"/Rotate {90 * turns}/Annots[{annotation()}]"
    (ink,) = read(pdf(path(LOOP), page=entries), "a.pdf")
    for stroke in ink.strokes:
        assert complex(*(stroke[1] - stroke[0])) / MM == pytest.approx((10 - 22j) * 1j**turns)


def test_paper_text_highlighter_and_ink_off_the_page_are_left_out(read, pdf):
    rules = "".join(path([(0, y), (720, y)]) for y in range(20, 700, 20))
    dots = "".join(path([(x, 50), (x, 50)]) for x in range(20, 700, 20))
    picture = "BI /W 1 ID 1 1 m ( \xff EI "
    marker = f"q 1 1 0 RG 12 w /Half gs {path(LOOP + 9)} Q q /Half gs 1 0 1 RG /A Do Q "
    content = f"1 J {rules} {dots} {TEXT} {picture} {path(LOOP)} {marker} {path(LOOP + 900)}"
    resources = (
        "/Resources<</ExtGState<</Half<</CA .5/ca .5>>/Full<</CA 1>>>>/XObject<</A 3 0 R>>>>"
    )
    group = form("/Full gs " + path(LOOP + 5), "/Group<</S/Transparency>>")
    inks = read(pdf(content + path([(130, 600)] * 2), page=resources, objects=[group]), "a.pdf")
    assert strokes(inks) == [LOOP.tolist(), [[130, 600]] * 2]
    assert "highlighter was left out" in inks[0].notes


def test_the_colour_of_the_paper_erases(read, pdf):
    dark = "0 g 0 0 720 720 re f "
    for paper, pen, eraser in [("", "0 G ", "1 G 1 g "), (dark, "1 G ", "0 G 0 g ")]:
        for cover in ("9 w " + path(LOOP), "90 590 50 50 re f "):
            content = paper + pen + path(LOOP) + eraser + cover + pen + path(LOOP + 1)
            assert strokes(read(pdf(content), "a.pdf")) == [(LOOP + 1).tolist()]


def test_a_full_tint_is_not_white(read, pdf):
    resources = "/Resources<</ColorSpace<</Spot[/Separation/Black/DeviceGray null]>>>>"
    assert read(pdf("/Spot CS 1 SCN " + path(LOOP), page=resources), "a.pdf")


def test_annotations(read, pdf):
    left_out = ["/F 2", "/IT/InkHighlight", "/C[1 1 0]/CA .4", "/C[1 1 0]/BS<</W 12>>"]
    unlisted = "<</Subtype/Ink/Rect[0 0 360 360]/AP<</N 3 0 R>>>>"
    annotations = "".join(map(annotation, ["/C[1 0 0]/CA .7", *left_out])) + unlisted
    inks = read(pdf(TEXT, page=f"/Annots[{annotations}]", objects=[form(path(LOOP))]), "a.pdf")
    assert strokes(inks) == [(LOOP / 2).tolist(), LOOP.tolist()]


@pytest.mark.parametrize("paints", [["f"], ["b"], ["s"], ["f", "s"]])
def test_an_outline_gives_the_path_within_it(read, pdf, paints):
    content = ".1 w " + "".join(path(outline(arc), paint) for arc in arcs() for paint in paints)
    inks = read(pdf(content), "a.pdf")
    assert "the pen's path was recovered from filled outlines" in inks[0].notes
    for stroke, arc in zip(strokes(inks), arcs(), strict=True):
        np.testing.assert_allclose([stroke[0], stroke[-1]], arc[[0, -1]], atol=1)


def test_shapes_that_hide_the_path_refuse_only_their_page(read, pdf):
    blobs = "".join(path(arc, "f") for arc in arcs())
    with pytest.raises(InkError, match="path cannot be recovered"):
        read(pdf(blobs), "a.pdf")
    (ink,) = read(pdf(blobs, path(LOOP)), "a.pdf")
    assert "page 1 was left out" in ink.notes[0]


@pytest.mark.parametrize("suffix", ["pdf", "svg"])
def test_charts_and_type_set_as_paths_are_no_ink(read, suffix):
    from matplotlib.figure import Figure
    from matplotlib.patches import PathPatch
    from matplotlib.textpath import TextPath

    figure = Figure()
    axes = figure.subplots()
    axes.plot(np.random.default_rng(0).normal(size=(60, 3)).cumsum(axis=0), "o-")
    for y, fill in enumerate((True, False)):
        axes.add_patch(PathPatch(TextPath((0, 4 * y), "cases close in July", 4), fill=fill, lw=0.1))
    figure.savefig(file := io.BytesIO(), format=suffix)
    with pytest.raises(InkError, match=r"without pen strokes|cannot be recovered"):
        read(file.getvalue(), f"a.{suffix}")


def test_unusable_files_say_what_they_are(read, pdf):
    writer = pypdf.PdfWriter(io.BytesIO(pdf(path(LOOP))))
    writer.encrypt("secret", algorithm="RC4-128")
    writer.write(locked := io.BytesIO())
    scan = pdf("/I Do", page="/Resources<</XObject<</I 3 0 R>>>>", objects=[("/Subtype/Image", "")])
    for data, cause in [
        (locked.getvalue(), "encrypted PDF; save a copy"),
        (scan, "scan or picture.*export"),
        (pdf(TEXT), "without pen strokes: it holds at most typeset text"),
        (pdf(TEXT)[:200], "damaged PDF"),
    ]:
        with pytest.raises(InkError, match=cause):
            read(data, "a.pdf")


def test_what_forms_and_streams_expand_to_is_limited(read, pdf):
    def calling(number, times):
        return form("/A Do " * times, f"/Resources<</XObject<</A {number} 0 R>>>>")

    def packed(content):
        return form(zlib.compress(content, 1).decode("latin-1"), "/Filter/FlateDecode")

    for objects, limit in [
        ([calling(3, 1)], "forms refer to themselves"),
        ([*(calling(n, 10) for n in range(4, 24)), form("")], "250,000 items"),
        ([calling(4, 500), form("0 0 m " + "h " * 5000)], "2,000,000 points"),
        ([calling(4, 5000), form("q Q " * 5000)], "8,000,000 values"),
        ([packed(b" " * 65 * 2**20)], "past a limit"),
    ]:
        with pytest.raises(InkError, match=limit):
            read(pdf("/A Do", page="/Resources<</XObject<</A 3 0 R>>>>", objects=objects), "a.pdf")
