"""An audit as a spreadsheet, with one row for each document."""

from pathlib import Path

from dwid_tf.ink.delimited import write_table
from dwid_tf.recognition.documents import printable_cell, title
from dwid_tf.scoring.findings import Findings

_COLUMNS = (
    *("file", "part", "writer", "decision", "log10_lr", "likelier", "group", "mixed", "reason"),
    *("threshold", "likelier_log10_lr", "mixed_lines", "copies", "same_person_as"),
)


def write_audit_table(findings: Findings, path: Path) -> None:
    """Lines are counted from 1 here, and copies are named, as in the report."""
    titles = [title(each.file, each.part, n) for n, each in enumerate(findings.documents)]
    rows = []
    for each in findings.documents:
        cells = vars(each) | {
            "mixed_lines": " ".join(str(line + 1) for line in each.mixed_lines),
            "copies": "; ".join(titles[place] for place in each.copies),
            "same_person_as": "; ".join(each.same_person_as),
        }
        rows.append([printable_cell(cells[name]) for name in _COLUMNS])
    write_table(path, _COLUMNS, rows)
