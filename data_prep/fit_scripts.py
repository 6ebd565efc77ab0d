"""Refit the models of scripts that tell which way up a page is. Run it when the profile changes.

    python data_prep/fit_scripts.py CORPORA UNIPEN.csv

The arguments are those of `fit_references.py`. Only reference writers take part, and only each
script's mean and covariance are kept.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from dwid_tf.experiments.corpora import reference_rows
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.ink import Floats, Ink
from dwid_tf.ink.manifest import Sample, read_manifest
from dwid_tf.ink.synthetic import Hand
from dwid_tf.segmentation import segment
from dwid_tf.segmentation.heights import rough_size
from dwid_tf.segmentation.profile import profile
from dwid_tf.segmentation.tidying.orientation import SCRIPTS, Scripts

LINES_PER_DOCUMENT = 6


def profiles(ink: Ink) -> list[Floats]:
    """Those of a document's first lines, taken as upright."""
    lines = segment(replace(ink, declared="upright"))[:LINES_PER_DOCUMENT]
    return [profile(line.ink, rough_size(line.ink)) for line in lines if line.letters >= 10]


def table(samples: Iterable[Sample]) -> Floats:
    read = Importer().read_samples(list(samples), profiles)
    return np.array([row for _, documents in read for row in chain(*documents)])


def main(corpora: Path, unipen: Path) -> None:
    first_of_writer = {row.writer: row for row in reversed(read_manifest(unipen))}
    hands = map(Hand.numbered, range(1000, 1200))
    tables = [
        table([*first_of_writer.values(), *reference_rows(corpora, "iam-lines")[::2]]),
        table(reference_rows(corpora, "chinese")),
        table([*reference_rows(corpora, "poh-wide"), *reference_rows(corpora, "poh-devices")]),
        np.array([row for hand in hands for row in profiles(hand.write(lines=2))]),
    ]
    arrays = {name: each.astype("<f4") for name, each in Scripts.fit(tables)._asdict().items()}
    np.savez_compressed(SCRIPTS, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
