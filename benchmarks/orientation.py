"""How often the guess of which way is up is right, on corpora whose direction is known.

python benchmarks/orientation.py FOLDER...
"""

import sys
from collections import Counter
from pathlib import Path

from dwid_tf.ink.bulk import Importer, ImportOptions
from dwid_tf.ink.formats.source import ReadOptions
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.orientation import orientation
from dwid_tf.ink.reading import EXTENSIONS


def verdicts(ink: Ink) -> tuple[str, str]:
    return orientation(ink), orientation(ink.flipped())


def main(folders: list[str]) -> None:
    for folder in folders:
        paths = sorted(
            path for path in Path(folder).rglob("*") if path.suffix.lower() in EXTENSIONS
        )
        # InkML would otherwise be guessed while it is read.
        reading = ReadOptions(y_axis="down" if paths[0].suffix == ".inkml" else None)
        files = Importer(ImportOptions(reading)).read_files(paths, verdicts, skip_bad=True)
        results = [pair for _, documents in files for pair in documents.values()]
        for given, column in zip(
            ("upright", "upside down"), zip(*results, strict=True), strict=True
        ):
            shares = (f"{name} {n / len(column):.1%}" for name, n in Counter(column).most_common())
            print(f"{folder}, {len(column):,} documents given {given}:", ", ".join(shares))


if __name__ == "__main__":
    main(sys.argv[1:])
