import numpy as np
import polars as pl
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint

from addreport import InputError, analyse
from addreport.analysis.study import sample as sampling
from tests.analysis.simulating import noise, posteriors, table
from tests.support import arrays, sample


@pytest.mark.parametrize("priors", ["proportional", "equal", {"0": 1, "1": 5, "2": 2, "3": 2}], ids=str)
@pytest.mark.parametrize("weighted", [False, True])
def test_leave_one_out_and_posteriors_match_refitting(weighted, priors):
    values, groups = arrays(sample(2, 45, 5, 3, effect=0.5))
    groups[-1] = 3
    weights = np.random.default_rng(0).uniform(0.2, 4, 45) if weighted else np.ones(45)
    result = analyse(values, groups, weights=weights if weighted else None, priors=priors)
    named = {"proportional": np.bincount(groups, weights), "equal": np.ones(4)}
    odds = named[priors] if isinstance(priors, str) else list(priors.values())
    expected = np.zeros((4, 4), int)
    for i, group in enumerate(groups):
        rest = np.arange(45) != i
        expected[
            group, posteriors(values[rest], groups[rest], weights[rest], odds, values[[i]]).argmax()
        ] += 1
    assert_array_equal(result.validation.loo_confusion, expected)
    assert_allclose(
        result.predict(values + 0.3).posteriors, posteriors(values, groups, weights, odds, values + 0.3)
    )


def test_rows_without_a_group_are_projected_and_change_nothing():
    frame = sample()
    new = frame[:2].with_columns(
        site=pl.Series(["twin", "far"]), zone=None, x1=pl.col("x1") + pl.Series([0.0, 1e6])
    )
    new.write_csv("new.csv")
    plain = analyse(frame)
    for result in (
        analyse(pl.concat([frame, new], how="vertical_relaxed")),
        analyse(frame, supplementary="new.csv"),
    ):
        assert_allclose(result.eigenvalues, plain.eigenvalues)
        assert result.supplementary.labels == ("twin", "far")
        assert result.supplementary.far.tolist() == [False, True]
        assert_allclose(result.supplementary.coordinates[0], plain.individual_coordinates[0])
        assert_allclose(result.supplementary.posteriors.sum(1), 1)


def test_a_sample_far_off_the_axes_is_flagged_too():
    values, groups = arrays(sample(0, 40, 4, 2))
    result = analyse(values, groups)
    sideways = values[0] + 50 * scipy.linalg.null_space(result.coefficients.raw.T)[:, 0]
    assert_allclose(result.transform([sideways]), result.individual_coordinates[:1], atol=1e-8)
    assert result.predict([sideways]).far.all()


def test_typicality_is_hotellings_prediction_test():
    values, groups = arrays(sample(0, 40, 3, 2))
    result = analyse(values, groups)
    new = values[0] + 1
    with_own_group = analyse(np.vstack([values, new]), np.append(groups, 2))
    assert_allclose(result.predict([new]).typicality, with_own_group.tests.distances.p[2, :2].max())


def test_incomplete_new_samples_are_refused_and_not_skipped():
    result = analyse(sample())
    with pytest.raises(InputError, match='row 2, column "x2"'):
        result.transform(sample().with_columns(x2=pl.when(pl.col("site") != "s2").then("x2")))
    with pytest.raises(InputError, match='no column "x3"'):
        result.transform(sample().drop("x3"))


def test_supplementary_variables_use_the_rows_that_have_them():
    frame = sample(p=4).with_columns(x4=pl.when(pl.col("site") != "s3").then("x4"))
    result = analyse(frame, supplementary_variables=["x4"])
    assert (result.n, result.variables) == (30, ("x1", "x2", "x3"))
    z = np.delete(result.individual_coordinates, 2, 0)
    assert_allclose(result.supplementary_correlations[0], np.corrcoef(frame["x4"].drop_nulls(), z.T)[0, 1:])


