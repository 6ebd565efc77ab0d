"""How much real writing is refused as a scribble.

    python benchmarks/screening.py CORPORA

CORPORA is the folder of the public corpora's manifests. Only reporting writers take part.
"""

import sys
from collections import Counter
from pathlib import Path

from dwid_tf import Ink
from dwid_tf.experiments.corpora import reporting_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.methods.screening import SCRIBBLE, Screening
from dwid_tf.segmentation import segment


def objection(ink: Ink) -> str | None:
    return Screening.of(segment(ink)).objection


def main(folder: Path) -> None:
    for manifest in ("iam-lines", "chinese", "poh-wide"):
        read = Importer().read_samples(reporting_rows(folder, manifest), objection)
        counts = Counter(each for _, documents in read for each in documents)
        judged = counts[None] + counts[SCRIBBLE]
        print(f"{manifest}: {counts[SCRIBBLE]} of {judged:,} rows with enough ink", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
