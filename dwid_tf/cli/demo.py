"""Try everything on synthetic handwriting, in a minute or two.

dwid demo --output=demo

With --audit_only it takes a few seconds.
"""

import contextlib
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from dwid_tf.cli import run_command
from dwid_tf.cli.terminal import say
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.manifest import read_manifest
from dwid_tf.ink.synthetic import Hand, write_corpus
from dwid_tf.support.publishing import new_folder
from dwid_tf.support.quiet import load_tensorflow
from dwid_tf.support.settings import setting

_WRITERS, _PAGES = 6, 8
_RECIPE = "--level=2 --dropout=0,0,0,0 --drop_segment=0.25 --batch_size=50 --steps=150"
_OUTPUTS = ("ink", "ink.csv", "records", "model", "report", "page.png", "class", "audit")
_STUDENTS, _HOMEWORK = 8, 4


@dataclass(frozen=True)
class Flags:
    output: Path | None = setting(None, "Keep the ink, the model and the reports in this folder.")
    audit_only: bool = setting(False, "Only audit a class, which needs no TensorFlow.")
    overwrite: bool = setting(False, "Replace an earlier demo there.")


def run(flags: Flags) -> None:
    if not flags.audit_only:
        load_tensorflow()
    with contextlib.ExitStack() as stack:
        folder = flags.output or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        draft = stack.enter_context(new_folder(folder, _OUTPUTS, flags.overwrite))
        stack.enter_context(contextlib.chdir(draft))
        if not flags.audit_only:
            _train()
        _audit()
    print("\nThis ink is synthetic, so the figures say nothing about real handwriting.")
    if flags.output:
        say(f"Everything is in {flags.output}.")


def _train() -> None:
    write_corpus(Path("ink"), _WRITERS, _PAGES)
    print(f"Wrote {_PAGES} pages for each of {_WRITERS} synthetic writers.")
    _show("manifest ink --output=ink.csv")
    _show("build-records --input=ink.csv --output=records")
    _show(f"train --records=records --model_dir=model {_RECIPE}")
    _show("evaluate --model=model --input=ink.csv --output=report")
    page = next(row.path for row in read_manifest(Path("ink.csv")) if row.split == "test")
    _show(f"inspect {page} --plot=page.png")
    _show(f"identify --model=model --top=3 {page}")
    print()


def _audit() -> None:
    write_corpus(Path("class"), _STUDENTS, _HOMEWORK)
    classmate, outsider, copied = Hand.numbered(5), Hand.numbered(11), Hand.numbered(3).write()
    planted = {
        "synthetic-01/page-3": classmate.write(seed=10),
        "synthetic-03/page-2": outsider.write(seed=11),
        "synthetic-05/page-4": outsider.write(seed=12),
        "synthetic-07/page-1": replace(copied, xy=(20 * copied.xy + 50).round()),
    }
    for name, ink in planted.items():
        Path("class", f"{name}.inkml").write_bytes(to_inkml(replace(ink, writer=None)))
    print(
        f"Wrote a synthetic class of {_STUDENTS}, with {_HOMEWORK} pages each. "
        "One page is by a classmate, two are by an outsider, and one is a re-saved copy."
    )
    _show("audit --input=class --output=audit")


def _show(command: str) -> None:
    print(f"\n$ dwid {command}", flush=True)
    name, *arguments = command.split()
    run_command(name, arguments)
