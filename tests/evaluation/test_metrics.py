import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dwid_tf.evaluation.metrics import cllr, equal_error_rate, rank_of, top_k

scores = st.lists(st.integers(-5, 5), min_size=1)


def test_ranks():
    assert [rank_of(np.array([3, 1, 3, 5]), writer) for writer in range(4)] == [3, 4, 3, 1]
    assert top_k([1, 2, 6, 1], 5) == 0.75


def test_equal_error_rate():
    assert equal_error_rate([2, 3], [0, 1]) == 0
    assert equal_error_rate([1, 1], [1, 1]) == 0.5
    genuine, impostor = np.random.default_rng(0).normal([[2], [0]], 1, (2, 100_000))
    assert equal_error_rate(genuine, impostor) == pytest.approx(0.1587, abs=0.003)


@given(scores, scores)
def test_swapping_the_classes_mirrors_the_equal_error_rate(genuine, impostor):
    assert equal_error_rate(genuine, impostor) + equal_error_rate(
        impostor, genuine
    ) == pytest.approx(1)


def test_cllr():
    assert cllr([0], [0, 0]) == pytest.approx(1)
    assert cllr([1], [-1]) == pytest.approx(np.log2(1.1))
    assert cllr([500], [-500]) == 0
