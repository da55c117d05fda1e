"""Intervals and chance values, where the plain formulas fall short."""

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats

from addreport import analyse
from tests.analysis.simulating import noise, table


def studies(count, sizes, p, shift=0.0, **options):
    for seed in range(count):
        values, groups = noise(np.random.default_rng(seed), sizes, p)
        yield analyse(values + np.outer(groups, shift), groups, **{"permutations": 0, **options})


def test_the_hit_rate_of_groups_that_do_not_differ_is_covered():
    low, high = np.array([result.validation.hit_interval for result in studies(200, [30, 30], 4)]).T
    assert np.mean((low <= 0.5) & (high >= 0.5)) > 0.92


def test_plainly_separate_groups_keep_wilsons_interval(iris):
    assert_allclose(iris.validation.hit_interval, stats.binomtest(147, 150).proportion_ci(method="wilson"))
    assert "doubles" not in iris.markdown("methods-full")
    assert "doubles" in next(studies(1, [30, 30], 4)).markdown("methods-full")


def test_the_strongest_correlation_is_covered():
    shift = np.array([2, 0.5, 0, 0])
    total = np.eye(4) + np.outer(shift, shift) / 4
    axis = np.linalg.solve(total, shift)
    true = (total @ axis)[0] / np.sqrt(axis @ total @ axis * total[0, 0])
    ends = np.array([r.bootstrap.correlations[0, 0] for r in studies(40, [20, 20], 4, shift, bootstrap=100)])
    assert np.mean((ends[:, 0] <= true) & (true <= ends[:, 1])) > 0.9


def test_chance_keeps_each_groups_weight():
    results = list(studies(60, [15] * 3, 4, weights=np.repeat([1, 1, 10.0], 15), permutations=99))
    observed, expected = np.mean([(r.eigenvalues[0], r.chance.mean[0]) for r in results], axis=0)
    assert_allclose(expected, observed, rtol=0.2)


def test_a_plain_difference_that_the_components_lack_is_not_called_chance():
    random = np.random.default_rng(0)
    values, groups = noise(random, [30, 30], 13)
    values[:, :12] += 5 * np.tile(random.normal(size=(30, 2)), (2, 1)).repeat(6, axis=1)
    values[:, 12] += 7 * groups
    result = analyse(table(values, groups), components=2)
    summary = " ".join(result.markdown("summary").split())
    assert not result.claims.differ and "first two principal components of 13 variables" in summary
    assert "x12 differed between at least two groups" in summary and "twenty" not in result.markdown(
        "variables"
    )
