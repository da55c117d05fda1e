"""Normality and descriptives."""

import itertools

import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from numpy.testing import assert_allclose
from scipy import stats

from addreport import analyse
from addreport.analysis.inference.letters import compact_letters
from tests.analysis.simulating import noise


@pytest.mark.parametrize("sizes", [[40, 30], [8, 7, 6]], ids=["each group", "pooled"])
def test_mardias_statistics_match_their_definition(sizes):
    values, groups = noise(np.random.default_rng(4), sizes, 5)
    residuals = [values[groups == g] - values[groups == g].mean(0) for g in range(len(sizes))]
    parts = residuals if len(sizes) == 2 else [np.vstack(residuals)]
    products = [part @ np.linalg.solve(np.cov(part.T, bias=True), part.T) for part in parts]
    chi2 = sum((product**3).sum() / len(product) / 6 for product in products)
    found = analyse(values, groups).normality
    assert_allclose([found.skewness_chi2, found.skewness_p], [chi2, stats.chi2.sf(chi2, 35 * len(parts))])
    assert_allclose(found.kurtosis, np.mean(np.concatenate([np.diag(product) ** 2 for product in products])))
    assert not found.rejected


def test_descriptives_are_in_the_original_units():
    values, groups = noise(np.random.default_rng(5), [41, 12, 1], 2)
    values = np.exp(values)
    result = analyse(values, groups, transform="log")
    assert_allclose(result.descriptives.overall_deviations, values.std(0, ddof=1))
    assert np.isnan(result.descriptives.deviations[2]).all()
    for g, j in itertools.product(range(2), range(2)):
        own, ours = values[groups == g, j], result.quartiles
        assert_allclose(result.descriptives.means[g, j], own.mean())
        assert_allclose(result.descriptives.deviations[g, j], own.std(ddof=1))
        (box,) = boxplot_stats(own)
        found = [part[g, j] for part in (ours.low, ours.q1, ours.median, ours.q3, ours.high)]
        assert_allclose(found, [box[key] for key in ("whislo", "q1", "med", "q3", "whishi")])
        assert_allclose(np.sort(ours.beyond[g][j]), np.sort(box["fliers"]))


def test_letters_follow_the_means_and_allow_unequal_spread():
    values, groups = noise(np.random.default_rng(6), [20] * 4, 2, [0.1, 0.1, 0.1, 8])
    values[:, 0] += (
        np.array([0, 1, 1, 0.5])[groups] - np.array([values[groups == g, 0].mean() for g in range(4)])[groups]
    )
    assert analyse(values[:60], groups[:60]).letters == (("b", "a", "a"), ("a", "a", "a"))
    values[groups == 3, 0] += 30
    assert analyse(values, groups).letters[0] == ("c", "b", "b", "a")


def test_two_groups_share_a_letter_unless_they_differ():
    random = np.random.default_rng(7)
    for r in random.integers(2, 9, 200):
        differ = np.triu(random.random((r, r)) < random.random(), 1)
        letters = compact_letters((differ | differ.T).tolist(), random.permutation(r).tolist())
        assert all(letters)
        for a, b in itertools.combinations(range(r), 2):
            assert set(letters[a]).isdisjoint(letters[b]) == differ[a, b]
