"""The formats that hold isolated characters, and CASIA's pages."""

import pytest

from dwid_tf import InkError
from dwid_tf.segmentation import segment

CROSS = [[(500, 550), (600, 550)], [(550, 500), (550, 600)]]


def test_pot_characters_are_set_in_rows_and_documents(read, pot):
    first, second = read(pot([CROSS] * 230), "1001-c.pot")
    assert [(ink.writer, ink.part, len(ink.strokes)) for ink in (first, second)] == [
        ("1001", "1", 400),
        ("1001", "2", 60),
    ]
    assert [len(line.character_starts) for line in segment(second)] == [20, 10]


def test_wptt_pages(read, wptt):
    (ink,) = read(wptt([[(10, 20), (40_000, 45)], [(5, 5)]]), "001-P16.wptt")
    assert [stroke.tolist() for stroke in ink.strokes] == [[[1, 2], [4000, 4.5]], [[0.5, 0.5]]]
    assert ink.writer == "001"


def test_cut_off_casia_files(read, pot, wptt):
    with pytest.raises(InkError, match="record at byte 36"):
        read(pot([CROSS] * 2)[:-3], "a.pot")
    with pytest.raises(InkError, match="cut off after 1 strokes"):
        read(wptt(CROSS)[:-6], "a.wptt")


def uji(label, session, size):
    return f"// comment\nWORD {label} {session}\n  NUMSTROKES 1\n  POINTS 2 # 0 0 {size} {size}\n"


def test_uji_sessions_are_documents_in_millimetres(read):
    text = (
        uji('"', "trn_UJI_W01-01", 100)
        + uji("a", "tst_UPV_W60-02", 152)
        + uji("ñ", "trn_UJI_W01-01", 100)
    )
    inks = read(text, "uji.txt")
    assert [(ink.writer, len(ink.strokes)) for ink in inks] == [
        ("trn_UJI_W01", 2),
        ("tst_UPV_W60", 1),
    ]
    assert inks[0].strokes[0].tolist() == inks[1].strokes[0].tolist() == [[0, -0.5], [1, 0.5]]
    assert inks[0].strokes[1][0, 0] > 1


def test_bad_uji(read):
    with pytest.raises(InkError, match="line 4: the stroke does not hold its 3 points"):
        read(uji("a", "trn_UJI_W01-01", 1).replace("POINTS 2", "POINTS 3"), "uji.txt")
    with pytest.raises(InkError, match="cut off"):
        read(uji("a", "trn_UJI_W01-01", 1).replace("STROKES 1", "STROKES 2"), "uji.txt")
