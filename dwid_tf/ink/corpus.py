"""From a manifest or a folder to labelled samples."""

import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dwid_tf.errors import DwidError
from dwid_tf.ink import naming
from dwid_tf.ink.bulk import Importer, name_some
from dwid_tf.ink.formats import unusable
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.manifest import Sample, read_manifest
from dwid_tf.ink.reading import APP_EXTENSIONS, EXPORT_EXTENSIONS, EXTENSIONS

_log = logging.getLogger(__name__)

_Origin = tuple[str | None, str | None]  # the file that holds some ink, and its writer


class _Found(NamedTuple):
    """A document in a folder, and the writer that it or its corpus declares."""

    path: Path
    part: str | None
    declared: str | None


def list_samples(corpus: Path, importer: Importer, *, forgeries: bool = False) -> list[Sample]:
    """The rows of a manifest, or the rows that a manifest without splits would give a folder.

    Args:
        forgeries: whether to list forgeries too. Those found in a folder are test rows.
    """
    if corpus.is_dir():
        return scan_folder(corpus, importer, forgeries=forgeries)
    return read_manifest(corpus, importer.options.reading.encoding, forgeries=forgeries)


def scan_folder(folder: Path, importer: Importer, *, forgeries: bool = False) -> list[Sample]:
    """Find the ink under a folder, each piece once, and decide whose it is."""
    if not folder.is_dir():
        raise DwidError(f"{folder} is not a folder")
    files = _ink_files(folder)
    forged = [path for path in files if naming.forged_writer(path.name)]
    samples = _genuine_samples(sorted(set(files) - set(forged)), folder, importer)
    if forgeries:
        return samples + list(_forgeries(forged, samples, folder, importer))
    if forged:
        _log.warning("passed over as forgeries: %s", name_some(forged))
    return samples


def _genuine_samples(files: list[Path], folder: Path, importer: Importer) -> list[Sample]:
    found = _documents(files, importer)
    if not found:
        raise DwidError(f"{folder} holds no ink")
    samples = []
    writers = _writers(found, folder, importer.options.writer_from)
    for (path, part, _), writer in zip(found, writers, strict=True):
        if writer:
            document = naming.document_of(path.relative_to(folder), part)
            samples.append(Sample(path, writer, None, document, naming.site_of(path)[0], part))
        elif any(writers):
            importer.leave_out(f"{path}: nothing says who wrote it")
    if not samples:
        raise DwidError(
            f"nothing says who wrote the ink in {folder}: give each writer a folder, "
            "pass --writer_from, or write a manifest"
        )
    return samples if importer.options.writer_from not in (None, "file") else _told_apart(samples)


def _ink_files(folder: Path) -> list[Path]:
    files, seen = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
    originals = {path.with_suffix("") for path in files if path.suffix.lower() in APP_EXTENSIONS}
    by_reason = defaultdict(list)
    for path in files:
        by_reason[_reason_to_pass_over(path, originals)].append(path)
    inked = by_reason.pop(None, [])
    for reason, paths in by_reason.items():
        _log.warning("passed over as %s: %s", reason, name_some(paths))
    return inked


def _reason_to_pass_over(path: Path, originals: set[Path]) -> str | None:
    """A notebook's export or backup would count the same writing as a second document."""
    suffix, stem = path.suffix.lower(), path.with_suffix("")
    if suffix not in EXTENSIONS:
        return unusable.by_name(path.name) or "not named like ink"
    is_export = suffix in EXPORT_EXTENSIONS and stem in originals
    is_backup = stem.suffix == ".autosave" and stem.with_suffix("") in originals
    return "a copy of the notebook beside it" if is_export or is_backup else None


def _forgeries(
    files: list[Path], samples: list[Sample], folder: Path, importer: Importer
) -> Iterator[Sample]:
    """Label each forgery with the writer it imitates, sought in its folder and then its site."""
    imitated: dict[tuple[Path | str, str | None], Sample] = {}
    for sample in samples if files else ():
        user = naming.writer_in_name(sample.path.name)
        imitated[sample.path.parent, user] = imitated[sample.group, user] = sample
    for path, part, _ in _documents(files, importer):
        user, site = naming.forged_writer(path.name), naming.site_of(path)[0]
        if model := imitated.get((path.parent, user)) or imitated.get((site, user)):
            document = naming.document_of(path.relative_to(folder), part)
            yield Sample(path, model.writer, "test", document, site, part, forgery=True)
        else:
            importer.leave_out(f"{path}: it imitates {user}, who has no genuine ink here")


