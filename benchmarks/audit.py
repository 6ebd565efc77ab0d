"""The accuracy of `audit`, `group` and `attribute`, over seeded draws of real writers.

python benchmarks/audit.py CORPORA [--classes=40] [--writers=reference] [--more]
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

import dwid_tf
from dwid_tf.experiments.corpora import reference_rows, reporting_rows
from dwid_tf.ink.bulk import ImportOptions
from dwid_tf.ink.delimited import write_table
from dwid_tf.ink.ink import Ink
from dwid_tf.ink.layout import stack
from dwid_tf.methods.registry import load_recognizer
from dwid_tf.recognition.audit import audit_documents
from dwid_tf.recognition.documents import Document, of_corpus
from dwid_tf.recognition.grouping import group_ready
from dwid_tf.scoring.auditing import DEFAULT_ERROR_RATE

Writers = Sequence[Sequence[Document]]

RECOGNIZER = load_recognizer()
ENROLLED, ENROLLED_PAGES = 20, 4


def read_writers(corpora: Path, manifest: str, half: str) -> Writers:
    """Each writer's usable documents."""
    rows = {"reference": reference_rows, "reporting": reporting_rows}[half](corpora, manifest)
    with tempfile.TemporaryDirectory() as folder:
        table = [(row.path, row.writer, row.document) for row in rows]
        write_table(Path(folder, "rows.csv"), ("path", "writer", "document"), table)
        documents, _ = of_corpus(RECOGNIZER, Path(folder, "rows.csv"), ImportOptions())
    by_writer = defaultdict(list)
    for each in documents:
        if not each.specimen.objection:
            by_writer[each.writer].append(each)
    return list(by_writer.values())


def shuffled(writers: Writers, draw: np.random.Generator) -> list[list[Document]]:
    """The writers, and the documents of each, in a new order."""
    chosen = (writers[number] for number in draw.permutation(len(writers)))
    return [[own[number] for number in draw.permutation(len(own))] for own in chosen]


def audits(writers: Writers, classes: int, students: int, pages: int, planted: int) -> str:
    """Planted pages replace any pages. A classmate or an outsider wrote each, at even odds."""
    tally, draw = Counter[str](), np.random.default_rng([students, pages, planted])
    for _ in range(classes):
        everyone = shuffled([own for own in writers if len(own) >= pages], draw)
        folder = [own.pop() for own in everyone[:students] for _ in range(pages)]
        ghosts = {}
        for number, place in enumerate(draw.permutation(len(folder))[:planted].tolist()):
            mates = [
                own for n, own in enumerate(everyone[:students]) if own and n != place // pages
            ]
            is_mate = bool(mates) and draw.random() < 0.5
            page = (
                mates[draw.integers(len(mates))] if is_mate else everyone[students + number]
            ).pop()
            folder[place], ghosts[place] = page._replace(writer=folder[place].writer), page.writer
            tally["by classmates"] += is_mate
        audit = audit_documents(RECOGNIZER, folder, DEFAULT_ERROR_RATE)
        honest = [each for place, each in enumerate(audit.documents) if place not in ghosts]
        tally["accusing"] += any(each.decision == "different" or each.mixed for each in honest)
        tally["cleared"] += sum(each.decision == "same" for each in honest)
        cheats = {folder[place].writer for place in ghosts}
        is_wrong = audit.one_person or audit.shared_ink or audit.several_hands.keys() - cheats
        tally["other"] += bool(is_wrong)
        for place, ghost in ghosts.items():
            each = audit.documents[place]
            tally["found"] += each.decision == "different"
            tally["unsettled"] += each.reason == "several hands"
            tally["named"] += each.likelier == ghost
            tally["misnamed"] += each.likelier not in (None, ghost)
    words = (
        f"{students} x {pages}, {planted} planted: an honest page accused in {tally['accusing']} "
        f"of {classes}, another false finding in {tally['other']}; "
        f"{tally['cleared'] / classes / (students * pages - planted):.1%} of honest pages cleared"
    )
    if planted:
        words += (
            f"; {tally['found'] / classes / planted:.1%} found, "
            f"{tally['unsettled'] / classes / planted:.1%} in several hands; classmate named for "
            f"{tally['named']} of {tally['by classmates']}, a wrong one for {tally['misnamed']}"
        )
    return words


