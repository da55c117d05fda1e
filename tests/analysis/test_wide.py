import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.covariance import ledoit_wolf_shrinkage

from addreport import InputError, analyse
from tests.analysis.simulating import noise, table


def wide(seed=0, sizes=(8, 12, 10), p=70, shift=1.5):
    random = np.random.default_rng(seed)
    values, groups = noise(random, sizes, p)
    values += random.normal(size=(len(groups), 3)) @ random.normal(size=(3, p))
    values[:, :6] += shift * np.eye(3)[groups].repeat(2, axis=1)
    return values * random.lognormal(size=p), groups


def residuals_of(values, groups):
    means = np.array([values[groups == g].mean(0) for g in range(3)])
    residuals = values - means[groups]
    return means, residuals / residuals.std(0), residuals.std(0)


def shrunk_posteriors(values, groups, gamma, priors, new):
    """The rule from its definition, with the whole p × p matrix."""
    (means, residuals, deviations), (n, p) = residuals_of(values, groups), values.shape
    covariance = ((1 - gamma) * residuals.T @ residuals / n + gamma * np.eye(p)) * n / (n - 3)
    gaps = (new[:, None] - means) / deviations
    scores = np.log(priors) - np.einsum("igj,jk,igk->ig", gaps, np.linalg.inv(covariance), gaps) / 2
    odds = np.exp(scores - scores.max(1, keepdims=True))
    return odds / odds.sum(1, keepdims=True)


@pytest.mark.parametrize(("p", "options"), [(70, {}), (9, {"shrink": "auto"})])
def test_the_rule_is_ledoit_and_wolfs(p, options):
    (values, groups), new = wide(p=p), wide(1, p=p)[0]
    result = analyse(values, groups, **options)
    gamma = ledoit_wolf_shrinkage(residuals_of(values, groups)[1], assume_centered=True)
    assert_allclose(result.shrinkage, gamma)
    priors = np.bincount(groups) / len(groups)
    assert_allclose(
        result.predict(new).posteriors, shrunk_posteriors(values, groups, gamma, priors, new), atol=1e-9
    )
    held_out = np.vstack(
        [
            shrunk_posteriors(np.delete(values, i, 0), np.delete(groups, i), gamma, priors, values[[i]])
            for i in range(len(groups))
        ]
    )
    assert_array_equal(result.validation.allocation, held_out.argmax(1))
    assert_allclose(result.scores()[[f"posterior_loo_{g}" for g in range(3)]], held_out, atol=1e-9)


def test_the_scores_are_uncorrelated_and_the_circle_holds_their_correlations():
    values, groups = wide()
    result = analyse(values, groups)
    scores = result.individual_coordinates
    assert_allclose(scores.T @ scores / len(scores), np.eye(2), atol=1e-9)
    assert_allclose(result.correlations, np.corrcoef(values.T, scores.T)[:-2, -2:], atol=1e-9)


def test_counts_shrink_as_repeated_rows_do():
    values, groups = wide(p=90)
    counts = np.random.default_rng(0).integers(1, 3, len(groups))
    counted, repeated = (
        analyse(values, groups, counts=counts),
        analyse(values.repeat(counts, 0), groups.repeat(counts)),
    )
    assert_allclose([counted.shrinkage, *counted.eigenvalues], [repeated.shrinkage, *repeated.eigenvalues])


def test_noise_is_not_shown_apart():
    values, groups = wide(p=400, shift=0)
    result = analyse(values, groups)
    assert result.eigenvalues.min() > 0.9
    assert not result.claims.differ
    drawn = result.cross_validation.individuals
    assert np.abs(drawn.moments.means).max() < 0.5
    for name in ("eigenvalues", "barycentres", "individuals"):
        with pytest.raises(InputError, match="no table"):
            result.table(name)
    assert result.table("distances").columns == ["group", "other", "p"]


def test_new_members_are_not_far_although_the_fitted_groups_are_tight():
    values, groups = wide(sizes=(40, 40, 40), p=1500, shift=3)
    result = analyse(values[::2], groups[::2])
    assert result.predict(values[1::2]).far.mean() < 0.05
    alien = values[0] + 30 * (result.group_means[0] - values.mean(0))
    assert result.predict(alien[None]).far.all()


def test_only_more_variables_than_degrees_of_freedom_are_shrunk_unasked():
    assert analyse(*wide(p=27)).shrinkage == 0
    assert analyse(*wide(p=28)).shrinkage > 0
    assert analyse(*wide(), components=4).shrinkage == analyse(*wide(), select="forward").shrinkage == 0


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"shrink": 0}, "there are 70.*--components"),
        ({"shrink": 0.5, "select": "forward"}, "Give one of them"),
        ({"shrink": "auto", "rule": "quadratic"}, "linear rule"),
        ({"bootstrap": 200}, "--bootstrap cannot"),
        ({"shrink": 1.5}, "cannot be 1.5"),
    ],
)
def test_what_shrinkage_cannot_go_with_is_refused(options, says):
    with pytest.raises(InputError, match=says):
        analyse(table(*wide()), "group", **options)
