"""Repeated measures that are not equally alike."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from addreport import analyse
from addreport.analysis.inference import sphericity as repeated
from tests.analysis.simulating import names, repeat, table


def drifting(random, subjects, visits, p):
    """subjects × visits × p: random walks, in which close visits are the most alike."""
    return random.normal(size=(subjects, visits, p)).cumsum(1)


def analysed(walks):
    subject, visit = np.indices(walks.shape[:2]).reshape(2, -1)
    data = table(walks.reshape(len(visit), -1), visit, subject=names("s", subject))
    return analyse(data, "group", block="subject", permutations=0)


def test_one_variable_gets_the_test_of_huynh_and_feldt():
    walks = drifting(np.random.default_rng(0), 12, 5, 1)
    contrasts = np.linalg.svd(np.ones((1, 5)))[2][1:]
    spectrum = np.linalg.eigvalsh(contrasts @ np.cov(walks[..., 0].T) @ contrasts.T)
    box = spectrum.sum() ** 2 / (4 * (spectrum**2).sum())
    epsilon = (12 * 4 * box - 2) / (4 * (11 - 4 * box))
    result = analysed(walks)
    tests = result.claims.variable_tests
    assert epsilon < 0.8
    assert_allclose([tests.df1[0], tests.df2[0]], [4 * epsilon, 44 * epsilon])
    assert_allclose(tests.f, result.tests.univariate.f)


@pytest.mark.parametrize("cells", [1000, 70])
def test_letters_rest_on_paired_t_tests(cells, monkeypatch):
    monkeypatch.setattr(repeated, "_MOST_CELLS", cells)
    walks = drifting(np.random.default_rng(1), 9, 4, 3)
    paired = [
        stats.ttest_rel(walks[:, a], walks[:, b]).pvalue for a, b in itertools.combinations(range(4), 2)
    ]
    assert_allclose(analysed(walks).analysis.inference.group_tests.pairs_on_each_variable, paired)


def test_few_subjects_with_many_visits_make_few_false_claims():
    random = np.random.default_rng(2)
    claims = [analysed(drifting(random, 6, 10, 4)).claims for _ in range(200)]
    assert {claim.axis_tests.method for claim in claims} == {"classical", "corrected"}
    assert np.mean([claim.differ for claim in claims]) <= 0.09
    assert np.mean([len(claim.variables) / 4 for claim in claims]) <= 0.08


def test_variables_that_outnumber_the_effective_degrees_of_freedom_are_reduced():
    walks = drifting(np.random.default_rng(3), 6, 6, 20)
    walks[:, 0, 0] += 20
    claims = analysed(walks).claims
    assert claims.components and claims.differ


def test_distant_visits_are_judged_by_their_own_differences_under_unequal_spread_too():
    random = np.random.default_rng(7)
    walks = random.normal(size=(8, 30)).cumsum(0)
    data = table(walks.reshape(-1, 1), repeat([30] * 8), subject=names("s", range(30)) * 8)
    f = analyse(data, "group", block="subject", spread="unequal", permutations=0).claims.pair_tests.f
    assert f[0, 7] == pytest.approx(stats.ttest_rel(walks[0], walks[7]).statistic ** 2, rel=0.1)
