"""A corpus's ink, as lines and as writers' templates."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.templates import Hand, Specimen, Templates
from dwid_tf.segmentation import Line, segment

T = TypeVar("T")


class Row(NamedTuple):
    """A row of a manifest, with its ink cut up."""

    sample: Sample
    lines: list[Line]


def read_rows(
    recognizer: Recognizer, samples: Sequence[Sample], importer: Importer
) -> Iterator[Row]:
    """The rows that can be read."""
    cut = partial(segment, settings=recognizer.segmentation)
    for sample, documents in importer.read_samples(samples, cut):
        yield Row(sample, list(chain(*documents)))


def map_rows(
    function: Callable[[Iterable[list[Line]]], Iterable[T]], rows: Iterable[Row]
) -> Iterator[tuple[Sample, T]]:
    """Each row's sample, with the result of a function that reads ahead to work in batches."""
    waiting: deque[Sample] = deque()

    def documents() -> Iterator[list[Line]]:
        for sample, lines in rows:
            waiting.append(sample)
            yield lines

    return ((waiting.popleft(), result) for result in function(documents()))


def by_writer(rows: Iterable[tuple[Sample, Specimen]]) -> dict[str, Hand]:
    """Each writer's documents, with their rows joined. Rows without writing are passed over."""
    documents: dict[str, dict[str, list[Templates]]] = defaultdict(lambda: defaultdict(list))
    groups: dict[str, str] = {}
    for sample, specimen in rows:
        if specimen.templates:
            documents[sample.writer][sample.document].append(specimen.templates)
            groups.setdefault(sample.writer, sample.group)
    return {
        writer: Hand([Templates.joined(parts) for parts in own.values()], groups[writer])
        for writer, own in sorted(documents.items())
    }
