"""ZIP archives and gzip streams, unpacked in memory and only as far as the limit on size."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from dwid_tf.errors import InkError
from dwid_tf.ink.formats.source import Source
from dwid_tf.ink.formats.xml import Element, parse_xml
from dwid_tf.ink.limits import check_count

ZIP_START = b"PK\x03\x04"
GZIP_START = b"\x1f\x8b"

_CHUNK_BYTES = 2**20
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


class Archive:
    """Reads members of a ZIP archive, as long as their total unpacked size is within the limit."""

    def __init__(self, source: Source) -> None:
        check_count(source.data.count(_DIRECTORY_ENTRY), "files in an archive")
        with _unpacking():
            self._archive = zipfile.ZipFile(io.BytesIO(source.data))
        self._source = source
        names = (name for name in self._archive.namelist() if not name.startswith("__MACOSX/"))
        self.names = sorted(names, key=natural_order)

    def read(self, name: str) -> bytes:
        """A member's bytes."""
        try:
            size = self._archive.getinfo(name).file_size
        except KeyError:
            raise InkError(f"{name} is missing from the archive") from None
        with within(name):
            self._source.count_unpacked(size)
        with _unpacking(), self._archive.open(name) as member:
            return member.read(size)

    def xml(self, name: str) -> Element:
        """A member's root element."""
        content = self.read(name)
        with within(name):
            return parse_xml(content)


def gunzip(source: Source) -> bytes:
    """The content of a gzip file."""
    chunks = []
    with _unpacking(), gzip.open(io.BytesIO(source.data)) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            source.count_unpacked(len(chunk))
            chunks.append(chunk)
    return b"".join(chunks)


@contextmanager
def within(name: str) -> Iterator[None]:
    """Name the member in any error that reading it raises."""
    try:
        yield
    except InkError as error:
        raise InkError(f"{name}: {error}") from None


def natural_order(name: str) -> tuple[int, str]:
    """A key that sorts slide10 after slide9."""
    return len(name), name


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _ERRORS as error:
        raise InkError(f"the archive is damaged: {error}") from None
