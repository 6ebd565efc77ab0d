"""Refit the bundled model's references, as `dwid refit` would. Run it whenever the network changes.

    python data_prep/fit_references.py CORPORA UNIPEN.csv

CORPORA is the folder of the public corpora's manifests, and UNIPEN.csv is what `split_unipen.py`
wrote. Only reference writers take part, so that the others can report.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from dwid_tf.experiments.corpora import PERSIAN, reference_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.corpus import scan_folder
from dwid_tf.ink.manifest import Sample, read_manifest
from dwid_tf.ink.synthetic import write_corpus
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.models.folder import BUNDLED
from dwid_tf.recognition.fitting import Corpus, fit_references, save_references

# So that the demo, and anyone who tries the product on its synthetic ink, gets answers.
SYNTHETIC = {"writers": 160, "pages": 6, "first": 1000}


def held_out(samples: list[Sample], site: str) -> list[Sample]:
    """Each file once, marked as ink that the network has not learned from."""
    once = {sample.path: sample for sample in samples}.values()
    return [replace(s, writer=f"{site} {s.writer}", split="validation", group=site) for s in once]


def main(corpora: Path, unipen: Path, scratch: Path) -> None:
    write_corpus(scratch, **SYNTHETIC)
    iam = held_out(reference_rows(corpora, "iam-lines"), "IAM")
    pads = [row for name in PERSIAN if name != "poh" for row in reference_rows(corpora, name)]
    rows = {
        "Latin": read_manifest(unipen) + iam,
        "Chinese": held_out(reference_rows(corpora, "chinese"), "Chinese"),
        "Persian": held_out(sorted(pads, key=lambda pad: int(pad.day)), "POH-Db"),
        "synthetic": held_out(scan_folder(scratch, Importer()), "synthetic"),
    }
    read = {name: Corpus.read(load_recognizer(), own, Importer()) for name, own in rows.items()}
    save_references(fit_references(read), BUNDLED)
    for name, corpus in read.items():
        print(f"{name}: {len(corpus.writers)} writers, calibrated on {len(corpus.judges)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder))
