"""Points per second of each text reader on one core, on synthetic ink of two sizes.

The larger is ten times the largest real sample. Real files can be timed too:

    python benchmarks/readers.py [FILE...]

Last comes what it costs `dwid inspect` to refuse a file that is past a limit, in each format.
"""

import gzip
import io
import json
import struct
import subprocess
import sys
import tempfile
import timeit
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from notebooks import pdf

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.ink.formats.unipen.includes import remembered_statements
from dwid_tf.ink.reading import read_quietly

POINTS_PER_STROKE = 25
SIZES = (16_000, 160_000)

Strokes = list[list[list[int]]]  # x, y, time in ms, pressure


def inkml(traces: list[str]) -> str:
    channels = '<channel name="X"/><channel name="Y"/><channel name="T"/><channel name="F"/>'
    body = "".join(f"<trace>{trace}</trace>" for trace in traces)
    return f"<ink><traceFormat>{channels}</traceFormat>{body}</ink>"


def rows(points: list[list[int]], between: str = " ", after: str = "\n") -> str:
    return after.join(between.join(map(str, point)) for point in points)


def differences(stroke: list[list[int]]) -> str:
    first, second = np.diff(stroke[:2], axis=0)[0], np.diff(stroke, 2, axis=0).tolist()
    marked = ["".join(f"'{v}" for v in first), "".join(f'"{v}' for v in second[0])]
    return ",".join([rows(stroke[:1]), *marked, rows(second[1:], after=",").replace(" -", "-")])


def iam(strokes: Strokes) -> str:
    points = (
        "".join(f'<Point x="{x}" y="{y}" time="{t / 1e3}"/>\n' for x, y, t, _ in s) for s in strokes
    )
    body = "".join(f"<Stroke>{each}</Stroke>" for each in points)
    return f"<WhiteboardCaptureSession><StrokeSet>{body}</StrokeSet></WhiteboardCaptureSession>"


def svc(strokes: Strokes) -> str:
    table = [
        [x, y, t, int(n > 0), 900, 500, p] for s in strokes for n, (x, y, t, p) in enumerate(s)
    ]
    return f"{len(table)}\n{rows(table)}\n"


def uji(strokes: Strokes) -> str:
    sample = "WORD a trn_UJI_W01-01\nNUMSTROKES 1\nPOINTS {} # {}\n"
    return "".join(sample.format(len(s), rows([p[:2] for p in s], after=" ")) for s in strokes)


def named(strokes: Strokes, delimiter: str) -> str:
    table = [[*point, number] for number, stroke in enumerate(strokes) for point in stroke]
    return delimiter.join(["x", "y", "t", "p", "stroke"]) + "\n" + rows(table, delimiter)


FORMATS: dict[str, Callable[[Strokes], str]] = {
    "InkML": lambda strokes: inkml([rows(stroke, after=",") for stroke in strokes]),
    "InkML, differences": lambda strokes: inkml([differences(stroke) for stroke in strokes]),
    "IAM-OnDB": iam,
    "UNIPEN": lambda strokes: (
        ".COORD X Y T P\n" + "".join(f".PEN_DOWN\n{rows(stroke)}\n.PEN_UP\n" for stroke in strokes)
    ),
    "SVC2004, .svc": svc,
    "UJI": uji,
    "JSON": lambda strokes: json.dumps(
        [[dict(zip("xytp", point, strict=True)) for point in stroke] for stroke in strokes]
    ),
    "CSV": lambda strokes: named(strokes, ","),
}


def office(parts: int, content: bytes) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(parts):
            archive.writestr(f"ppt/ink/{number}.xml", content)
    return packed.getvalue()


def ink(body: bytes) -> bytes:
    return b"<ink>" + body + b"</ink>"


def nested_uses() -> bytes:
    levels = (b'<g id="%d">%b</g>' % (n + 1, b'<use href="#%d"/>' % n * 10) for n in range(20))
    return b'<svg><path id="0" d="M0 0 1 1"/>%b</svg>' % b"".join(levels)


