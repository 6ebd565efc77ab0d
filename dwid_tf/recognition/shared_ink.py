"""The ink that an audit's documents have in common."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dwid_tf.methods.specimens import Specimen
from dwid_tf.scoring.copy_search import Place, shared_lines
from dwid_tf.scoring.findings import SharedInk

_HANDOUT_WRITERS = 5


def shared_ink(specimens: Sequence[Specimen], writers: Sequence[str]) -> list[SharedInk]:
    """Each set of documents that share lines, exactly or re-saved."""
    from scipy.cluster.hierarchy import DisjointSet  # here, since it is slow to load

    same_line = DisjointSet()
    for a, b in [*_exact(specimens), *shared_lines([each.skeletons for each in specimens])]:
        same_line.add(a)
        same_line.add(b)
        same_line.merge(a, b)
    # Lines that were found in only some of a set's documents belong to that set's finding.
    findings: list[dict[int, set[int]]] = []
    findings_of: dict[int, list[dict[int, set[int]]]] = defaultdict(list)
    for places in sorted(map(sorted, same_line.subsets()), key=lambda x: -len(dict(x))):
        documents = dict(places).keys()
        wider = (each for each in findings_of[places[0][0]] if each.keys() >= documents)
        if (lines := next(wider, None)) is None:
            lines = {document: set[int]() for document in documents}
            findings.append(lines)
            for document in documents:
                findings_of[document].append(lines)
        for document, line in places:
            lines[document].add(line)
    return [
        SharedInk(
            tuple(lines),
            tuple(tuple(sorted(own)) for own in lines.values()),
            len({writers[document] for document in lines}) >= _HANDOUT_WRITERS,
        )
        for lines in sorted(findings, key=list)
    ]


def lines_to_judge(specimens: Sequence[Specimen], shared: Sequence[SharedInk]) -> list[np.ndarray]:
    """For each document, the places of the lines that count as evidence.

    A handout never counts. Nor does a heading that was pasted into pages of other ink, which
    would vouch for them all. A page that is mostly a copy stays whole, to be judged as one.
    """
    is_given, is_copied = ([np.zeros(len(s.templates), bool) for s in specimens] for _ in range(2))
    for each in shared:
        for document, lines in zip(each.documents, each.lines, strict=True):
            (is_given if each.handout else is_copied)[document][list(lines)] = True
    kept = []
    for specimen, given, copied in zip(specimens, is_given, is_copied, strict=True):
        letters = specimen.templates.letters
        is_copy = letters[copied].sum() >= letters[~given & ~copied].sum()
        kept.append(np.flatnonzero(~given if is_copy else ~given & ~copied))
    return kept


def _exact(specimens: Sequence[Specimen]) -> Iterator[tuple[Place, Place]]:
    first: dict[bytes, Place] = {}
    for document, specimen in enumerate(specimens):
        unique = set(specimen.unique_digests)
        for line, digest in enumerate(specimen.digests):
            if digest in unique and first.setdefault(digest, (document, line))[0] != document:
                yield first[digest], (document, line)
