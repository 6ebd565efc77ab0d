from dataclasses import replace

import numpy as np
import pytest

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.metrics import cllr
from dwid_tf.recognition.calibration import calibrate, fit_prior
from dwid_tf.recognition.decisions import threshold
from dwid_tf.recognition.space import Population, WriterSpace
from dwid_tf.recognition.templates import Hand, Templates

SIZE = 16


def hands(count, seed, offset=0.0):
    """Writers whose lines vary much in some directions, and little in others."""
    draw, noise = np.random.default_rng(seed), np.geomspace(0.4, 4, SIZE)
    centres = draw.normal(offset, 1, (count, SIZE))
    lines = (centre + noise * draw.normal(size=(16, SIZE)) for centre in centres)
    return [Hand([Templates(each, np.full(16, 25.0))], "site") for each in lines]


@pytest.fixture(scope="module")
def prior():
    return fit_prior(hands(100, 0), hands(40, 1))


def scores(prior, enrolled, questioned):
    space = WriterSpace(prior, Population.of([hand.halves()[0] for hand in enrolled]))
    return np.array([space.log10_lr(q.halves()[1][:2].whole) for q in questioned])


@pytest.mark.parametrize("size", [1, 5, 50])
def test_the_false_accept_rate_holds_on_another_device(prior, size):
    strangers = hands(100, 2, offset=3)
    best = [scores(prior, hands(size, 10 + n, offset=3), strangers).max(axis=1) for n in range(10)]
    assert np.mean(np.array(best) >= threshold(0.05, size) * prior.strictness) <= 0.05


def test_calibration_mends_wrong_ratios(prior):
    def cost(prior):
        table = scores(prior, hands(30, 3), hands(30, 3))
        return cllr(table.diagonal(), table[~np.eye(30, dtype=bool)])

    wrong = replace(prior, calibration=prior.calibration + 20 * np.eye(6)[1])
    assert cost(calibrate(wrong, hands(40, 4))) < 0.5 < 1 < cost(wrong)


def test_calibration_needs_a_few_writers(prior):
    with pytest.raises(DwidError, match="needs 5 writers"):
        calibrate(prior, hands(4, 0))
