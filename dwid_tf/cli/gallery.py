"""List, export, move or remove a gallery's samples, rename its writers, or rebuild it.

dwid gallery list --gallery=people.db [--writer=NAME]
dwid gallery export --gallery=people.db --output=FOLDER [--writer=NAME | --sample=ID]
dwid gallery rename --gallery=people.db --writer=OLD --to=NEW [--merge]
dwid gallery move --gallery=people.db --sample=ID --to=NAME
dwid gallery remove --gallery=people.db (--writer=NAME | --sample=ID)
dwid gallery rebuild --gallery=people.db [--model=MODEL]
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.cli.flags import CommandFlags
from dwid_tf.cli.terminal import say
from dwid_tf.errors import DwidError
from dwid_tf.ink.formats.inkml.writing import to_inkml
from dwid_tf.ink.manifest import Sample, write_manifest
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.recognition.store import EnrolledSample
from dwid_tf.support.publishing import new_folder
from dwid_tf.support.settings import setting

OPERANDS = "one of list, export, rename, move, remove and rebuild"

_FLAGS_OF = {
    "list": ("writer", "sample", "json"),
    "export": ("writer", "sample", "output"),
    "rename": ("writer", "to", "merge", "json"),
    "move": ("sample", "to", "json"),
    "remove": ("writer", "sample", "json"),
    "rebuild": ("model",),
}


@dataclass(frozen=True)
class Flags(CommandFlags):
    gallery: Path = options.gallery()
    writer: str | None = setting(None, "Only this writer's samples.")
    sample: int | None = setting(None, "Only the sample with this id.")
    to: str | None = setting(None, "The new name, or whom the sample moves to.")
    merge: bool = setting(False, "If the new name is enrolled, make one person of the two.")
    output: Path | None = setting(None, "A new folder for the exported InkML and its manifest.")
    model: str | None = setting(None, "A model to move to: a folder, bundled or spdf.")
    json: bool = options.as_json()


def run(flags: Flags, words: list[str]) -> None:
    actions = {"list": _list, "export": _export, "rename": _rename, "move": _move}
    actions |= {"remove": _remove, "rebuild": _rebuild}
    if len(words) > 1 or words[0] not in actions:
        raise DwidError(f"dwid gallery needs {OPERANDS}")
    action = words[0]
    flags.refuse(*flags.typed - {"gallery", *_FLAGS_OF[action]}, to=f"dwid gallery {action}")
    actions[action](Gallery(flags.gallery), flags)


def _list(gallery: Gallery, flags: Flags) -> None:
    _print(gallery.samples(flags.writer, flags.sample), flags)


def _print(samples: list[EnrolledSample], flags: Flags, heading: str = "") -> None:
    if heading and not flags.json:
        say(f"{flags.gallery}: {heading}")
    for each in samples:
        amount = f"{each.lines} lines, about {each.letters} letters"
        words = f"{each.id:>5}  {each.writer}  {amount}  {each.enrolled}  {each.source or ''}"
        say(json.dumps(asdict(each)) if flags.json else words)


def _export(gallery: Gallery, flags: Flags) -> None:
    if flags.output is None:
        raise DwidError("--output is required")
    rows = []
    with new_folder(flags.output) as draft:
        draft.chmod(0o700)  # as private as the gallery
        for each in gallery.samples(flags.writer, flags.sample):
            # Named by id, since a writer's name need not be a safe file name.
            rows.append(Sample(draft / f"{each.id}.inkml", each.writer, None, str(each.id)))
            rows[-1].path.write_bytes(to_inkml(gallery.ink(each.id)))
        write_manifest(rows, draft / "manifest.csv")
    say(f"{flags.output}: {len(rows):,} exported")


def _rename(gallery: Gallery, flags: Flags) -> None:
    if flags.writer is None or flags.to is None:
        raise DwidError("dwid gallery rename needs --writer and --to")
    samples = gallery.rename(flags.writer, flags.to, flags.merge)
    _print(samples, flags, f"{flags.writer} is now {samples[0].writer}")


def _move(gallery: Gallery, flags: Flags) -> None:
    if flags.sample is None or flags.to is None:
        raise DwidError("dwid gallery move needs --sample and --to")
    (before,), after = gallery.samples(sample=flags.sample), gallery.move(flags.sample, flags.to)
    _print([after], flags, f"sample {after.id} moved from {before.writer} to {after.writer}")


def _remove(gallery: Gallery, flags: Flags) -> None:
    erased = gallery.erase(flags.writer, flags.sample)
    _print(erased, flags, f"{len(erased):,} erased")


def _rebuild(gallery: Gallery, flags: Flags) -> None:
    gallery.rebuild(flags.model)
    say(f"{flags.gallery}: rebuilt with {flags.model or 'its own model'}")
