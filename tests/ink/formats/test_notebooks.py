"""The files that note-taking apps save for themselves, and real files of every app."""

import base64
import csv
import gzip
import json

import numpy as np
import pytest

import dwid_tf
from dwid_tf import InkError
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.corpus import list_samples

POINT, PIXEL = 25.4 / 72, 25.4 / 226
BALLPOINT, HIGHLIGHTER, ERASER, AREA_ERASER = 15, 18, 6, 8


def strokes(ink, unit=1):
    return [(stroke / unit).round(3).tolist() for stroke in ink.strokes]


def xournal(*pages):
    body = "".join(f"<page><layer>{page}</layer></page>" for page in pages)
    return f"<xournal>{body}</xournal>".encode()


def stroke(points, tool="pen"):
    return f'<stroke tool="{tool}" width="4 1 2">{points}</stroke>'


def test_xournal_in_each_container(read, archive):
    content = xournal(stroke("1 2 3 4") + stroke("0 0 9 9", "highlighter"), "", stroke("5,5 6"))
    for data in (content, gzip.compress(content), archive({"content.xml": content})):
        first, last = read(data, "a.xopp")
        assert (first.part, strokes(first, POINT)) == ("page1", [[[1, 2], [3, 4]]])
        assert (last.part, strokes(last, POINT)) == ("page3", [[[5.5, 6]]])


def test_whiteout_removes_earlier_ink_unless_it_only_grazes_it(read):
    cut, grazed, later = "0 0 10 0 20 0 30 0", "10 1 10 9 10 19 10 29", "11 0 12 0"
    marks = stroke(cut) + stroke(grazed) + stroke("10 0 20 0", "eraser") + stroke(later)
    (ink,) = read(xournal(marks), "a.xopp")
    assert [len(each) for each in ink.strokes] == [1, 1, 4, 2]


def test_xfdf_has_y_upwards_and_pages_from_zero(read):
    def ink(attributes):
        return f"<ink {attributes}><inklist><gesture>1,2;3,4</gesture></inklist></ink>"

    body = ink('page="2"') + ink('page="0"') + ink('page="0" color="#FFFF00" opacity="0.4"')
    inks = read(f'<xfdf xmlns="http://ns.adobe.com/xfdf/"><annots>{body}</annots></xfdf>')
    assert [ink.part for ink in inks] == ["page1", "page3"]
    assert strokes(inks[0], POINT) == [[[1, -2], [3, -4]]]


@pytest.mark.parametrize("version", [3, 5])
def test_old_remarkable_pages(read, rm5, version):
    marks = [(BALLPOINT, [(x, 0, 0.25), (x, 5, 0.75)]) for x in (0, 100, 200)]
    marks += [(HIGHLIGHTER, [(0, 0, 1)]), (ERASER, [(100, 0, 1), (100, 9, 1)])]
    marks += [(AREA_ERASER, [(150, -50, 1), (250, -50, 1), (200, 90, 1)])]
    (ink,) = read(rm5(marks, version), "a.rm")
    assert strokes(ink, PIXEL) == [[[0, 0], [0, 5]]]
    assert ink.channels["pressure"].tolist() == [0.25, 0.75]


def test_a_remarkable_scene(read, rm6):
    blocks = [
        rm6.text(100, "a\nb", y=200),
        rm6.group(1, 10),
        rm6.line(10, 20, 0, [(1, 1, 51)]),
        rm6.line(10, 21, 20, []),
        rm6.line(10, 22, 21, [(3, 3, 255)]),
        rm6.line(10, 23, 20, [(2, 2, 102)]),
        rm6.group(10, 30, left=22, anchor=102, x=-40),
        rm6.line(30, 32, 0, [(4, 4, 0)]),
        rm6.group(1, 40, left=11, visible=False),
        rm6.line(40, 42, 0, [(5, 5, 0)]),
        rm6.line(50, 52, 0, [(6, 6, 0)]),  # of a group that was deleted
    ]
    (ink,) = read(rm6.START + b"".join(blocks), "a.rm")
    assert strokes(ink, PIXEL) == [[[1, 1]], [[2, 2]], [[3, 3]], [[-36, 274]]]
    assert ink.channels["pressure"].tolist() == [0.2, 0.4, 1, 0]


