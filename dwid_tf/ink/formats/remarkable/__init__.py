"""reMarkable: single pages (`.rm`), and notebooks (`.rmdoc`, or the same files in any ZIP)."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from dwid_tf.errors import InkError, NoInkError
from dwid_tf.ink.formats.archive import Archive, within
from dwid_tf.ink.formats.json_strokes import load_json
from dwid_tf.ink.formats.pages import Mark, documents
from dwid_tf.ink.formats.remarkable import layers, scene
from dwid_tf.ink.formats.source import Source, structure_of
from dwid_tf.ink.ink import Ink

START = b"reMarkable "

_HEADER = re.compile(rb"reMarkable \.lines file, version=(\d)")
_HEADER_BYTES = 43
_MM_PER_PIXEL = 25.4 / 226


def matches(archive: Archive) -> bool:
    """Whether the archive holds pages, or the description of a notebook."""
    return any(name.endswith((".rm", ".content")) for name in archive.names)


def parse_page(data: bytes, source: Source) -> list[Ink]:
    """The one page of an `.rm` file."""
    return documents([(1, _marks(data, source))], source, scale=_MM_PER_PIXEL)


def parse_notebook(archive: Archive, source: Source) -> list[Ink]:
    """Each page that has ink. Where there are several notebooks, a part's name starts with its."""
    notebooks: dict[str, list[str]] = {}
    for name in archive.names:
        if name.endswith(".rm"):
            notebooks.setdefault(name.rpartition("/")[0], []).append(name)
    if not notebooks:
        raise NoInkError("is a reMarkable document on which nothing was written with the pen")
    names, inks = set(archive.names), []
    for folder, files in notebooks.items():
        with structure_of("reMarkable"):
            described = f"{folder}.content" in names
            content = load_json(archive.read(f"{folder}.content").decode()) if described else {}
            pages = list(_pages(archive, _numbered(folder, files, content), content, source))
        prefix = f"{folder}/" if len(notebooks) > 1 else ""
        for ink in documents(pages, source, scale=_MM_PER_PIXEL):
            inks.append(replace(ink, part=f"{prefix}{ink.part}"))
    return inks


def _numbered(folder: str, files: list[str], content: Any) -> dict[int, str]:
    """The files by page number. A blank page has no file, and a deleted one may keep its own."""
    listed = sorted(content.get("cPages", {}).get("pages", []), key=lambda p: p["idx"]["value"])
    ids = [page["id"] for page in listed if not page.get("deleted", {}).get("value")]
    if not listed and not (ids := content.get("pages")):
        return dict(enumerate(files, 1))
    present = set(files)
    return {
        index + 1: name
        for index, page in enumerate(ids)
        for name in (f"{folder}/{index}.rm", f"{folder}/{page}.rm")  # the first in old notebooks
        if name in present
    }


def _pages(
    archive: Archive, files: dict[int, str], content: Any, source: Source
) -> Iterator[tuple[int, list[Mark]]]:
    for number, name in files.items():
        data = archive.read(name)
        with within(name):
            yield number, _marks(data, source, content.get("orientation") == "landscape")


def _marks(data: bytes, source: Source, landscape: bool = False) -> list[Mark]:
    header = _HEADER.match(data)
    version, body = int(header[1]) if header else None, memoryview(data)[_HEADER_BYTES:]
    with structure_of("reMarkable"):
        if version == 6:
            return scene.marks(body, source)
        if version in (3, 5):
            return layers.marks(body, version, landscape, source)
    raise InkError("is not a reMarkable page of version 3, 5 or 6; export the notebook as PDF")
