"""However a file is damaged, it gives sound ink or the package's own error."""

import os
import random
import zipfile

import numpy as np
import pytest

from dwid_tf import InkError
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.segmentation import segment

ROUNDS = int(os.environ.get("DWID_MUTATIONS", 300))
INSERTS = (
    b"""nan inf -1 0 1e308 -1e308 1e-320 99999999999999999999 , ; " ' ! * ? # T . - [ ] { } null
    true [] {} < > & \x00 \xff \xc2\xb2 \xe2\x80\xa8 .PEN_DOWN .COORD .INCLUDE""".split()
    + [b"\n", b"\r", b" ", b""]
)

INKML = """<ink><definitions><context xml:id="c"><inkSource><traceFormat><channel name="X" units="cm"/>
<channel name="Y"/><channel name="F" max="9"/><channel name="T"/><intermittentChannels>
<channel name="S" default="T"/></intermittentChannels></traceFormat><channelProperties>
<channelProperty channel="X" name="resolution" value="10" units="1/cm"/></channelProperties>
</inkSource><canvasTransform><mapping><affine>1 0 0,0 1 0</affine></mapping></canvasTransform></context>
<brush id="b"/><traceGroup id="g"><trace>1 2,3 4,5 6</trace></traceGroup></definitions>
<trace id="t" contextRef="#c" timeOffset="0" brushRef="b">1 2 3 0,'1'2'0'8 F,"1"0"0"0?,* * * *</trace>
<trace continuation="end" priorRef="t">1 2,'1'1,2-3,4 4</trace>
<traceView traceDataRef="g" from="1:1" to="1:2"/></ink>"""
TEXTS = {
    "a.inkml": INKML,
    "a.xml": "<WhiteboardCaptureSession><StrokeSet><Stroke>"
    '<Point x="1" y="2" time="3"/><Point x="2" y="5" time="4"/>'
    "</Stroke></StrokeSet></WhiteboardCaptureSession>",
    "a.dat": ".X_POINTS_PER_MM 10\n.Y_POINTS_PER_INCH 254\n.POINTS_PER_SECOND 100\n.PEN_DOWN\n5 6\n"
    ".COORD X Y P\n.WRITER_ID w\n.PEN_DOWN\n1 2 1\n3 4 1\n.DT 5\n.PEN_UP\n1 1 0\n.PEN_DOWN\n5 6 1\n",
    "a.svc": "3\n1 2 0 0 900 500 10\n2 3 10 1 900 500 20\n3 5 20 1 900 500 30\n",
    "uji.txt": "WORD a trn_UJI_W01-01\n NUMSTROKES 2\n POINTS 2 # 1 2 3 4\n POINTS 1 # 5 6\n" * 2,
    "a.json": '{"writer": 1, "strokes": [{"points": [{"x": 1, "y": 2, "t": 3, "tiltX": 4, "tiltY": 5},'
    '{"x": 2, "y": 3, "t": 9, "tiltX": 4, "tiltY": 5}]}]}',
    "b.json": "[[[1, 2, 3, 0.5], [2, 3, 4, 0.5]], [[5, 6, 9, 1]]]",
    "a.csv": 'Title\nx;y;t;p;pen_up;stroke;azimuth\n1,5;2;0;0,5;0;a;10\n"2";3;10;1;0;a;20\n4;5;20;1;no;b;30\n',
}


def mutants(data, seed):
    draw = random.Random(seed)
    for _ in range(ROUNDS):
        mutant = bytearray(data)
        for _ in range(draw.randint(1, 3)):
            start, other = draw.randrange(len(mutant) + 1), draw.randrange(len(data))
            patch = draw.choice([draw.choice(INSERTS), draw.randbytes(1), data[other : other + 12]])
            mutant[start : start + draw.choice([0, 1, len(patch), 8, 8, 10**6])] = patch
        yield bytes(mutant)


def survive(read, data, name):
    assert read(data, name)
    refused = 0
    for mutant in mutants(data, name):
        try:
            inks = read(mutant, name)
        except InkError as error:
            assert name in str(error)  # noqa: PT017
            refused += 1
            continue
        for ink in inks:
            assert ink.stroke_starts[0] == 0
            assert (np.diff(ink.stroke_starts, append=len(ink.xy)) > 0).all()
            assert all(len(values) == len(ink.xy) for values in ink.channels.values())
            assert all(np.isfinite(line.ink.xy).all() for line in segment(ink))
    assert refused


@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(read, name):
    survive(read, TEXTS[name].encode(), name)


def test_binary_formats(read, pot, wptt, archive):
    strokes = [[(1, 2), (3, 4)], [(5, 6)]]
    survive(read, pot([strokes] * 3), "a.pot")
    survive(read, wptt(strokes), "a.wptt")
    for compression in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        survive(
            read,
            archive({"ppt/ink/ink1.xml": "<ink><trace>1 2</trace></ink>"}, compression),
            "a.pptx",
        )


def test_manifests(tmp_path):
    path, outcomes = tmp_path / "corpus.csv", set()
    for mutant in mutants(b"path,writer,split,part\na/1.xml,007,train,\nb\\2.xml,NA,test,1\n", 0):
        path.write_bytes(mutant)
        try:
            outcomes.add(all(sample.writer for sample in read_manifest(path)))
        except InkError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
