"""How often the bundled model ranks the true writer first, with all of a corpus's writers enrolled.

    python benchmarks/ranks.py CORPORA

The references were fitted on every second writer, so the reporting writers' share stands apart.
"""

import sys
from pathlib import Path

import numpy as np
from strangers import PERSIAN, matcher

from dwid_tf import Ink
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample, read_manifest
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.methods.specimens import Specimen
from dwid_tf.recognition.labelled import by_writer

Rows = list[tuple[Sample, Specimen]]


def specimen_of(ink: Ink) -> Specimen:
    return load_recognizer().specimen(ink)


def show(name: str, rows: Rows, reporting: set[str], lines: int | None = None) -> None:
    known = by_writer(row for row in rows if row[0].split == "train")
    gallery = matcher([writer.first(lines) if lines else writer for writer in known.values()])
    names, hits = list(known), []
    for sample, specimen in rows:
        if sample.split == "test":
            ink = specimen.templates
            first = names[gallery.weigh(ink.whole, places=1).scores.argmax()] if ink else None
            hits.append((first == sample.writer, sample.writer in reporting))
    is_first, is_reporting = np.array(hits).T
    shares = 100 * is_first.mean(), 100 * is_first[is_reporting].mean()
    print(f"| {name} | {len(names)} | {shares[0]:.1f} | {shares[1]:.1f} |", flush=True)


def main(corpora: Path) -> None:
    print("| Top-1 | Enrolled | All writers' questions | Reporting writers' |\n" + "|---" * 4 + "|")
    for manifest in ("iam-lines", "chinese", *PERSIAN):
        made = Importer().read_samples(read_manifest(corpora / f"{manifest}.csv"), specimen_of)
        rows = [(sample, Specimen.joined(parts)) for sample, parts in made]
        reporting = {row.writer for row in reporting_rows(corpora, manifest)}
        show(manifest, rows, reporting)
        if manifest == "iam-lines":
            show(f"{manifest}, 4 lines enrolled", rows, reporting, lines=4)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
