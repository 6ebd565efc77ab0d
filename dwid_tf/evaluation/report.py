"""The files that an evaluation of one model or several leaves."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from dwid_tf.errors import DwidError
from dwid_tf.evaluation import charts
from dwid_tf.evaluation.outcome import Evaluation, Figures
from dwid_tf.evaluation.page import Element, chart, drawing, page, share, table
from dwid_tf.evaluation.tally import PLACES
from dwid_tf.ink.bulk import Importer
from dwid_tf.ink.delimited import write_table
from dwid_tf.ink.manifest import Sample
from dwid_tf.segmentation import segment
from dwid_tf.support.publishing import as_json

FILES = _METRICS, _SCORES, _PAGE = "metrics.json", "scores.csv", "report.html"

Evaluations = Mapping[str, Evaluation]  # by model

_CONFUSIONS = 6
_SEPARATION = {
    "eer": ("Equal error rate", ".2%"),
    "cllr": ("Cllr", ".3f"),
    "min_cllr": ("Min Cllr", ".3f"),
}
_UNITS = (
    "A row is one entry of the corpus: a file, or a part of one, such as a line or a page. "
    "A document pools the rows that were written together. "
    "Top-k is the share whose true writer is among the first k. "
)
_SEPARATION_NOTE = (
    "The equal error rate is the share of true writers rejected when the same share of impostors "
    "is accepted. Cllr is the cost of the likelihood ratios in bits: 0 is perfect, and 1 is as "
    "good as giving no evidence. Min Cllr is what it would be with perfect calibration."
)
_DECISIONS_NOTE = (
    "What verify would answer. The true writers' three shares make 100%. Refused ink, which is "
    "too little or a scribble, counts as inconclusive."
)
_NAMED = (
    "Named is the share of enrolled writers' queries that are given the right name. "
    "A stranger is accepted if they are given any name. "
)
_INTERVALS = "Percentages, with 95% intervals from a bootstrap over writers."
_OPEN_SET = "Half of the writers are enrolled, and the others are strangers."
_FLATTERED = " Under the trained protocol the network knows them all, which flatters it."


def write_report(
    folder: Path, evaluations: Evaluations, corpus: Sequence[Sample], importer: Importer
) -> None:
    """Write `FILES`. The corpus supplies the ink of confused writers."""
    each = [{"model": name} | own.metrics() for name, own in evaluations.items()]
    (folder / _METRICS).write_bytes(as_json(each[0] | ({"models": each} if each[1:] else {})))
    header = ("model", "file", "part", "document", "writer", "named", "score", "rank", "first")
    rows = (
        (name, str(sample.path), sample.part, sample.document, sample.writer, *answer)
        for name, own in evaluations.items()
        for sample, *answer in own.answers
    )
    write_table(folder / _SCORES, header, rows)
    content = page(
        "Writer identification",
        _accuracy(evaluations),
        *_curves(evaluations),
        *_decisions(evaluations),
        *(_confusions(name, own, corpus, importer) for name, own in evaluations.items()),
        *_provenance(evaluations),
    )
    (folder / _PAGE).write_bytes(content)


def _units(evaluations: Evaluations) -> dict[str, dict[str, Figures]]:
    """Each model's figures for rows, and for documents unless those are the same."""
    units = {"Rows": {name: own.rows for name, own in evaluations.items()}}
    if any(own.documents["count"] < own.rows["count"] for own in evaluations.values()):
        units["Documents"] = {name: own.documents for name, own in evaluations.items()}
    return units


def _each(evaluations: Evaluations) -> Iterator[tuple[str, str, Figures]]:
    for unit, models in _units(evaluations).items():
        yield from ((name, unit, figures) for name, figures in models.items())


def _accuracy(evaluations: Evaluations) -> list[Element]:
    rows = [
        (name, f"{figures['count']:,} {unit.lower()}", f"{evaluations[name].writers:,}")
        + tuple(share(figures[f"top{k}"], figures[f"top{k}_interval"]) for k in PLACES)
        for name, unit, figures in _each(evaluations)
    ]
    header = ("Model", "Queries", "Writers", *(f"Top-{k}" for k in PLACES))
    return table("Accuracy", header, rows, _UNITS + _INTERVALS)


