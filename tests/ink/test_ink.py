import numpy as np
import pytest

from dwid_tf import Ink, InkError


def test_transposed_integer_arrays_become_floats():
    ink = Ink.from_strokes([(np.array([[0, 1, 1], [0, 0, 1]], np.int16) * 30_000).T, []])
    assert ink.xy.tolist() == [[0, 0], [30_000, 0], [30_000, 30_000]]
    assert ink.step_lengths.sum() == 60_000


def test_time_starts_at_zero_without_losing_the_sampling_interval():
    ink = Ink.from_strokes([[(1.7e9, 0, 0), (1.7e9 + 0.01, 1, 1)]], ("time", "x", "y"))
    np.testing.assert_allclose(ink.channels["time"], [0, 0.01], atol=1e-6)


@pytest.mark.parametrize(
    ("strokes", "cause"),
    [
        ([], "no ink"),
        ([[(0, np.nan)]], "finite"),
        ([[(0, 1e13)]], "past the limit"),
        ([[(0, 1, 2)]], "needs 2 values"),
        ([(0, 1)], "needs 2 values"),
        ([[(0, 1), (2,)]], "not a table"),
        ([np.zeros((2_000_001, 2))], "2,000,000 points"),
    ],
)
def test_bad_strokes_are_refused(strokes, cause):
    with pytest.raises(InkError, match=cause):
        Ink.from_strokes(strokes)


def test_pressure_must_be_a_share():
    with pytest.raises(InkError, match="pressure must be from 0 to 1"):
        Ink.from_strokes([[(0, 0, 512)]], ("x", "y", "pressure"))
