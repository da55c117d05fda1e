import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.multivariate.cancorr import CanCorr
from statsmodels.multivariate.manova import MANOVA
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.multivariate import test_cov_oneway as box_reference

from addreport import analyse
from addreport.analysis.validation import permutation as chance
from tests.support import arrays, sample


@pytest.fixture(params=[(60, 4, 4), (40, 3, 2), (70, 2, 5), (40, 1, 3)], ids=str)
def case(request):
    values, groups = arrays(sample(7, *request.param, effect=0.6))
    return values, groups, analyse(values, groups)


def residuals(values, groups):
    return values - np.array([values[groups == g].mean(0) for g in range(groups.max() + 1)])[groups]


def test_multivariate_tests_match_statsmodels(case):
    values, groups, result = case
    ours, r = result.tests.multivariate, groups.max() + 1
    if values.shape[1] == 1:
        assert_allclose(ours.p, stats.f_oneway(*(values[groups == g, 0] for g in range(r))).pvalue)
        return
    contrasts = np.eye(r)[1:] - np.eye(r)[0]
    table = MANOVA(values, np.eye(r)[groups]).mv_test([("g", contrasts)]).results["g"]["stat"].to_numpy(float)
    assert_allclose(ours.statistic, table[:, 0])
    # For Hotelling–Lawley, statsmodels uses another approximation.
    assert_allclose(np.column_stack([ours.df1, ours.df2, ours.f, ours.p])[[0, 1, 3]], table[[0, 1, 3], 1:])
    sequential = CanCorr(values, np.eye(r)[groups, 1:]).corr_test().stats.to_numpy(float)
    found = [result.canonical_correlations, result.tests.wilks.statistic, result.tests.wilks.df1]
    assert_allclose(np.column_stack(found), sequential[:, :3])


def test_iris_matches_the_published_figures(iris):
    tests = iris.tests
    assert_allclose(iris.within_eigenvalues, [32.192, 0.285], atol=5e-4)
    assert_allclose(tests.wilks.f, [199.145, 13.794], atol=5e-4)
    assert_allclose(tests.bartlett_chi2, [546.115, 36.530], atol=5e-4)
    assert_allclose(tests.multivariate.f, [199.145, 53.466, 580.532, 1166.957], atol=5e-4)
    assert_allclose(tests.multivariate.df2, [288, 290, 286, 145])
    assert_allclose(tests.effect_sizes, [0.847, 0.596, 0.942, 0.970], atol=5e-4)
    assert_allclose([tests.box_m.m, tests.box_m.f, tests.box_m.f_df2], [146.663, 7.045, 77566.751], atol=1e-3)
    assert_allclose(iris.coefficients.constants, [-2.105, -6.661], atol=5e-4)
    assert_allclose(tests.bartlett_p, stats.chi2.sf([546.115, 36.530], [8, 3]), rtol=1e-3)


def test_tests_of_variables_match_anova_and_ancova(case):
    values, groups, result = case
    design = np.eye(groups.max() + 1)[groups]
    for j in range(values.shape[1]):
        others = np.column_stack([np.ones(len(values)), np.delete(values, j, 1)])
        alone, full = (
            OLS(values[:, j], design).fit(),
            OLS(values[:, j], np.hstack([others, design[:, 1:]])).fit(),
        )
        tests = result.tests.univariate
        assert_allclose(
            [tests.statistic[j], tests.f[j], tests.p[j]], [alone.rsquared, alone.fvalue, alone.f_pvalue]
        )
        removed = full.compare_f_test(OLS(values[:, j], others).fit())
        assert_allclose([result.tests.to_remove.f[j], result.tests.to_remove.p[j]], removed[:2])


def test_distances_are_tested_by_contrast_and_adjusted_by_holm(case):
    values, groups, result = case
    r, tests = groups.max() + 1, result.tests
    inverse = np.linalg.inv(residuals(values, groups).T @ residuals(values, groups) / (len(values) - r))
    pairs = np.triu_indices(r, 1)
    for a, b in zip(*pairs, strict=True):
        gap = values[groups == a].mean(0) - values[groups == b].mean(0)
        assert_allclose(tests.distances.statistic[a, b], gap @ inverse @ gap)
        if values.shape[1] > 1:
            test = MANOVA(values, np.eye(r)[groups]).mv_test([("g", np.eye(r)[[a]] - np.eye(r)[[b]])])
            assert_allclose(tests.distances.p[a, b], float(test.results["g"]["stat"].iloc[0, 4]))
    assert_allclose(tests.adjusted_p[pairs], multipletests(tests.distances.p[pairs], method="holm")[1])


