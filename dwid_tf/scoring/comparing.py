"""What scoring asks of a method. `plda` offers it for networks, and SPDF for its histograms."""

from collections.abc import Sequence
from typing import ClassVar, Protocol, Self

from dwid_tf.ink.ink import Floats, Indices
from dwid_tf.scoring.templates import Pooled, Roster, Writer


class Scorer(Protocol):
    """Some enrolled writers of one kind, as a method compares ink with them.

    Its evidence is a few numbers for each comparison, which calibration weighs and adds up.
    The first grows with the likeness, and the second is always 1.
    """

    def evidence(self, questioned: Pooled, writers: Indices) -> Floats:
        """(pieces, writers, terms) for each of several pieces against each of these writers."""

    def evidence_between(self, questioned: Pooled, known: Pooled) -> Floats:
        """(pieces, terms) for pieces in pairs, whose writers need not be enrolled."""

    def shortlist(self, questioned: Pooled, places: int) -> Indices:
        """The writers who may take one of so many first places for a single piece."""

    def features(self, questioned: Pooled, writer: int) -> tuple[str, ...]:
        """The names of what the comparison of a single piece with a writer rests on."""


class Comparer(Protocol):
    """What a method has learned about the writers of one kind. It is a dataclass of arrays."""

    MIN_LETTERS: ClassVar[int]  # that a decision can rest on
    USUAL_WEIGHTS: ClassVar[tuple[float, ...]]  # of the evidence, from which calibration starts

    def describe(self, templates: Floats) -> Floats:
        """(..., any size) the numbers by which one kind of ink is told from another."""

    def fitted_to(self, writers: Sequence[Writer]) -> Self:
        """For the kind of these reference writers."""

    def prepared_for(self, writers: Sequence[Writer]) -> Self:
        """For these same writers as a gallery, where their kind has no reference."""

    def scorer(self, roster: Roster) -> Scorer:
        """For these enrolled writers."""
