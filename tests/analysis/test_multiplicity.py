"""Each place where many tests share one level, against scipy and statsmodels."""

from itertools import combinations

import numpy as np
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.multitest import multipletests

from addreport import analyse
from addreport.analysis.inference.letters import letters_of
from tests.analysis.simulating import names, noise, table


def holm(p):
    return multipletests(p, method="holm")[1]


def by_group(values, groups):
    return [values[groups == g] for g in np.unique(groups)]


def test_no_pair_is_claimed_unless_the_groups_differ():
    values, groups = noise(np.random.default_rng(0), [10] * 12, 1)
    values -= np.array([own.mean(0) for own in by_group(values, groups)])[groups]
    values[:, 0] += 0.87 * values.std() * np.array([1, -1, *[0] * 10])[groups]
    claims = analyse(table(values, groups), "group", spread="equal", permutations=0).claims
    assert np.nanmin(claims.pair_tests.p) < 0.05 < claims.p
    assert not claims.pairs


def test_no_letter_parts_groups_unless_the_variable_differs():
    pair_p, means = np.array([[0.001, 0.001], [0.5, 0.5], [0.5, 0.5]]), np.array([[3.0, 3], [1, 1], [2, 2]])
    differing, alike = letters_of(pair_p, np.array([True, False]), means)
    assert differing == ("a", "b", "ab") and len(set(alike)) == 1


def test_a_selection_pays_for_every_candidate_and_every_pair():
    values, groups = noise(np.random.default_rng(1), [12] * 3, 6)
    values[:, 0] += 1.2 * groups
    result = analyse(table(values, groups), "group", select="forward", spread="equal", permutations=0)
    parts, df = by_group(values, groups), 33
    chosen = [int(name[1:]) for name in result.variables]
    assert_allclose(result.claims.variable_tests.p, holm(stats.f_oneway(*parts).pvalue)[chosen])

    pooled, expected = sum(np.cov(part.T) for part in parts) / 3, []
    for first, second in combinations(parts, 2):
        apart = (first.mean(0) - second.mean(0)) * np.sqrt(6)
        together = stats.f.sf(apart @ np.linalg.solve(pooled, apart) * (df - 5) / (6 * df), 6, df - 5)
        alone = stats.f.sf(apart**2 / pooled.diagonal(), 1, df)
        expected.append(min(2 * together, 2 * 6 * alone.min(), 1))
    assert_allclose(result.claims.pair_tests.p[np.triu_indices(3, 1)], holm(expected))


def test_the_spread_of_single_variables_is_judged_after_bonferronis_adjustment():
    values, groups = noise(np.random.default_rng(2), [15, 10], 4)
    values[groups == 0, 0] *= 1.5
    spread = analyse(table(values, groups), "group", permutations=0).analysis.inference.spread
    alone = [stats.bartlett(*by_group(column, groups)).pvalue for column in values.T]
    assert_allclose(spread.variable_p, 4 * min(alone))
    # Sizes of exactly three to two are still alike.
    assert spread.reason != "sizes"


def test_the_levels_of_a_second_factor_share_the_level():
    values, cells = noise(np.random.default_rng(3), [8] * 6, 1)
    groups, seasons = cells % 2, cells // 2
    values[:, 0] += groups * np.array([0.3, 1.2, 2])[seasons]
    data = table(values, groups, season=names("s", seasons))
    terms = analyse(data, "group", factor="season", spread="equal", permutations=0).terms
    parts = by_group(values[:, 0], cells)
    pooled, means = np.mean([part.var(ddof=1) for part in parts]), np.mean(parts, axis=1)
    assert_allclose(terms.level_p, holm(stats.f.sf(4 * (means[::2] - means[1::2]) ** 2 / pooled, 1, 42)))
