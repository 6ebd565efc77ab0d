"""What it costs to read the files of note-taking apps, and whether an export scores as its source.

    python benchmarks/notebooks.py [FILE...] [--pair ORIGINAL EXPORT]...

Each format is timed on a full page of synthetic ink, and on ten times as much on one page. Times
are of the CPU, and the best of three. Memory is the peak of what Python and NumPy allocate.
"""

import argparse
import gzip
import io
import json
import struct
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

import dwid_tf
from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.ink import Floats
from dwid_tf.ink.reading import read_source
from dwid_tf.ink.synthetic import Hand

LINES = 16
Strokes = list[Floats]


def pdf(pages: Sequence[bytes], forms: Sequence[bytes] = ()) -> bytes:
    """A PDF of these content streams. Each page calls the first form /A, and each form the next."""
    writer, resources = PdfWriter(), DictionaryObject()

    def stream(content: bytes) -> DecodedStreamObject:
        (decoded := DecodedStreamObject()).set_data(content)
        return decoded

    for content in reversed(forms):
        form = stream(content)
        form[NameObject("/Subtype")], form[NameObject("/Resources")] = (
            NameObject("/Form"),
            resources,
        )
        called = DictionaryObject({NameObject("/A"): writer._add_object(form)})
        resources = DictionaryObject({NameObject("/XObject"): called})
    for content in pages:
        page = writer.add_blank_page(14_400, 144_000)
        page[NameObject("/Resources")] = resources
        page[NameObject("/Contents")] = writer._add_object(stream(content).flate_encode())
    writer.write(file := io.BytesIO())
    return file.getvalue()


def listed(stroke: Floats, between: str = " ", after: str = " ") -> str:
    return after.join(f"{x}{between}{y}" for x, y in stroke.tolist())


def pdf_lines(strokes: Strokes) -> bytes:
    paths = (listed(stroke, after=" l ").replace(" l ", " m ", 1) + " l S\n" for stroke in strokes)
    return pdf(["".join(f"1.{n % 9} w {path}" for n, path in enumerate(paths)).encode()])


def segments(strokes: Strokes) -> Strokes:
    return [np.array(pair) for stroke in strokes for pair in pairwise(stroke)]


def pdf_annotations(strokes: Strokes) -> bytes:
    lists = "".join(f"<</Subtype/Ink/InkList[[{listed(stroke)}]]>>" for stroke in strokes)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Annots[{lists}]>>",
    ]
    data, table = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer\n<</Size 4/Root 1 0 R>>\nstartxref\n{len(data)}\n%%EOF\n"
    return f"{data}xref\n0 4\n{table}{trailer}".encode()


def svg(strokes: Strokes) -> bytes:
    style = "fill:none;stroke:rgb(0%,0%,0%);stroke-linecap:round;stroke-width:1."
    paths = (f'<path style="{style}{n}" d="M{listed(s)}"/>' for n, s in enumerate(strokes))
    return f"<svg>{''.join(paths)}</svg>".encode()


def xournal(strokes: Strokes) -> bytes:
    body = "".join(f"<stroke>{listed(stroke)}</stroke>" for stroke in strokes)
    return gzip.compress(f"<xournal><page><layer>{body}</layer></page></xournal>".encode(), 1)


def xfdf(strokes: Strokes) -> bytes:
    gestures = "".join(f"<gesture>{listed(stroke, ',', ';')}</gesture>" for stroke in strokes)
    return f"<xfdf><ink><inklist>{gestures}</inklist></ink></xfdf>".encode()


def remarkable(strokes: Strokes) -> bytes:
    """Version 5."""
    points = (np.pad(stroke, ((0, 0), (0, 4))).astype("<f4") for stroke in strokes)
    body = b"".join(struct.pack("<I16xI", 15, len(each)) + each.tobytes() for each in points)
    header = b"reMarkable .lines file, version=5".ljust(43)
    return header + struct.pack("<2I", 1, len(strokes)) + body


