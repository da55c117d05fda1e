import numpy as np
import polars as pl
import pytest
import scipy.linalg
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from addreport import InputError, analyse, write_report
from tests.support import arrays, sample

SHAPES = [(30, 5, 3), (40, 2, 6), (20, 4, 2), (15, 1, 3), (60, 4, 5)]


def matrices(values, groups, weights=None):
    d = np.ones(len(values)) if weights is None else weights
    d = d / d.sum()
    x = values - d @ values
    x = x / np.sqrt(d @ x**2)
    q = np.bincount(groups, d)
    g = np.array([d[groups == k] @ x[groups == k] / q[k] for k in range(len(q))])
    return x, d, q, g, x.T * d @ x, g.T * q @ g


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("n", "p", "r"), SHAPES)
def test_every_quantity_meets_its_definition(n, p, r, weighted):
    values, groups = arrays(sample(n, n, p, r))
    weights = np.random.default_rng(1).uniform(0.2, 3, n) if weighted else None
    result = analyse(values, groups, weights=weights)
    x, d, q, g, v, b = matrices(values, groups, weights)
    t = min(p, r - 1)
    eigenvalues, alpha = (part[..., ::-1][..., :t] for part in scipy.linalg.eigh(b, v))
    alpha = alpha * np.sign((v @ alpha)[np.abs(v @ alpha).argmax(0), range(t)])
    z, centres = x @ alpha, g @ alpha
    expected = {
        "eigenvalues": eigenvalues,
        "individual_coordinates": z,
        "barycentre_coordinates": centres,
        "correlations": x.T * d @ z,
        "mean_variables": v @ alpha * np.sqrt(eigenvalues),
        "individual_cos2": z**2 / (z**2).sum(1, keepdims=True),
        "individual_cos2_full": z**2 / np.diag(x @ np.linalg.inv(v) @ x.T)[:, None],
        "barycentre_cos2": centres**2 / np.diag(g @ np.linalg.inv(v) @ g.T)[:, None],
        "individual_contributions": d[:, None] * z**2,
        "barycentre_contributions": q[:, None] * centres**2 / (q @ centres**2),
    }
    for name, value in expected.items():
        assert_allclose(getattr(result, name), value, atol=1e-9, err_msg=name)


@pytest.mark.parametrize(("n", "p", "r"), SHAPES[:2])
def test_step_files_follow_both_branches_of_the_paper(n, p, r):
    values, groups = arrays(sample(2, n, p, r))
    write_report(analyse(values, groups), steps=True)
    x, _, q, g, v, b = matrices(values, groups)

    def step(name):
        return np.loadtxt(f"out/steps/{name}.txt", ndmin=2)

    c, h = g.T * np.sqrt(q), np.linalg.inv(scipy.linalg.sqrtm(v))
    a, w, eigenvalues = (
        c.T @ np.linalg.inv(v) @ c if r <= p else h @ b @ h,
        step("vec_p_A"),
        step("val_p_A").T,
    )
    beta = c @ w / np.sqrt(eigenvalues) if r <= p else np.linalg.inv(h) @ w
    z = x @ np.linalg.inv(v) @ beta
    expected = {"tabla": x, "baricentros": g, "mat_V": v, "vinv": np.linalg.inv(v), "mat_A": a, "beta": beta}
    expected |= {"princorr": beta, "compone": z, "cos_ind": z**2 / (z**2).sum(1, keepdims=True)}
    for name, value in expected.items():
        assert_allclose(step(name), value, atol=1e-9, err_msg=name)
    assert_allclose(a @ w, w * eigenvalues, atol=1e-9)
    assert_allclose(step("vectorp") * step("valorp").T @ step("vectorp").T, v, atol=1e-9)


def test_two_groups_follow_the_closed_form():
    values, groups = arrays(sample(3, 25, 4, 2))
    x, _, q, g, v, _ = matrices(values, groups)
    c = np.sqrt(q.prod()) * (g[0] - g[1])
    result = analyse(values, groups)
    assert_allclose(result.eigenvalues, [c @ np.linalg.solve(v, c)])
    assert_allclose(abs(np.corrcoef(x @ np.linalg.solve(v, c), result.individual_coordinates[:, 0])[0, 1]), 1)


@pytest.mark.parametrize("seed", range(8))
def test_row_order_column_order_and_units_do_not_matter(seed):
    random = np.random.default_rng(seed)
    frame = sample(seed, 40, 4, 4, effect=0.4)
    rows, columns = random.permutation(40), random.permutation(frame.columns)
    units = [pl.col(f"x{j}") * 10.0 ** random.integers(-9, 9) for j in (1, 2, 3)]
    first = analyse(frame, bootstrap=40)
    second = analyse(frame[rows].with_columns(*units, pl.col("x4") + 1e7)[list(columns)], bootstrap=40)
    order = [second.variables.index(name) for name in first.variables]
    assert first.groups == second.groups
    assert first.chance.p == second.chance.p
    assert_allclose(second.correlations[order], first.correlations, atol=1e-6)
    assert_allclose(second.individual_coordinates, first.individual_coordinates[rows], atol=1e-6)
    assert_allclose(second.bootstrap.eigenvalues, first.bootstrap.eigenvalues, atol=1e-6)


