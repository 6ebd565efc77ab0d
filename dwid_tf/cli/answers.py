"""Printing what recognition answers."""

import json
from dataclasses import asdict

from dwid_tf.cli.operands import Document
from dwid_tf.recognition.results import Identification, Verification


def print_answer(document: Document, result: Identification | Verification, as_json: bool) -> None:
    """One JSON object, or a few lines of words."""
    if as_json:
        print(json.dumps(document.fields | asdict(result)))
        return
    if isinstance(result, Identification):
        print(f"{document.title}: {result.writer or result.reason}")
        for place, candidate in enumerate(result.ranking, 1):
            print(f"  {place}. {candidate.writer}  {candidate.score:.2f}")
    else:
        reason = f" ({result.reason})" if result.reason else ""
        print(f"{document.title}: {result.decision}{reason}")
        if result.log10_lr is not None:
            print(f"  log10 likelihood ratio {result.log10_lr:.2f}")
    if result.lines:
        scores = " ".join(f"{line.log10_lr:.1f}" for line in result.lines)
        print(f"  threshold {result.threshold:.2f}; by line: {scores}")
    if result.features:
        print(f"  from {', '.join(result.features)}")
    if result.mixed:
        print("  Part of it seems to be by another hand.")
    if result.replay:
        print("  It repeats known ink, so it may be a copy.")
