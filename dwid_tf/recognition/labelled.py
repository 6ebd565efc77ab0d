"""A corpus's ink, as specimens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, tee

from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.manifest import Sample
from dwid_tf.recognition.recognizer import Recognizer
from dwid_tf.recognition.templates import Hand, Specimen, Templates
from dwid_tf.segmentation import Line, segment


def read_lines(
    recognizer: Recognizer, samples: Sequence[Sample], importer: Importer
) -> tuple[Iterator[Sample], Iterator[list[Line]]]:
    """The rows that can be read and, in step with them, their lines. Take the lines first."""
    cut = partial(segment, settings=recognizer.segmentation)
    rows, inks = tee(importer.read_samples(samples, cut))
    return (sample for sample, _ in rows), (list(chain(*documents)) for _, documents in inks)


def read_specimens(
    recognizer: Recognizer, samples: Sequence[Sample], importer: Importer
) -> list[tuple[Sample, Specimen]]:
    """Each row that can be read, with its specimen."""
    rows, lines = read_lines(recognizer, samples, importer)
    return [(sample, each) for each, sample in zip(recognizer.specimens(lines), rows, strict=True)]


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
