"""What must not matter: the order of the rows, the names of groups and units, and how repeats are written."""

import json

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from addreport import analyse
from addreport.analysis.study import sample as sampling
from addreport.output.results import results_json

VARIABLES = ["x0", "x1", "x2", "x3"]
OPTIONS = [
    {},
    {"cluster": "tank"},
    {"block": "day"},
    {"block": "day", "adjust": ["sex"], "select": "forward", "rule": "quadratic"},
    {"weights": "w", "priors": "equal", "transform": "sqrt"},
    {"adjust": ["size"], "cluster": "tank", "components": 2},
]


def study(seed, n=64, decimals=0):
    """Coarse values, so that rows tie; and a gap now and then."""
    random, groups = np.random.default_rng(seed), np.arange(n) % 4
    values = (20 + 3 * random.normal(size=(n, 4)) + random.normal(size=(4, 4))[groups]).round(decimals)
    values[random.random(n) < 0.05 * (seed % 2), 1] = np.nan
    return pl.DataFrame(
        {
            "id": [f"s{i}x" for i in range(n)],
            "group": np.array(["Ash", "Elm", "Fir", "Oak"])[groups],
            **dict(zip(VARIABLES, values.T, strict=True)),
            "tank": [f"t{i // 8}" for i in range(n)],
            "day": [f"d{day}" for day in random.permutation(n // 4).repeat(4)],
            "sex": random.choice(["f", "m"], n),
            "size": random.normal(size=n).round(2),
            "w": random.uniform(1, 3, n).round(2),
            "times": random.integers(1, 4, n),
        }
    )


def analysed(frame, **options):
    return analyse(frame, "group", id="id", variables=VARIABLES, impute="median", bootstrap=40, **options)


def numbers(result, groups=slice(None)):
    """What the report's conclusions and their checks come to. groups puts those in the original order."""
    claims, validation = result.claims, result.validation
    found = [
        result.eigenvalues,
        claims.axis_tests.p,
        claims.pair_tests.p[groups][:, groups],
        claims.variable_tests.p,
        validation.loo_confusion[groups][:, groups],
        [*validation.hit_interval, validation.chance_rate, validation.outliers.count],
        [result.chance.p, *result.chance.mean] if result.chance else [],
        [result.normality.skewness_p, result.normality.kurtosis_p],
        result.bootstrap.correlations,
    ]
    return np.concatenate([np.ravel(some) for some in found])


@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)))
def test_renaming_groups_and_units_and_shuffling_rows_change_nothing(seed, options):
    frame = study(seed)
    renamed = frame.with_columns(
        pl.col("group").replace({"Ash": "Zz", "Elm": "Bb", "Fir": "Yy", "Oak": "Aa"}),
        pl.col("tank", "day").str.reverse(),
    ).sample(fraction=1, shuffle=True, seed=seed)
    first, second = (analysed(data, independent=True, **options) for data in (frame, renamed))
    assert_allclose(numbers(second, [3, 1, 2, 0]), numbers(first), rtol=1e-6)


@pytest.mark.parametrize(("seed", "options"), list(enumerate(OPTIONS)))
def test_counts_equal_repeated_rows(seed, options):
    frame = study(seed, decimals=2)
    repeated = frame[np.repeat(range(len(frame)), frame["times"])]
    repeated = repeated.with_columns(id=pl.format("r{}x", pl.int_range(pl.len())))
    unused = [name for name in ("tank", "day", "sex") if name not in str(options)]
    first = analysed(frame.drop(unused), counts="times", **options)
    second = analysed(repeated.drop(*unused, "times"), **options)
    assert first.design.kind == second.design.kind and bool(first.design.cluster) == bool(
        second.design.cluster
    )
    assert_allclose(numbers(first), numbers(second), rtol=1e-6)


@pytest.mark.parametrize(
    ("decimals", "options"), [(3, {}), (-1, {}), (3, {"cluster": "tank"}), (1, {"block": "sex"})]
)
def test_the_sample_of_many_rows_is_the_same_in_any_order(decimals, options, monkeypatch):
    monkeypatch.setattr(sampling, "_MOST_CELLS", 4000)
    frame = study(0, 6000, decimals)
    first, second = (analysed(data, independent=True, **options) for data in (frame, frame.reverse()))
    assert 800 < first.normality.rows < 1200
    assert_allclose(numbers(second), numbers(first), rtol=1e-6)


@pytest.mark.parametrize("options", [{}, {"select": "forward"}, {"select": "forward", "adjust": ["sex"]}])
def test_rows_given_again_as_new_samples_land_where_they_did(options):
    frame = study(1, decimals=2).with_columns(
        x1=pl.when(pl.int_range(pl.len()) > 3).then(pl.col("x1") + 30 * (pl.col("group") == "Oak"))
    )
    result = analysed(frame, independent=True, supplementary=frame, **options)
    assert result.variables == (("x1",) if options else tuple(VARIABLES))
    assert_allclose(result.supplementary.coordinates, result.individual_coordinates, atol=1e-9)
    assert_allclose(result.predict(frame).coordinates, result.individual_coordinates, atol=1e-9)
    # A new sample's allocation ignores its imputed cells.
    is_complete = np.isfinite(frame.select(result.variables).to_numpy()).all(1)
    fitted = result.scores()["allocated"].to_numpy()[: len(frame)]
    assert_array_equal(np.array(result.supplementary.groups)[is_complete], fitted[is_complete])
    assert json.loads(results_json(result.analysis))["supplementary_n"] == len(frame)


@pytest.mark.parametrize("kinds", [5, 500, 10**15])
def test_identical_rows_are_counted_one_after_another(kinds):
    random = np.random.default_rng(0)
    keys, counts = random.integers(kinds, size=300).astype(np.uint64), random.integers(1, 4, size=300)
    before = sampling._identical_before(keys, counts)
    for key in set(keys.tolist()):
        starts, sizes = before[keys == key], counts[keys == key]
        order = np.argsort(starts)
        assert starts[order].tolist() == (sizes[order].cumsum() - sizes[order]).tolist()
