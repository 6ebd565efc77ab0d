from itertools import accumulate

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dwid_tf import Ink, InkError, to_inkml
from dwid_tf.ink.formats.inkml.trace_text import decode_trace


def channels(*names):
    tags = (name if name.startswith("<") else f'<channel name="{name}"/>' for name in names)
    return f"<traceFormat>{''.join(tags)}</traceFormat>"


@pytest.fixture
def parse(read):
    return lambda body, **options: read(f"<ink>{body}</ink>", **options)[0]


def strokes(ink):
    return [stroke.tolist() for stroke in ink.strokes]


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (
            "1125 18432,'23'43,\"7\"-8,3-5",
            [(1125, 18432), (1148, 18475), (1178, 18510), (1211, 18540)],
        ),
        ("0 0,'2'1,\"1\"0,**", [(0, 0), (2, 1), (5, 2), (9, 3)]),
        ("5 5,'1 7,2 8", [(5, 5), (6, 7), (8, 8)]),
        ("5 5,'1'1,!0 2", [(5, 5), (6, 6), (0, 8)]),
        ("5 5,'1'2,**,3 3", [(5, 5), (6, 7), (7, 9), (10, 12)]),
        ("#10 -#A,1e1 .5,", [(16, -10), (10, 0.5)]),
        ("0.5.25 ,\n1e-1\n- 2", [(0.5, 0.25), (0.1, -2)]),
    ],
)
def test_trace_text(text, points):
    np.testing.assert_allclose(decode_trace(text, 2), points)


def test_intermittent_channels_keep_their_value():
    values = decode_trace("1 2,3 4 T,5 6,7 8?", 2, (0.0,))
    np.testing.assert_array_equal(values[:, 2], [0, 1, 1, np.nan])


@given(st.lists(st.tuples(st.integers(-999, 999), st.integers(-999, 999)), min_size=3))
def test_second_differences_decode_to_the_points(points):
    (x, y), ((a, b),), ((c, d), *rest) = (
        points[0],
        np.diff(points[:2], axis=0),
        np.diff(points, 2, 0),
    )
    text = ",".join([f"{x} {y}", f"'{a}'{b}", f'"{c}"{d}', *(f"{e} {f}" for e, f in rest)])
    np.testing.assert_array_equal(decode_trace(text.replace(" -", "-"), 2), points)


def test_channels_follow_the_declared_order(parse):
    declared = channels("X", "Y", '<channel name="T" units="ms"/>', '<channel name="F" max="90"/>')
    ink = parse(declared + "<trace>0 0 0 9,'1'1'8'0,\"0\"0\"0\"0</trace>")
    assert strokes(ink) == [[[0, 0], [1, 1], [2, 2]]]
    np.testing.assert_allclose(ink.channels["time"], [0, 0.008, 0.016])
    np.testing.assert_allclose(ink.channels["pressure"], 0.1)
    assert strokes(parse(channels("Y", "X") + "<trace>1 2</trace>")) == [[[2, 1]]]


def test_a_declared_channel_that_no_point_holds_is_absent(parse):
    assert parse(channels("X", "Y", "F") + "<trace>1 2,3 4</trace>").channels == {}


def test_contexts_apply_by_reference_group_and_position(parse):
    ink = parse(
        f"""<definitions><canvas>{channels("X", "Y", "Z")}</canvas>
            <context xml:id="swapped"><inkSource>{channels("Y", "X")}</inkSource></context>
            <context xml:id="heir" contextRef="#swapped"/></definitions>
        <trace>1 2</trace>
        <traceGroup contextRef="heir"><traceGroup><trace>1 2</trace></traceGroup>
            <trace contextRef="#DefaultContext">1 2</trace></traceGroup>
        <context contextRef="#swapped"/><context/><trace>1 2</trace>"""
    )
    assert ink.xy.tolist() == [[1, 2], [2, 1], [1, 2], [2, 1]]