def test_bootstrap_intervals_cover_the_population_values():
    random, groups = np.random.default_rng(0), np.arange(240) % 3
    centres = np.array([[2.0, 0, 0], [-1, 1, 0], [-1, -1, 0]])
    # Between-group variances are 2 and 2/3, and within-group ones are 1.
    eigenvalues, hits = np.array([2 / 3, 0.4]), []
    for _ in range(60):
        result = analyse(
            centres[groups] + random.normal(size=(240, 3)), groups, bootstrap=150, permutations=0
        )
        ends = np.vstack([result.bootstrap.eigenvalues, result.bootstrap.correlations[2, :1]])
        hits.append((ends[:, 0] < [*eigenvalues, 0]) & (ends[:, 1] > [*eigenvalues, 0]))
    assert 0.87 < np.mean(hits) < 0.995


def test_cross_validation_matches_refitting_and_undoes_noise():
    values, groups = arrays(sample(4, 24, 3, 2))
    result = analyse(values, groups, cross_validate=True)
    for i in (0, 7):
        refit = analyse(np.delete(values, i, 0), np.delete(groups, i)).transform(values[[i]])
        assert_allclose(np.abs(result.cross_validation.individuals.coordinates[i]), np.abs(refit[0]))
    groups = np.arange(40) % 2
    noise = analyse(np.random.default_rng(0).normal(size=(40, 25)), groups, cross_validate=True)
    assert noise.eigenvalues[0] > 0.5
    assert np.corrcoef(noise.cross_validation.individuals.coordinates[:, 0], groups)[0, 1] ** 2 < 0.15


def quadratic_posteriors(values, groups, weights, priors, new):
    densities = []
    for g, prior in enumerate(priors):
        own, w = values[groups == g], weights[groups == g]
        covariance = np.cov(own.T, aweights=w, bias=True) * len(own) / (len(own) - 1)
        densities.append(
            prior * np.atleast_1d(stats.multivariate_normal(np.average(own, 0, w), covariance).pdf(new))
        )
    return np.array(densities).T / np.sum(densities, 0)[:, None]


@pytest.mark.parametrize("weighted", [False, True])
def test_the_quadratic_rule_matches_refitting(weighted):
    values, groups = arrays(sample(5, 60, 4, 3, effect=0.5))
    weights = np.random.default_rng(0).uniform(0.2, 4, 60) if weighted else np.ones(60)
    options = {"weights": weights if weighted else None, "rule": "quadratic"}
    result, priors = analyse(values, groups, **options), np.bincount(groups, weights)
    assert_allclose(
        result.predict(values + 0.3).posteriors,
        quadratic_posteriors(values, groups, weights, priors, values + 0.3),
    )
    expected = [
        quadratic_posteriors(values[rest], groups[rest], weights[rest], priors, values[~rest]).argmax()
        for rest in ~np.eye(60, dtype=bool)
    ]
    assert_array_equal(result.validation.allocation, expected)
    one_row_clusters = analyse(values, groups, cluster=[f"c{i}" for i in range(60)], **options)
    assert_array_equal(one_row_clusters.validation.allocation, expected)


def test_the_quadratic_rule_refuses_a_small_group():
    with pytest.raises(InputError, match=r"needs 10.*--components"):
        analyse(sample(n=27, p=8), rule="quadratic")


def test_rates_come_from_the_confusion_table():
    values, groups = arrays(sample(6, 80, 3, 3, effect=0.5))
    validation = analyse(values, groups).validation
    allocated, hits = validation.allocation, int(np.trace(validation.loo_confusion))
    assert_allclose(validation.kappa, metrics.cohen_kappa_score(groups, allocated))
    assert_allclose(validation.balanced_rate, metrics.balanced_accuracy_score(groups, allocated))
    assert_allclose(validation.group_rates, metrics.recall_score(groups, allocated, average=None))
    assert_allclose(validation.chance_rate, np.mean(groups[:, None] == allocated))
    assert validation.hit_rate == hits / 80
    # These groups are weakly separated, so the interval is Wilson's for half as many.
    assert_allclose(validation.hit_interval, proportion_confint(hits / 2, 40, method="wilson"))


def test_fishers_functions_give_the_posteriors(iris):
    values, groups = arrays(sample(7, 50, 4, 3))
    result = analyse(values, groups)
    scores = values @ result.classification.coefficients + result.classification.constants
    assert_allclose(special.softmax(scores, 1), result.predict(values).posteriors, atol=1e-9)
    assert_allclose(iris.classification.constants, [-86.308, -72.853, -104.368], atol=5e-4)


