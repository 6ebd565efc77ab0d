"""How the bundled model does on ink that is not clean, and how much ink enrolment takes.

    python benchmarks/pages.py CORPORA

CORPORA is the folder of the public corpora's manifests. Only reporting writers take part. They
are enrolled from clean ink, and asked about with ink that `alterations.py` has changed.
"""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import joblib
import numpy as np
from alterations import ALTERATIONS, turned
from strangers import DRAWS, QUESTIONS, matcher

from dwid_tf import Ink, read
from dwid_tf.evaluation.open_sets import Query, open_set
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.labelled import read_writers
from dwid_tf.scoring.calibration import DEFAULT_RATE
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.templates import Writer
from dwid_tf.segmentation.tidying import rotation, tidy
from dwid_tf.segmentation.tidying.orientation import ORIENTATIONS
from dwid_tf.support.notes import collected_notes

ENROLLED = 20
AMOUNTS = (100, 150, 200, 250, 300, 400)  # of letters


def tests_of(corpora: Path, manifest: str) -> list[Sample]:
    return [row for row in reporting_rows(corpora, manifest) if row.split == "test"]


def figures(known: Sequence[Writer], *units: Sequence[Query]) -> list[tuple[float, float]]:
    """For each kind of question, the shares of members named and of strangers accepted."""

    @cache
    def gallery(*writers: Writer) -> Matcher:
        return matcher(list(writers))

    tallies = (
        open_set(lambda w: gallery(*w), known, each, ENROLLED, DEFAULT_RATE, QUESTIONS, DRAWS).at(0)
        for each in units
    )
    return [(tally["named"], tally["strangers_accepted"]) for tally in tallies]


def altered(name: str, known: dict[str, Writer], *units: list[Sample]) -> list[tuple[float, float]]:
    number, recognizer = {writer: n for n, writer in enumerate(known)}, load_recognizer()

    def query(row: Sample) -> Query:
        with collected_notes():
            ink = ALTERATIONS[name](read(row.path)[0])
            return Query.of(number[row.writer], recognizer.specimen(ink))

    return figures(list(known.values()), *([query(row) for row in rows] for rows in units))


def enrolled_with(letters: int, known: dict[str, Writer], asked: dict[str, Writer]) -> str:
    writers = [
        w.first(int(w.lines.letters.cumsum().searchsorted(letters)) + 1) for w in known.values()
    ]
    pairs = [
        Query(number, page[first : first + 2].whole)
        for number, name in enumerate(known)
        for page in asked[name].documents
        for first in range(0, len(page) - 1, 2)
    ]
    ((named, strangers),) = figures(writers, pairs)
    return f"| {letters} | {100 * named:.0f} / {100 * strangers:.1f} |"


def is_set_upright(ink: Ink) -> list[bool]:
    """For each way of giving it."""
    outcomes = []
    for quarters, flipped in ORIENTATIONS:
        page = tidy(turned(90 * quarters, ink, flipped))
        given, undone = (np.diag([1, -1 if each else 1]) for each in (flipped, page.flipped))
        overall = given @ rotation(quarters * np.pi / 2) @ undone @ rotation(page.turn)
        outcomes.append(bool(np.trace(overall) > 1.5))  # within about 40 degrees
    return outcomes


def main(corpora: Path) -> None:
    recognizer, importer, parallel = load_recognizer(), Importer(), joblib.Parallel(-1)
    lines, pages = tests_of(corpora, "iam-lines"), tests_of(corpora, "iam-pages")
    train = [row for row in reporting_rows(corpora, "iam-lines") if row.split == "train"]
    known, asked = (read_writers(recognizer, rows, importer) for rows in (train, lines))

    print("| Asked | Pages: named / strangers | Of clean | Lines | Of clean |\n" + "|---" * 5 + "|")
    rows = parallel(joblib.delayed(altered)(n, known, pages[::2], lines[::5]) for n in ALTERATIONS)
    for name, row in zip(ALTERATIONS, rows, strict=True):
        cells = (
            f"{100 * named:.0f} / {100 * strangers:.1f} | {100 * named / clean:.0f}"
            for (named, strangers), (clean, _) in zip(row, rows[0], strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print("\n| Letters enrolled | Two lines: named / strangers |\n|---|---|")
    print(*parallel(joblib.delayed(enrolled_with)(n, known, asked) for n in AMOUNTS), sep="\n")

    print("\n| Set upright | Given upright | All eight ways | The worst way |\n" + "|---" * 4 + "|")
    for manifest, step in (("iam-pages", 2), ("iam-lines", 5), ("chinese", 2), ("poh-wide", 1)):
        done = importer.read_samples(tests_of(corpora, manifest)[::step], is_set_upright)
        shares = 100 * np.mean([documents[0] for _, documents in done], axis=0)
        print(f"| {manifest} | {shares[0]:.1f} | {shares.mean():.1f} | {shares.min():.1f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
