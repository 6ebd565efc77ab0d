"""Time and memory at IAM-OnDB's size and at ten times that, on synthetic ink.

    python benchmarks/scale.py

It writes 2.5 GB to a temporary folder.
"""

import tempfile
from pathlib import Path

import joblib
from common import dwid
from timing import print_header, print_row

from dwid_tf import to_inkml
from dwid_tf.ink.manifest import Sample, write_manifest
from dwid_tf.ink.synthetic import Hand

SIZES = (200, 2_000)  # writers
PAGES, LINES = 8, 7
STEPS = 300


def write_pages(folder: Path, number: int) -> list[Sample]:
    hand, rows = Hand.numbered(number), []
    for page in range(PAGES):
        split = "train" if page < PAGES // 2 else "test"
        rows.append(Sample(folder / f"{number}-{page}.inkml", hand.name, split, str(page)))
        rows[-1].path.write_bytes(to_inkml(hand.write(LINES, seed=page)))
    return rows


def costs(folder: Path, rows: list[Sample]) -> dict[str, str]:
    folder.mkdir()
    write_manifest(rows, folder / "corpus.csv")
    corpus, records = f"--input={folder}/corpus.csv", f"--records={folder}/records"
    training = "train", records, f"--steps={STEPS}"
    commands = {
        "build-records": ("build-records", corpus, f"--output={folder}/records"),
        "train the CNN": (*training, f"--model_dir={folder}/cnn"),
        "train StrokeNet": (*training, f"--model_dir={folder}/net", "--network=strokenet"),
        "evaluate, trained": ("evaluate", corpus, f"--model={folder}/net", f"--output={folder}/a"),
        "evaluate, enrolled": ("evaluate", corpus, f"--output={folder}/b"),
    }
    return {name: "{:.0f} s, {:,.0f} MB".format(*dwid(*each)) for name, each in commands.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        hands = joblib.Parallel(-1)(
            joblib.delayed(write_pages)(folder, n) for n in range(max(SIZES))
        )
        columns = [costs(folder / str(n), [row for own in hands[:n] for row in own]) for n in SIZES]
    print_header("Writers", *SIZES)
    for command in columns[0]:
        print_row(command, *(column[command] for column in columns))


if __name__ == "__main__":
    main()
