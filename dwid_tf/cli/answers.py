"""Printing what recognition answers."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from dwid_tf.cli.operands import Operand
from dwid_tf.cli.terminal import say
from dwid_tf.recognition.audit_words import numbered
from dwid_tf.scoring.results import Identification, Verification


def print_answer(
    document: Operand,
    result: Identification | Verification,
    as_json: bool,
    known: Sequence[Operand] = (),
) -> None:
    """One JSON object, or a few lines of words. `known` are the documents of a comparison."""
    if as_json:
        say(json.dumps(document.fields | asdict(result)))
        return
    if isinstance(result, Identification):
        say(f"{document.title}: {result.writer or result.reason}")
        for place, candidate in enumerate(result.ranking, 1):
            say(f"  {place}. {candidate.writer}  {candidate.score:.2f}")
    else:
        reason = f" ({result.reason})" if result.reason else ""
        say(f"{document.title}: {result.decision}{reason}")
        if result.log10_lr is not None and not result.advice:
            say(f"  log10 likelihood ratio {result.log10_lr:.2f}")
    if result.advice:
        say(f"  {result.advice}")
    elif result.lines:
        scores = " ".join(f"{line.log10_lr:.1f}" for line in result.lines)
        say(f"  threshold {result.threshold:.2f}; by line: {scores}")
    if result.features:
        say(f"  from {', '.join(result.features)}")
    if result.mixed:
        say(f"  Part of it seems to be by another hand: {numbered(result.mixed_lines)}.")
    if result.replay:
        copies = ", ".join(known[n].title if known else f"sample {n}" for n in result.left_out)
        say(f"  It repeats known ink, so it may be a copy. Left out of the evidence: {copies}.")
