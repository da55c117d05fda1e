import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from addreport import analyse
from addreport.analysis.diagnostics import rosner
from tests.analysis.simulating import names, nested, noise, repeat, table


def by_the_book(values, steps, level):
    """The positions that Rosner's test names."""
    left, removed, count = list(range(len(values))), [], 0
    for step in range(1, steps + 1):
        scores, n = np.abs(stats.zscore(values[left], ddof=1)), len(left)
        t = stats.t.ppf(1 - level / (2 * n), n - 2)
        count = step if scores.max() > (n - 1) * t / np.sqrt((n - 2 + t**2) * n) else count
        removed.append(left.pop(scores.argmax()))
    return sorted(removed[:count])


def test_rosners_test_matches_its_definition_and_its_shortcut_misses_nothing():
    random, found = np.random.default_rng(0), 0
    for n in random.integers(25, 3000, 150):
        values = random.normal(size=n)
        values[: random.integers(5)] += random.choice([-1e9, 3, 5, 8])
        ours = np.flatnonzero(rosner.outlying(values[None], np.ones(n, int), np.zeros(1), 0.05))
        assert_array_equal(ours, by_the_book(values, 10, 0.05))
        farthest = np.abs(stats.zscore(values, ddof=1)).max(keepdims=True)
        assert rosner.may_have_outliers(farthest, n, 0.05) or not len(ours)
        found += len(ours) > 1
    assert found > 40 and not rosner.may_have_outliers(np.array([4.0]), 10_000, 0.05)


@pytest.mark.parametrize(("size", "errors"), [(6, 2), (10, 3), (50, 3), (200, 15), (30_000, 40)])
def test_slipped_decimal_points_do_not_hide_one_another(size, errors):
    values, groups = noise(np.random.default_rng(1), [size] * 3, 4)
    values += 20
    values[:errors, 2] *= 10
    result = analyse(values, groups, names=list("abcd"), permutations=0)
    outliers, rest = result.validation.outliers, values[errors:size, 2]
    assert (outliers.count, set(outliers.variables), result.skewed) == (errors, {"c"}, ())
    assert_allclose(outliers.values, np.sort(values[:errors, 2])[::-1])
    assert_allclose(outliers.deviations, (outliers.values - rest.mean()) / rest.std(ddof=1))


@pytest.mark.parametrize("weighted", [False, True])
def test_an_odd_combination_is_judged_by_its_own_groups_covariance(weighted):
    random = np.random.default_rng(0)
    values, groups = noise(random, [30, 30], 3, [0.1, 10])
    values += random.normal(size=(60, 1))
    values[5] = [0.1, -1.2, 0]
    weights = random.uniform(1, 5, 60) if weighted else None
    outliers = analyse(values, groups, names=list("abc"), weights=weights).validation.outliers
    gap = values[5] - values[:30].mean(0)
    distance = gap @ np.linalg.solve(np.cov(values[:30].T), gap)
    assert (outliers.labels, outliers.methods, outliers.variables) == (("6",), ("distance",), ("b",))
    assert_allclose(outliers.distances, distance)
    assert_allclose(outliers.p, 60 * stats.beta.sf(30 * distance / 29**2, 3 / 2, 26 / 2))


def test_a_slipped_decimal_point_is_found_in_a_small_group():
    values, groups = noise(np.random.default_rng(1), [9, 9, 9, 3], 13)
    values += 20
    values[2, 4] *= 10
    outliers = analyse(values, groups).validation.outliers
    rest = np.delete(values[:9, 4], 2)
    t = (values[2, 4] - rest.mean()) / (rest.std(ddof=1) * np.sqrt(1 + 1 / 8))
    assert (outliers.labels, outliers.used, outliers.untested) == (("3",), ("rosner",), ("3",))
    assert_allclose(outliers.p, 30 * 13 * 2 * stats.t.sf(t, 7), rtol=1e-6)


def test_the_outlier_tests_that_were_used_come_in_a_fixed_order():
    values, groups = noise(np.random.default_rng(1), [30, 5], 3)
    assert analyse(values, groups).validation.outliers.used == ("rosner", "distance")


def test_an_outlier_must_stand_out_from_its_own_replicates_or_among_the_clusters():
    values, groups, cluster = nested(np.random.default_rng(2), clusters=5, rows=(6, 6), likeness=2)
    tanks = names("t", cluster)
    values[cluster == 0, 0] += 20
    values[80, 1] += 40
    assert analyse(values, groups).validation.outliers.count == 7
    assert analyse(values, groups, cluster=tanks).validation.outliers.labels == ("81",)
    values[cluster == 0, 0] += 400
    assert analyse(values, groups, cluster=tanks).validation.outliers.count == 7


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


def test_counts_that_are_adjusted_for_size_are_still_ties():
    random, groups = np.random.default_rng(6), repeat([28, 28, 14])
    sheet = {
        "group": groups,
        "length": random.lognormal(4.4, 0.12, 70),
        "depth": random.normal(size=70),
        "rakers": np.round(14 + random.normal(0, 0.5, 70)),
    }
    assert analyse(sheet, "group", adjust=["length"]).validation.outliers.count == 0
    sheet["rakers"][4] = 41
    assert analyse(sheet, "group", adjust=["length"]).validation.outliers.labels == ("5",)


def test_an_imputed_cell_is_no_outlier_and_makes_none():
    values, groups = noise(np.random.default_rng(5), [40, 40, 40], 2)
    values[groups == 0] += 50
    values[0, 0] = values[40:55, 1] = np.nan
    assert analyse(values, groups, impute="median").validation.outliers.count == 0
    values[41, 0] = 9
    assert analyse(values, groups, impute="median").validation.outliers.labels == ("42",)


def test_indicators_make_no_outliers():
    answers = ["a", "b"] * 30
    answers[0] = "rare"
    result = analyse({"group": ["g"] * 29 + ["h"] * 31, "answer": answers}, "group", variables=["answer"])
    assert (result.validation.outliers.count, result.validation.outliers.untested) == (0, ("g", "h"))


def test_a_second_factor_makes_no_outlier_and_hides_none():
    values, cells = noise(np.random.default_rng(3), [20, 4, 4, 20], 3)
    groups, levels = np.divmod(cells, 2)
    values[:, 0] += 15 * levels

    def checked():
        return analyse(table(values, groups, season=names("s", levels)), "group", factor="season").analysis

    assert not checked().validation.outliers.count and not checked().diagnostics.skewed
    values[2, 0] += 11
    assert checked().validation.outliers.labels == ("3",)
