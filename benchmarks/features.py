"""Every feature through each interface, on small and large inputs, as Markdown tables.

    python benchmarks/features.py MANIFEST [INK_FILE...]

The manifest needs splits, and 200 pages or more. The files join the readers' synthetic ones.
"""

import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import readers
from common import dwid, serving, stand_in_gallery
from timing import median_seconds, print_header, print_row

from dwid_tf import Classifier, Gallery, Ink, compare, read, to_inkml
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.segmentation import segment

GALLERIES = (10, 10_000)
PAGES = 100
WORD_LETTERS = 12  # about the least that gets an answer
STEPS = 300
NETWORKS = ("deepwriterid", "strokenet")

Job = Callable[[], object]


def milliseconds(*jobs: Job | None) -> list[str]:
    return [f"{1000 * median_seconds(job):,.1f}" if job else "" for job in jobs]


def saved(folder: Path, inks: Sequence[Ink]) -> list[Path]:
    folder.mkdir()
    for number, ink in enumerate(inks):
        (folder / f"{number}.inkml").write_bytes(to_inkml(ink))
    return sorted(folder.iterdir())


def first_word(page: Ink) -> Ink:
    starts = (page.select(np.arange(end)) for end in (*page.stroke_starts[1:], len(page.xy)))
    return next(ink for ink in starts if sum(x.letters for x in segment(ink)) >= WORD_LETTERS)


class Interfaces:
    """Asks about each of some files, reading them included, in the three ways."""

    def __init__(self, gallery: Gallery, http: httpx.Client, known: Path) -> None:
        self._gallery, self._http, self._known = gallery, http, known
        self._flag = f"--gallery={gallery.path}"

    def _post(self, route: str, field: str, files: Sequence[Path], **more: bytes) -> None:
        for file in files:
            self._http.post(route, files={field: file.read_bytes()} | more).raise_for_status()

    def inspect(self, files: Sequence[Path]) -> list[str]:
        return milliseconds(
            lambda: dwid("inspect", *files),
            lambda: [segment(ink) for file in files for ink in read(file)],
            lambda: self._post("inspect", "file", files),
        )

    def identify(self, files: Sequence[Path]) -> list[str]:
        return milliseconds(
            lambda: dwid("identify", self._flag, *files),
            lambda: [self._gallery.identify(read(file)) for file in files],
            lambda: self._post("identify", "file", files),
        )

    def verify(self, files: Sequence[Path]) -> list[str]:
        return milliseconds(
            lambda: dwid("verify", self._flag, "--writer=0", *files),
            lambda: [self._gallery.verify("0", read(file)) for file in files],
            lambda: self._post("verify?writer=0", "file", files),
        )

    def compare(self, files: Sequence[Path]) -> list[str]:
        """One page is questioned, and the files are the known ink."""
        parts = [("questioned", self._known), *(("known", file) for file in files)]
        return milliseconds(
            lambda: dwid("compare", self._known, *files),
            lambda: compare(read(self._known), [ink for file in files for ink in read(file)]),
            lambda: self._upload("compare", parts),
        )

    def enrol_and_remove(self, files: Sequence[Path]) -> tuple[list[str], list[str]]:
        """Once each, since neither can be repeated."""
        gallery, writer = self._gallery, "--writer=new"
        jobs: list[Job] = [
            lambda: dwid("enroll", self._flag, writer, *files),
            lambda: dwid("gallery", "remove", self._flag, writer),
            lambda: gallery.enroll("new", [ink for file in files for ink in read(file)]),
            lambda: gallery.remove("new"),
            lambda: self._upload("enroll?writer=new", [("file", file) for file in files]),
            lambda: self._http.delete("samples?writer=new").raise_for_status(),
        ]
        times = [f"{1000 * median_seconds(job, 1e-9):,.1f}" for job in jobs]
        return times[::2], times[1::2]

    def _upload(self, route: str, parts: Sequence[tuple[str, Path]]) -> None:
        self._http.post(route, files=[(n, p.read_bytes()) for n, p in parts]).raise_for_status()


def galleries(folder: Path, inputs: dict[str, list[Path]], pages: Sequence[Ink]) -> None:
    print_header("Milliseconds", "Model", "Writers", "Ink", "Shell", "Python", "HTTP")
    (known,) = saved(folder / "known", pages[:1])
    for model in ("bundled", "spdf"):
        for size in GALLERIES:
            gallery = stand_in_gallery(folder / f"{model}-{size}.db", model, pages, size)
            with (
                serving(gallery.path) as (url, _),
                httpx.Client(base_url=url, timeout=None, trust_env=False) as http,
            ):
                ask = Interfaces(gallery, http, known)
                features = [ask.identify, ask.verify]
                if (model, size) == ("bundled", GALLERIES[0]):  # these do not use the gallery
                    features += [ask.inspect, ask.compare]
                for name, files in inputs.items():
                    ask.identify(files[:1])  # the first question after a change fits the matcher
                    for feature in features:
                        print_row(feature.__name__, model, size, name, *feature(files))
                    for title, times in zip(
                        ("enroll", "remove"), ask.enrol_and_remove(files), strict=True
                    ):
                        print_row(title, model, size, name, *times)


def corpus_commands(folder: Path, manifest: Path, inputs: dict[str, list[Path]]) -> None:
    def show(title: str, *arguments: object) -> None:
        print_row(title, f"{dwid(*arguments).seconds:.2f}")

    print_header("Command", "Seconds")
    show("start-up", "--version")
    records, corpus = folder / "records", f"--input={manifest}"
    show("build-records", "build-records", corpus, f"--output={records}")
    for network in NETWORKS:
        model = f"--model_dir={folder / network}", f"--flagfile=configs/{network}.flags"
        show(
            f"train {network}, {STEPS} steps",
            "train",
            f"--records={records}",
            *model,
            f"--steps={STEPS}",
            "--dynamics=",
        )
    for model_name in (*(folder / network for network in NETWORKS), Path("bundled"), Path("spdf")):
        show(
            f"evaluate {model_name.name}",
            "evaluate",
            corpus,
            f"--model={model_name}",
            f"--output={folder}/report",
        )
        shutil.rmtree(folder / "report")

    print_header("Milliseconds", "Model", "Ink", "Shell", "Python")
    for network in NETWORKS:
        classifier = Classifier(folder / network)
        for name, files in inputs.items():
            shell = partial(dwid, "identify", f"--model={folder / network}", *files)
            python = partial(identify_each, classifier, files)
            python()  # loads the network
            print_row("identify", network, name, *milliseconds(shell, python))


def identify_each(classifier: Classifier, files: Sequence[Path]) -> None:
    for file in files:
        classifier.identify(read(file))


def main(manifest: Path, files: list[str]) -> None:
    readers.main(files)
    inks = (read(row.path)[0] for row in read_manifest(manifest)[: 3 * PAGES])
    pages = [ink for ink in inks if sum(line.letters for line in segment(ink)) > 2 * WORD_LETTERS]
    usual = sorted(pages[:PAGES], key=lambda ink: len(ink.xy))[PAGES // 2]
    sizes = {"a word": [first_word(usual)], "a page": [usual], f"{PAGES} pages": pages[:PAGES]}
    with tempfile.TemporaryDirectory() as folder:
        inputs = {name: saved(Path(folder, name), each) for name, each in sizes.items()}
        galleries(Path(folder), inputs, pages[PAGES:])
        corpus_commands(Path(folder), manifest, inputs)
    print(f"\nThe page has {len(usual.xy):,} points.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
