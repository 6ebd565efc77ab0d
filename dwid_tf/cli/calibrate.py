"""Refit a gallery's likelihood ratios to your own labelled ink. Test rows are not used.

dwid calibrate --gallery=people.db --input=corpus.csv
"""

from dataclasses import dataclass
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.ink.bulk import Importer, ImportOptions
from dwid_tf.ink.corpus import list_samples
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.recognition.labelled import by_writer, map_rows, read_rows
from dwid_tf.settings import required


@dataclass(frozen=True)
class Flags:
    gallery: Path = options.gallery()
    input: Path = required(
        "A manifest or a folder, with ink like the gallery's; best of 20+ writers."
    )
    importing: ImportOptions = ImportOptions()


def run(flags: Flags) -> None:
    gallery, importer = Gallery(flags.gallery), Importer(flags.importing)
    gallery.samples()  # a mistyped path fails before the corpus is read
    recognizer = gallery.recognizer
    samples = [each for each in list_samples(flags.input, importer) if each.split != "test"]
    hands = by_writer(map_rows(recognizer.specimens, read_rows(recognizer, samples, importer)))
    gallery.calibrate(recognizer, hands.values())
    print(f"{flags.gallery}: calibrated on {len(hands):,} writers")
