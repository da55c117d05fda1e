"""The two families of tests, and the decision between them."""

import itertools
import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.multivariate.manova import MANOVA
from statsmodels.stats.multitest import multipletests

from addreport import analyse
from addreport.analysis.inference.claims import either
from addreport.output.results import results_json
from tests.analysis.plain_corrected_f import PlainCorrectedF
from tests.analysis.simulating import names, nested, noise, table


@pytest.mark.parametrize(
    ("sizes", "p", "spreads", "is_skewed"),
    [
        ([25, 12, 8, 15], 4, [1, 2, 3, 1], False),
        ([9, 3, 2], 3, [3, 1, 1], False),
        ([40, 8], 9, [1, 2], False),
        ([20, 30, 10], 2, [1, 1, 0.2], True),
        ([3, 3, 4], 7, [1, 2, 1], False),
        ([12, 7, 9], 1, [1, 2, 4], False),
    ],
)
def test_the_corrected_f_follows_the_manual(sizes, p, spreads, is_skewed):
    values, groups = noise(np.random.default_rng(0), sizes, p, spreads)
    values = (np.exp(values) if is_skewed else values) + 0.7 * np.cos(np.outer(groups, range(1, p + 1)))
    claims, plain = analyse(values, groups, spread="unequal").claims, PlainCorrectedF(values, groups)
    assert plain.is_skewed.any() == is_skewed

    def ours(tests, at):
        return tests.f[at], tests.df1[at], tests.df2[at]

    for j in range(len(claims.axis_tests.p)):
        assert_allclose(ours(claims.axis_tests, j), plain.axes_after(j), rtol=1e-6)
    assert_allclose(claims.p, stats.f.sf(*plain.axes_after(0)), rtol=1e-5)
    for pair in itertools.combinations(range(len(sizes)), 2):
        assert_allclose(ours(claims.pair_tests, pair), plain.pair(*pair), rtol=1e-6)
    for j in range(p):
        assert_allclose(ours(claims.variable_tests, j), plain.variable(j), rtol=1e-6)
        assert_allclose(ours(claims.removal_tests, j), plain.removal(j), rtol=1e-6)


def test_under_equal_spread_every_claim_is_the_textbooks():
    values, groups = noise(np.random.default_rng(2), [8, 9, 10], 3)
    values[:, 0] += groups
    result = analyse(values, groups)
    claims, own = result.claims, [values[groups == g] for g in range(3)]
    assert (result.spread, claims.axis_tests.method) == ("equal", "classical")
    theirs = MANOVA(values, np.eye(3)[groups]).mv_test([("groups", np.array([[1, -1, 0], [0, 1, -1]]))])
    assert_allclose(claims.p, theirs.results["groups"]["stat"].loc["Wilks' lambda", "Pr > F"])
    assert_allclose(claims.variable_tests.p, stats.f_oneway(*own).pvalue)
    pooled = sum(np.cov(rows.T) * (len(rows) - 1) for rows in own) / 24
    hotelling, pooled_t = [], []
    for a, b in itertools.combinations(own, 2):
        gap, of_means = a.mean(0) - b.mean(0), 1 / len(a) + 1 / len(b)
        hotelling.append(stats.f.sf(gap @ np.linalg.solve(pooled, gap) / of_means * 22 / (3 * 24), 3, 22))
        pooled_t.append(2 * stats.t.sf(np.abs(gap) / np.sqrt(pooled.diagonal() * of_means), 24))
    assert_allclose(claims.pair_tests.p[np.triu_indices(3, 1)], multipletests(hotelling, method="holm")[1])
    assert_allclose(result.analysis.inference.group_tests.pairs_on_each_variable, pooled_t)
    assert_allclose(claims.removal_tests.p, result.tests.to_remove.p)


def test_the_decision_rests_on_bartletts_tests():
    values, groups = noise(np.random.default_rng(2), [10, 12, 11], 3, [1, 1, 1.2])
    own = [values[groups == g] for g in range(3)]
    stored = json.loads(results_json(analyse(values, groups).analysis))["spread_decision"]
    alone = [stats.bartlett(*(rows[:, j] for rows in own)).pvalue for j in range(3)]
    assert_allclose(stored["variable_p"], min(1, 3 * min(alone)))
    pooled = sum(np.cov(rows.T) * (len(rows) - 1) for rows in own) / 30
    # Samples that have each group's mean variance, on three times its degrees of freedom.
    variances = [np.trace(np.linalg.solve(pooled, np.cov(rows.T))) for rows in own]
    stand_ins = [
        stats.zscore(np.arange(3 * len(rows) - 2), ddof=1) * np.sqrt(v)
        for rows, v in zip(own, variances, strict=True)
    ]
    assert_allclose(stored["overall_p"], stats.bartlett(*stand_ins).pvalue)