MANY = 2_100_000
MARKED = b"<trace>0 0" + b",'1'1" * 21_000 + b"</trace>"  # the slowest kind to decode
OVERSIZED: dict[str, Callable[[], bytes]] = {
    "InkML, one-point traces": lambda: ink(b"<trace>1 1</trace>" * MANY),
    "InkML, fewer of them": lambda: ink(b"<trace>1 1</trace>" * 990_000),
    "InkML, marked points": lambda: ink(MARKED * 100),
    "InkML, views": lambda: ink(
        b"<definitions>%b</definitions>" % MARKED.replace(b"<trace", b'<trace id="t"')
        + b"".join(b'<traceView traceDataRef="t" from="%d"/>' % n for n in range(1, 200))
    ),
    "IAM-OnDB": lambda: (
        iam([[[0, 0, 0, 0]]]).encode().replace(b"<P", b'<Point x="1" y="1"/>' * MANY + b"<P")
    ),
    "Office, points": lambda: office(100, ink(MARKED)),
    "Office, parts": lambda: office(300_000, b""),
    "UNIPEN, one-point strokes": lambda: b".PEN_DOWN\n1 1\n" * MANY,
    "UNIPEN, one row": lambda: b".COORD X Y\n.PEN_DOWN " + b"11 11 " * 5_000_000,
    "UJI, strokes": lambda: b"WORD a b\nNUMSTROKES 1000000\n" + b"POINTS 3 # 1 1 2 2 3 3\n" * 10**6,
    "UJI, one row": lambda: b"WORD a b\nNUMSTROKES 1\nPOINTS 1 # " + b"11\t" * 20_000_000,
    "CASIA .pot": lambda: struct.pack("<H4xH6h", 20, 1, 1, 1, -1, 0, -1, -1) * MANY,
    "CASIA .wptt": lambda: struct.pack("<I4s8xI", 8, b"WPTT", MANY) + b"\1\0\1\0\1\0" * MANY,
    "JSON, points": lambda: b"[[" + b"[1,1]," * MANY + b"[1,1]]]",
    "JSON, one point": lambda: b"[[[" + b"1.5," * 15_000_000 + b"1]]]",
    "CSV, one row": lambda: b"x,y\n" + b"12," * 20_000_000,
    "CSV, wide rows": lambda: b"x,y" + b",c" * 998 + b"\n" + b"1,1\n" * 1_900_000,
    "CSV, rows": lambda: b"x,y\n" + b"1,1\n" * MANY,
    "Bare, one row": lambda: b"1\n" + b"12 " * 20_000_000,
    "gzip, unpacked": lambda: gzip.compress(b" " * 2**20) * 5000,
    "SVG, nested <use>": nested_uses,
    "PDF, nested forms": lambda: pdf([b"/A Do"], [b"/A Do " * 10] * 20 + [b""]),
    "PDF, repeated form": lambda: pdf([b"/A Do " * 5000], [b"0 0 m " + b"1 1 l " * 5000 + b"S"]),
    "PDF, one stream": lambda: pdf([b"1 1 l " * 10_000_000]),
    "Bare, wide rows": lambda: (b"1 " * 100 + b"\n") * 300_000,
}
# The peak that the system reports for a child would include this process's own.
REFUSE = """
import re, sys, time
from dwid_tf.cli import main
main(["inspect", sys.argv[1]])
peak = int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
print(f"{time.process_time():5.1f} s of CPU{peak / 1024:6.0f} MB")
"""


def refusal(path: Path) -> str:
    run = subprocess.run([sys.executable, "-c", REFUSE, path], capture_output=True, text=True)
    return f"{run.stdout.splitlines()[-1]}  {run.stderr.rpartition(': ')[2].strip()}"


def random_strokes(points: int) -> Strokes:
    draw = np.random.default_rng(0)
    xy = 5000 + draw.integers(-20, 21, (points, 2)).cumsum(axis=0)
    table = np.column_stack([xy, 10 * np.arange(points), draw.integers(1, 1024, points)])
    return table.reshape(-1, POINTS_PER_STROKE, 4).tolist()


def rate(path: Path) -> str:
    options = ReadOptions()
    points = sum(len(ink.xy) for ink in read_quietly(path, options))
    forget = remembered_statements.cache_clear
    seconds = min(timeit.repeat(lambda: read_quietly(path, options), forget, number=1, repeat=5))
    return f"{points:>9,} points{points / seconds:>12,.0f} /s"


def main(files: list[str]) -> None:
    for file in files:
        try:
            print(rate(Path(file)), file)
        except InkError as error:
            print(error)
    with tempfile.TemporaryDirectory() as folder:
        for name, write in FORMATS.items():
            paths = [Path(folder, str(size)) for size in SIZES]
            for path, size in zip(paths, SIZES, strict=True):
                path.write_text(write(random_strokes(size)))
            print(f"{name:<20}", *map(rate, paths))
        for name, content in OVERSIZED.items():
            (path := Path(folder, "oversized")).write_bytes(content())
            print(f"{name:<28}", refusal(path))


if __name__ == "__main__":
    main(sys.argv[1:])
