import numpy as np
import pytest

from dwid_tf import InkError

CLEAN = "x,y,t,pressure,stroke\n1.5,2,0,0.5,a\n2,3,10,0.25,a\n4,5,90,1,b\n"


def strokes(ink):
    return [stroke.tolist() for stroke in ink.strokes]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n,,,,,,\n\n"),
        CLEAN.replace("1.5", '"1,5"'),
        "Pen data, März\n\n".encode("cp1252") + CLEAN.encode(),
        "2024\n" + CLEAN,
        "[Pen data]\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Stroke ID,Time (ms),Y,X,Note,Force\na,0,2,1.5,,.5\na,10,3,2,,.25\nb,90,5,4,end,1",
        "x,y,time,p,pen_down\n1.5,2,7,.5,TRUE\n2,3,7.01,.25,true\n9,9,7.02,0,FALSE\n4,5,7.09,1,true",
        "x y t p\n1.5 2 0 .5\n2 3 10 .25\n9 9 20 0\n4 5 90 1\n",
    ],
)
def test_named_columns_as_people_save_them(read, content):
    (ink,) = read(content, "ink.csv")
    assert strokes(ink) == [[[1.5, 2], [2, 3]], [[4, 5]]]
    np.testing.assert_allclose(ink.channels["time"], [0, 0.01, 0.09])
    assert ink.channels["pressure"].tolist() == [0.5, 0.25, 1]


def test_in_svc2004_a_zero_starts_a_stroke(read):
    rows = [(1, 0, 1023), (2, 1, 500), (3, 0, 400), (4, 3, 400), (5, 2, 0), (6, 1, 300)]
    text = "6\n" + "".join(f"{x} 9 {10 * x} {b} 1550 710 {p}\n" for x, b, p in rows)
    (ink,) = read(text, "U7S20.TXT")
    assert strokes(ink) == [[[1, -9], [2, -9]], [[3, -9], [4, -9]], [[6, -9]]]
    assert [values[0] for values in ink.channels.values()] == [0, 1, 155, 71]
    assert ink.writer == "U7"
    assert read(text, "U7S21.TXT")[0].writer is None


def test_in_wacom_files_a_zero_is_hover(read):
    text = "3\r1 2 0 1 900 500 800\r2 2 8 0 900 500 0\r3 2 16 0 900 500 0\rs4 2 24 1 900 500 1600"
    (ink,) = read(text, "00026__1_1.svc")
    assert strokes(ink) == [[[1, -2]], [[4, -2]]]
    assert (ink.writer, "pressure" in ink.channels) == ("00026", False)
    columns = ("y", "x", "time", "status", "azimuth", "altitude", "pressure")
    (ink,) = read(text, "a.svc", columns=columns, pressure_max=3200, y_axis="down")
    assert (ink.xy[0].tolist(), ink.channels["pressure"].tolist()) == ([2, 1], [0.25, 0.5])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x,y\n1,2\n\n3,NaN\n", "line 4: y is 'NaN'"),
        ("x,y\n1,2\n3\n", "line 3: y is ''"),
        ("x,y\n1,5,2,5\n", "line 2: 4 cells stand under 2 headings"),
        ('x,y\n"1,234",2\n', "line 2: the comma in x"),
        ("x;y\n1.234,5;2\n", "line 2: the comma in x"),
        ("x,y,X\n1,2,3\n", "more than one column could be x"),
        ("x,y,writer\n1,2,a\n1,2,b\n", "several writers"),
        ("9\n1 2 0 1\n", "cut off"),
        ("2\n1 2 0 1\n1 2 0\n", "line 3: 3 values"),
        ("1\n1 2 3 4 5\n", "--columns"),
        ("0", "no ink"),
    ],
)
def test_bad_columns(read, text, cause):
    with pytest.raises(InkError, match=cause):
        read(text, "ink.txt")