@pytest.mark.parametrize("options", [{}, {"scaling": "within"}, {"rule": "quadratic"}], ids=str)
def test_regions_on_the_plane_are_those_of_the_rule(options):
    values, groups = arrays(sample(8, 90, 2, 3, effect=0.7))
    result = analyse(values, groups, **options)
    geometry = result.analysis.geometry
    (rule, is_whole), points = geometry.plane_rule((1, 0)), result.individual_coordinates[:, ::-1]
    assert is_whole and not geometry.plane_rule((0,))[1]
    assert_allclose(rule.posteriors(rule.distances(points.T)).T, result.predict(values).posteriors)


def test_the_export_flags_the_rows_that_predict_does():
    values, groups = arrays(sample(9, 200, 3, 3))
    values[:3] += 6
    result = analyse(values, groups)
    assert 0 < result.scores()["far"].sum() < 10
    assert_array_equal(result.scores()["far"], result.predict(values).far)


def test_eigenvalue_intervals_invert_the_noncentral_f():
    for n in (45, 30_000):
        # Three shifted copies of one cloud, so that the spreads are equal and the design has no effect.
        random, groups = np.random.default_rng(10), np.arange(n) % 3
        values = random.normal(size=(n // 3, 5))[np.arange(n) // 3] + 1.5 * random.normal(size=(3, 5))[groups]
        result = analyse(values, groups)
        (low, high), df1, df2 = result.eigenvalue_intervals[0], 5 + 3 - 2, n - 3 - 5 + 1
        f = result.within_eigenvalues[0] * df2 / df1
        assert_allclose(
            stats.ncf.cdf(f, df1, df2, [n * low / (1 - low), n * high / (1 - high)]),
            [0.975, 0.025],
            atol=1e-3,
        )
    values, groups = arrays(sample(11, 40, 5, 3, effect=0))
    assert analyse(values, groups).eigenvalue_intervals[1, 0] == 0


def test_the_bootstrap_of_a_sample_is_rescaled_to_all_the_rows(monkeypatch):
    values, groups = arrays(sample(12, 16_000, 3, 3))
    whole = analyse(values, groups, bootstrap=100, permutations=0).bootstrap
    monkeypatch.setattr(sampling, "_MOST_CELLS", 0)
    sampled = analyse(values, groups, bootstrap=100, permutations=0).bootstrap
    assert whole.rows == 16_000 and sampled.rows < 1200
    assert_allclose(np.diff(sampled.correlations).mean(), np.diff(whole.correlations).mean(), rtol=0.25)


def test_rescaling_equals_analysing_in_that_scaling():
    frame = pl.concat([sample(), sample(1)[:2].with_columns(zone=None)], how="vertical_relaxed")
    rescaled, direct = analyse(frame).analysis.rescaled("within"), analyse(frame, scaling="within")
    assert_allclose(rescaled.supplementary.coordinates, direct.supplementary.coordinates)
    assert_allclose(rescaled.geometry.individual_coordinates, direct.individual_coordinates)
    assert_allclose(rescaled.geometry.shares, direct.within_eigenvalues / direct.within_eigenvalues.sum())


def small_wide_group(random, shift):
    values, groups = noise(random, [60, 30, 10], 4, [1, 1, 2])
    values[groups == 2, 0] += shift
    between = 0.1 * 0.9 * shift**2
    return table(values, groups), {}, between / (between + 0.9 + 0.1 * 2**2)


def confounded_covariate(random, shift):
    values, groups = noise(random, [20] * 3, 3)
    values[groups == 0, 0] += shift
    size, between = 2 * groups + random.normal(size=60), 2 / 9 * shift**2
    return table(values + size[:, None], groups, size=size), {"adjust": "size"}, between / (between + 1)


def many_triplicates(random, _):
    return table(*noise(random, [3] * 20, 4)), {}, 0


@pytest.mark.parametrize("draw", [small_wide_group, confounded_covariate, many_triplicates])
def test_eigenvalue_intervals_cover_beyond_the_textbook_design(draw):
    random, covered = np.random.default_rng(12), []
    for _ in range(100):
        data, options, truth = draw(random, 2)
        low, high = analyse(data, "group", permutations=0, **options).eigenvalue_intervals[0]
        covered.append(low <= truth <= high)
    # The noncentral F alone covers about 80% in each.
    assert np.mean(covered) >= 0.9
