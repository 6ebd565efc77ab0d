"""Ink as a model sees it: a template for each line."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from dwid_tf.ink.ink import Floats, Ink, starts_of
from dwid_tf.recognition.screening import MIN_LETTERS, Screening
from dwid_tf.segmentation import Line

_LINES_AT_ONCE = 2_000


class Pooled(NamedTuple):
    """The (..., size) templates of pieces of ink, and their (...) amounts in letters."""

    mean: Floats
    letters: Floats


@dataclass(frozen=True, eq=False)
class Templates:
    """The (lines, size) embeddings of some ink, and each line's amount of it in letters."""

    embeddings: Floats
    letters: Floats

    @classmethod
    def joined(cls, parts: Sequence["Templates"]) -> "Templates":
        """The lines of all the parts."""
        return cls(
            *map(np.concatenate, zip(*((p.embeddings, p.letters) for p in parts), strict=True))
        )

    def __len__(self) -> int:
        return len(self.letters)

    def __getitem__(self, lines: slice | np.ndarray) -> "Templates":
        return Templates(self.embeddings[lines], self.letters[lines])

    @property
    def amount(self) -> float:
        """In letters."""
        return float(self.letters.sum())

    @property
    def mean(self) -> Floats:
        """(size,) the template of all the ink."""
        return self.letters @ self.embeddings / self.amount

    @property
    def whole(self) -> Pooled:
        """All the lines as one piece."""
        return Pooled(self.mean, self.letters.sum())

    @property
    def by_line(self) -> Pooled:
        """Each line as a piece of its own."""
        return Pooled(self.embeddings, self.letters)

    @property
    def scatter(self) -> Floats:
        """(size, size) of the lines about their mean, each weighted by its letters."""
        deviations = self.embeddings - self.mean
        return deviations.T * self.letters @ deviations


@dataclass(frozen=True, eq=False)
class Specimen:
    """A document that is ready to be enrolled or judged.

    Attributes:
        digests: each line's `digest`.
    """

    templates: Templates
    digests: tuple[bytes, ...]
    screening: Screening

    @classmethod
    def joined(cls, parts: Sequence["Specimen"]) -> "Specimen":
        """The lines of all the parts."""
        return cls(
            Templates.joined([part.templates for part in parts]),
            tuple(chain(*(part.digests for part in parts))),
            sum((part.screening for part in parts[1:]), parts[0].screening),
        )

    @property
    def objection(self) -> str | None:
        """Why no answer should rest on it, if there is a reason."""
        return self.screening.objection


def specimens(
    embed: Callable[[Sequence[Line]], Floats],
    documents: Iterable[Sequence[Line]],
    min_letters: int = MIN_LETTERS,
) -> Iterator[Specimen]:
    """The specimen of each document's lines, in order."""
    for lines, embeddings in in_batches(embed, documents):
        templates = Templates(embeddings, np.array([line.letters for line in lines]))
        yield Specimen(
            templates, tuple(digest(line.ink) for line in lines), Screening.of(lines, min_letters)
        )


def in_batches(
    function: Callable[[Sequence[Line]], Floats], documents: Iterable[Sequence[Line]]
) -> Iterator[tuple[Sequence[Line], Floats]]:
    """Each document with its rows of the function's result, which sees many lines at a time."""
    documents = iter(documents)
    while True:
        batch, count = [], 0
        for lines in documents:
            batch.append(lines)
            if (count := count + len(lines)) >= _LINES_AT_ONCE:
                break
        if not batch:
            return
        rows = function(list(chain(*batch)))
        yield from zip(batch, np.split(rows, starts_of(list(map(len, batch)))[1:]), strict=True)


def digest(ink: Ink) -> bytes:
    """Equal for copies of the same ink, in whatever file, unit and place."""
    directions = np.sign(np.round(ink.steps / np.abs(ink.steps).max(initial=1e-300), 9))
    content = directions.astype(np.int8).tobytes() + ink.stroke_starts.astype("<i8").tobytes()
    return hashlib.sha256(content).digest()[:16]


class Hand(NamedTuple):
    """One writer's labelled ink."""

    documents: Sequence[Templates]
    group: object = None  # the site or device

    @property
    def lines(self) -> Templates:
        """Of all the documents."""
        return Templates.joined(self.documents)

    def halves(self) -> tuple[Templates, Templates]:
        """Ink to enrol and ink to question, from different documents if there are several."""
        parts = self.documents[: len(self.documents) // 2]
        cut = sum(map(len, parts)) if parts else len(self.lines) // 2
        return self.lines[:cut], self.lines[cut:]
