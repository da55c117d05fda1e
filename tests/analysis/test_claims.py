import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

from addreport import InputError, __version__, analyse
from addreport.analysis.inference.claims import leading_rejections
from addreport.analysis.validation.permutation import resampling_p
from addreport.output.results import results_json
from tests.analysis.simulating import crossed, names, nested, noise, repeat, shuffled, table


def unequal_spread(random):
    return table(*noise(random, [60, 30, 10], 4, [1, 1, 2])), {}


def many_rows(random):
    return table(*noise(random, [1000, 100, 30], 3, [1, 1, 3])), {}


def tiny_wide_group(random):
    return table(*noise(random, [30, 3], 4, [1, 2])), {}


def weights(random):
    return table(*noise(random, [30] * 3, 4), w=random.lognormal(size=90)), {"weights": "w"}


def replicates(random):
    values, groups, cluster = nested(random, rows=(1, 9))
    return table(values, groups, tank=names("t", cluster)), {}


def few_replicates(random):
    values, groups, cluster = nested(random, clusters=4, p=12)
    return table(values, groups, tank=names("t", cluster)), {"cluster": "tank"}


def unbalanced_blocks(random):
    values, groups, block = crossed(random, [[8, 2, 2], [2, 8, 2], [2, 2, 8], [1, 1, 0]])
    return table(values, groups, season=names("s", block)), {"block": "season"}


def covariate(random):
    values, groups = noise(random, [30, 20, 10], 3, [1, 1, 2])
    size = groups + random.normal(size=60)
    return table(values + size[:, None], groups, size=size), {"adjust": "size"}


def selection(random):
    return table(*noise(random, [12] * 3, 25)), {"select": "forward"}


STUDIES = [
    unequal_spread, many_rows, tiny_wide_group, weights, replicates, few_replicates,
    unbalanced_blocks, covariate, selection,
]  # fmt: skip


@pytest.mark.parametrize("draw", STUDIES)
def test_false_claims_are_rare(draw):
    random, found = np.random.default_rng(0), []
    for seed in range(100):
        data, options = draw(random)
        result = analyse(data, "group", permutations=0, seed=seed, **options)
        claims, outliers = result.claims, result.validation.outliers
        variables = len(claims.variables) / len(result.variables)
        found.append([claims.differ, claims.pair_tests.rejects.any(), variables, outliers.count > 0])
    # The classical tests, or those that ignore the design, give 20% and more on each of these.
    assert (np.mean(found, 0) <= 0.12).all()


@pytest.mark.parametrize("draw", STUDIES)
def test_a_real_difference_is_claimed_alike_in_any_row_order(draw):
    data, options = draw(np.random.default_rng(1))
    for name in ("x0", "x1"):
        data[name] = data[name] + 15 * (np.array(data["group"]) == "g0")
    result, again = (analyse(rows, "group", **options) for rows in (data, shuffled(data)))
    assert result.claims.differ and ("g0", "g1") in result.claims.pairs
    assert {"x0", "x1"} <= set(result.claims.variables)
    assert_allclose(again.claims.axis_tests.p, result.claims.axis_tests.p)
    assert_allclose(again.claims.pair_tests.p, result.claims.pair_tests.p)
    assert_allclose(again.chance.mean, result.chance.mean)
    assert_array_equal(again.validation.loo_confusion, result.validation.loo_confusion)


def test_an_axis_is_significant_only_if_all_before_it_are():
    assert leading_rejections(np.array([0.01, 0.2, 0.01])) == 1
    assert leading_rejections(np.array([0.2, 0.01])) == 0
    assert leading_rejections(np.array([0.01, 0.04, np.nan])) == 2
    values, groups = noise(np.random.default_rng(2), [20] * 4, 4)
    values[:, 0] += 3 * groups
    assert analyse(values, groups).significant_axes == 1


def test_a_resampling_p_counts_the_observed_value(iris):
    assert iris.chance.p == 1 / 1000
    assert resampling_p(2.0, np.array([1.0, 2.0, 3.0])) == 3 / 4


def test_each_variable_gets_the_tests_of_welch_and_of_brown_and_forsythe():
    values, groups = noise(np.random.default_rng(4), [25, 12, 8], 2, [1, 2, 3])
    values[:, 0] += 2 * groups
    tests = analyse(values, groups).claims.variable_tests
    for j in range(2):
        theirs = anova_oneway(values[:, j], groups, use_var="bf")
        assert_allclose([tests.f[j], tests.df1[j], tests.df2[j]], [theirs.statistic, *theirs.df])
    alone = [values[groups == g, 0] for g in range(3)]
    welch = [stats.ttest_ind(alone[a], alone[b], equal_var=False).pvalue for a, b in ((0, 1), (0, 2), (1, 2))]
    pairs = analyse(values[:, :1], groups).claims.pair_tests.p[np.triu_indices(3, 1)]
    assert_allclose(pairs, multipletests(welch, method="holm")[1])