def test_resolutions_orientation_and_transforms_apply(parse):
    declared = channels("X", '<channel name="Y" orientation="-ve"/>')
    resolution = '<channelProperty channel="{}" name="resolution" value="{}" units="1/{}"/>'
    properties = resolution.format("X", 100, "cm") + resolution.format("Y", 254, "in")
    source = f"<inkSource>{declared}<channelProperties>{properties}</channelProperties></inkSource>"
    np.testing.assert_allclose(
        parse(f"<context>{source}</context><trace>10 20</trace>").xy, [[1, -2]]
    )
    affine = '<mapping type="affine"><affine>0 2 5, 1 0 0,</affine></mapping>'
    ink = parse(f"<context><canvasTransform>{affine}</canvasTransform></context><trace>1 3</trace>")
    assert ink.xy.tolist() == [[11, 1]]


def test_hover_highlighter_and_eraser_are_not_writing(parse):
    marker = '<brushProperty name="tip" value="rectangle"/><brushProperty name="transparency" value="127"/>'
    ink = parse(
        f"""<definitions><brush xml:id="a">{marker}</brush><brush xml:id="br_eraser_1"/></definitions>
        {channels("X", "Y", "S")}<trace type="penUp">9 9 T</trace><trace brushRef="#a">9 9 T</trace>
        <traceGroup brushRef="#br_eraser_1"><trace>9 9 T</trace></traceGroup>
        <trace>1 1 T,9 9 F,2 2 T,3 3 T</trace>"""
    )
    assert strokes(ink) == [[[1, 1]], [[2, 2], [3, 3]]]


def test_views_draw_defined_traces_and_never_double_the_others(parse):
    ink = parse(
        """<definitions><trace id="unused">9 9</trace><traceGroup id="g">
            <trace>1 1,2 2,3 3</trace><trace>4 4,5 5</trace><trace>9 9</trace>
        </traceGroup></definitions>
        <trace id="0">0 0</trace><traceGroup><traceView traceDataRef="0"/></traceGroup>
        <traceView traceDataRef="#g" from="1:2" to="2:1"/>"""
    )
    assert strokes(ink) == [[[0, 0]], [[2, 2], [3, 3]], [[4, 4]]]


def test_continuations_join(parse):
    ink = parse(
        """<trace id="a" continuation="begin">1 1</trace><trace>5 5</trace>
        <trace continuation="end" priorRef="#a">2 2</trace>"""
    )
    assert strokes(ink) == [[[1, 1], [2, 2]], [[5, 5]]]


@pytest.mark.parametrize("second", ["0 0 0,1 1 10", "0 0 500,1 1 510"])
def test_time_offsets_count_only_where_the_clock_restarts(parse, second):
    declared = channels("X", "Y", '<channel name="T" units="ms"/>')
    traces = f'<trace timeOffset="0">0 0 0,1 1 10</trace><trace timeOffset="500">{second}</trace>'
    np.testing.assert_allclose(parse(declared + traces).channels["time"], [0, 0.01, 0.5, 0.51])


def test_tilt_becomes_azimuth_and_altitude(parse):
    ink = parse(channels("X", "Y", "OTx", "OTy") + "<trace>0 0 30 0,0 0 0 -60,0 0 0 0</trace>")
    np.testing.assert_allclose(ink.channels["azimuth"], [0, 270, 0])
    np.testing.assert_allclose(ink.channels["altitude"], [60, 30, 90])


def test_pressure_is_never_scaled_by_the_files_own_maximum(parse):
    body = channels("X", "Y", "F") + "<trace>0 0 100,1 1 200</trace>"
    assert parse(body).channels == {}
    assert "--pressure_max" in parse(body).notes[0]
    assert parse(body, pressure_max=400).channels["pressure"].tolist() == [0.25, 0.5]
    with pytest.raises(InkError, match="above --pressure_max"):
        parse(body, pressure_max=150)


@pytest.mark.parametrize(
    ("label", "writer"),
    [
        ('<annotation type="writer"> 007 </annotation>', "007"),
        ("<annotationXML><Writer_ID>a</Writer_ID></annotationXML>", "a"),
        ('<annotation type="writer">Unknown</annotation>', None),
    ],
)
def test_writers(parse, label, writer):
    assert parse(label + "<trace>5 5</trace>").writer == writer


