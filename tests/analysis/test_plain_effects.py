"""Plain effects that the first test misses, and the false ones that a second must not add."""

import numpy as np
import pytest

from addreport import InputError, analyse
from tests.analysis.simulating import noise, table


def run(values, groups):
    return analyse(table(values, groups), "group", permutations=0, independent=True)


def said(result, name):
    return " ".join(result.markdown(name).split())


def test_nearly_as_many_variables_as_degrees_of_freedom():
    studies = [noise(np.random.default_rng(seed), [12, 12], 21) for seed in range(60)]
    shifted = [run(values + groups[:, None], groups) for values, groups in studies[:20]]
    assert all(result.claims.differ for result in shifted)
    rescued = next(result for result in shifted if result.claims.components)
    assert "first seven principal components" in said(rescued, "test")
    assert all(result.validation.is_unsteady for result in shifted if result.claims.components)
    assert "0.5% level" in said(rescued, "methods")
    assert sum(run(*study).claims.differ for study in studies) <= 6


def test_a_tiny_group_does_not_hide_the_markers_of_a_wide_table():
    values, groups = noise(np.random.default_rng(0), [20, 20, 2], 300)
    values[:20, :3] += 4
    claims = run(values, groups).claims
    assert claims.variables == ("x0", "x1", "x2") and ("g0", "g1") in claims.pairs


def test_a_wide_group_does_not_hide_the_difference_between_two_others():
    values, groups = noise(np.random.default_rng(0), [10, 10, 10], 3)
    values[:, 0] = values[:, 0] * np.array([1, 1, 30])[groups] + np.array([0, 5, 2])[groups]
    result = run(values, groups)
    assert not result.claims.variables and not set(result.letters[0][0]) & set(result.letters[0][1])
    assert "x0 differed between at least two groups" in said(result, "summary")


def test_a_small_group_that_is_constant_by_chance_proves_nothing():
    values, groups = noise(np.random.default_rng(1), [40, 6], 3)
    values[:, 0] = [1, 0] * 20 + [1] * 6
    # Fisher's exact test gives 0.029.
    assert 0.01 < run(values, groups).claims.variable_tests.p[0] < 0.1


def test_a_verdict_of_no_difference_says_that_it_omits_a_perfect_separator():
    values, groups = noise(np.random.default_rng(0), [20, 20], 4)
    values[:, 3] = groups
    assert "The test omits x3" in said(run(values, groups), "summary")


def test_an_axis_sets_a_rare_group_against_all_the_large_ones():
    for seed in range(10):
        values, groups = noise(np.random.default_rng(seed), [60, 60, 5], 3)
        values[:, 0] += 10 * (groups == 2)
        sentence = said(run(values, groups), "axis-1").partition(". ")[0]
        assert "g0" in sentence and "g1" in sentence


def test_the_only_member_of_a_cell_is_not_left_out():
    for seed in range(20):
        values, groups = noise(np.random.default_rng(seed), [2, 8], 2)
        data = table(values + 1.5 * groups[:, None], groups, sex=["m", "f"] * 5)
        influential = analyse(data, "group", factor="sex").influential
        assert not influential or (influential.group == "g1" and np.isfinite(influential.p))


def test_a_single_block_is_refused():
    with pytest.raises(InputError, match='"field" has a single value'):
        analyse(table(*noise(np.random.default_rng(0), [5, 5], 2), field=["A"] * 10), "group", block="field")