def test_flip_reverses_everything_on_its_axis():
    plain, flipped = analyse(sample()), analyse(sample(), flip=[2])
    for name in ("correlations", "mean_variables", "barycentre_coordinates", "individual_coordinates"):
        assert_allclose(getattr(flipped, name), getattr(plain, name) * [1, -1])
    assert_allclose(flipped.coefficients.raw, plain.coefficients.raw * [1, -1])
    with pytest.raises(InputError, match="no axis 3"):
        analyse(sample(), flip=[3])


@pytest.mark.parametrize("p", [8, 3000])
def test_components_equal_an_analysis_of_principal_scores(p):
    random = np.random.default_rng(p)
    groups = np.arange(30) % 3
    values = random.normal(size=(3, p))[groups] + 3 * random.normal(size=(30, p))
    scores = PCA(5, svd_solver="full").fit_transform((values - values.mean(0)) / values.std(0))
    result = analyse(values, groups, components=5)
    z = result.individual_coordinates
    assert_allclose(np.abs(z), np.abs(analyse(scores, groups).individual_coordinates), atol=1e-8)
    assert_allclose(result.correlations[:8], np.corrcoef(values[:, :8].T, z.T)[:8, 8:], atol=1e-8)
    residuals = [m - np.array([m[groups == g].mean(0) for g in range(3)])[groups] for m in (values[:, :8], z)]
    within = np.corrcoef(residuals[0].T, residuals[1].T)[:8, 8:]
    assert_allclose(result.coefficients.within_correlations[:8], within, atol=1e-8)


def test_twenty_thousand_variables_need_no_square_matrix():
    import tracemalloc

    values = np.random.default_rng(0).normal(size=(200, 20_000))
    tracemalloc.start()
    result = analyse(values, np.arange(200) % 4, components=10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.correlations.shape == (20_000, 3)
    assert peak < 20_000**2 * 8 / 8


def test_qualitative_predictors_enter_as_named_indicators():
    soil = np.random.default_rng(0).choice(["clay", "loam", "sand"], 30)
    frame = sample().with_columns(soil=soil)
    result = analyse(frame, "zone", variables=["soil", "x1"])
    indicators = np.column_stack([soil == "loam", soil == "sand", frame["x1"]])
    assert result.variables == ("soil: clay", "soil: loam", "soil: sand", "x1")
    assert_allclose(result.eigenvalues, analyse(indicators, frame["zone"]).eigenvalues)
    assert_allclose(
        result.correlations[2, 0], np.corrcoef(soil == "sand", result.individual_coordinates[:, 0])[0, 1]
    )
    assert_allclose(result.transform(frame[::-1]), result.individual_coordinates[::-1])
    with pytest.raises(InputError, match="peat"):
        result.predict(frame.with_columns(soil=pl.lit("peat")))


CODE = pl.col("zone").str.slice(4).cast(float)


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (pl.lit(0.1), "constant"),
        (pl.col("x1") * 1e-9 + pl.col("x2") * 3e-9, "dependent"),
        (CODE * 1e6, "restates"),
        (CODE + pl.col("x1"), "restates"),
        (pl.when(pl.col("site") != "s4").then(7.0), "constant"),
    ],
)
def test_degenerate_columns_are_named_and_cost_no_row(column, reason):
    result = analyse(sample().with_columns(extra=column), "zone")
    assert [(item.reason, item.names) for item in result.left_out] == [(reason, ("extra",))]
    assert_allclose(result.eigenvalues, analyse(sample()).eigenvalues)


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (sample(n=5, p=7), "--components"),
        (pl.concat([sample(n=9, p=7)] * 3), "9 distinct rows"),
        (sample().with_columns(zone=pl.lit("one")), 'only the group "one"'),
        (
            sample().with_columns(pl.col("^x.*$") - pl.col("^x.*$").mean().over("zone")),
            "identical barycentres",
        ),
        (sample().with_columns(x1=1.0, x2=2.0, x3=3.0), "no usable measurement"),
    ],
)
def test_what_cannot_be_analysed_is_refused(frame, message):
    with pytest.raises(InputError, match=message):
        analyse(frame, "zone")


def test_results_are_immutable(iris):
    with pytest.raises(ValueError, match="read-only"):
        iris.eigenvalues[0] = 0
    with pytest.raises(AttributeError):
        iris.tests = None
