"""Sorting pieces of ink into hands, when the number of hands is unknown.

This is agglomerative clustering. Two clusters are joined if the ratio between all the ink of one
and all the ink of the other is high enough, so the evidence grows as the clusters do. Only near
neighbours get a ratio, and many pairs are joined in each round, which keeps the time about linear.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.scoring.cohorts import Cohort, pooled
from dwid_tf.scoring.templates import Pooled

_NEIGHBOURS = 8
_ROWS_AT_ONCE = 512
# A pair that passes by so much is joined at once. Others wait until each is the other's best.
_CLEAR_MARGIN = 3.0

Pair = tuple[int, int]


def clusters(
    cohort: Cohort,
    pieces: Pooled,
    least: float,
    blocks: Sequence[object] | None = None,
) -> list[list[int]]:
    """The numbers of the pieces of each hand, in the order of their first pieces.

    Args:
        least: the log10 ratio that it takes to join two clusters.
        blocks: a label for each piece. Only those with equal labels may be joined.
    """
    count, embedding = len(pieces.letters), cohort.embedding
    # A joined cluster takes the place of its first piece in these tables.
    table, vectors = Pooled(pieces.mean.copy(), pieces.letters.copy()), embedding(pieces.mean)
    centre, vectors = vectors.mean(axis=0), vectors.astype(np.float32)
    members, fresh = {number: [number] for number in range(count)}, list(range(count))
    links: dict[Pair, float] = {}
    inherited: set[Pair] = set()
    while fresh:
        vectors[fresh] = _unit(embedding(table.mean[fresh]) - centre)
        pairs = sorted({*_neighbours(vectors, fresh, list(members), blocks), *inherited})
        first, second = np.array(pairs, np.intp).reshape(-1, 2).T
        scores = cohort.log10_lr_at(table, first, table, second).tolist()
        links |= {pair: score for pair, score in zip(pairs, scores, strict=True) if score > least}
        joined = _to_join(links, least)
        for kept, gone in joined:
            members[kept] += members.pop(gone)
        fresh, place = [kept for kept, _ in joined], {n: pair[0] for pair in joined for n in pair}
        table.mean[fresh], table.letters[fresh] = pooled(table, map(list, joined))
        stale = [pair for pair in links if pair[0] in place or pair[1] in place]
        ends = [sorted(place.get(end, end) for end in pair) for pair in stale]
        inherited = {(a, b) for a, b in ends if a != b}
        for pair in stale:
            del links[pair]
    return [sorted(each) for each in members.values()]


def _unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)


def _neighbours(
    vectors: Floats, fresh: list[int], living: list[int], blocks: Sequence[object] | None
) -> Iterator[Pair]:
    """Each fresh cluster with those of its block that are nearest, the lower number first."""
    asking, asked = (defaultdict[object, list[int]](list) for _ in range(2))
    for numbers, by_block in ((fresh, asking), (living, asked)):
        for number in numbers:
            by_block[blocks[number] if blocks else None].append(number)
    for block, own in asking.items():
        for number, others in zip(own, _nearest(vectors, own, asked[block]), strict=True):
            yield from ((min(number, n), max(number, n)) for n in others if n != number)


def _nearest(vectors: Floats, own: list[int], others: list[int]) -> list[list[int]]:
    if len(others) <= _NEIGHBOURS + 1:
        return [others] * len(own)
    table, places = vectors[others].T, list[Indices]()
    for start in range(0, len(own), _ROWS_AT_ONCE):
        likeness = vectors[own[start : start + _ROWS_AT_ONCE]] @ table
        places.append(np.argpartition(likeness, -_NEIGHBOURS - 1)[:, -_NEIGHBOURS - 1 :].copy())
    return np.array(others)[np.concatenate(places)].tolist()


def _to_join(links: dict[Pair, float], least: float) -> list[Pair]:
    """Pairs that share no cluster, the surest first."""
    joined, taken, passed_over = [], set[int](), set[int]()
    for pair in sorted(links, key=links.__getitem__, reverse=True):
        is_clear = links[pair] > least + _CLEAR_MARGIN
        if taken.isdisjoint(pair) and (is_clear or passed_over.isdisjoint(pair)):
            joined.append(pair)
            taken.update(pair)
        passed_over.update(pair)
    return joined
