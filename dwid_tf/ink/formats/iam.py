"""IAM-OnDB: whole pages (`original`) and single lines (`lineStrokes`)."""

from itertools import chain

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source, to_numbers
from dwid_tf.ink.formats.xml import Element
from dwid_tf.ink.ink import Ink, starts_of

ROOT = "WhiteboardCaptureSession"


def parse(root: Element, source: Source) -> list[Ink]:
    """One document. Only a page names its writer."""
    strokes = [stroke for stroke in root.iterfind("StrokeSet/Stroke") if len(stroke)]
    names = ("x", "y", "time") if strokes and "time" in strokes[0][0].attrib else ("x", "y")
    try:
        words = [point.get(name, "") for stroke in strokes for point in stroke for name in names]
        table = to_numbers(words).reshape(-1, len(names))
    except InkError:
        for point in chain(*strokes):  # once more, slowly, to find the line
            if missing := [name for name in names if name not in point.attrib]:
                raise InkError(f"a point has no {missing[0]}", point.sourceline) from None
            to_numbers([point.get(name) for name in names], point.sourceline)
        raise
    form = root.find("General/Form")
    writer = None if form is None else form.get("writerID")
    columns = dict(zip(names, table.T, strict=True))
    return [source.ink(columns, starts_of([len(stroke) for stroke in strokes]), "down", writer)]