def rnote(strokes: Strokes) -> bytes:
    def brushed(stroke: Floats) -> object:
        start, *rest = ({"pos": xy, "pressure": 0.4} for xy in stroke.tolist())
        path = {"start": start, "segments": [{"lineto": {"end": end}} for end in rest]}
        return {"value": {"brushstroke": {"path": path}}}

    snapshot = {
        "document": {"format": {}},
        "stroke_components": list(map(brushed, strokes)),
        "chrono_components": [{"value": {"t": n}} for n in range(len(strokes))],
    }
    return gzip.compress(json.dumps({"data": {"engine_snapshot": snapshot}}).encode(), 1)


def excalidraw(strokes: Strokes) -> bytes:
    drawn = [{"type": "freedraw", "x": 0, "y": 0, "points": each.tolist()} for each in strokes]
    return json.dumps({"type": "excalidraw", "elements": drawn}).encode()


def tldraw(strokes: Strokes) -> bytes:
    shape = {"typeName": "shape", "type": "draw", "id": "", "parentId": "p", "x": 0, "y": 0}
    points = ([{"x": x, "y": y} for x, y in stroke.tolist()] for stroke in strokes)
    shapes = [shape | {"props": {"segments": [{"points": each}]}} for each in points]
    return json.dumps({"records": [{"typeName": "page", "id": "p"}, *shapes]}).encode()


FORMATS: dict[str, Callable[[Strokes], bytes]] = {
    "PDF, a path a stroke": pdf_lines,
    "PDF, a path a segment": lambda strokes: pdf_lines(segments(strokes)),
    "PDF, annotations": pdf_annotations,
    "SVG, a path a stroke": svg,
    "SVG, a path a segment": lambda strokes: svg(segments(strokes)),
    "XFDF": xfdf,
    "Xournal": xournal,
    "reMarkable": remarkable,
    "Rnote": rnote,
    "Excalidraw": excalidraw,
    "tldraw": tldraw,
}


def cost(data: bytes) -> str:
    def read() -> list[dwid_tf.Ink]:
        return read_source(Source(data, "file"))

    seconds = min(timeit.repeat(read, timer=time.process_time, number=1, repeat=3))
    tracemalloc.start()
    try:
        inks = read()
        megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
    strokes, points = (sum(len(getattr(ink, n)) for ink in inks) for n in ("stroke_starts", "xy"))
    counts = f"{len(inks):3} pages{strokes:7,} strokes{points:9,} points"
    return f"{counts}{seconds / len(inks):7.3f} s a page{megabytes:5.0f} MB"


def compare_exports(pairs: list[list[Path]]) -> None:
    """Each page is asked about with the other pages enrolled, a writer for each original file."""
    originals, exports = ([dwid_tf.read(pair[side]) for pair in pairs] for side in (0, 1))
    for number, (path, _) in enumerate(pairs):
        for index, pages in enumerate(zip(originals[number], exports[number], strict=True)):
            with tempfile.TemporaryDirectory() as folder:
                gallery = dwid_tf.Gallery(Path(folder, "gallery.db"))
                for (other, _), inks in zip(pairs, originals, strict=True):
                    if rest := [ink for ink in inks if ink is not pages[0]]:
                        gallery.enroll(other.stem, rest)
                answers = [(a.writer or a.reason) for a in map(gallery.identify, pages)]
            first, second = dwid_tf.embed(pages)
            print(f"{path.name} page {index + 1}: cosine {first @ second:.4f}, answers {answers}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--pair", nargs=2, type=Path, action="append", default=[])
    arguments = parser.parse_args()
    for path in arguments.files:
        try:
            print(f"{path.name:<26}", cost(path.read_bytes()))
        except InkError as error:
            print(f"{path.name:<26}", error.cause)
    compare_exports(arguments.pair)
    pages = [Hand.numbered(0).write(lines) for lines in (LINES, 10 * LINES)]
    sizes = [[(s - page.xy.min(axis=0)).round(3) for s in page.strokes] for page in pages]
    for name, write in FORMATS.items():
        for strokes in sizes:
            print(f"{name:<26}", cost(write([stroke for stroke in strokes if len(stroke) > 1])))


if __name__ == "__main__":
    main()
