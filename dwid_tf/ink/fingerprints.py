"""Fingerprints of strokes, which recognise the same recording in another file.

A fingerprint is a hash of where the pen sped up and slowed down along each axis, from the start
of a stroke on. That is mostly the sensor's noise, so nobody writes it twice, and no unit, origin
or direction of an axis changes it. Resampling or coarser rounding does.
"""

import hashlib
import zlib
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from dwid_tf.ink.ink import Ink

Fingerprints = NDArray[np.uint64]

_CHANGES = 64  # of sign, that a fingerprint spans; a short stroke borrows from the next ones
_TOLERANCE = 1e-5  # of the longest step
_MIN_DEFLATED_BYTES = 24  # a shorter or more regular run could be anyone's


def fingerprints(lines: Iterable[Ink]) -> Fingerprints:
    """One for nearly every stroke."""
    digests = [
        hashlib.blake2b(run, digest_size=8).digest()
        for ink in lines
        for run in _runs(ink)
        if len(zlib.compress(run, wbits=-9)) >= _MIN_DEFLATED_BYTES
    ]
    return np.frombuffer(b"".join(digests), "<u8")


def _runs(ink: Ink) -> Iterator[bytes]:
    # Some devices report each point twice, which would drown the noise.
    moving = np.flatnonzero(ink.step_lengths)
    accelerations = np.diff(ink.steps[moving], axis=0)
    is_clear = np.abs(accelerations) > _TOLERANCE * ink.step_lengths.max()
    signs = (np.sign(accelerations) * is_clear).astype(np.int8)
    changes = np.count_nonzero(signs[1:] != signs[:-1], axis=1).cumsum()
    starts = np.unique(moving.searchsorted(ink.stroke_starts))
    starts = starts[starts < len(changes)]
    for start, stop in zip(starts, changes.searchsorted(changes[starts] + _CHANGES), strict=True):
        if start and stop == len(changes):  # only a whole line may fall short
            return
        run = signs[start:stop]
        yield (run * run[(run != 0).argmax(axis=0), (0, 1)]).tobytes()
