"""Outliers, normality and descriptives."""

import itertools

import numpy as np
import pytest
from matplotlib.cbook import boxplot_stats
from numpy.testing import assert_allclose
from scipy import stats

from addreport import analyse
from addreport.analysis import suspects
from addreport.analysis.descriptives import compact_letters
from tests.analysis.simulating import names, nested, noise, repeat, table
from tests.support import sample


@pytest.mark.parametrize("weighted", [False, True])
def test_an_outlier_is_judged_by_its_own_groups_spread(weighted):
    random = np.random.default_rng(0)
    values, groups = noise(random, [30, 30], 3, [1, 10])
    values[5] += 5
    outliers = analyse(
        values, groups, weights=random.uniform(1, 5, 60) if weighted else None
    ).validation.outliers
    gap = values[5] - values[:30].mean(0)
    distance = gap @ np.linalg.solve(np.cov(values[:30].T), gap)
    assert (outliers.labels, outliers.methods) == (("6",), ("own_covariance",))
    assert_allclose(outliers.distances, distance)
    assert_allclose(outliers.p, 60 * stats.beta.sf(30 * distance / 29**2, 3 / 2, 26 / 2))


def test_a_slipped_decimal_point_is_found_in_a_small_group():
    values, groups = noise(np.random.default_rng(1), [9, 9, 9, 3], 13)
    values += 20
    values[2, 4] *= 10
    outliers = analyse(values, groups).validation.outliers
    rest = np.delete(values[:9, 4], 2)
    t = (values[2, 4] - rest.mean()) / (rest.std(ddof=1) * np.sqrt(1 + 1 / 8))
    assert (outliers.labels, outliers.used, outliers.untested) == (("3",), ("grubbs",), ("3",))
    assert_allclose(outliers.p, 30 * 13 * 2 * stats.t.sf(t, 7), rtol=1e-6)


def test_the_outlier_tests_that_were_used_come_in_a_fixed_order():
    values, groups = noise(np.random.default_rng(1), [30, 5], 3)
    assert analyse(values, groups).validation.outliers.used == ("grubbs", "own_covariance")


def test_an_outlier_must_stand_out_from_its_own_replicates():
    values, groups, cluster = nested(np.random.default_rng(2), clusters=30, rows=(3, 3), likeness=1)
    values[cluster == 0] += 12
    values[100] += 30
    assert analyse(values, groups, cluster=names("t", cluster)).validation.outliers.labels == ("101",)


def test_skewed_variables_are_named_and_make_no_outliers():
    random = np.random.default_rng(3)
    values, groups = noise(random, [80, 80], 5)
    values[:, 1], values[:, 2] = np.exp(values[:, 1]), -np.exp(values[:, 2])
    values[:, 3] = random.negative_binomial(1, 0.1, 160)
    values[7, 0] += 12
    result = analyse(table(values, groups), "group")
    remedies = {found.variable: found.transform for found in result.skewed}
    assert remedies == {"x1": "log", "x2": None, "x3": "log1p"}
    assert result.validation.outliers.labels == ("8",)
    assert result.normality.rejected
    assert "x1" not in [
        found.variable for found in analyse(table(values, groups), "group", transform={"x1": "log"}).skewed
    ]


def test_a_typing_error_is_named_whether_or_not_its_variable_is_skewed():
    for seed in range(20):
        values, groups = noise(np.random.default_rng(seed), [35, 35, 30], 2)
        values[:, 1] = np.exp(0.8 * values[:, 1])
        values[16, seed % 2] = 1000
        result = analyse(table(values, groups), "group", permutations=0)
        assert "17" in result.validation.outliers.labels
        assert "x0" not in [found.variable for found in result.skewed]


@pytest.mark.parametrize("law", ["presence", "many_zeros"])
def test_ties_make_no_outliers_and_hide_no_typing_error(law):
    random, groups, found = np.random.default_rng(4), repeat([60, 30, 10]), []
    for _ in range(40):
        values = 1.0 * (random.random((100, 4)) < 0.25)
        values *= random.lognormal(0, 0.5, values.shape) if law == "many_zeros" else 1
        found.append(analyse(values, groups, permutations=0).validation.outliers.count > 0)
    assert np.mean(found) <= 0.1
    values[16, 0] = 1000
    assert "17" in analyse(values, groups).validation.outliers.labels


def test_imputed_medians_do_not_make_outliers_of_the_measured_values():
    cloud = np.append(stats.norm.ppf(np.linspace(0.02, 0.98, 40)), [np.nan] * 10)
    values, groups = np.c_[np.append(cloud, cloud + 0.1), np.sin(np.arange(100))], repeat([50, 50])
    values[0, 0] = 3.6
    filled = np.nan_to_num(values, nan=np.nanmedian(values[:, 0]))
    assert analyse(filled, groups).validation.outliers.labels == ("1",)
    assert analyse(values, groups, impute="median").validation.outliers.count == 0
    values[0, 0] = 35
    assert analyse(values, groups, impute="median").validation.outliers.labels == ("1",)


def test_indicators_make_no_outliers():
    answers = ["a", "b"] * 30
    answers[0] = "rare"
    result = analyse({"group": ["g"] * 29 + ["h"] * 31, "answer": answers}, "group", variables=["answer"])
    assert (result.validation.outliers.count, result.validation.outliers.untested) == (0, ("g", "h"))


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


def test_suspects_are_refitted_alike_by_moments_and_by_regression():
    study, places = analyse(sample(n=90), permutations=0).study, [3, 40, 77]
    by_moments, by_regression = (
        way(study, lambda rows: rows, places) for way in (suspects._in_groups, suspects._in_design)
    )
    for one, other in zip(by_moments, by_regression, strict=True):
        assert_allclose(one, other, atol=1e-10)


@pytest.mark.parametrize(
    "draw",
    [
        lambda random, shape: random.standard_t(3, shape),
        lambda random, shape: random.laplace(size=shape),
        lambda random, shape: np.c_[random.standard_t(3, shape[0]), random.normal(size=(shape[0], 3))],
    ],
    ids=["t", "laplace", "one of four"],
)
def test_a_heavy_tail_makes_no_outliers_and_hides_no_typing_error(draw):
    random, groups, false, typed = np.random.default_rng(8), repeat([60, 30, 10]), [], []
    for _ in range(60):
        values = 20 + draw(random, (100, 4))
        false.append(analyse(values, groups, permutations=0).validation.outliers.count > 0)
        values[16, 0] *= 10
        typed.append("17" in analyse(values, groups, permutations=0).validation.outliers.labels)
    assert np.mean(false) <= 0.2 and np.mean(typed) >= 0.95


def test_a_heavy_tail_is_judged_from_a_sample_of_many_rows():
    values, groups = 100 + np.random.default_rng(9).standard_t(4, (60_000, 4)), repeat([30_000] * 2)
    values[[16, 40_000], 0] *= 10
    result = analyse(values, groups, permutations=0)
    assert not result.study.sample.is_complete
    assert set(result.validation.outliers.labels) == {"17", "40001"}