def alike(sizes, spreads=1):
    """Groups whose spreads are exactly those given."""
    values, groups = noise(np.random.default_rng(3), sizes, 8)
    for g, spread in enumerate(np.broadcast_to(spreads, (len(sizes), 8))):
        own = values[groups == g] - values[groups == g].mean(0)
        values[groups == g] = np.linalg.qr(own)[0] * np.sqrt(len(own) - 1) * spread + g
    return values, groups


@pytest.mark.parametrize(
    ("data", "options", "verdict", "reason"),
    [
        (alike([20, 30]), {}, "equal", "alike"),
        (alike([20, 31]), {}, "unequal", "sizes"),
        (alike([20, 20], [[1], [1.19]]), {}, "unequal", "overall"),
        (alike([20, 20], [[1], [1.11]]), {}, "equal", "alike"),
        (alike([20, 20], [[1, 2] + [1] * 6, [2] + [1] * 7]), {}, "unequal", "variable"),
        (alike([20, 20]), {"weights": np.arange(1.0, 41)}, "unequal", "weights"),
        (alike([20, 20]), {"weights": np.repeat([1.0, 2], 20)}, "unequal", "weights"),
        (alike([20, 20]), {"weights": np.full(40, 3.0)}, "equal", "alike"),
        (alike([20, 20]), {"spread": "unequal"}, "unequal", "declared"),
        (alike([20, 60]), {"spread": "equal", "weights": np.arange(1.0, 81)}, "equal", "declared"),
    ],
)
def test_the_spread_is_decided_once_with_its_reason(data, options, verdict, reason):
    result = analyse(*data, permutations=0, **options)
    assert (result.spread, result.analysis.inference.spread.reason) == (verdict, reason)
    assert np.isclose(np.log(result.claims.p), np.log(result.tests.wilks.p[0])) or verdict == "unequal"
    method = "classical" if verdict == "equal" else "corrected"
    assert {result.claims.axis_tests.method, result.claims.variable_tests.method} == {method}


def test_with_clusters_the_units_are_their_means():
    values, groups, cluster = nested(np.random.default_rng(0), clusters=8, rows=(1, 12))
    kept = (groups > 0) | (np.diff(cluster, prepend=-1) > 0)
    result = analyse(
        table(values[kept], groups[kept], tank=names("t", cluster[kept])), "group", cluster="tank"
    )
    assert max(result.group_sizes) > 3 * min(result.group_sizes) and result.spread == "equal"


@pytest.mark.parametrize("spread", ["equal", "unequal"])
def test_the_evidence_grows_with_the_effect_of_one_group(spread):
    values, groups = noise(np.random.default_rng(4), [6] * 6, 20)
    results = [
        analyse(values + np.outer(groups == 0, np.eye(20)[0]) * shift, groups, spread=spread)
        for shift in (5, 20, 1e3, 1e5)
    ]
    assert (np.diff([result.claims.p for result in results]) < 0).all()
    assert all(
        result.claims.differ and result.claims.pairs and result.chance.p < 0.01 for result in results[1:]
    )


def test_two_tests_share_the_level():
    assert_allclose(either(np.array(0.01), np.array([0.5, 0.2, np.nan])), 0.02)
    assert_allclose(either(np.array([0.3, 0.9]), np.array([[0.5, 0.002], [0.6, 0.7]])), [0.008, 1])


def test_after_a_selection_the_verdict_is_that_of_the_candidates_together_or_alone():
    values, groups = noise(np.random.default_rng(5), [15, 15, 15], 8)
    values[groups == 0, 0] += 1.5
    selected, whole = analyse(values, groups, select="forward"), analyse(values, groups)
    assert selected.spread == whole.spread == "equal"
    assert_allclose(selected.claims.p, 2 * min(whole.claims.p, 8 * whole.claims.variable_tests.p.min()))
    assert_allclose(selected.claims.wilks.statistic, whole.tests.wilks.statistic[0])