def test_a_notebook_orders_deletes_and_turns_its_pages(read, rm5, archive):
    files = {f"n/{name}.rm": rm5([(BALLPOINT, [(x, 9, 1)])]) for x, name in enumerate("abc")}
    pages = [
        {"id": name, "idx": {"value": place}} for name, place in zip("abcd", "zxyw", strict=True)
    ]
    pages[2]["deleted"] = {"value": 1}
    for content in ({"cPages": {"pages": pages}}, {"pages": ["d", "b", "a"]}):
        described = json.dumps(content | {"orientation": "landscape"})
        inks = read(archive(files | {"n.content": described}), "a.rmdoc")
        found = [(ink.part, strokes(ink, PIXEL)) for ink in inks]
        assert found == [("page2", [[[-9, 1]]]), ("page3", [[[-9, 0]]])]


def test_rnote_has_writing_order_curves_and_pages(read):
    def at(x, y):
        return {"pos": [x, y], "pressure": x / 10}

    curve = {"quadbezto": {"cp": [4, 8], "end": at(8, 0)}}
    paths = [
        {"start": at(0, 0), "segments": [curve]},
        {"start": at(1, 1), "segments": [{"lineto": {"end": at(2, 2)}}]},
        [{"line": {"start": at(3, 150), "end": at(4, 150)}}],
        {"start": at(5, 5), "segments": []},
    ]
    history = [{"t": 9}, {"t": 2}, {"t": 3}, {"t": 4, "layer": "highlighter"}]
    snapshot = {
        "document": {"config": {"format": {"height": 100, "dpi": 25.4}, "layout": "fixed_size"}},
        "stroke_components": [{"value": {"brushstroke": {"path": p}}} for p in paths],
        "chrono_components": [{"value": each} for each in history],
    }
    content = json.dumps({"data": {"engine_snapshot": snapshot}})
    first, second = read(gzip.compress(content.encode()), "a.rnote")
    assert strokes(first)[0] == [[1, 1], [2, 2]]
    assert first.strokes[1][:, 1].max() == pytest.approx(4, abs=0.1)
    assert second.channels["pressure"].tolist() == [0.3, 0.4]


def test_excalidraw_places_and_turns_its_strokes(read):
    drawn = {"type": "freedraw", "x": 10, "y": 20, "points": [[0, 0], [4, 0]], "pressures": [0, 1]}
    elements = [drawn | {"angle": np.pi / 2}, drawn | {"isDeleted": True}, drawn | {"type": "line"}]
    (ink,) = read(json.dumps({"type": "excalidraw", "elements": elements}), "a.excalidraw")
    assert strokes(ink) == [[[12, 18], [12, 22]]]
    assert ink.channels["pressure"].tolist() == [0, 1]
    assert not read(json.dumps([drawn | {"simulatePressure": True}]), "a.json")[0].channels


def encoded(*arrays):
    return base64.b64encode(b"".join(array.tobytes() for array in arrays)).decode()


@pytest.mark.parametrize(
    ("version", "segment"),
    [
        (2, {"points": [{"x": 0, "y": 0, "z": 0.25}, {"x": 1, "y": -2, "z": 0.75}]}),
        (3, {"points": encoded(np.array([0, 0, 0.25, 1, -2, 0.75], "<f2"))}),
        (4, {"path": encoded(np.array([0, 0, 0.25], "<f4"), np.array([1, -2, 0.5], "<f2"))}),
        (6, {"path": "AAyBoGvMyB"}),  # the residuals 0, 0, 25 and 100, -200, 25
    ],
)
def test_tldraw_in_each_encoding(read, version, segment):
    shape = {"typeName": "shape", "x": 10, "y": 0, "index": "a1"}
    drawn = shape | {"type": "draw", "props": {"segments": [segment], "isPen": True}}
    records = [
        drawn | {"id": "shape:a", "parentId": "shape:g"},
        drawn | {"id": "shape:b", "parentId": "page:p", "type": "highlight"},
        shape | {"id": "shape:g", "parentId": "page:p", "type": "group", "rotation": np.pi / 2},
        {"typeName": "page", "id": "page:p", "index": "a1"},
    ]
    schema = {"sequences": {"com.tldraw.shape.draw": version}}
    for store in ({"records": records}, {"store": {each["id"]: each for each in records}}):
        (ink,) = read(json.dumps(store | {"schema": schema}), "a.tldr")
        assert strokes(ink) == [[[10, 10], [12, 11]]]
        assert ink.channels["pressure"].tolist() == [0.25, 0.75]


def test_the_first_generation_of_tldraw(read):
    shape = {"type": "draw", "point": [10, 20], "points": [[0, 0, 0.5], [1, 2, 0.5]]}
    document = {"pages": {"p": {"shapes": {"a": shape}}}, "pageStates": {}}
    (ink,) = read(json.dumps({"document": document}), "a.tldr")
    assert (strokes(ink), ink.channels) == ([[[10, 20], [11, 22]]], {})


