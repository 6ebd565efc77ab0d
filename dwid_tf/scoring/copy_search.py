"""Finding the lines that documents share, without comparing every document with every other.

Some of each line's seeds go into a k-d tree. Where neighbours in it agree on how two lines match,
`copies` lays those lines over each other.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dwid_tf.scoring.copies import SEED_STROKES, Lead, Seeds, Skeleton, confirmed

Place = tuple[int, int]  # a document, and a line of it

_FEW_SEEDS = 6  # a line with no more has all of them in the tree
_NEIGHBOURS = 3
_NEAR, _VERY_NEAR = 0.08, 0.02  # between shapes of length 1
_LEADS_OF_LINE = 3


def shared_lines(documents: Sequence[Sequence[Skeleton]]) -> Iterator[tuple[Place, Place]]:
    """Pairs of lines, in different documents, that hold the same ink."""
    for (new, old), leads in _leads(documents).items():
        for line, other in confirmed(documents[new], documents[old], leads).items():
            yield (new, line), (old, other)


def _leads(documents: Sequence[Sequence[Skeleton]]) -> dict[tuple[int, int], list[Lead]]:
    """For pairs of documents, the later one first."""
    from scipy.spatial import KDTree  # here, since other commands must not wait for it

    anchors = [_anchors(each) for each in documents]
    owners = np.repeat(np.arange(len(anchors)), [len(each.lines) for each in anchors])
    if not len(owners):
        return {}
    shapes, lines, strokes = map(np.concatenate, zip(*anchors, strict=True))
    points = shapes.view(np.float32)
    points = points @ np.linalg.eigh(points.T @ points)[1]  # a tree splits best along main axes
    distances, found = KDTree(points, balanced_tree=False).query(
        points, _NEIGHBOURS + 1, eps=1, distance_upper_bound=_NEAR, workers=-1
    )
    asking, rank = np.nonzero(np.isfinite(distances))
    pairs = np.sort([asking, found[asking, rank]], axis=0)
    (old, new), firsts = np.unique(pairs, axis=1, return_index=True)
    # Any one seed is like many others, so it takes two that agree, or a very near one.
    weights = (1 + (distances[asking, rank][firsts] < _VERY_NEAR)) * (owners[old] != owners[new])
    keys = [owners[new], lines[new], owners[old], lines[old], strokes[old] - strokes[new]]
    guesses, which = np.unique(keys, axis=1, return_inverse=True)
    votes, tried, leads = np.bincount(which, weights), Counter[Place](), defaultdict(list)
    best_first = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes >= 2)]
    for document, line, other, known, shift in guesses.T[best_first].tolist():
        tried[document, line] += 1
        if tried[document, line] <= _LEADS_OF_LINE:
            leads[document, other].append(Lead(line, known, shift))
    return leads


def _anchors(skeletons: Sequence[Skeleton]) -> Seeds:
    """The seeds whose middle stroke is their longest, which a copy would choose too."""
    seeds = Seeds.of(skeletons)
    letters = np.concatenate([[], *(each.letters for each in skeletons)])
    sizes = np.array([len(each.letters) for each in skeletons], np.intp)
    firsts = (sizes.cumsum() - sizes)[seeds.lines] + seeds.strokes
    is_peak = letters[firsts[:, None] + np.arange(SEED_STROKES)].argmax(axis=1) == SEED_STROKES // 2
    is_kept = is_peak | (sizes[seeds.lines] < _FEW_SEEDS + SEED_STROKES)
    return Seeds(*(each[is_kept] for each in seeds))
