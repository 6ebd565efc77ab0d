"""What an audit found, in words for someone who knows no statistics."""

from collections import Counter
from collections.abc import Sequence

from dwid_tf.scoring.findings import AuditedDocument, Findings

LIMITS = (
    "It compares the movements of the pen, and nothing else. It cannot show who held the pen, "
    "why, or whose the ideas are. A scribe, a shared tablet or a misfiled page looks the same "
    "as cheating.",
    "Another pen or device, haste, illness, or a change from joined writing to print can make "
    "a person's own page look foreign. So can a page that is mostly sums or drawings.",
    "The hand that wrote most of a person's documents is taken for theirs. If someone else wrote "
    "most of them, the honest one is what stands out; if all of them, nothing may.",
    "A likelier writer is only the best match in this folder. Someone outside it may match better.",
    "A finding is a reason to look, and to ask for a page written under supervision. It is not "
    "proof, and should not be the only ground for a penalty.",
)
REASONS = {
    "weak evidence": "the evidence is too weak either way",
    "nothing to compare": "no other usable document is known to be this writer's",
    "several hands": "this writer's documents disagree, and nothing says which are theirs",
    "unfamiliar ink": "the model has no reference for this kind of ink",
    "too little ink": "there is too little writing",
    "scribble": "it is mostly not writing",
}

_STRENGTHS = ((3, "very strong"), (2, "strong"), (1, "moderate"), (-float("inf"), "limited"))
_MAX_RATIO = 4  # as log10; ratios past it have not been checked


def counted(count: int, noun: str) -> str:
    """Such as "1 line" or "2 lines"."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def numbered(lines: Sequence[int]) -> str:
    """Such as "lines 2, 3", for places that are counted from 0."""
    return f"line{'s' * (len(lines) != 1)} {', '.join(str(line + 1) for line in lines)}"


def summary(findings: Findings) -> str:
    """How many documents got each answer."""
    documents = findings.documents
    tally = Counter("mixed" if each.mixed else each.decision for each in documents)
    writers = counted(len({each.writer for each in documents}), "writer")
    mixed = f"{tally['mixed']:,} partly by another hand, " * bool(tally["mixed"])
    return (
        f"{counted(len(documents), 'document')} of {writers}: {tally['different']:,} by another "
        f"hand, {mixed}{tally['same']:,} like their writer's others, "
        f"and {tally['inconclusive']:,} with not enough to say."
    )


def error_rate(findings: Findings) -> str:
    """What the rate means."""
    return (
        "The bar is set for the whole folder: an honest document should be accused by chance in "
        f"at most 1 audit of {1 / findings.error_rate:,.0f}, however many documents there are."
    )


def strength(document: AuditedDocument) -> str:
    """How strong the evidence against a whole document is."""
    against = -(document.log10_lr or 0)
    if document.likelier:
        lead = against + (document.likelier_log10_lr or 0)
        words = (
            f"The evidence is {_grade(lead)}. This writing is {_times(lead)} likelier if "
            f"{document.likelier} wrote it than if {document.writer} did."
        )
    elif against >= 1:
        words = (
            f"The evidence is {_grade(against)}. This writing is {_times(against)} likelier if "
            f"someone else wrote it than if {document.writer} did."
        )
    else:
        words = (
            f"The evidence is {_grade(against)}. This writing fits {document.writer} no better "
            "than a stranger, while honest documents in this folder fit their writers far better."
        )
    return words if document.likelier else f"{words} Nobody else in the folder clearly matches it."


def _grade(log10_lr: float) -> str:
    return next(word for least, word in _STRENGTHS if log10_lr >= least)


def _times(log10_lr: float) -> str:
    if log10_lr >= _MAX_RATIO:
        return f"over {10**_MAX_RATIO:,} times"
    return f"about {float(f'{10**log10_lr:.0e}'):,.0f} times"
