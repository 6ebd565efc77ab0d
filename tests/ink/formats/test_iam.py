import pytest

from dwid_tf import InkError


def session(point):
    return f"""<WhiteboardCaptureSession><General><Form writerID="10001"/></General><StrokeSet>
    <Stroke><Point x="1" y="2" time="14921609.42"/>
    {point}</Stroke><Stroke/>
    <Stroke><Point x="5" y="6" time="14921610.42"/></Stroke></StrokeSet></WhiteboardCaptureSession>"""


def test_strokes_time_and_writer(read):
    (ink,) = read(session('<Point x="3" y="4" time="14921609.43"/>'), "strokesz.xml")
    assert [stroke.tolist() for stroke in ink.strokes] == [[[1, 2], [3, 4]], [[5, 6]]]
    assert ink.channels["time"] == pytest.approx([0, 0.01, 1], abs=1e-6)
    assert ink.writer == "10001"


@pytest.mark.parametrize("point", ['<Point x="3" time="1"/>', '<Point x="nan" y="1" time="1"/>'])
def test_a_bad_point_names_its_line(read, point):
    with pytest.raises(InkError, match="line 3"):
        read(session(point), "strokesz.xml")