def _curves(evaluations: Evaluations) -> Iterator[list[Element]]:
    def curves(points: Callable[[Figures], tuple]) -> dict[str, charts.Curves]:
        return {
            unit: {name: points(figures) for name, figures in models.items()}
            for unit, models in _units(evaluations).items()
        }

    cmc = curves(lambda figures: (range(1, len(figures["cmc"]) + 1), figures["cmc"]))
    yield chart("Cumulative match (CMC)", charts.panels(cmc, "Rank", "Found"))
    amounts = {n: tuple(own.documents["by_amount"].values()) for n, own in evaluations.items()}
    yield chart(
        "Accuracy against the amount of ink",
        charts.panels({"Documents": amounts}, "Opening lines, on average", "Top-1"),
    )
    det = curves(lambda figures: tuple(figures["det"].values()))
    yield chart(
        "Verification errors (DET)",
        charts.panels(det, "False accepts, %", "False rejects", charts.normal_deviates),
        "Lower is better. Where a curve lies at 0, no true writer is rejected.",
    )
    open_set = curves(lambda figures: tuple(figures["open_set_curve"].values()))
    is_flattered = any(own.settings["protocol"] == "trained" for own in evaluations.values())
    yield chart(
        "Open-set identification",
        charts.panels(open_set, "Strangers accepted, %", "Named rightly", charts.logarithmic),
        _OPEN_SET + _FLATTERED * is_flattered,
    )


def _verification(evaluations: Evaluations) -> Iterator[list[Element]]:
    shown = {
        key: column
        for key, column in _SEPARATION.items()
        if any(key in own.rows for own in evaluations.values())
    }
    separation = [
        (name, unit, *(format(own[k], how) if k in own else "" for k, (_, how) in shown.items()))
        for name, unit, own in _each(evaluations)
    ]
    header: tuple[str, ...] = ("Model", "Queries", *(name for name, _ in shown.values()))
    yield table("Verification", header, separation, _SEPARATION_NOTE)

    def shares(own: Figures) -> Iterator[str]:
        same, different = own["true_writers_called_same"], own["true_writers_called_different"]
        own_ink = same, max(1 - same - different, 0), different
        return (f"{each:.2%}" for each in (*own_ink, own["impostors_called_same"], own["refused"]))

    decided = [
        (name, unit, *shares(own)) for name, unit, own in _each(evaluations) if "cllr" in own
    ]
    header = ("Model", "Queries", "True writers: same", "Inconclusive", "Different")
    header += ("Impostors: same", "Refused")
    yield table("Verification decisions", header, decided, _DECISIONS_NOTE)


def _decisions(evaluations: Evaluations) -> Iterator[list[Element]]:
    yield from _verification(evaluations)
    open_set = [
        (name, unit, each["enrolled"], f"{each['named']:.2%}")
        + (share(each["strangers_accepted"], each["strangers_accepted_interval"]),)
        for name, unit, figures in _each(evaluations)
        for each in figures.get("open_set", ())
    ]
    header: tuple[str, ...] = ("Model", "Queries", "Enrolled", "Named", "Strangers accepted, %")
    yield table("Open set, at the gallery's own threshold", header, open_set, _NAMED + _INTERVALS)
    enrolment = [
        (name, *own.rows["enrolment"].values())
        for name, own in evaluations.items()
        if "enrolment" in own.rows
    ]
    header = ("Model", "Train rows refused", "Writers refused", "Writers with unfamiliar ink")
    yield table("Enrolment", header, enrolment)
    forgeries = [
        (name, each["count"], f"{each['eer']:.2%}", f"{each['called_same']:.2%}")
        for name, own in evaluations.items()
        if (each := own.rows.get("forgeries"))
    ]
    yield table("Forgeries", ("Model", "Rows", "Equal error rate", "Called same"), forgeries)


def _confusions(
    name: str, evaluation: Evaluation, corpus: Sequence[Sample], importer: Importer
) -> list[Element]:
    wrong = [a for a in evaluation.answers if a.first not in (None, a.sample.writer)]
    counts = Counter((answer.sample.writer, answer.first) for answer in wrong)
    mistaken = {(answer.sample.writer, answer.first): answer.sample for answer in wrong}
    # Later entries win: train rows if there are any, and else rows that are known to be readable.
    usual = {answer.sample.writer: answer.sample for answer in evaluation.answers}
    usual |= {sample.writer: sample for sample in corpus if sample.split == "train"}

    def ink_of(sample: Sample | None) -> list[Element]:
        try:
            read = importer.read_samples([sample] if sample else [], segment)
            lines = [line for _, documents in read for each in documents for line in each]
        except DwidError:  # train rows need not be at hand to evaluate a trained model
            return []
        return [drawing(max(lines, key=lambda line: line.letters).ink)] if lines else []

    rows = [
        (count, [pair[0], *ink_of(mistaken[pair])], [pair[1], *ink_of(usual.get(str(pair[1])))])
        for pair, count in counts.most_common(_CONFUSIONS)
    ]
    return table(f"Most confused by {name}", ("Rows", "Writer", "Taken for"), rows)


def _provenance(evaluations: Evaluations) -> Iterator[list[Element]]:
    reasons = dict.fromkeys(reason for own in evaluations.values() for reason in own.left_out)
    yield table("Left out", ("Reason",), [(reason,) for reason in reasons])
    names = dict.fromkeys(name for own in evaluations.values() for name in own.settings)
    rows = [(name, *(own.settings.get(name, "") for own in evaluations.values())) for name in names]
    yield table("Settings", ("Setting", *evaluations), rows)
