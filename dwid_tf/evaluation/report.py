"""The files that an evaluation leaves."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from lxml import html
from lxml.html import builder as tag

from dwid_tf.evaluation.outcome import PLACES, Evaluation
from dwid_tf.ink.tables import write_table
from dwid_tf.publishing import as_json

FILES = _METRICS, _SCORES, _PAGE = "metrics.json", "scores.csv", "report.html"

_CONFUSIONS = 10
_VERIFICATION = (
    ("eer", "Equal error rate", ".2%"),
    ("cllr", "Cllr", ".3f"),
    ("true_writers_called_same", "True writers called same", ".2%"),
    ("true_writers_called_different", "True writers called different", ".2%"),
    ("impostors_called_same", "Impostors called same", ".2%"),
)
_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 44rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #8886; text-align: right }
th:first-child, td:first-child { text-align: left }
"""


def write_report(folder: Path, evaluation: Evaluation, settings: dict[str, Any]) -> None:
    """Write `FILES`. The settings say how the figures were reached."""
    (folder / _METRICS).write_bytes(as_json(evaluation.metrics() | settings))
    rows = [
        (str(row.path), row.part, row.document, row.writer, answer.named, answer.score, answer.rank)
        for answer in evaluation.answers
        for row in [answer.sample]
    ]
    write_table(
        folder / _SCORES, ("file", "part", "document", "writer", "named", "score", "rank"), rows
    )
    page = html.tostring(_page(evaluation, settings), doctype="<!doctype html>", encoding="utf-8")
    (folder / _PAGE).write_bytes(page)


def _page(evaluation: Evaluation, settings: dict[str, Any]) -> html.HtmlElement:
    units = {"Rows": evaluation.rows, "Documents": evaluation.documents}
    accuracy = [
        (unit, f"{figures['count']:,}", *(f"{figures[f'top{k}']:.2%}" for k in PLACES))
        for unit, figures in units.items()
    ]
    verification = [
        (label, *(format(figures[name], style) for figures in units.values()))
        for name, label, style in _VERIFICATION
        if name in evaluation.rows
    ]
    open_set = [
        (unit, each["enrolled"], f"{each['named']:.2%}", f"{each['strangers_accepted']:.2%}")
        for unit, figures in units.items()
        for each in figures.get("open_set", ())
    ]
    mistakes = Counter(
        (answer.sample.writer, answer.named or "(no writing)")
        for answer in evaluation.answers
        if answer.rank > 1
    )
    confused = [(*pair, count) for pair, count in mistakes.most_common(_CONFUSIONS)]
    title = f"Identification among {evaluation.writers:,} writers"
    return tag.HTML(
        tag.HEAD(
            tag.META(charset="utf-8"),
            tag.META(name="viewport", content="width=device-width"),
            tag.TITLE(title),
            tag.STYLE(_STYLE),
        ),
        tag.BODY(
            tag.H1(title),
            *_section("Accuracy", ("", "Count", "Top-1", "Top-5", "Top-10"), accuracy),
            *_section("Verification", ("", *units), verification),
            *_section("Open set", ("", "Enrolled", "Named", "Strangers accepted"), open_set),
            *_section("Most confused", ("Writer", "Taken for", "Rows"), confused),
            *_section("Left out", ("Reason",), [(reason,) for reason in evaluation.left_out]),
            *_section("Settings", ("Name", "Value"), list(settings.items())),
        ),
        lang="en",
    )


def _section(title: str, header: Iterable[str], rows: Sequence[Iterable[object]]) -> list[Any]:
    body = [tag.TR(*(tag.TD(_printable(cell)) for cell in row)) for row in rows]
    return [tag.H2(title), tag.TABLE(tag.TR(*map(tag.TH, header)), *body)] if rows else []


def _printable(cell: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(cell))