def test_box_m_matches_statsmodels():
    values, groups = arrays(sample(7, 60, 4, 4))
    box = analyse(values, groups).tests.box_m
    theirs = box_reference([np.cov(values[groups == g].T) for g in range(4)], np.bincount(groups))
    assert_allclose(
        [box.chi2, box.p, box.f, box.f_p],
        [theirs.statistic_chi2, theirs.pvalue_chi2, theirs.statistic_f, theirs.pvalue_f],
    )
    values[groups == 0, 0] = 1
    assert analyse(values, groups).tests.box_m is None


def test_coefficients_give_scores_of_unit_within_variance(case):
    values, groups, result = case
    coefficients, (n, p), r = result.coefficients, values.shape, groups.max() + 1
    scores = values @ coefficients.raw + coefficients.constants
    own, theirs = residuals(scores, groups), residuals(values, groups)
    assert_allclose(own.T @ own / (n - r), np.eye(scores.shape[1]), atol=1e-9)
    assert_allclose(scores, analyse(values, groups, scaling="within").individual_coordinates, atol=1e-9)
    assert_allclose(
        coefficients.standardized, coefficients.raw * np.sqrt((theirs**2).sum(0) / (n - r))[:, None]
    )
    assert_allclose(coefficients.within_correlations, np.corrcoef(theirs.T, own.T)[:p, p:])
    between = np.corrcoef((values - theirs).T, (scores - own).T)[:p, p:]
    assert_allclose(coefficients.between_correlations, between)


def test_on_pure_noise_the_tests_hold_their_level():
    random, groups = np.random.default_rng(5), np.arange(36) % 4
    found, first = [], []
    for seed in range(500):
        result = analyse(random.normal(size=(36, 13)), groups, permutations=99, seed=seed)
        tests = result.tests
        found.append(
            [
                tests.wilks.p[0] < 0.05,
                tests.criteria["pillai"].p < 0.05,
                result.chance.p <= 0.05,
                tests.to_remove.p[0] < 0.05,
                tests.adjusted_p.min() < 0.05,
                result.claims.differ,
            ]
        )
        first.append([result.eigenvalues[0], result.chance.mean[0], result.validation.hit_rate])
    # Three standard errors of a rate of 5% in 500 trials.
    assert_allclose(np.mean(found, 0), 0.05, atol=0.03)
    assert_allclose(np.mean(first, 0), [0.54, 0.54, 0.24], atol=0.02)


@pytest.mark.parametrize("weighted", [False, True])
def test_chance_levels_match_brute_force_by_both_methods(weighted, monkeypatch):
    random = np.random.default_rng(0)
    values, groups = arrays(sample(1, 300, 4, 3, effect=0.1))
    weights = random.uniform(0.3, 2, 300) if weighted else None
    refits = [
        analyse(values, random.permutation(groups), weights=weights, permutations=0) for _ in range(300)
    ]
    null = np.array([refit.eigenvalues for refit in refits])
    for limit, method in ((1e9, "permutation"), (0, "simulation")):
        monkeypatch.setattr(chance, "_A_FIFTH", limit)
        result = analyse(values, groups, weights=weights, permutations=4000)
        assert result.chance.method == method
        assert_allclose(result.chance.mean, null.mean(0), rtol=0.12)
        assert_allclose(result.chance.upper, np.quantile(null, 0.95, axis=0), rtol=0.2)
        assert_allclose(result.chance.p, (null.sum(1) >= result.eigenvalues.sum()).mean(), atol=0.08)


def test_permutations_bear_weights_of_very_different_sizes():
    values, groups = arrays(sample(n=40))
    groups[groups == 2], groups[:2] = 1, 2
    weights = np.where(np.arange(40) % 3, 1e-17, 1.0)
    weights[:2] = 1
    assert np.isfinite(analyse(values, groups, weights=weights).chance.upper).all()
