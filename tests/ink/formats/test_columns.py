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
        ("x;y\n1.5;2\n1,5;2\n", "line 3: the comma in x"),
        ("x;y\n1.234;567\n1.240;570\n", "line 2: the point in x '1.234' may mark decimals or"),
        ("x;y\n1,234;567\n1,240;570\n", "line 2: the comma in x"),
        ("x,y,state\n1,2,a\n2,3,b\n3,4,c\n", "which values of 'state' .'a', 'b', 'c'."),
        ("x,y,tool\n1,2,pen\n2,3,eraser\n", "names an eraser"),
        ("x,y,stroke\n1,2,a\n2,3,a\n3,4,\n4,5,b\n5,6,b\n", "some rows have no 'stroke'"),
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


@pytest.mark.parametrize(
    ("rows", "xy"),
    [
        ("998;5\n1.002;6", [[998, 5], [1002, 6]]),
        ("998;5\n1,002;6", [[998, 5], [1002, 6]]),
        ("5;5\n1.002;6\n5;5\n640;5", [[5, 5], [1002, 6], [5, 5], [640, 5]]),
        ("12;5\n12.345;6", [[12, 5], [12.345, 6]]),
        ("1.234,5;5\n1.240;6", [[1234.5, 5], [1240, 6]]),
        ("1,234.5;5\n1,240;6", [[1234.5, 5], [1240, 6]]),
        ("1.234.567;5\n1.234.568;6", [[1234567, 5], [1234568, 6]]),
        ("1.234;5,5\n1.240;6", [[1234, 5.5], [1240, 6]]),
        ("1.234;5.5\n1.240;6", [[1.234, 5.5], [1.24, 6]]),
        ("1.234;999\n1.240;1.001", [[1234, 999], [1240, 1001]]),
        ("1,234;5,678\n1,240;5,680", [[1.234, 5.678], [1.24, 5.68]]),
        ("1 234,5;\u22125\n1\u202f240;1'000", [[1234.5, -5], [1240, 1000]]),
    ],
)
def test_decimals_and_thousands(read, rows, xy):
    assert read(f"x;y\n{rows}\n", "ink.csv", y_axis="down")[0].xy.tolist() == xy


@pytest.mark.parametrize(
    ("header", "row", "name", "value"),
    [
        ("azimuth (rad)", "3.14159265", "azimuth", 180),
        ("Altitude [radians]", "1", "altitude", 57.29578),
        ("azimuth_rad", "3.14159265", "azimuth", 180),
        ("azimuthAngle", "3.14159265", "azimuth", 180),
        ("azimuth (°),altitude (deg)", "0.8,1.1", "altitude", 1.1),
        ("azimuth,altitude", "0.8,1.1", "altitude", 63.025357),
        ("azimuth,altitude", "1550,710", "azimuth", 155),
        ("azimuth,altitude", "0,90", "altitude", 90),
        ("tilt_x (rad),tilt_y (rad)", "0.78539816,0", "altitude", 45),
        ("pressure (%)", "40", "pressure", 0.4),
        ("pressure", "40%", "pressure", 0.4),
        ("Pressure (0-2048)", "512", "pressure", 0.25),
    ],
)
def test_units(read, header, row, name, value):
    (ink,) = read(f"x,y,{header}\n1,2,{row}\n", "ink.csv")
    assert ink.channels[name][0] == pytest.approx(value)


def test_lengths_are_brought_to_one_unit(read):
    assert read("x (cm),y_mm\n1,2\n", "ink.csv")[0].xy.tolist() == [[10, 2]]


def test_a_usual_heading_is_preferred_to_a_rarer_one(read):
    assert read("pageX,pageY,x,y\n7,8,1,2\n", "ink.csv")[0].xy.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    "times",
    [("2026-03-01T10:00:00Z", "2026-03-01T10:00:00.008Z"), ("23:59:59.996", "00:00:00.004")],
)
def test_time_on_a_clock(read, times):
    (ink,) = read("x,y,time\n1,2,{}\n2,3,{}\n".format(*times), "ink.csv")
    np.testing.assert_allclose(ink.channels["time"], [0, 0.008])
