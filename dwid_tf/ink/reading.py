"""Reading any ink file. Formats are told apart by structure, since they share extensions."""

import logging
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from dwid_tf.errors import InkError, NoInkError, printable
from dwid_tf.ink import naming
from dwid_tf.ink.decoding import decode
from dwid_tf.ink.delimited import NoHeaderError
from dwid_tf.ink.formats import (
    casia,
    columns,
    data_url,
    excalidraw,
    iam,
    inkml,
    json_strokes,
    office,
    remarkable,
    rnote,
    tldraw,
    uji,
    unipen,
    unusable,
    xfdf,
    xournal,
)
from dwid_tf.ink.formats.archive import GZIP_START, ZIP_START, Archive, gunzip
from dwid_tf.ink.formats.source import ReadOptions, Source, read_file, structure_of
from dwid_tf.ink.formats.xml import local_name, parse_xml
from dwid_tf.ink.ink import Ink

_XML_EXTENSIONS = {".inkml", ".ink", ".paper", ".xml"}
EXTENSIONS = _XML_EXTENSIONS | {".csv", ".dat", ".tsv", ".txt", ".unp", ".svc"}
EXTENSIONS |= {".json", ".jsonl", ".ndjson"}
EXTENSIONS |= {".docx", ".pptx", ".xlsx", ".pot", ".wptt"}
APP_EXTENSIONS = {".xoj", ".xopp", ".rm", ".rmdoc", ".rmn", ".rnote", ".excalidraw", ".tldr"}
EXPORT_EXTENSIONS = {".pdf", ".svg", ".svgz"}
EXTENSIONS |= APP_EXTENSIONS | EXPORT_EXTENSIONS | {".xfdf", ".zip"}

_PDF_START = b"%PDF-"

_log = logging.getLogger(__name__)


def read(
    path: str | PathLike[str],
    y_axis: str | None = None,
    pressure_max: float | None = None,
    columns: tuple[str, ...] | None = None,
    encoding: str | None = None,
) -> list[Ink]:
    """Read an ink file in any of the formats that `docs/formats.md` lists.

    What had to be guessed is logged as a warning, and kept in each document's `notes`.

    Args:
        path: the file. Its format is told from its content.
        y_axis: "up" or "down", the way y grows in the file, whatever its format says. Its
            pages are then taken to be upright, and are never turned.
        pressure_max: the device's highest pressure value.
        columns: the columns of a text file without a header, such as ("y", "x", "time", "status").
        encoding: the encoding of text that is neither Unicode nor Western, such as "cp1250".

    Returns:
        The file's documents. Most formats hold one; a notebook or a presentation has one for each
        page or slide with ink.

    Raises:
        InkError: if the file is missing, damaged, too large or holds no ink. The error names the
            file, the cause and, where there is one, the line.
        DwidError: if `y_axis`, `pressure_max` or `encoding` is not a valid value.
    """
    inks = read_quietly(Path(path), ReadOptions(y_axis, pressure_max, columns, encoding))
    for note in inks[0].notes:
        _log.warning("%s: %s", printable(path), note)
    return inks


def read_quietly(path: Path, options: ReadOptions) -> list[Ink]:
    """As `read`, but it logs nothing."""
    return read_source(Source(read_file(path), path.name, path, options))


def read_source(source: Source) -> list[Ink]:
    """The documents in a file's bytes."""
    path = source.path or source.name
    try:
        # Overflow shows as a value that is not finite, which `Ink` refuses by name.
        with np.errstate(all="ignore"):
            inks = _parse(source)
        if not inks:
            raise NoInkError("there is no ink")
    except InkError as error:
        raise error.in_file(path) from None
    return [
        replace(
            ink,
            writer=ink.writer or naming.writer_in_name(source.name),
            source=ink.source or str(path),
            part=ink.part if len(inks) > 1 else None,
            notes=tuple(source.notes),
        )
        for ink in inks
    ]


def _parse(source: Source) -> list[Ink]:
    """Take off any wrapping, and read what is inside."""
    if data_url.matches(source.data):
        source = replace(source, data=data_url.content(source.data))
    if source.data.startswith(GZIP_START):
        source = replace(source, data=gunzip(source))
    if what := unusable.by_start(source.data):
        raise InkError(f"is {what}")
    try:
        return _parse_content(source)
    except InkError:
        if what := unusable.by_name(source.name):
            raise InkError(f"is {what}") from None
        raise


def _parse_content(source: Source) -> list[Ink]:
    start = source.data[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if not start and len(source.data) < 4096:
        raise InkError("the file is empty")
    if source.data.startswith(ZIP_START):
        return _parse_archive(Archive(source), source)
    if source.data.startswith(remarkable.START):
        return remarkable.parse_page(source.data, source)
    if casia.matches(source):
        return casia.parse(source)
    if start.startswith(b"<"):
        return _parse_xml(source.data, source)
    if _PDF_START in start[:1024]:
        from dwid_tf.ink.formats import pdf

        return pdf.parse(source)
    if embedded := inkml.in_multipart(source.data):
        return _parse_xml(embedded, source)
    if unipen.matches(source):
        return unipen.parse(source)
    if Path(source.name).suffix.lower() in _XML_EXTENSIONS:
        raise InkError("is not XML", 1)
    return _parse_text(decode(source.data, source.options.encoding), source)


def _parse_archive(archive: Archive, source: Source) -> list[Ink]:
    if office.matches(archive):
        return office.parse(archive, source)
    if remarkable.matches(archive):
        return remarkable.parse_notebook(archive, source)
    if (
        xournal.MEMBER in archive.names
        and (root := archive.xml(xournal.MEMBER)).tag == xournal.ROOT
    ):
        return xournal.parse(root, source)
    if what := unusable.by_members(archive.names):
        raise InkError(f"is {what}")
    raise NoInkError("is a ZIP archive, but of no known app; if it holds ink files, unpack it")


def _parse_xml(data: bytes, source: Source) -> list[Ink]:
    root = parse_xml(data)
    name = local_name(root)
    if name == "svg":
        from dwid_tf.ink.formats import svg

        return svg.parse(root, source)
    for reader in (iam, xournal, xfdf):
        if name == reader.ROOT:
            return reader.parse(root, source)
    if (ink := next(root.iter("{*}ink"), None)) is not None:
        return [inkml.parse(ink, source)]
    raise NoInkError(f"is XML, but <{name}> is not InkML, IAM-OnDB, SVG, XFDF or Xournal")


def _parse_text(text: str, source: Source) -> list[Ink]:
    if uji.matches(text):
        return uji.parse(text, source)
    if json_strokes.matches(text):
        for app in (rnote, excalidraw, tldraw):
            if app.SIGNATURE.search(text):
                with structure_of(app.NAME):
                    return app.parse(json_strokes.load_json(text), source)
        return json_strokes.parse(text, source)
    try:
        return columns.parse_named(text, source)
    except NoHeaderError as error:
        if columns.is_bare(text):
            return columns.parse_bare(text, source)
        raise NoInkError(f"is not ink in a known format ({error.cause})") from None
