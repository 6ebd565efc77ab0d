import pytest

from dwid_tf import InkError

INK = "<ink><trace>0 0,2 2</trace></ink>"
R = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'


def links(*targets):
    body = "".join(f'<Relationship Id="r{n}" Target="{t}"/>' for n, t in enumerate(targets))
    return f"<Relationships>{body}</Relationships>"


def content(number, x_mm):
    frame = f'<xfrm><off x="{x_mm * 36000}" y="0"/><ext cx="72000" cy="72000"/></xfrm>'
    return f'<contentPart r:id="r{number}">{frame}</contentPart>'


def test_each_slide_is_a_document_with_its_ink_in_place(read, archive):
    members = {f"ppt/ink/ink{n}.xml": INK for n in (1, 2, 3)} | {
        "ppt/slides/slide2.xml": f"<sld {R}>{content(0, 10)}{content(1, 20)}</sld>",
        "ppt/slides/_rels/slide2.xml.rels": links("../ink/ink1.xml", "/ppt/ink/ink2.xml"),
        "ppt/slides/slide10.xml": f"<sld {R}>{content(0, 0)}</sld>",
        "ppt/slides/_rels/slide10.xml.rels": links("../ink/ink3.xml"),
    }
    first, second = read(archive(members), "talk.pptx")
    assert (first.part, second.part) == ("slide2", "slide10")
    assert first.xy.tolist() == [[10, 0], [12, 2], [20, 0], [22, 2]]


def test_word_paragraphs_follow_one_another(read, archive):
    def anchored(number, x_mm):
        position = f"<positionH><posOffset>{x_mm * 36000}</posOffset></positionH>"
        return f"<anchor>{position}{content(number, 0)}</anchor>"

    body = f"<p>{anchored(0, 0)}{anchored(1, 5)}</p><p>{anchored(2, 0)}</p>"
    members = {f"word/ink/ink{n}.xml": INK for n in (1, 2, 3)} | {
        "word/document.xml": f"<document {R}>{body}</document>",
        "word/_rels/document.xml.rels": links("ink/ink1.xml", "ink/ink2.xml", "ink/ink3.xml"),
    }
    (ink,) = read(archive(members), "letter.docx")
    assert [stroke[0].tolist() for stroke in ink.strokes] == [[0, 0], [5, 0], [0, 4]]


def test_frames_and_groups_resize_turn_and_move_ink(read, archive):
    def box(x, y, width, height, child=""):
        x, y, width, height = (value * 36000 for value in (x, y, width, height))
        corner, size = ("chOff", "chExt") if child else ("off", "ext")
        return f'<{corner} x="{x}" y="{y}"/><{size} cx="{width}" cy="{height}"/>'

    def placed(body):
        members = {
            "ppt/ink/ink1.xml": INK,
            "ppt/slides/slide1.xml": f"<sld {R}>{body}</sld>",
            "ppt/slides/_rels/slide1.xml.rels": links("../ink/ink1.xml"),
        }
        return read(archive(members), "a.pptx")[0].xy.round(6).tolist()

    def shape(attributes=""):
        return f'<contentPart r:id="r0"><xfrm {attributes}>{box(10, 0, 8, 4)}</xfrm></contentPart>'

    assert placed(shape()) == [[10, 0], [18, 4]]
    assert placed(shape('rot="5400000"')) == [[16, -2], [12, 6]]
    assert placed(shape('flipH="1"')) == [[18, 0], [10, 4]]
    frame = f"<grpSpPr><xfrm>{box(50, 50, 16, 8)}{box(10, 0, 8, 4, child=True)}</xfrm></grpSpPr>"
    assert placed(f"<grpSp>{frame}{shape()}</grpSp>") == [[50, 50], [66, 58]]


def test_a_real_part_is_read_from_an_archive(read, archive, samples):
    part = (samples / "inkml_office/powerpoint_ink1.xml").read_bytes()
    assert len(read(archive({"ppt/ink/ink1.xml": part}), "a.pptx")[0].xy) == 392


def test_bad_archives(read, archive):
    for data, cause in [
        (archive({"word/document.xml": "<document/>"}), "no ink"),
        (archive({"word/ink/ink1.xml": "<ink>"}), r"word/ink/ink1.xml: line 1"),
        (archive({"word/ink/ink1.xml": INK})[:40], "damaged"),
        (archive({"word/ink/ink1.xml": b" " * 65 * 2**20}), "limit of 64 MB"),
    ]:
        with pytest.raises(InkError, match=cause):
            read(data, "a.docx")
