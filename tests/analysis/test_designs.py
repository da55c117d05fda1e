import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from statsmodels.multivariate.manova import MANOVA
from statsmodels.regression.linear_model import OLS

from addreport import InputError, analyse
from addreport.analysis.study import sample as sampling
from addreport.analysis.validation import folds
from addreport.output.results import results_json
from tests.analysis.simulating import crossed, names, nested, noise, posteriors, repeat, table

UNBALANCED = [[6, 2, 3], [3, 5, 2], [2, 2, 6], [4, 4, 4]]


def assert_tests_match_a_linear_model(tests, values, groups, nuisance):
    indicators = np.eye(3)[groups, 1:]
    model = np.hstack([indicators, nuisance])
    hypotheses = [("all", np.eye(model.shape[1])[:2]), ("pair", np.eye(model.shape[1])[:1])]
    found = MANOVA(values, model).mv_test(hypotheses).results
    wilks = tests.criteria["wilks"]
    assert_allclose(
        [wilks.statistic, wilks.df1, wilks.df2, wilks.f, wilks.p], found["all"]["stat"].to_numpy(float)[0]
    )
    assert_allclose(tests.distances.p[0, 1], float(found["pair"]["stat"].iloc[0, 4]))
    assert_allclose(
        tests.univariate.p[0],
        OLS(values[:, 0], model).fit().compare_f_test(OLS(values[:, 0], nuisance).fit())[1],
    )
    given = np.hstack([nuisance, values[:, 1:]])
    last = (
        OLS(values[:, 0], np.hstack([indicators, given])).fit().compare_f_test(OLS(values[:, 0], given).fit())
    )
    assert_allclose(tests.to_remove.p[0], last[1])


def refitted_confusion(values, groups, units, prepare=lambda values, kept: values):
    confusion = np.zeros((3, 3), int)
    for unit in np.unique(units):
        kept = units != unit
        x = prepare(values, kept)
        allocated = posteriors(
            x[kept], groups[kept], np.ones(kept.sum()), np.bincount(groups), x[~kept]
        ).argmax(1)
        np.add.at(confusion, (groups[~kept], allocated), 1)
    return confusion


def test_clusters_are_tested_by_their_means_and_left_out_whole():
    values, groups, cluster = nested(np.random.default_rng(0), rows=(2, 7))
    result = analyse(values, groups, cluster=names("t", cluster))
    means = np.array([values[cluster == c].mean(0) for c in range(15)])
    assert_allclose(result.eigenvalues, analyse(values, groups).eigenvalues)
    assert_tests_match_a_linear_model(result.tests, means, repeat([5] * 3), np.ones((15, 1)))
    assert_allclose(result.claims.pair_tests.p, analyse(means, repeat([5] * 3)).claims.pair_tests.p)
    assert_array_equal(result.validation.loo_confusion, refitted_confusion(values, groups, cluster))
    assert (result.validation.left_out, result.validation.folds) == ("cluster", None)
    allocated = result.scores()["allocated_loo"].cast(int).to_numpy()
    assert (allocated == groups).mean() == result.validation.hit_rate


def test_blocks_enter_the_tests_and_are_left_out_whole():
    values, groups, block = crossed(np.random.default_rng(1), UNBALANCED)
    result = analyse(values, groups, block=names("b", block))
    assert_tests_match_a_linear_model(result.tests, values, groups, np.eye(4)[block])
    assert_array_equal(result.validation.loo_confusion, refitted_confusion(values, groups, block))


def adjusted(values, size, groups, kept):
    model = np.column_stack([size, np.eye(3)[groups]])
    slopes = np.linalg.lstsq(model[kept], values[kept])[0][0]
    return values - np.outer(size - size[kept].mean(), slopes)


def test_adjustment_is_an_analysis_of_covariance_refitted_in_each_fold():
    random = np.random.default_rng(2)
    values, groups = noise(random, [9, 8, 7], 3)
    size = 50 + groups + random.normal(size=24)
    values += np.outer(size, [1, 2, 0]) + np.outer(groups, [0, 0, 0.7])
    data = table(values, groups, size=size)
    result = analyse(data, "group", adjust="size")
    by_hand = analyse(adjusted(values, size, groups, np.ones(24, bool)), groups)
    assert_allclose(result.individual_coordinates, by_hand.individual_coordinates)
    assert_allclose(result.transform(data), by_hand.individual_coordinates)
    assert_tests_match_a_linear_model(result.tests, values, groups, np.column_stack([np.ones(24), size]))
    expected = refitted_confusion(
        values, groups, np.arange(24), lambda x, kept: adjusted(x, size, groups, kept)
    )
    assert_array_equal(result.validation.loo_confusion, expected)
    assert_allclose(result.descriptives.means[0], values[:9].mean(0))