def _origin(ink: Ink) -> _Origin:
    return ink.source, ink.writer


def _documents(paths: list[Path], importer: Importer) -> list[_Found]:
    """The documents in these files, each once.

    In UNIPEN several files include the same ink. One of those is kept rather than the included
    file itself, which may lack the header.
    """
    by_ink: dict[tuple[str, str | None], _Found] = {}
    included = {path for path in paths if "include" in path.parts}
    read = _origins(set(paths) - included, importer)
    reached = {source for documents in read.values() for source, _ in documents.values()}
    read |= _origins({path for path in included if os.path.realpath(path) not in reached}, importer)
    for path in filter(read.__contains__, paths):
        for part, (source, writer) in read[path].items():
            key = os.path.realpath(source or path), part
            if key not in by_ink or (source != str(path) and str(by_ink[key].path) == source):
                by_ink[key] = _Found(path, part, writer or naming.iam_line_writer(path))
    return list(by_ink.values())


def _origins(paths: set[Path], importer: Importer) -> dict[Path, dict[str | None, _Origin]]:
    # Files that include the same ink share a name. Read one after another, they hit its cache.
    by_name = sorted(paths, key=lambda path: (path.name, path))
    return dict(importer.read_files(by_name, _origin, skip_bad=True))


def _writers(found: list[_Found], root: Path, writer_from: str | None) -> list[str | None]:
    declared = [each.declared for each in found]
    if writer_from == "file":
        return declared
    if writer_from not in (None, "folder"):
        return _matched_in_paths(found, root, str(writer_from))
    folders = _writer_folders(found, root)
    if writer_from == "folder":
        return folders
    if not _folders_are_writers(found, folders):
        return declared
    for each, folder in zip(found, folders, strict=True):
        if each.declared and folder and each.declared.casefold() != folder.casefold():
            raise DwidError(
                f"{each.path} says its writer is {each.declared}, but its folder says {folder}; "
                "pass --writer_from=file or --writer_from=folder"
            )
    return [folder or each.declared for each, folder in zip(found, folders, strict=True)]


def _matched_in_paths(found: list[_Found], root: Path, expression: str) -> list[str | None]:
    try:
        pattern = re.compile(expression)
    except re.error as error:
        raise DwidError(f"--writer_from is not file, folder or an expression: {error}") from None
    matches = (pattern.search(each.path.relative_to(root).as_posix()) for each in found)
    return [match[min(pattern.groups, 1)] if match else None for match in matches]


def _writer_folders(found: list[_Found], root: Path) -> list[str | None]:
    """Each file's folder, at the first level where the files' paths differ."""
    parents = [each.path.relative_to(root).parent.parts for each in found]
    shared = len(Path(os.path.commonpath([Path(*parts) for parts in parents])).parts)
    level = shared if any(len(parts) > shared for parts in parents) else shared - 1
    return [parts[level] if 0 <= level < len(parts) else None for parts in parents]


def _folders_are_writers(found: list[_Found], folders: list[str | None]) -> bool:
    """Whether each folder is one writer's. It is not if most hold several declared writers."""
    if any(naming.has_corpus_layout(each.path) for each in found):
        return False
    declared_in = defaultdict(set)
    for each, folder in zip(found, folders, strict=True):
        if each.declared:
            declared_in[folder].add(each.declared)
    if any(folder in writers for folder, writers in declared_in.items()):
        return True
    mixed = sum(len(writers) > 1 for writers in declared_in.values())
    return 2 * mixed <= len(declared_in)


def _told_apart(samples: list[Sample]) -> list[Sample]:
    """Prefix the site to a writer id, such as `0`, that unrelated sites have both used."""
    families = [naming.site_of(sample.path)[1] for sample in samples]
    users = defaultdict(set)
    for sample, family in zip(samples, families, strict=True):
        users[sample.writer].add(family)
    return [
        replace(sample, writer=f"{family}:{sample.writer}")
        if family and len(users[sample.writer]) > 1
        else sample
        for sample, family in zip(samples, families, strict=True)
    ]
