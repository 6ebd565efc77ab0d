"""Points per second of each text reader on one core, on synthetic ink of two sizes.

The larger is ten times the largest real sample. Real files can be timed too:

    python benchmarks/readers.py [FILE...]
"""

import json
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import ReadOptions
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


def random_strokes(points: int) -> Strokes:
    draw = np.random.default_rng(0)
    xy = 5000 + draw.integers(-20, 21, (points, 2)).cumsum(axis=0)
    table = np.column_stack([xy, 10 * np.arange(points), draw.integers(1, 1024, points)])
    return table.reshape(-1, POINTS_PER_STROKE, 4).tolist()


def rate(path: Path) -> str:
    options = ReadOptions()
    points = sum(len(ink.xy) for ink in read_quietly(path, options))
    seconds = min(timeit.repeat(lambda: read_quietly(path, options), number=1, repeat=5))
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


if __name__ == "__main__":
    main(sys.argv[1:])
