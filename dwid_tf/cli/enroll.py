"""Add ink to a gallery: one writer's files, or a whole corpus.

dwid enroll --gallery=people.db --writer=NAME page-1.inkml page-2.inkml
dwid enroll --gallery=people.db --input=corpus.csv
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dwid_tf.cli import options
from dwid_tf.cli.flags import CommandFlags
from dwid_tf.cli.operands import Operand, read_all
from dwid_tf.cli.terminal import say
from dwid_tf.cli.unused import check_corpus_flags
from dwid_tf.errors import DwidError
from dwid_tf.ink.bulk import Importer, ImportOptions, name_some
from dwid_tf.ink.corpus import list_samples
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.manifest import rows_of_split
from dwid_tf.methods.recognizer import Recognizer
from dwid_tf.methods.specimens import Specimen
from dwid_tf.recognition.gallery import Gallery
from dwid_tf.recognition.labelled import map_labelled
from dwid_tf.segmentation import Line, Segmentation, segment
from dwid_tf.support.settings import setting

OPERANDS = ""  # files go with --writer, and none with --input

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Flags(CommandFlags):
    gallery: Path = options.gallery()
    writer: str | None = setting(None, "Who wrote the files.")
    input: Path | None = setting(None, "A folder of ink, or a manifest to take the train rows of.")
    model: str | None = options.model()
    importing: ImportOptions = ImportOptions()


def run(flags: Flags, files: list[str]) -> None:
    gallery = Gallery(flags.gallery, flags.model)
    if flags.writer and files and not flags.input:
        flags.refuse("writer_from", "skip_bad_files", to="the files of one --writer")
        documents = read_all(files, flags.importing.reading)
        enrolment = gallery.enroll(flags.writer, [document.ink for document in documents])
        who = flags.writer
    elif flags.input and not (flags.writer or files):
        check_corpus_flags(flags, flags.input)
        recognizer = gallery.recognizer
        entries = list(_entries(recognizer, flags.input, Importer(flags.importing)))
        enrolment = gallery.add(recognizer, entries)
        documents = [Operand(ink.source or "", ink) for _, ink, _ in entries]
        who = f"{len({writer for writer, *_ in entries}):,} writers"
    else:
        raise DwidError("dwid enroll takes either --writer and files, or --input")
    repeated = f"; {enrolment.repeated:,} enrolled already" if enrolment.repeated else ""
    count = len(enrolment.samples)
    say(f"{flags.gallery}: {count:,} sample{'s' * (count != 1)} added for {who}{repeated}")
    for doubt in enrolment.doubts:
        _log.warning("%s %s", documents[doubt.document].title, doubt.message)
    if enrolment.doubts:
        _log.warning("If that is a mistake, `dwid gallery` can move, merge or remove samples.")
    if enrolment.unfamiliar:
        names = name_some(enrolment.unfamiliar)
        _log.warning("unfamiliar ink: %s cannot be named yet. %s", names, enrolment.advice)


def _entries(
    recognizer: Recognizer, corpus: Path, importer: Importer
) -> Iterator[tuple[str, Ink, Specimen]]:
    samples = rows_of_split(list_samples(corpus, importer), "train")
    cut = partial(_with_lines, settings=recognizer.segmentation)
    rows = importer.read_samples(samples, cut)
    documents = (((row.writer, ink), lines) for row, parts in rows for ink, lines in parts)
    for (writer, ink), specimen in map_labelled(recognizer.specimens, documents):
        if specimen.objection:
            importer.leave_out(f"{ink.source}: {specimen.objection}")
        else:
            yield writer, ink, specimen


def _with_lines(ink: Ink, settings: Segmentation) -> tuple[Ink, list[Line]]:
    return ink, segment(ink, settings)