def test_on_groups_of_one_spread_the_corrected_tests_are_near_the_classical_ones():
    values, groups = noise(np.random.default_rng(5), [900, 500, 300], 4)
    values[groups == 0] += 0.08
    claims = analyse(values, groups).claims
    assert claims.axis_tests.method == "corrected"
    for tests in (claims.axis_tests, claims.variable_tests, claims.removal_tests):
        assert_allclose(np.log(tests.p), np.log(tests.classical_p), rtol=0.1, atol=0.05)


def test_an_individual_that_decides_the_conclusion_is_named(iris):
    values, groups = noise(np.random.default_rng(7), [10, 10], 1)
    values[groups == 1] += 2.5
    assert analyse(values, groups).claims.differ
    values[3] = 18
    result = analyse(values, groups)
    without = analyse(np.delete(values, 3, 0), np.delete(groups, 3))
    assert not result.claims.differ
    assert (result.influential.label, result.influential.group, result.influential.axes) == ("4", "0", 1)
    assert_allclose(result.influential.p, without.claims.p, atol=0.005)
    assert iris.influential is None


@pytest.mark.parametrize("options", [{}, {"transform": "sqrt"}, {"select": "forward"}, {"average": "sample"}])
def test_imputed_medians_of_skewed_variables_make_no_difference(options):
    random, groups = np.random.default_rng(5), repeat([1500] * 3)
    values = random.lognormal(size=(len(groups), 3))
    values[(groups == 0)[:, None] & (random.random(values.shape) < 0.4)] = np.nan
    more = {"sample": names("s", np.arange(len(groups)) // 2)} if "average" in options else {}
    result = analyse(table(values, groups, **more), "group", impute="median", permutations=0, **options)
    medians = analyse(np.where(np.isnan(values), np.nanmedian(values, 0), values), groups, permutations=0)
    assert medians.claims.differ and not result.claims.differ and not result.claims.variables


def test_after_imputation_the_claims_are_those_of_the_table_with_means_in_its_gaps():
    random = np.random.default_rng(6)
    values, groups = noise(random, [20, 30, 25], 3)
    values[:, 1:][random.random((len(groups), 2)) < 0.1] = np.nan
    imputed = analyse(np.exp(values), groups, impute="median", transform="log")
    by_hand = analyse(np.where(np.isnan(values), np.nanmean(values, 0), values), groups)
    assert_allclose(imputed.claims.variable_tests.p, by_hand.claims.variable_tests.p)
    assert_allclose(
        [imputed.claims.p, imputed.tests.wilks.p[0]], [by_hand.claims.p, by_hand.tests.wilks.p[0]]
    )


def test_gaps_in_a_variable_that_follows_a_covariate_make_no_difference():
    random = np.random.default_rng(7)
    values, groups = noise(random, [600] * 3, 3)
    depth = 1e6 + groups + random.normal(size=len(groups))
    values += depth[:, None]
    values[(groups == 0)[:, None] & (random.random(values.shape) < 0.3)] = np.nan
    result = analyse(table(values, groups, depth=depth), "group", impute="median", adjust=["depth"])
    assert result.eigenvalues[0] > 0.01 and not result.claims.differ


@pytest.mark.parametrize("draw", [unequal_spread, weights, selection])
def test_a_misleading_classical_test_is_overruled(draw):
    random = np.random.default_rng(6)
    results = (analyse(data, "group", **options) for data, options in (draw(random) for _ in range(40)))
    result = next(result for result in results if result.tests.wilks.p[0] < 0.02 and result.claims.p > 0.1)
    assert (result.significant_axes, result.claims.pairs) == (0, ())
    stored = json.loads(results_json(result.analysis))
    assert (stored["claims"]["p"], stored["claims"]["axis_tests"]["disagrees"][0]) == (result.claims.p, True)
    assert (stored["wilks_p"][0], stored["version"]) == (result.tests.wilks.p[0], __version__)


@pytest.mark.parametrize("rule", ["linear", "quadratic"])
def test_gaps_in_one_group_do_not_lift_the_hit_rate(rule):
    random = np.random.default_rng(8)
    values, groups = noise(random, [2000, 2000], 6)
    values = np.exp(values) if rule == "linear" else values
    values[2000:, 1:][random.random((2000, 5)) < 0.4] = np.nan
    filled = np.where(np.isnan(values), np.nanmedian(values, 0), values)
    ours, naive = (
        analyse(rows, groups, impute="median", rule=rule, permutations=0) for rows in (values, filled)
    )
    assert (
        ours.validation.hit_interval[0]
        < ours.validation.chance_rate
        < naive.validation.hit_interval[0] - 0.04
    )


def fitted_in_gaps(values, regressors):
    filled = values.copy()
    for column in filled.T:
        gaps = np.isnan(column)
        column[gaps] = regressors[gaps] @ np.linalg.lstsq(regressors[~gaps], column[~gaps])[0]
    return filled


def test_a_gap_is_tested_as_its_block_and_covariate_predict_it():
    random = np.random.default_rng(7)
    values, groups, block = crossed(random, np.ones((9, 3), int), likeness=10)
    size = random.normal(size=len(groups))
    values[:, 0] += 3 * groups + 2 * size
    values[[0, 1, 7, 11], [0, 0, 0, 2]] = np.nan
    filled = fitted_in_gaps(values, np.column_stack([np.eye(9)[block], size]))
    imputed, by_hand = (
        analyse(table(own, groups, b=names("b", block), size=size), "group", block="b", adjust="size", **more)
        for own, more in ((values, {"impute": "median"}), (filled, {}))
    )
    assert_allclose(imputed.claims.variable_tests.p, by_hand.claims.variable_tests.p)
    assert imputed.claims.variables == ("x0",)


@pytest.mark.parametrize("term", range(3))
def test_each_term_is_tested_with_gaps_filled_by_the_others(term):
    values, cells = noise(np.random.default_rng(8), [20] * 4, 3)
    groups, levels = np.divmod(cells, 2)
    others = [[levels], [groups], [groups, levels]][term]
    values[:, 0] += 10 * np.sum(others, 0)
    values[-7:, 0] = np.nan
    filled = fitted_in_gaps(values, np.column_stack([np.ones(80), *others]))
    imputed, by_hand = (
        analyse(table(own, groups, f=names("f", levels)), "group", factor="f", spread="equal", **more)
        for own, more in ((values, {"impute": "median"}), (filled, {}))
    )
    p = [result.analysis.inference.terms.p[term] for result in (imputed, by_hand)]
    assert p[0] == pytest.approx(p[1]) and p[0] > 0.05


def test_a_mean_of_replicates_is_tested_on_those_that_were_measured():
    values, groups, sample = nested(np.random.default_rng(9), rows=(3, 3))
    values[[0, 4, 20], 0] = np.nan
    imputed = analyse(table(values, groups, s=names("s", sample)), "group", impute="median", average="s")
    by_hand = analyse(np.nanmean(values.reshape(-1, 3, 3), 1), groups[::3])
    assert_allclose(imputed.claims.variable_tests.p, by_hand.claims.variable_tests.p)


def test_gaps_do_not_draw_a_group_away_from_its_like():
    values, groups = noise(np.random.default_rng(10), [200] * 3, 2)
    values[groups == 0, 0] += 6
    values[-80:, 0] = np.nan
    result = analyse(table(values, groups), "group", impute="median", spread="equal", permutations=0)
    assert result.claims.pairs == (("g0", "g1"), ("g0", "g2"))
    measured = [values[groups == g, 0][: 120 if g == 2 else None] for g in range(3)]
    error = sum(own.var() * len(own) for own in measured) / 517
    t = (measured[1].mean() - measured[2].mean()) / np.sqrt(error * (1 / 200 + 1 / 120))
    p = result.analysis.inference.group_tests.pairs_on_each_variable[2, 0]
    assert p == pytest.approx(2 * stats.t.sf(abs(t), 597))


def test_a_row_without_its_covariate_is_not_imputed():
    values, groups = noise(np.random.default_rng(11), [20] * 3, 3)
    size = 1.5 * groups + np.random.default_rng(12).normal(size=60)
    values = 0.3 * values + size[:, None]
    size[::7] = np.nan
    data = table(values, groups, size=size)
    imputed, plain = (analyse(data, "group", adjust="size", impute=way) for way in ("median", "none"))
    assert imputed.claims.p == plain.claims.p > 0.05


def test_a_missing_part_follows_the_total_of_its_row():
    noises, groups = noise(np.random.default_rng(13), [100, 100], 5)
    values = np.exp(0.2 * noises + 3 * groups[:, None])
    values[::6, 0] = np.nan
    result = analyse(values, groups, transform="clr", impute="median", permutations=0)
    assert result.claims.p > 0.05 and not result.analysis.validation.outliers.count
    values[:50, 0] = np.nan
    with pytest.raises(InputError, match="on log-ratios the rule would tell them apart"):
        analyse(values, groups, transform="clr", impute="median", rule="quadratic")


def test_a_pair_is_tested_while_each_cell_has_a_measured_value():
    values, cells = noise(np.random.default_rng(14), [6] * 6, 2)
    groups, levels = np.divmod(cells, 2)
    values[:, 1] += 20 * groups

    def pairs(gaps):
        values[:gaps, 0] = np.nan
        data = table(values, groups, f=names("f", levels))
        return analyse(data, "group", factor="f", impute="median", spread="unequal").claims.pair_tests.p

    assert pairs(5)[0, 1] < 0.001
    assert np.isnan(pairs(6)[0, 1]) and pairs(6)[1, 2] < 0.001
