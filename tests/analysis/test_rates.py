import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import metrics
from sklearn.decomposition import PCA
from statsmodels.stats.proportion import proportion_confint

from addreport import analyse, write_report
from tests.analysis.simulating import crossed, names, nested, noise, table
from tests.analysis.simulating import posteriors as by_definition


def study(seed=0, sizes=(20, 14, 26), p=3):
    values, groups = noise(np.random.default_rng(seed), sizes, p)
    values[:, :2] += 1.3 * np.eye(3)[groups, :2]
    return values, groups


def test_rates_are_those_of_leaving_each_out():
    values, groups = study()
    result = analyse(values, groups)
    posteriors = result.scores()[[f"posterior_loo_{g}" for g in range(3)]].to_numpy()
    priors = np.bincount(groups)
    rests = ((np.delete(values, i, 0), np.delete(groups, i), values[[i, i]]) for i in range(60))
    assert_allclose(posteriors, [by_definition(x, g, np.ones(59), priors, new)[0] for x, g, new in rests])
    for g in range(3):
        own, allocated = groups == g, posteriors.argmax(1) == g
        expected = [
            metrics.recall_score(own, allocated),
            metrics.recall_score(~own, ~allocated),
            metrics.precision_score(own, allocated),
            metrics.roc_auc_score(own, posteriors[:, g]),
        ]
        assert_allclose(
            [result.sensitivity[g], result.specificity[g], result.precision[g], result.auc[g]], expected
        )
        assert_allclose(metrics.auc(*result.rates.curves[g].T), expected[-1])
        wilson = proportion_confint((own & allocated).sum(), allocated.sum(), method="wilson")
        assert_allclose(result.rates.precision.ends[g], wilson)


def test_the_interval_of_an_area_has_twice_the_variance_of_its_bootstrap():
    values, groups = study(sizes=(150, 100, 100))
    result, random = analyse(values, groups), np.random.default_rng(0)
    scores = result.scores()["posterior_loo_0"].to_numpy()
    areas = [
        metrics.roc_auc_score(groups[rows] == 0, scores[rows])
        for rows in random.integers(350, size=(300, 350))
    ]
    assert_allclose(np.diff(result.rates.auc.ends[0]), 2 * 1.96 * np.sqrt(2 * np.var(areas)), rtol=0.15)


def test_replicates_widen_the_intervals_of_rates_and_distances():
    values, groups, cluster = nested(np.random.default_rng(1), clusters=12, rows=(8, 8))
    values[:, 0] += 2 * groups
    rows, clusters = (analyse(values, groups, **more) for more in ({}, {"cluster": names("t", cluster)}))
    for ends in (
        lambda result: result.rates.specificity.ends,
        lambda result: result.rates.auc.ends,
        lambda result: result.analysis.inference.distances.ends[0, 1:],
    ):
        assert (np.diff(ends(clusters)) > 1.4 * np.diff(ends(rows))).all()


def test_the_ends_of_a_distance_put_its_f_in_the_tails():
    result = analyse(*study(sizes=(30, 30, 30)))
    pair = result.table("pairs").filter(group="0", other="1").row(0, named=True)
    tails = [
        stats.ncf.cdf(result.tests.distances.f[0, 1], 3, 85, 15 * pair[f"interval.{end}"])
        for end in ("low", "high")
    ]
    assert_allclose(tails, [0.975, 0.025], atol=1e-6)


@pytest.mark.parametrize("design", ["block", "factor"])
def test_a_distance_within_a_design_is_that_of_its_linear_model(design):
    values, groups, levels = crossed(np.random.default_rng(0), [[9, 11, 10], [12, 9, 10]], likeness=9)
    values[:, 0] += 2 * groups
    result = analyse(table(values, groups, level=names("l", levels)), "group", **{design: "level"})
    pair = result.table("pairs").filter(group="g0", other="g1").row(0, named=True)
    additive = np.column_stack([np.eye(3)[groups], levels])
    model = additive if design == "block" else np.eye(6)[2 * groups + levels]
    residuals, df = values - model @ np.linalg.lstsq(model, values)[0], len(values) - model.shape[1]
    contrast = np.array([1, -1, 0, 0]) @ np.linalg.pinv(additive)
    gap, c = contrast @ values, contrast @ contrast
    distance = gap @ np.linalg.solve(residuals.T @ residuals / df, gap)
    assert_allclose(pair["residual"], distance)
    f = distance * (df - 2) / (c * 3 * df)
    tails = [stats.ncf.cdf(f, 3, df - 2, pair[f"interval.{end}"] / c) for end in ("low", "high")]
    assert_allclose(tails, [0.975, 0.025], atol=1e-6)


def test_the_folds_show_how_stable_a_selection_is():
    values, groups = study(p=8)
    shares = dict(
        analyse(table(values, groups), "group", select="forward")
        .table("selection")["variable", "folds"]
        .rows()
    )
    chosen = [
        analyse(
            table(np.delete(values, i, 0), np.delete(groups, i)), "group", select="forward", permutations=0
        ).variables
        for i in range(60)
    ]
    assert shares == pytest.approx({name: np.mean([name in own for own in chosen]) for name in shares})
    assert len(shares) >= 2


@pytest.mark.parametrize("options", [{}, {"select": "forward"}])
def test_principal_components_are_of_all_the_prepared_variables(options):
    values, groups = study(p=5)
    pca = analyse(np.exp(values), groups, transform="log", pca=True, **options).pca
    expected = PCA().fit_transform(stats.zscore(values))
    assert_allclose(pca.eigenvalues, expected.var(0))
    assert_allclose(np.abs(pca.individuals.coordinates), np.abs(expected), atol=1e-9)
    assert_allclose(pca.correlations, np.corrcoef(values.T, pca.individuals.coordinates.T)[:5, 5:], atol=1e-9)
    assert_allclose(pca.p, analyse(expected[:, :2], groups, spread="unequal").claims.p)


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_the_prepared_table_gives_the_same_axes_with_no_preparation(ending, tmp_path):
    values, groups = study()
    values, size = np.exp(values), np.random.default_rng(1).normal(size=60)
    values[3, 1] = np.nan
    data = table(values, groups, size=size, tank=names("t", np.arange(60) // 2))
    result = analyse(
        data,
        "group",
        transform={f"x{j}": "log" for j in range(3)},
        impute="median",
        adjust="size",
        cluster="tank",
    )
    write_report(result, tmp_path / "out", prepared=tmp_path / f"prepared.{ending}")
    prepared = getattr(pl, f"read_{ending}")(tmp_path / f"prepared.{ending}")
    assert prepared.columns == result.prepared().columns
    assert prepared.columns[1:] == ["group", "tank", "x0", "x1", "x2"]
    again = analyse(prepared[["group", "x0", "x1", "x2"]], "group")
    assert_allclose(again.eigenvalues, result.eigenvalues)


def test_after_a_selection_the_hit_rate_has_the_interval_of_half_the_individuals():
    validation = analyse(*study(sizes=(30, 30, 30)), select="forward").validation
    expected = proportion_confint(45 * validation.held_out.hit_rate, 45, method="wilson")
    assert_allclose(validation.hit_interval, expected)
