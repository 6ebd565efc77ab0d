import csv
import tracemalloc

import numpy as np
import pytest

import dwid_tf
from dwid_tf import InkError


def as_plain_inkml(ink):
    traces = (",".join(f"{x} {y}" for x, y in stroke) for stroke in ink.strokes)
    return "<ink>" + "".join(f"<trace>{trace}</trace>" for trace in traces) + "</ink>"


def test_real_samples_have_their_expected_counts(samples):
    with (samples / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) > 30
    for row in rows:
        path = samples / row["file"]
        if row["file"].startswith("unipen/data"):
            row["strokes"], row["points"] = next(
                (r["strokes"], r["points"]) for r in rows if r["file"].endswith(path.name)
            )
        if row["points"] in ("", "0"):
            with pytest.raises(InkError, match=rf"{path.name}(, line \d+: |: there is no ink)"):
                dwid_tf.read(path)
            continue
        inks = dwid_tf.read(path)
        assert sum(len(ink.strokes) for ink in inks) == int(row["strokes"]), path
        assert sum(len(ink.xy) for ink in inks) == int(row["points"]), path


def test_real_office_differences_decode_to_the_right_point(samples):
    (ink,) = dwid_tf.read(samples / "inkml_office/inkmljs_ink1.xml")
    last = len(ink.strokes[0]) - 1
    np.testing.assert_allclose(
        ink.xy[last], np.array([2876 / 3971.75757, 1237 / 5295.24854]) * 25.4
    )
    assert ink.channels["pressure"][last] == 10516 / 32767


@pytest.mark.parametrize(
    "name",
    [
        "iam_ondb/original_k09-019_strokesz.xml",
        "unipen/data/6/apc/apc17/app1721.dat",
        "svc2004/Task1/U1S1.TXT",
    ],
)
def test_real_samples_come_out_upright(samples, name):
    (ink,) = dwid_tf.read(samples / name)
    assert ink.steps[:, 1].sum() > 0  # people pull a pen down more than they push it up


def test_ink_is_read_as_it_is_unless_the_user_gives_a_direction(read, page):
    np.testing.assert_array_equal(read(as_plain_inkml(page.flipped()))[0].xy, page.flipped().xy)
    np.testing.assert_array_equal(read(as_plain_inkml(page), y_axis="up")[0].xy, page.flipped().xy)


def test_structure_decides_rather_than_the_name(read):
    for name in ("a.txt", "a.dat", "a.pot", "a"):
        assert read("<ink><trace>1 2</trace></ink>", name)[0].xy.tolist() == [[1, 2]]
        assert read('[[{"x": 1, "y": 2}]]', name)[0].xy.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "a.xml", "a.xml: the file is empty"),
        ("hello", "a.inkml", "line 1: is not XML"),
        ("<html/>", "a.xml", "<html> is not InkML, IAM"),
        ('msgid "ink"\nmsgstr ""\n', "a.pot", "not ink in a known format"),
        ('<ink>\n<annotation type="truth">a < b</annotation></ink>', "a.xml", "line 2: the XML"),
        ('<!DOCTYPE ink [<!ENTITY a "1 2">]><ink><trace>&a;</trace></ink>', "a.xml", "entities"),
        (
            '<!DOCTYPE i [<!ENTITY a SYSTEM "b.txt">]><ink><trace>&a;</trace></ink>',
            "a.xml",
            "entities",
        ),
        ("<ink><trace>" + "1 1," * 2_000_002 + "</trace></ink>", "a.xml", "2,000,000 points"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_name_their_cause(read, content, name, cause):
    with pytest.raises(InkError, match=cause):
        read(content, name)


def test_missing_and_oversized_files_are_refused_unread(tmp_path):
    with pytest.raises(InkError, match=r"a.xml: No such file"):
        dwid_tf.read(tmp_path / "a.xml")
    with (tmp_path / "a.xml").open("wb") as file:
        file.truncate(2**32)
    tracemalloc.start()
    try:
        with pytest.raises(InkError, match=r"a.xml: is larger than the limit of 64 MB"):
            dwid_tf.read(tmp_path / "a.xml")
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