def test_chance_allows_for_the_error_of_the_slopes():
    random, found = np.random.default_rng(3), []
    for _ in range(60):
        values, groups = noise(random, [15] * 3, 3)
        size = 2 * groups + random.normal(size=45)
        result = analyse(
            table(values + size[:, None], groups, size=size), "group", adjust="size", permutations=99
        )
        found.append([result.eigenvalues[0], result.chance.mean[0]])
    assert_allclose(*np.mean(found, 0), rtol=0.15)


def test_covariates_alone_do_not_beat_the_chance_rate():
    def beats_chance(shift):
        values, groups = noise(random, [25, 20], 6)
        size = 3 * groups + random.normal(size=45)
        values += size[:, None] + shift * groups[:, None]
        result = analyse(table(values, groups, size=size), "group", adjust="size", permutations=0)
        return result.validation.hit_interval[0] > result.validation.chance_rate

    random = np.random.default_rng(3)
    assert np.mean([beats_chance(0) for _ in range(60)]) <= 0.1
    assert all(beats_chance(2) for _ in range(10))


def chosen_by_hand(values, groups):
    def wilks(columns):
        x = values[:, columns] - values[:, columns].mean(0)
        residuals = x - np.array([x[groups == g].mean(0) for g in range(3)])[groups]
        return np.linalg.det(residuals.T @ residuals) / np.linalg.det(x.T @ x)

    chosen = []
    while rest := [j for j in range(values.shape[1]) if j not in chosen]:
        best = min(rest, key=lambda j: wilks([*chosen, j]))
        given = np.column_stack([np.ones(len(groups)), values[:, chosen]])
        full = OLS(values[:, best], np.hstack([np.eye(3)[groups, 1:], given])).fit()
        if chosen and full.compare_f_test(OLS(values[:, best], given).fit())[1] >= 0.05:
            break
        chosen.append(best)
    return chosen


def test_forward_selection_is_made_again_in_each_fold():
    values, groups = noise(np.random.default_rng(4), [10] * 3, 8)
    values[:, [5, 2]] += np.eye(3)[groups, :2] * [2.5, 1.5]
    result = analyse(table(values, groups), "group", select="forward")
    chosen = chosen_by_hand(values, groups)
    assert len(chosen) > 1 and result.variables == result.selection.entered == tuple(names("x", chosen))
    assert_allclose(result.selection.wilks[-1], result.tests.wilks.statistic[0])
    expected = refitted_confusion(
        values, groups, np.arange(30), lambda x, kept: x[:, chosen_by_hand(x[kept], groups[kept])]
    )
    assert_array_equal(result.validation.loo_confusion, expected)
    assert np.isnan(result.eigenvalue_intervals).all()


def test_choosing_among_noise_gives_chance():
    random = np.random.default_rng(5)
    results = [analyse(*noise(random, [12] * 3, 200), select="forward", permutations=19) for _ in range(8)]
    assert min(result.eigenvalues[0] for result in results) > 0.8
    assert np.mean([result.chance.mean[0] for result in results]) > 0.8
    assert sum(result.claims.differ for result in results) <= 1
    assert abs(np.mean([result.validation.kappa for result in results])) < 0.15
    assert results[0].selection.capped


@pytest.mark.parametrize(
    "options", [{}, {"rule": "quadratic"}, {"select": "forward"}, {"block": "b"}, {"weights": "w"}], ids=str
)
def test_counts_equal_repeated_rows(options):
    random = np.random.default_rng(6)
    values, groups, block = crossed(random, UNBALANCED, likeness=0.5)
    data = table(
        values + 0.3 * groups[:, None], groups, b=names("b", block), w=random.uniform(1, 3, len(groups))
    )
    times = random.integers(1, 5, len(groups))
    options = {"variables": ["x0", "x1", "x2"], "bootstrap": 40, "independent": True, **options}
    counted = analyse({**data, "times": times}, "group", counts="times", **options)
    repeated = analyse({name: np.repeat(column, times) for name, column in data.items()}, "group", **options)
    assert (counted.n, len(counted.labels)) == (times.sum(), len(times))
    ours, theirs = (
        json.loads(results_json(result.analysis), parse_float=lambda x: f"{float(x):.6g}")
        for result in (counted, repeated)
    )
    keys = "eigenvalues eigenvalue_intervals wilks_p claims chance loo_confusion hit_interval bootstrap"
    for key in (*keys.split(), "descriptives", "letters", "mardia"):
        assert ours[key] == theirs[key], key
    assert_allclose(counted.quartiles.median, repeated.quartiles.median)


