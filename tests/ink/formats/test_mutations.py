"""However a file is damaged, it gives sound ink or the package's own error."""

import gzip
import os
import random
import zipfile

import numpy as np
import pytest

from dwid_tf import InkError
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.segmentation import segment

ROUNDS = int(os.environ.get("DWID_MUTATIONS", 300))
SLOW = (".pdf", ".svg", ".rm", ".rmdoc", ".xoj")  # these get half as many rounds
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
    "a.xopp": '<xournal><page><layer><stroke width="1 2">1 2 3 4 9 9</stroke>'
    '<stroke tool="eraser" width="2">1 2 3 4</stroke></layer></page></xournal>',
    "a.xfdf": '<xfdf><ink page="0" width="1" color="#f00" opacity="1"><inklist><gesture>1,2;3,4'
    "</gesture></inklist></ink></xfdf>",
    "a.svg": '<svg viewBox="0 0 99 99" width="9cm"><style>g{stroke:rgb(1,2,3);fill:none}</style>'
    '<g transform="rotate(3) matrix(1 0 0 1 2 3)" opacity=".9"><path id="a" d="M1 2c3 4 5 6 7 1q1 '
    '2 3 1a4 4 0 1 0 3 3"/><use href="#a" x="9"/></g><path d="M1 2l9 3 4 8 1-1-4-8-9-3z"/></svg>',
    "url.txt": "data:image/svg+xml,%3Csvg><path stroke='red' d='M1 2 3 4 5 9'/></svg>",
    "a.excalidraw": '{"type": "excalidraw", "elements": [{"type": "freedraw", "x": 1, "y": 2, "angle": 1,'
    '"opacity": 90, "strokeColor": "#123", "points": [[0, 0], [1, 2]], "pressures": [0.1, 0.2]}]}',
    "a.tldr": '{"schema": {"sequences": {"com.tldraw.shape.draw": 6}}, "records": [{"typeName": "page",'
    '"id": "p"}, {"typeName": "shape", "id": "s", "parentId": "p", "type": "draw", "x": 1, "y": 2,'
    '"props": {"isPen": true, "segments": [{"path": "AAyBoGvMyB"}, {"points": [{"x": 1, "y": 2}]}]}}]}',
    "a.rnote": '{"data": {"engine_snapshot": {"document": {"layout": "fixed_size", "format": {"height": 9}},'
    '"chrono_components": [{"value": {"t": 1}}], "stroke_components": [{"value": {"brushstroke": {"path":'
    '{"start": {"pos": [1, 2], "pressure": 0.1}, "segments": [{"cubbezto": {"cp1": [3, 4], "cp2": [5, 1],'
    '"end": {"pos": [7, 8], "pressure": 0.2}}}]}}}}]}}}',
}
PDF_CONTENT = (
    "q 1 0 0 1 5 5 cm /G gs 1 J 0 0 1 RG 2 w 10 10 m 20 30 l 25 35 30 5 12 9 c 4 4 8 1 v S Q /A Do "
    "(a) Tj 1 g 5 5 9 9 re f 0 g 1 2 m 9 5 l 14 13 l 15 12 l 11 4 l 2 1 l h f"
)


def mutants(data, seed, rounds=ROUNDS):
    draw = random.Random(seed)
    for _ in range(rounds):
        mutant = bytearray(data)
        for _ in range(draw.randint(1, 3)):
            start, other = draw.randrange(len(mutant) + 1), draw.randrange(len(data))
            patch = draw.choice([draw.choice(INSERTS), draw.randbytes(1), data[other : other + 12]])
            mutant[start : start + draw.choice([0, 1, len(patch), 8, 8, 10**6])] = patch
        yield bytes(mutant)


def survive(read, data, name):
    assert read(data, name)
    refused = 0
    for mutant in mutants(data, name, ROUNDS // 2 if name.endswith(SLOW) else ROUNDS):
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


def test_notebooks(read, rm5, rm6, archive):
    page = rm5([(15, [(1, 2, 0.5), (30, 40, 1)]), (6, [(1, 2, 1)]), (8, [(0, 0, 1), (5, 9, 1)])])
    survive(read, page, "a.rm")
    scene = rm6.text(100, "a\nb", 9) + rm6.group(1, 10, anchor=102)
    survive(read, rm6.START + scene + rm6.line(10, 20, 0, [(1, 2, 3), (4, 5, 6)]), "b.rm")
    notebook = {"n.content": '{"pages": ["p"]}', "n/p.rm": page}
    survive(read, archive(notebook, zipfile.ZIP_STORED), "a.rmdoc")
    survive(read, gzip.compress(TEXTS["a.xopp"].encode(), mtime=0), "a.xoj")


def test_pdf(read, pdf):
    def build(content):
        page = (
            "/Rotate 90/Resources<</ExtGState<</G<</CA .9>>>>/XObject<</A 3 0 R>>>>/Annots["
            "<</Subtype/Ink/C[1 0 0]/InkList[[1 2 3 4]]>><</Subtype/Stamp/Rect[0 0 9 9]/AP<</N 3 0 R>>>>]"
        )
        form = "/Subtype/Form/BBox[0 0 9 9]/Matrix[1 0 0 1 0 0]", "1 1 m 2 5 6 6 3 1 c 7 2 l S"
        return pdf(content, page=page, objects=[form])

    survive(read, build(PDF_CONTENT), "a.pdf")
    survive(
        lambda data, name: read(build(data.decode("latin-1")), name), PDF_CONTENT.encode(), "b.pdf"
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
