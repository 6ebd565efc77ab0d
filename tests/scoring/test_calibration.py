from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from dwid_tf.errors import DwidError
from dwid_tf.evaluation.metrics import cllr, min_cllr
from dwid_tf.scoring.arrays import references_from_arrays, references_to_arrays
from dwid_tf.scoring.calibration import Calibration, reference_trials
from dwid_tf.scoring.decisions import identify
from dwid_tf.scoring.matcher import Matcher
from dwid_tf.scoring.plda import Plda
from dwid_tf.scoring.populations import References, fit_population, self_calibrated
from dwid_tf.scoring.templates import Roster


@pytest.fixture(scope="module")
def references(people):
    writers = people(100, 0)
    population = fit_population(Plda.isotropic(writers, 48), writers, writers)
    return References(population.comparer, {"usual": population})


def gallery(references, writers):
    roster = Roster.of([writer.first(12) for writer in writers])
    return Matcher([references.including(self_calibrated(references, roster))], roster)


def answers(matcher, writers, rate=0.01):
    names = [str(number) for number in range(len(matcher.is_familiar))]
    return [identify(matcher, names, w.documents[3], None, rate, 1) for w in writers]


def share_named(matcher, writers):
    return np.mean([each.writer == str(n) for n, each in enumerate(answers(matcher, writers))])


@pytest.mark.parametrize("size", [1, 5, 50])
@pytest.mark.parametrize("rate", [0.01, 0.2])
def test_strangers_keep_to_the_rate_and_members_are_named(references, people, size, rate):
    accepted, named = [], []
    for seed in range(10, 16):
        matcher = gallery(references, enrolled := people(size, seed))
        accepted += [
            each.writer is not None for each in answers(matcher, people(100, -seed % 99), rate)
        ]
        named.append(share_named(matcher, enrolled))
    assert np.mean(accepted) <= 1.5 * rate
    assert np.mean(named) > 0.6


def test_the_ratios_cost_little_more_than_the_best_in_their_order(references, people):
    matcher = gallery(references, writers := people(30, 3))
    table = np.array([matcher.log10_lr(w.documents[3][:1].whole) for w in writers])
    trials = table.diagonal(), table[~np.eye(30, dtype=bool)]
    assert cllr(*trials) < min_cllr(*trials) + 0.15


def test_another_kind_is_ranked_but_named_only_once_it_is_its_own_reference(references, people):
    alien = people(130, 4, offset=9, spread=0.3)
    few = answers(gallery(references, alien[:5] + people(19, 5)), alien)
    assert {each.reason for each in few} == {"unfamiliar ink"}
    assert [each.ranking[0].writer for each in few[:5]] == list("01234")
    assert max(each.ranking[0].score for each in few) < 1

    many = gallery(references, alien[:30] + people(19, 5))
    assert share_named(many, alien[:30]) > 0.5
    assert sum(each.writer is not None for each in answers(many, alien[30:])) <= 1


def test_unfamiliar_writers_of_many_kinds_are_no_reference_for_one_another(references, people):
    offsets = np.random.default_rng(0).normal(0, 9, (8, 48))
    assorted = [w for n, offset in enumerate(offsets) for w in people(3, n, offset)]
    assert not gallery(references, assorted).is_familiar.any()
    one_odd = people(19, 0, offsets[0]) + people(1, 1, offsets[1])
    assert gallery(references, one_odd).is_familiar.tolist() == [True] * 19 + [False]


def test_calibration_needs_ten_writers(references, people):
    with pytest.raises(DwidError, match=r"needs 10 writers .* there are 9"):
        fit_population(references.base, people(9, 0), people(9, 0))


def test_calibration_never_rests_on_the_one_site_that_has_two_writers(references, people):
    writers = [replace(w, site=max(n, 1)) for n, w in enumerate(people(12, 0))]
    tried = set()
    list(reference_trials(lambda some: tried.update(some) or references.base, writers))
    assert tried == set(writers)


def test_a_fit_that_does_not_converge_is_refused(references, people, monkeypatch):
    failure = SimpleNamespace(success=False, message="too many steps")
    monkeypatch.setattr("scipy.optimize.minimize", lambda *_, **__: failure)
    with pytest.raises(DwidError, match="did not converge: too many steps"):
        fit_population(references.base, writers := people(10, 0), writers)


def test_stored_references_score_as_before_and_are_checked(references, people):
    arrays, writers = references_to_arrays(references), people(5, 6)
    before, after = (
        gallery(each, writers).weigh(writers[0].documents[3].whole)
        for each in (references, references_from_arrays(arrays))
    )
    assert after.scores == pytest.approx(before.scores, abs=1e-3)
    assert after.thresholds == pytest.approx(before.thresholds, abs=1e-3)
    for name in ("base.spread", "0.comparer.mean", "0.kinds.0.axes", "0.calibration.weights"):
        for damaged in (arrays[name][1:], arrays[name] * np.nan):
            with pytest.raises(ValueError, match=r"finite|size|covariances"):
                references_from_arrays(arrays | {name: damaged})


def test_a_small_reference_asks_more_of_plentiful_ink():
    def needed(writers, letters):
        calibration = Calibration(np.ones(2), np.zeros(2), largest=20, writers=writers)
        return float(calibration.threshold(np.ones((1, 2)), 20, letters)[0])

    assert needed(50, 30) == needed(50, 50) == needed(150, 500) == 1.5
    assert needed(50, 100) == pytest.approx(1.5 + 3 * np.log10(2))
    assert needed(50, 10_000) == pytest.approx(np.log10(20 / 0.01))