def groupings(writers: Writers, draws: int) -> str:
    """100 pages, or all that so many writers have. Each writer has one at least."""
    draw, means = np.random.default_rng(0), {}
    for count in (10, 20, 30, 40, 50):
        scores = []
        for _ in range(draws):
            chosen = shuffled(writers, draw)[:count]
            rest = [each for own in chosen for each in own[1:]]
            pile = [own[0] for own in chosen]
            pile += [rest[number] for number in draw.permutation(len(rest))[: 100 - len(pile)]]
            found = [each.group for each in group_ready(RECOGNIZER, pile).documents]
            scores.append(adjusted_rand_score([each.writer for each in pile], found))
        means[count] = np.mean(scores)
    each = ", ".join(f"{count}: {mean:.3f}" for count, mean in means.items())
    return f"grouping: adjusted Rand index {np.mean(list(means.values())):.3f} ({each})"


def lines_of(document: Document) -> list[Ink]:
    """As they were written."""
    return [
        ink.select(np.flatnonzero(np.isin(ink.stroke_of_point, line.strokes)))
        for ink in document.load()
        for line in RECOGNIZER.lines(ink)
    ]


def shared_page(
    documents: Sequence[Document], is_shuffled: bool, draw: np.random.Generator
) -> tuple[Ink, np.ndarray]:
    """Three to five lines of each document, as tall as one another; and each stroke's writer."""
    lines = []
    for each in documents:
        own = lines_of(each)[: draw.integers(3, 6)]
        height = np.median([np.ptp(line.xy[:, 1]) for line in own])
        for line in own:
            strokes = [(stroke - line.xy.min(axis=0)) / height for stroke in line.strokes]
            lines.append(Ink.from_strokes(strokes, writer=each.writer))
    if is_shuffled:
        lines = [lines[number] for number in draw.permutation(len(lines))]
    return stack(lines), np.repeat([x.writer or "" for x in lines], [len(x.strokes) for x in lines])


def attributions(writers: Writers, pages: int) -> str:
    """In half of the pages the writers take one turn each, and in the others lines are shuffled."""
    draw, scores = np.random.default_rng(0), defaultdict[str, list[float]](list)
    everyone = shuffled([own for own in writers if len(own) > ENROLLED_PAGES], draw)
    with tempfile.TemporaryDirectory() as folder:
        gallery = dwid_tf.Gallery(Path(folder, "gallery.db"))
        known = [each for own in everyone[:ENROLLED] for each in own[:ENROLLED_PAGES]]
        gallery.add(RECOGNIZER, [(str(d.writer), stack(d.load()), d.specimen) for d in known])
        for number in range(pages):
            three = shuffled([own[ENROLLED_PAGES:] for own in everyone[:ENROLLED]], draw)[:3]
            page, truth = shared_page([own[0] for own in three], number % 2 == 1, draw)
            lines = gallery.attribute(page)
            wanted = [Counter(truth[list(line.strokes)]).most_common(1)[0][0] for line in lines]
            scores["right"] += [x.writer == name for x, name in zip(lines, wanted, strict=True)]
            scores["wrong"] += [
                x.writer not in (None, n) for x, n in zip(lines, wanted, strict=True)
            ]
            hands = [line.hand or 0 for line in dwid_tf.attribute(page)]
            scores["index"].append(adjusted_rand_score(wanted, hands))
            stranger = shuffled(everyone[ENROLLED:], draw)[0][0]
            alone = dwid_tf.attribute(stack(stranger.load()))
            scores["whole"].append(len({line.hand for line in alone} - {None}) == 1)
            page, truth = shared_page([three[0][0], three[1][0], stranger], number % 2 == 1, draw)
            lines = [x for x in gallery.attribute(page) if truth[x.strokes[0]] == stranger.writer]
            scores["stranger"] += [line.writer is not None for line in lines]
    mean = {name: np.mean(values) for name, values in scores.items()}
    return (
        f"attribution: {mean['right']:.1%} of lines right and {mean['wrong']:.1%} misnamed, "
        f"{mean['stranger']:.1%} of a stranger's named; without a gallery, adjusted Rand index "
        f"{mean['index']:.3f}, and {mean['whole']:.0%} of one writer's pages left whole"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--classes", type=int, default=40)
    parser.add_argument("--writers", choices=("reporting", "reference"), default="reporting")
    parser.add_argument("--more", action="store_true", help="other class sizes, and Persian")
    flags = parser.parse_args()
    shapes = [(30, 4, 5), (30, 4, 0)] + [(5, 4, 1), (30, 2, 5), (10, 7, 3)] * flags.more
    for manifest in ("iam-pages", "chinese", *["poh-days"] * flags.more):
        writers = read_writers(flags.corpora.resolve(), manifest, flags.writers)
        print(f"{manifest}, {len(writers)} writers")
        for shape in shapes:
            print(" ", audits(writers, flags.classes, *shape), flush=True)
        print(" ", groupings(writers, flags.classes // 8 + 1), flush=True)
        print(" ", attributions(writers, flags.classes), flush=True)


if __name__ == "__main__":
    main()
