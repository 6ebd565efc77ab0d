"""Files that people take for ink but that hold none we can read: what each is, and what to do."""

import re
from pathlib import PurePath
from typing import NamedTuple

PICTURE = (
    "a scan or picture, which does not record how the pen moved; "
    "export the notes from the app that they were written in, as a PDF or SVG with editable strokes"
)


class _Kind(NamedTuple):
    what: str
    suffixes: str
    start: bytes | None = None  # a pattern for the file's first bytes
    member: str | None = None  # the name of a file that its ZIP archive holds


def _closed(app: str, export: str = "PDF") -> str:
    return f"a file in the closed format of {app}; export it from the app as {export}"


_KINDS = (
    _Kind(
        PICTURE,
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic .heif .avif",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM....\0\0\0\0|RIFF....WEBP"
        rb"|....ftyp(?:hei[cx]|mif1|avif)",
    ),
    _Kind(
        "a file in Microsoft's Ink Serialized Format (ISF); save its strokes as InkML or JSON",
        ".isf",
        rb"base64:A",
    ),
    _Kind(
        "a file in Wacom's Universal Ink Model (UIM); export it as InkML, SVG or PDF",
        ".uim",
        rb"RIFF....UINK",
    ),
    _Kind(
        "a file in Wacom's WILL format; export it as InkML, SVG or PDF", ".will", rb"RIFF....WILL"
    ),
    _Kind(
        "an Apple PencilKit drawing; save the points of each PKStroke's path as JSON instead",
        ".drawing .pkdrawing",
        rb"wrd\xf0|d3Jk8A",
    ),
    _Kind(
        _closed("OneNote"),
        ".one .onepkg .onetoc2",
        rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d|\xa1\x2f\xff\x43\xd9\xef\x76\x4c",
    ),
    _Kind(_closed("GoodNotes", "an editable PDF"), ".goodnotes", member="index.notes.pb"),
    _Kind(_closed("Notability"), ".ntb", member="Session.plist"),
    _Kind(_closed("Supernote", "a vector PDF"), ".mark", rb"(?:note|mark)?SN_FILE_"),
    _Kind(
        "a file in the closed format of Notability, Boox or Supernote; export it as vector PDF",
        ".note",
    ),
    _Kind(_closed("Samsung Notes"), ".sdocx .sdoc .spd .snb", member="pageIdInfo.dat"),
    _Kind(_closed("Nebo", "SVG or PDF"), ".nebo .iink", member="ink.bink"),
    _Kind(_closed("Noteshelf"), ".noteshelf .nsa"),
    _Kind(_closed("Concepts", "SVG or a vector PDF"), ".concept .concepts"),
    _Kind(_closed("Windows Journal"), ".jnt .jtp", rb"NB\*\0"),
    _Kind("a Saber note; export it from Saber as PDF", ".sbn .sbn2 .sba"),
    _Kind(
        "a file in a newer Rnote format; export it from Rnote as Xournal++ or SVG", "", rb"RNOTE-"
    ),
    _Kind(
        "an Obsidian note; export its drawing as an .excalidraw file",
        "",
        rb"---.{0,200}excalidraw-plugin:",
    ),
    _Kind(
        "an old or encrypted Office file; save it as .docx, .pptx or .xlsx without a password",
        "",
        rb"\xd0\xcf\x11\xe0",
    ),
)


def by_start(data: bytes) -> str | None:
    """What the file is and what to do about it, if its first bytes tell."""
    if _is_isf(data):
        return by_name("ink.isf")
    return next((k.what for k in _KINDS if k.start and re.match(k.start, data, re.DOTALL)), None)


def by_members(names: list[str]) -> str | None:
    """The same, if the files in its archive tell."""
    members = {name.rpartition("/")[2] for name in names}
    return next((kind.what for kind in _KINDS if kind.member in members), None)


def by_name(name: str) -> str | None:
    """The same, if its extension tells."""
    suffix = PurePath(name).suffix.lower()
    return next((kind.what for kind in _KINDS if suffix in kind.suffixes.split()), None)


def _is_isf(data: bytes) -> bool:
    """ISF has no signature. It starts with a zero, then the size of the rest, seven bits a byte."""
    if not (header := re.match(rb"\0([\x80-\xff]{0,3}[\x01-\x7f])", data)):
        return False
    size = sum((byte & 127) << 7 * place for place, byte in enumerate(header[1]))
    return size == len(data) - header.end() and data[2:3] != b"\0"
