import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from addreport import InputError, analyse
from tests.analysis.simulating import names, repeat, table


def layout(counts):
    return repeat(np.sum(counts, axis=1)), np.concatenate([repeat(row) for row in counts])


def indicators(*codes):
    return np.hstack([np.eye(max(some) + 1)[some] for some in codes])


def error(values, model):
    residuals = values - model @ np.linalg.lstsq(model, values, rcond=None)[0]
    return residuals.T @ residuals


def wilks(values, smaller, larger, full):
    within = error(values, full)
    return np.linalg.det(within) / np.linalg.det(within + error(values, smaller) - error(values, larger))


def type_two(values, groups, levels, nuisance):
    a, b, cells = (
        np.hstack([indicators(codes), nuisance]) for codes in (groups, levels, groups * 9 + levels)
    )
    both = np.hstack([a, b])
    return [wilks(values, *models, cells) for models in ((b, both), (a, both), (both, cells))]


@pytest.mark.parametrize("counts", [[[7, 4], [3, 8], [5, 5]], [[6, 3, 4], [4, 0, 7], [5, 5, 3]]])
def test_the_terms_are_of_type_two_whatever_is_missing(counts):
    (groups, levels), random = layout(counts), np.random.default_rng(0)
    values, size = random.normal(size=(len(groups), 3)) + levels[:, None], random.normal(size=len(groups))
    data = table(values, groups, season=names("s", levels), size=size)
    result = analyse(data, "group", factor="season", adjust="size", spread="equal")
    assert_allclose(result.terms.wilks, type_two(values, groups, levels, size[:, None]))
    assert_allclose(result.claims.p, result.terms.classical.p[0])
    assert_allclose(result.eigenvalues, analyse(data, "group", adjust="size", independent=True).eigenvalues)


def test_a_factorial_trial_in_blocks_is_tested_within_them():
    random = np.random.default_rng(1)
    blocks, groups, levels = np.indices((4, 3, 2)).reshape(3, -1)
    values = random.normal(size=(24, 3)) + 3 * random.normal(size=(4, 3))[blocks]
    terms = analyse(values, groups, factor=names("s", levels), block=names("b", blocks)).terms
    assert_allclose(terms.wilks, type_two(values, groups, levels, indicators(blocks)))
    assert_allclose([terms.classical.df1, terms.classical.df2], [[6, 3, 6], [26, 13, 26]])


@pytest.mark.parametrize("swapped", [False, True])
def test_each_term_of_a_split_plot_has_its_own_error(swapped):
    random = np.random.default_rng(2)
    subjects, within = np.indices((12, 2)).reshape(2, -1)
    between, values = subjects // 4, random.normal(size=(24, 2)) + 2 * random.normal(size=(12, 2))[subjects]
    units = {"block" if swapped else "cluster": names("u", subjects)}
    groups, levels = (within, between) if swapped else (between, within)
    found = analyse(values, groups, factor=names("s", levels), **units).terms.wilks
    means, own = values.reshape(12, 2, 2).mean(1), indicators(between[::2])
    expected = [
        wilks(means, np.ones((12, 1)), own, own),
        *type_two(values, between, within, indicators(subjects))[1:],
    ]
    assert_allclose(found[[1, 0, 2]] if swapped else found, expected)


def test_a_difference_that_is_only_the_factors_is_not_claimed_for_the_groups():
    groups, levels = layout([[20, 4], [4, 20]])
    values = np.random.default_rng(3).normal(size=(48, 2)) + 3 * levels[:, None]
    claims = analyse(values, groups, factor=names("s", levels)).claims
    assert analyse(values, groups).claims.differ
    assert (claims.differ, claims.variables, claims.factor, claims.interaction) == (False, (), True, False)


def test_under_unequal_spread_a_contrast_of_cells_is_welchs():
    groups, levels = layout([[20, 6], [7, 15]])
    cell = 2 * groups + levels
    values = np.random.default_rng(4).normal(size=(48, 1)) * np.array([1, 3, 2, 1])[cell, None]
    means, parts = np.array(
        [[own.mean(), own.var(ddof=1) / len(own)] for own in (values[cell == c] for c in range(4))]
    ).T
    df = parts.sum() ** 2 / (parts**2 / (np.bincount(cell) - 1)).sum()
    expected = 2 * stats.t.sf(abs(means @ [1, -1, -1, 1]) / parts.sum() ** 0.5, df)
    assert_allclose(analyse(values, groups, factor=names("s", levels)).terms.variable_p[2, 0], expected)


def test_the_report_puts_a_real_interaction_first_and_says_where_the_groups_differ():
    groups, levels = layout([[10, 10]] * 3)
    values = np.random.default_rng(5).normal(size=(60, 2)) + 3 * (groups * levels)[:, None]
    result = analyse(table(values, groups, season=np.array(["dry", "wet"])[levels]), "group", factor="season")
    summary = " ".join(result.latex("summary").split())
    assert summary.index("depended on season") < summary.index("The groups differed")
    assert "significant for wet, but not for dry" in summary
    cells = result.table("descriptives").filter(variable="x0", level="wet")
    assert_allclose(cells["mean.g2"], values[(groups == 2) & (levels == 1), 0].mean())
    assert [cells[f"letters.g{g}"].item() for g in range(3)] == ["c", "b", "a"]
    assert "level 2" in result.latex("plane-1-2")
    assert "differed on average over season" in summary
    assert "The interaction with season was significant for x0 and x1" in result.latex("variables")


def test_the_summary_does_not_credit_the_groups_with_the_factors_effect():
    groups, levels = layout([[20, 4], [4, 20]])
    values = np.random.default_rng(2).normal(size=(48, 3))
    values[:, 0] += 10 * levels
    values[:, 1] += 1.5 * groups
    result = analyse(table(values, groups, season=np.array(["dry", "wet"])[levels]), "group", factor="season")
    assert "mainly by x1." in " ".join(result.latex("summary").split())


def test_the_summary_names_a_covariate():
    groups, random = np.arange(30) % 3, np.random.default_rng(0)
    data = table(random.normal(size=(30, 2)), groups, length=random.normal(size=30))
    summary = analyse(data, "group", adjust="length").latex("summary")
    assert "after adjustment for length" in " ".join(summary.split())


@pytest.mark.parametrize(
    ("counts", "says"),
    [
        ([[5, 0], [0, 5]], "not crossed"),
        ([[5], [5]], "2 to 12 values, and has 1"),
        ([[1] * 4, [1] * 4], "Give it as --block"),
    ],
)
def test_a_column_that_is_no_second_factor_is_refused(counts, says):
    groups, levels = layout(counts)
    with pytest.raises(InputError, match=says):
        analyse(np.random.default_rng(0).normal(size=(len(groups), 1)), groups, factor=names("s", levels))