@pytest.mark.parametrize(
    ("content", "name", "what"),
    [
        (b"\xff\xd8\xff\xe0", "a.pdf", "scan or picture.*export"),
        (b"\0\x05\x1d\3\4\5\6", "a", "ISF.*InkML"),
        (b"RIFF\0\0\0\0UINK", "a", "UIM.*export"),
        (b"wrd\xf0\1\0", "a.data", "PencilKit.*JSON"),
        (b"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d", "a", "OneNote.*PDF"),
        (b"\1\2\xff\xfe", "a.sdocx", "Samsung Notes.*PDF"),
        ({"index.notes.pb": ""}, "a.zip", "GoodNotes.*editable PDF"),
        ({"a/Session.plist": ""}, "a.note", "Notability.*PDF"),
        ({"a.inkml": ""}, "a.zip", "unpack it"),
        (b"reMarkable .lines file, version=7", "a.rm", "version 3, 5 or 6; export"),
    ],
)
def test_an_unusable_file_says_what_it_is_and_what_to_do(read, archive, content, name, what):
    with pytest.raises(InkError, match=what):
        read(archive(content) if isinstance(content, dict) else content, name)


def test_limits_hold_for_all_pages_together_and_unpacked(read, rm5, rm6, archive):
    many = rm5([(BALLPOINT, [])])[:-4] + (1_000_001).to_bytes(4, "little") + bytes(24_000_024)
    for data, limit in [
        (gzip.compress(b" " * 2**20) * 65, "64 MB when unpacked"),
        (archive({f"n/{n}.rm": many for n in range(2)}), "2,000,000 points"),
        (rm5([])[:-4] + (250_001).to_bytes(4, "little"), "250,000 items"),
        (xournal(*[stroke("x " * 1_000_002)] * 4), "2,000,000 points"),
        (rm6.START + rm6.line(1, 2, 0, [(0, 0, 0)])[:-1], "cut short"),
    ]:
        with pytest.raises(InkError, match=limit):
            read(data, "a")


def test_a_folder_has_each_page_once_and_explains_the_rest(tmp_path, caplog):
    (folder := tmp_path / "ada").mkdir()
    for name in ("a.xopp", "a.pdf", "a.autosave.xopp", "b.goodnotes", "c.jpg"):
        (folder / name).write_bytes(xournal(stroke("1 2"), stroke("3 4")))
    found = [(each.writer, each.document) for each in list_samples(tmp_path, Importer())]
    assert found == [("ada", "ada/a.xopp#page1"), ("ada", "ada/a.xopp#page2")]
    for reason in ("copy of the notebook", "GoodNotes; export it", "scan or picture"):
        assert reason in caplog.text


def test_real_files_have_their_expected_counts(samples):
    folder = samples.parent / "notebooks"
    with (folder / "expected.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["strokes"]]
    assert len(rows) >= 20
    for row in rows:
        inks = dwid_tf.read(folder / row["file"])
        highlighter = 7 if row["file"] == "rmc-tools.svg" else 0  # which its count includes
        assert sum(len(ink.strokes) for ink in inks) == int(row["strokes"]) - highlighter, row
        assert len(inks) <= int(row["pages"])


@pytest.mark.parametrize(
    ("original", "export", "tolerance"),
    [
        ("maths-1.xoj", "xournal-maths.pdf", 0.005),  # the old format keeps only two decimals
        ("german-text.xopp", "xournalpp-pressure.pdf", 1e-9),
    ],
)
def test_a_real_export_has_the_strokes_of_its_source(samples, original, export, tolerance):
    pages = (dwid_tf.read(samples.parent / "notebooks" / name) for name in (original, export))
    for pair in zip(*pages, strict=True):
        ends = [[stroke[[0, -1]] for stroke in page.strokes] for page in pair]
        np.testing.assert_allclose(*ends, atol=tolerance)


@pytest.mark.parametrize(("name", "unit"), [("ink.xfdf", POINT), ("svg_data_url.txt", 1)])
def test_reported_files_give_the_clean_ink(samples, name, unit):
    (ink,), (clean,) = (dwid_tf.read(samples.parent / "reported" / n) for n in (name, "clean.json"))
    np.testing.assert_array_equal(ink.stroke_starts, clean.stroke_starts)
    np.testing.assert_allclose((ink.xy - ink.xy[0]) / unit, clean.xy - clean.xy[0], atol=0.02)
