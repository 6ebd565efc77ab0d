"""Limits on what a file may hold. Readers check them on the raw text, before they parse it."""

from dwid_tf.errors import InkError

LIMITS = {
    "points": 2_000_000,
    "values": 8_000_000,
    # Each of these takes a reader far more time or memory than a point does.
    "traces or statements": 100_000,
    "items in a notebook": 250_000,  # whether ink or not: shapes, annotations, calls of forms
    "XML tags and attributes": 1_000_000,
    "files in an archive": 50_000,
}
MAX_FILE_BYTES = 64 * 2**20

_MAX_DEPTH = 64
_MAX_ROW_LENGTH = 2**20


def check_count(count: int, kind: str) -> None:
    """Raise `InkError` if the count is over the limit for this key of `LIMITS`."""
    if count > LIMITS[kind]:
        raise InkError(f"more than the limit of {LIMITS[kind]:,} {kind}")


def check_point_count(count: int) -> None:
    """Raise `InkError` for too many points, or rows that could each be a point."""
    check_count(count, "points")


def check_trace_count(count: int) -> None:
    """Raise `InkError` for too many traces, statements or other items that are read one by one."""
    check_count(count, "traces or statements")


def check_size(size: int, when: str = "") -> None:
    """Raise `InkError` for more than `MAX_FILE_BYTES`."""
    if size > MAX_FILE_BYTES:
        raise InkError(f"is larger than the limit of {MAX_FILE_BYTES // 2**20} MB{when}")


def check_depth(depth: int, what: str) -> None:
    """Raise `InkError` for references that go too deep, as those in a cycle always do."""
    if depth > _MAX_DEPTH:
        raise InkError(f"{what} refer to themselves, or are nested past the limit of {_MAX_DEPTH}")


def counted_rows(text: str) -> int:
    """The number of rows in a text. Raises `InkError` if they are too many, or one is too long."""
    rows = max(text.count("\n"), text.count("\r")) + (not text.endswith(("\n", "\r")))
    check_point_count(rows - 1)
    start = 0
    while len(text) - start > _MAX_ROW_LENGTH:
        last_end = max(text.rfind(end, start, start + _MAX_ROW_LENGTH + 1) for end in "\r\n")
        if last_end < 0:
            raise InkError(f"a row is longer than the limit of {_MAX_ROW_LENGTH:,} characters")
        start = last_end + 1
    return rows
