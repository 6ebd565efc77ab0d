"""What `dwid evaluate` does not measure of the bundled model: flags and invariance.

python benchmarks/decisions.py CORPORA
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from alterations import with_diagram

from dwid_tf import Gallery, Ink, read
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.ink.layout import stack
from dwid_tf.ink.manifest import Sample
from dwid_tf.segmentation.lines import find_lines
from dwid_tf.segmentation.tidying.spikes import remove_spikes
from dwid_tf.support.notes import collected_notes


def enrol(rows: list[Sample], path: Path) -> tuple[Gallery, list[Ink], list[Ink]]:
    """A gallery of the train rows, their ink, and that of the test rows."""
    known, tests = (
        [replace(read(row.path)[0], writer=row.writer) for row in rows if row.split == split]
        for split in ("train", "test")
    )
    gallery = Gallery(path)
    entries = [(str(ink.writer), ink, gallery.recognizer.specimen(ink)) for ink in known]
    gallery.add(gallery.recognizer, [entry for entry in entries if not entry[2].objection])
    return gallery, known, tests


def show(what: str, outcomes: list[bool]) -> None:
    print(f"{what}: {np.mean(outcomes):.1%} of {len(outcomes)}", flush=True)


def show_agreement(what: str, gallery: Gallery, inks: list[Ink], changed: list[Ink]) -> None:
    before, after = (
        [gallery.identify(ink, top=1).ranking for ink in each] for each in (inks, changed)
    )
    same = [
        [c.writer for c in a] == [c.writer for c in b] for a, b in zip(before, after, strict=True)
    ]
    show(f"{what}, same first writer", same)


def half_and_half(first: Ink, second: Ink) -> Ink:
    top, bottom = (find_lines(remove_spikes(ink)) for ink in (first, second))
    return stack(top[: (len(top) + 1) // 2] + bottom[len(bottom) // 2 :])


def coarse(ink: Ink) -> Ink:
    return Ink.from_strokes(stroke[::2].round() for stroke in ink.strokes)


def main(corpora: Path, folder: Path) -> None:
    gallery, known, pages = enrol(reporting_rows(corpora, "iam-pages"), folder / "iam.db")
    results = [gallery.identify(page) for page in pages]
    show("whole pages flagged as mixed", [result.mixed for result in results])
    drawn = [gallery.identify(with_diagram(page)).mixed for page in pages[::2]]
    show("whole pages with a diagram flagged", drawn)
    pairs = zip(pages, np.random.default_rng(0).permutation(len(pages)), strict=True)
    mixed = [half_and_half(a, pages[n]) for a, n in pairs if a.writer != pages[n].writer]
    show("half-and-half pages flagged", [gallery.identify(page).mixed for page in mixed])
    show("fresh pages flagged as replays", [result.replay for result in results])
    rounded = [replace(ink, xy=(ink.xy * 0.37).round()) for ink in known[::4]]
    show(
        "enrolled pages, shrunk and rounded, flagged", [gallery.identify(i).replay for i in rounded]
    )
    moved = [replace(page, xy=page.xy * 10 + (-7e4, 3e5)) for page in pages]
    show_agreement("pages scaled by 10 and shifted", gallery, pages, moved)

    persian, _, pads = enrol(reporting_rows(corpora, "poh"), folder / "poh.db")
    show_agreement("pads at half the rate, in whole pixels", persian, pads, list(map(coarse, pads)))

    show("whole pads flagged as mixed", [persian.identify(pad).mixed for pad in pads])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, collected_notes():
        main(Path(sys.argv[1]), Path(scratch))
