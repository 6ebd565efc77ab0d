"""Several methods' opinions as one."""

from collections.abc import Callable, Sequence

import numpy as np

from dwid_tf.ink.ink import Floats
from dwid_tf.recognition.decisions import Matcher
from dwid_tf.recognition.templates import Hand, Pooled, Templates


class CombinedMatcher:
    """A `Matcher` that averages log ratios. A sum would count twice what the methods both see.

    Args:
        makers: each method's way to make its matcher.
        columns: each method's part of a template.
    """

    def __init__(
        self,
        makers: Sequence[Callable[[Sequence[Hand]], Matcher]],
        columns: Sequence[slice],
        hands: Sequence[Hand],
    ) -> None:
        self._parts = [
            (make([Hand([_lines(each, own) for each in hand.documents]) for hand in hands]), own)
            for make, own in zip(makers, columns, strict=True)
        ]
        self.mixed_below = float(np.mean([matcher.mixed_below for matcher, _ in self._parts]))
        self.strictness = float(np.mean([matcher.strictness for matcher, _ in self._parts]))

    def log10_lr(self, questioned: Pooled, writer: int | None = None) -> Floats:
        """See `Matcher`."""
        return np.mean([m.log10_lr(_piece(questioned, own), writer) for m, own in self._parts], 0)

    def log10_lr_between(self, questioned: Pooled, known: Pooled) -> Floats:
        """See `Matcher`."""
        each = [
            m.log10_lr_between(_piece(questioned, own), _piece(known, own))
            for m, own in self._parts
        ]
        return np.mean(each, axis=0)

    def has_near_copy(self, questioned: Templates, known: Templates) -> bool:
        """See `Matcher`."""
        return any(
            m.has_near_copy(_lines(questioned, own), _lines(known, own)) for m, own in self._parts
        )

    def features(self, questioned: Pooled, writer: int) -> tuple[str, ...]:
        """See `Matcher`."""
        return sum((m.features(_piece(questioned, own), writer) for m, own in self._parts), ())


def _lines(templates: Templates, columns: slice) -> Templates:
    return Templates(templates.embeddings[:, columns], templates.letters)


def _piece(pooled: Pooled, columns: slice) -> Pooled:
    return Pooled(pooled.mean[..., columns], pooled.letters)
