"""Fingerprints of strokes, which recognise the same recording in another file.

A fingerprint is a hash of where the pen sped up and slowed down along each axis, from the start
of a stroke on. That is mostly the sensor's noise, so nobody writes it twice, and no unit, origin
or direction of an axis changes it. Resampling or coarser rounding does.
"""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from dwid_tf.ink.ink import Ink

Fingerprints = NDArray[np.uint64]

_CHANGES = 64  # of sign, that a fingerprint spans; a short stroke borrows from the next ones
_FEWEST_CHANGES = 32  # where the line ends first
_TOLERANCE = 1e-5  # of the longest step


def fingerprints(lines: Iterable[Ink]) -> Fingerprints:
    """One for each stroke that has enough of its line still to come."""
    digests = []
    for ink in lines:
        accelerations = np.diff(ink.steps, axis=0)
        is_clear = np.abs(accelerations) > _TOLERANCE * ink.step_lengths.max()
        signs = (np.sign(accelerations) * is_clear).astype(np.int8)
        changes = np.count_nonzero(signs[1:] != signs[:-1], axis=1).cumsum()
        starts = ink.stroke_starts[ink.stroke_starts < len(changes)]
        starts = starts[changes[-1:] - changes[starts] >= _FEWEST_CHANGES]
        stops = np.searchsorted(changes, changes[starts] + _CHANGES)
        for start, stop in zip(starts, stops, strict=True):
            run = signs[start:stop]
            upright = run * run[(run != 0).argmax(axis=0), (0, 1)]
            digests.append(hashlib.blake2b(upright.tobytes(), digest_size=8).digest())
    return np.frombuffer(b"".join(digests), "<u8")