def test_ink_may_be_prefixed_wrapped_or_in_a_multipart_body(read):
    ink = '<i:ink xmlns:i="http://www.w3.org/2003/InkML"><i:trace>1 2</i:trace></i:ink>'
    multipart = f"--b\nContent-Type: text/html\n\n<p>\n--b\nContent-Type: application/inkml+xml\n\n{ink}\n--b--"
    for content in (
        ink.encode("utf-8-sig"),
        ink.encode("utf-16"),
        f"<paper>{ink}</paper>",
        multipart,
    ):
        assert strokes(read(content)[0]) == [[[1, 2]]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("\n<trace>1 2,NaN 3</trace>", "line 2: 'NaN' is not a value"),
        ("<trace>1 2,1e999 3</trace>", "finite"),
        ("<trace>1 2,3</trace>", "different numbers of values"),
        ("<trace>1 2 3</trace>", "3 values for 2 channels"),
        ("<trace>'1'2</trace>", "nothing before it"),
        ('<trace contextRef="#a">1 2</trace>', "not defined"),
        ('<context id="a" contextRef="#a"/>', "cyclic"),
        ('<traceView id="a" traceDataRef="#b"/><traceView id="b" traceDataRef="#a"/>', "cyclic"),
        (
            '<traceGroup id="a"><traceView traceDataRef="#a"/><trace>1 2</trace></traceGroup>',
            "cyclic",
        ),
    ],
)
def test_bad_inkml(parse, body, cause):
    with pytest.raises(InkError, match=cause):
        parse(body)


wide = st.floats(-1e9, 1e9)
point = st.tuples(wide, wide, st.floats(0, 1), st.floats(0, 359), st.floats(0, 90))


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(point, min_size=1, max_size=5), min_size=1, max_size=4), st.randoms())
def test_writing_round_trips_every_channel(read, points, draw):
    clock = accumulate(iter(draw.random, None))
    timed = [[(*each, next(clock)) for each in stroke] for stroke in points]
    columns = ("x", "y", "pressure", "azimuth", "altitude", "time")
    ink = Ink.from_strokes(timed, columns, writer="a < b & é")
    (back,) = read(to_inkml(ink))
    assert (strokes(back), back.writer) == (strokes(ink), ink.writer)
    np.testing.assert_equal(back.channels, ink.channels)


def transformed(matrix):
    mapping = f'<mapping type="affine"><affine>{matrix}</affine></mapping>'
    return f"<canvasTransform>{mapping}</canvasTransform>"


def test_the_predefined_defaults_reset_a_context(parse):
    ink = parse(
        f"""<context><brush xml:id="eraser"/>{transformed("2 0 0,0 2 0")}</context>
        <trace>9 9</trace><trace brushRef="#DefaultBrush">1 2</trace>
        <context brushRef="#DefaultBrush" canvasTransformRef="#DefaultCanvasTransform"/>
        <trace>3 4</trace>"""
    )
    assert ink.xy.tolist() == [[2, 4], [3, 4]]


@pytest.mark.parametrize(
    ("canvas", "matrix"),
    [
        ("", "1 0 0 0,0 2 0 5,0 0 3 0"),
        ("", "0 2 0 5,0 0 3 0"),
        ("", "2 0 5,0 3 0"),
        ("YXT", "0 0 3 0,0 2 0 5,1 0 0 0"),
    ],
)
def test_a_matrix_follows_the_order_of_the_channels(parse, canvas, matrix):
    canvas = f"<canvas>{channels(*canvas)}</canvas>" if canvas else ""
    context = f"<context>{canvas}{transformed(matrix)}{channels(*'TXY')}</context>"
    assert parse(f"{context}<trace>7 1 2</trace>").xy.tolist() == [[7, 6]]


def test_pressure_in_per_cent(parse):
    own = '<channel name="X"/><channel name="Y"/><channel name="F" units="%"/>'
    ink = parse(f"<traceFormat>{own}</traceFormat><trace>1 2 40</trace>")
    assert ink.channels["pressure"].tolist() == [0.4]
