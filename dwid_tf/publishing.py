"""Output that appears whole or not at all, and never in place of something else."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from dwid_tf.errors import DwidError


@contextmanager
def new_folder(folder: Path, owned: Sequence[str] = (), overwrite: bool = False) -> Iterator[Path]:
    """Yield a draft folder that becomes `folder` if the block succeeds.

    Args:
        owned: patterns for all that such a folder holds. Even `overwrite` spares anything else.
    """
    target = folder.resolve()
    # A mount point cannot be renamed, and the working folder must not be, so those are filled.
    in_place = os.path.ismount(target) or target == Path.cwd()
    draft, previous = (_beside(target / "output" if in_place else target) for _ in range(2))
    _check_vacant(folder, owned, overwrite)
    draft.mkdir(parents=True)
    try:
        yield draft
        _check_vacant(folder, owned, overwrite)
        if in_place:
            previous.mkdir()
            for entry in set(target.iterdir()) - {draft, previous}:
                entry.rename(previous / entry.name)
            for entry in list(draft.iterdir()):
                entry.rename(target / entry.name)
        else:
            if target.exists():
                target.rename(previous)
            draft.rename(target)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def new_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a draft path that becomes `path` if the block succeeds."""
    if path.is_dir():
        raise DwidError(f"{path} is a folder; name a file")
    if path.exists() and not overwrite:
        raise DwidError(f"{path} exists already; pass --overwrite to replace it")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(path)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def discard_drafts(folder: Path) -> None:
    """Delete what `new_file` was writing there when its process was killed."""
    for draft in filter(_is_draft, folder.iterdir()):
        if draft.is_file():
            draft.unlink()


def as_json(content: Any) -> bytes:
    """JSON for people to read."""
    return json.dumps(content, indent=2).encode() + b"\n"


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.stem}.draft-{secrets.token_hex(4)}{path.suffix}")


def _is_draft(path: Path) -> bool:
    return bool(re.fullmatch(r"\..+\.draft-[0-9a-f]{8}(\.\w+)?", path.name))


def _check_vacant(folder: Path, owned: Sequence[str], overwrite: bool) -> None:
    if not folder.exists():
        return
    if not folder.is_dir():
        raise DwidError(f"{folder} is a file; name a new or empty folder")
    entries = sorted(entry for entry in folder.iterdir() if not _is_draft(entry))
    for entry in entries:
        if not any(entry.match(pattern) for pattern in owned):
            raise DwidError(
                f"{folder} holds something else ({entry.name}); name a new or empty folder"
            )
    if entries and not overwrite:
        raise DwidError(f"{folder} holds earlier output; pass --overwrite to replace it")
