"""The time and memory of `dwid audit` and `dwid group`, against only reading and embedding.

python benchmarks/audit_scale.py FOLDER [--pages=10000]

The pages are synthetic, four for each writer, and one in fifty is by someone else. They are kept
in the folder for the next run. The memory is the peak of all the command's processes together,
with what they share counted once, and is read from Linux's /proc.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from common import DWID

from dwid_tf import to_inkml
from dwid_tf.ink.synthetic import Hand
from dwid_tf.support.progress import map_files

EMBED_ONLY = """
import sys
from pathlib import Path
from dwid_tf.ink.bulk import ImportOptions
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.documents import of_corpus
of_corpus(load_recognizer(), Path(sys.argv[1]), ImportOptions())
"""


def write_page(folder: Path, number: int) -> None:
    path = folder / f"writer-{number // 4:05}" / f"page-{number % 4}.inkml"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        hand = Hand.numbered(number // 4 if number % 50 else 10**6 + number)
        path.write_bytes(to_inkml(replace(hand.write(7, seed=number), writer=None)))


def megabytes(process: int) -> float:
    """Of a process and its descendants."""
    with suppress(OSError, IndexError):
        own = Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]
        lists = Path(f"/proc/{process}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
        return int(own) / 1024 + sum(map(megabytes, children))
    return 0


def cost(*command: object) -> tuple[float, float, float]:
    """Seconds, seconds of processor time, and megabytes."""
    started, before, peak = time.perf_counter(), os.times(), 0.0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.2)
    if process.returncode:
        sys.exit(process.returncode)
    busy = sum(os.times()[2:4]) - sum(before[2:4])
    return time.perf_counter() - started, busy, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=10_000)
    flags = parser.parse_args()
    folder = flags.folder / str(flags.pages)
    list(map_files(partial(write_page, folder), range(flags.pages), "Writing"))
    with tempfile.TemporaryDirectory() as output:
        costs = {
            "reading and embedding": (base := cost(sys.executable, "-c", EMBED_ONLY, folder)),
            "audit": cost(*DWID, "audit", f"--input={folder}", f"--output={output}/audit"),
            "group": cost(*DWID, "group", folder, f"--output={output}/groups"),
        }
    for name, (seconds, busy, peak) in costs.items():
        print(
            f"{name}: {seconds:.1f} s ({seconds / base[0]:.2f} times), "
            f"{busy:.1f} s of processor time ({busy / base[1]:.2f} times), {peak:.0f} MB"
        )


if __name__ == "__main__":
    main()
