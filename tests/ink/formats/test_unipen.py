import numpy as np
import pytest

from dwid_tf import InkError

HEADER = ".COORD X Y\n.X_POINTS_PER_MM 10\n.Y_POINTS_PER_MM 20\n.POINTS_PER_SECOND 100\n"
INK = ".WRITER_ID w\n.PEN_DOWN\n0 0\n.PEN_DOWN 10 20\n20\t40\n.PEN_UP\n1 1\n.DT 500\n.PEN_DOWN\n30 60\n"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_scale_time_hover_and_placeholders(read, newline):
    text = ".COMMENT two\n lines 1 2\n" + HEADER + INK + '.SEGMENT WORD 1-3 ? "a"\n'
    (ink,) = read(text.replace("\n", newline), "a.dat")
    assert [stroke.tolist() for stroke in ink.strokes] == [[[1, -1], [2, -2]], [[3, -3]]]
    np.testing.assert_allclose(ink.channels["time"], [0, 0.01, 0.53])
    assert ink.writer == "w"


def test_each_writer_is_a_document(read):
    inks = read(
        ".COORD T Y X\n.WRITER_ID a\n.PEN_DOWN 0 1 2 5000 1 3\n.WRITER_ID b\n.PEN_DOWN 0 3 4", "a"
    )
    assert [(ink.writer, ink.part, ink.xy[0].tolist()) for ink in inks] == [
        ("a", "a", [2, -1]),
        ("b", "b", [4, -3]),
    ]
    assert inks[0].channels["time"].tolist() == [0, 0.005]


def test_includes_nest_and_climb_and_are_read_once(read, tmp_path):
    put(tmp_path / "include/abc/abc.doc", HEADER)
    put(tmp_path / "include/abc/data/ink.dat", ".INCLUDE ../abc.doc\n" + INK)
    (ink,) = read(".INCLUDE abc/data/ink.dat\n" * 2, "data/6/abc/ink.dat")
    assert ink.xy[:, 0].tolist() == [1, 2, 3]
    assert ink.source == str(tmp_path / "include/abc/data/ink.dat")


def test_includes_stay_inside_the_corpus(read, tmp_path):
    put(tmp_path / "outside.dat", INK)
    (tmp_path / "corpus/include").mkdir(parents=True)
    (tmp_path / "corpus/include/link.dat").symlink_to(tmp_path / "outside.dat")
    for name in ("../../outside.dat", tmp_path / "outside.dat", "link.dat", "absent.dat"):
        with pytest.raises(InkError, match=r"line 2: the include .* is not in the corpus"):
            read(f".VERSION 1.0\n.INCLUDE {name}\n", "corpus/data/a.dat")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (".INCLUDE a.dat\n", "cyclic"),
        (".COORD X Y\n.PEN_DOWN\n1 2\n3 nan\n", "line 4: nan is not a finite number"),
        (".COORD X Y\n.PEN_DOWN\n1 2\n3\n", "line 2: 3 values"),
        (".COORD X Y\n.PEN_DOWN\n1 2\n3 -\n", "line 4: could not read"),
        (".COORD X Y\n.PEN_DOWN\n1 2\n.COMMENT\n.PEN_UP\n3-4 5\n", "line 6: could not read"),
        (".COORD X Y\n.PEN_DOWN\n1 2\n.PEN_UP\n3 - 4 5\n", "line 5: could not read"),
        (".COORD X T\n", "lacks X or Y"),
    ],
)
def test_bad_unipen(read, text, cause):
    with pytest.raises(InkError, match=cause):
        read(text, "a.dat")


def test_an_include_that_changes_is_read_anew(read, tmp_path):
    for x in (1, 2.5):
        put(tmp_path / "ink.dat", f".PEN_DOWN\n{x} 1\n")
        assert read(".INCLUDE ink.dat\n", "a.dat")[0].xy[0, 0] == x


def test_theta_is_the_angle_in_the_plane(read):
    (ink,) = read(".COORD X Y THETA PHI\n.PEN_DOWN\n1 2 120 50\n", "a.dat")
    assert (ink.channels["azimuth"][0], ink.channels["altitude"][0]) == (120, 50)