@pytest.mark.parametrize("design", ["cluster", "block", "adjust", "weights"])
def test_rows_that_stream_give_the_same_tests(design, monkeypatch):
    random = np.random.default_rng(7)
    values, groups, cluster = nested(random, clusters=100, likeness=1)
    column = {"cluster": names("t", cluster), "block": names("b", cluster % 100)}.get(
        design, random.uniform(1, 3, 1200)
    )
    data, options = (
        table(values + 0.3 * groups[:, None], groups, z=column),
        {design: "z", "independent": True},
    )
    held = analyse(data, "group", **options)
    monkeypatch.setattr(sampling, "_MOST_CELLS", 0)
    monkeypatch.setattr(folds, "_MOST_CELLS", 0)
    streamed = analyse(data, "group", **options)
    assert not streamed.analysis.inference.analysed.sample.is_complete
    assert_allclose(streamed.tests.wilks.p, held.tests.wilks.p)
    assert_allclose(streamed.claims.pair_tests.p, held.claims.pair_tests.p)
    assert_allclose(streamed.quartiles.q1, held.quartiles.q1)
    assert_allclose(streamed.validation.hit_rate, held.validation.hit_rate, atol=0.03)
    assert streamed.validation.folds == (None if design == "weights" else 10)


def test_several_readings_of_a_subject_in_a_group_count_once():
    random = np.random.default_rng(11)
    values, groups, block = crossed(random, [[3, 3, 3]] * 8)
    values += 2 * random.normal(size=(8, 3, 3))[block, groups]
    result = analyse(values, groups, block=names("s", block))
    assert (result.design.cluster.count, result.tests.univariate.df2[0]) == (24, 7 * 2)


def test_designs_that_leave_nothing_to_test_are_refused():
    values, groups, cluster = nested(np.random.default_rng(12))
    with pytest.raises(InputError, match="give it as --cluster"):
        analyse(values, groups, block=names("t", cluster))
    with pytest.raises(InputError, match="single value in"):
        analyse(values, groups, cluster=names("t", groups))
    with pytest.raises(InputError, match="several blocks"):
        analyse(values, groups, cluster=names("t", cluster), block=names("b", np.arange(60) % 4))
    with pytest.raises(InputError, match="cannot be told from that of the groups"):
        analyse(table(values, groups, depth=groups * 1.5), "group", adjust="depth")
    with pytest.raises(InputError, match="Give one of them"):
        analyse(values, groups, select="forward", components=2)


def test_replicates_widen_every_interval():
    values, groups, cluster = nested(np.random.default_rng(13), clusters=10, rows=(8, 8))
    values[:, 0] += 3 * groups
    rows, clusters = (
        analyse(values, groups, bootstrap=200, **more) for more in ({}, {"cluster": names("t", cluster)})
    )
    for interval in (
        lambda result: result.eigenvalue_intervals[0],
        lambda result: result.validation.hit_interval,
        lambda result: result.bootstrap.correlations[1, 0],
    ):
        assert np.diff(interval(clusters)) > 1.6 * np.diff(interval(rows))


def test_a_test_set_has_its_own_confusion_table():
    random = np.random.default_rng(14)
    (values, groups), (new, known) = noise(random, [20] * 3, 3), noise(random, [6, 5, 4], 3)
    values, new = values + groups[:, None], new + known[:, None]
    result = analyse(table(values, groups), "group", supplementary=table(new, known))
    expected = np.zeros((3, 3), int)
    np.add.at(expected, (known, LinearDiscriminantAnalysis().fit(values, groups).predict(new)), 1)
    assert_array_equal(result.supplementary_confusion, expected)
    assert json.loads(results_json(result.analysis))["supplementary_hit_rate"] == np.trace(expected) / 15
    assert analyse(values, groups).supplementary_confusion is None
