"""How many pages are named, and how many strangers accepted, when ink comes from outlines.

    python benchmarks/outlines.py CORPORA [--manifests NAME...] [--writers=N] [--reference]

CORPORA is the folder of the public corpora's manifests. Their ink is drawn as outlines in each
style, with a pen of another width for each page, and recovered. Each cell is an average over the
same random galleries at the default rate, as named / strangers accepted, in %.
"""

import argparse
import time
import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from dwid_tf import Ink
from dwid_tf.evaluation.open_sets import Query, open_set
from dwid_tf.evaluation.questioning import by_document
from dwid_tf.experiments.corpora import reference_rows, reporting_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample
from dwid_tf.ink.outlines import pen_paths
from dwid_tf.ink.outlines.drawing import STYLES, as_outlines
from dwid_tf.ink.synthetic import Hand
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.methods.specimens import Specimen
from dwid_tf.recognition.labelled import by_writer
from dwid_tf.scoring.calibration import DEFAULT_RATE
from dwid_tf.segmentation.heights import stroke_height
from dwid_tf.segmentation.tidying.spikes import remove_spikes

MANIFESTS = ("iam-pages", "chinese", "poh-wide")
# In stroke heights. Real exports from OneNote and an iPad have about 0.2 and 0.15.
PEN_WIDTHS = (0.08, 0.25)
TRUE, ENROLLED_STYLE = "true paths", "segments"
MOST_FILES = 10  # of a writer in each split, which leaves out only Chinese lines to enrol
GALLERY_SIZE, QUESTIONS, DRAWS = 10, 4_000, 20

Rows = list[tuple[Sample, Specimen]]


def recovered(ink: Ink, style: str) -> list[Ink]:
    """The ink after export and recovery, or nothing if it is refused."""
    ink, seed = remove_spikes(ink), zlib.crc32(ink.xy.tobytes())  # an app draws no sensor spikes
    width = np.random.default_rng(seed).uniform(*PEN_WIDTHS) * stroke_height(ink)
    found = pen_paths(as_outlines(ink.strokes, style, width, seed))
    strokes = [stroke for shape in found for stroke in shape]
    return [Ink.from_strokes(strokes)] if strokes else []


def specimens(ink: Ink, styles: Sequence[str]) -> dict[str, Specimen]:
    versions = {TRUE: [ink]} | {style: recovered(ink, style) for style in styles}
    return {name: load_recognizer().specimen(inks) for name, inks in versions.items()}


def read(samples: list[Sample], split: str, styles: Sequence[str]) -> dict[str, Rows]:
    by_person, rows = defaultdict(list), defaultdict(list)
    for sample in samples:
        if sample.split == split:
            by_person[sample.writer].append(sample)
    chosen = [sample for own in by_person.values() for sample in own[:MOST_FILES]]
    for sample, parts in Importer().read_samples(chosen, partial(specimens, styles=styles)):
        for name in parts[0]:
            rows[name].append((sample, Specimen.joined([part[name] for part in parts])))
    return rows


def cell(enrolled: Rows, asked: Rows) -> str:
    known = by_writer(row for row in enrolled if not row[1].objection)
    number = {name: place for place, name in enumerate(known)}
    rows = [row for row in asked if row[0].writer in number]
    pages = by_document(rows, [sample for sample, _ in rows])
    queries = [Query.of(number[own[0].writer], Specimen.joined(parts)) for own, parts in pages]
    writers, matcher = list(known.values()), load_recognizer().matcher
    figures = open_set(matcher, writers, queries, GALLERY_SIZE, DEFAULT_RATE, QUESTIONS, DRAWS).at(
        0
    )
    return f"{100 * figures['named']:.0f} / {100 * figures['strangers_accepted']:.1f}"


def column(samples: list[Sample], writers: int) -> dict[tuple[str, str], str]:
    """A corpus's cells, by what was enrolled and what was asked."""
    some = sorted({sample.writer for sample in samples})[:writers]
    samples = [sample for sample in samples if sample.writer in some]
    enrolled, asked = read(samples, "train", [ENROLLED_STYLE]), read(samples, "test", list(STYLES))
    pairs = [(TRUE, name) for name in asked]
    pairs += [(ENROLLED_STYLE, name) for name in (TRUE, ENROLLED_STYLE, "smooth")]
    return {(known, name): cell(enrolled[known], asked[name]) for known, name in pairs}


def print_times() -> None:
    ink = Hand.numbered(0).write(lines=10, words=8)
    for style in STYLES:
        page = as_outlines(ink.strokes, style, 0.15 * stroke_height(ink))
        for copies in 1, 10:  # each of another size, since type is what repeats exactly
            shapes = [[ring * 1.01**n for ring in shape] for n in range(copies) for shape in page]
            started = time.process_time()
            pen_paths(shapes)
            seconds, rings = time.process_time() - started, sum(map(len, shapes))
            print(f"{style}: {len(shapes):,} strokes in {rings:,} rings, {seconds:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--manifests", nargs="+", default=MANIFESTS)
    parser.add_argument("--writers", type=int, default=30, help="of each corpus")
    parser.add_argument("--reference", action="store_true", help="use the writers to tune on")
    options = parser.parse_args()
    rows_of = reference_rows if options.reference else reporting_rows
    names = options.manifests
    columns = [column(rows_of(options.corpora, name), options.writers) for name in names]
    print(f"| Enrolled | Asked | {' | '.join(names)} |\n|---|---|{'---|' * len(names)}")
    for pair in columns[0]:
        print(f"| {' | '.join([*pair, *(cells[pair] for cells in columns)])} |")
    print_times()


if __name__ == "__main__":
    main()
