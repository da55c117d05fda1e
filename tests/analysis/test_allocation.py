import numpy as np
import polars as pl
import pytest
import scipy.linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from addreport import InputError, analyse
from tests.support import arrays, sample


def posteriors(values, groups, weights, priors, new):
    """The linear Gaussian rule, from its definition."""
    present = np.unique(groups)
    means = {g: np.average(values[groups == g], 0, weights[groups == g]) for g in present}
    centred = values - np.array([means[g] for g in groups])
    pooled = centred.T * (weights / weights.mean()) @ centred / (len(values) - len(present))
    densities = np.zeros((len(new), len(priors)))
    for g in present:
        densities[:, g] = priors[g] * stats.multivariate_normal(means[g], pooled).pdf(new)
    return densities / densities.sum(1, keepdims=True)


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
