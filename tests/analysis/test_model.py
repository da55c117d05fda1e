"""The one fit, and the exact shortcuts against it."""

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose
from scipy import stats

from addreport import analyse
from addreport.analysis.model.basis import AllVariables, Components
from addreport.analysis.model.model import Specification, fit
from addreport.analysis.model.moments import gather, moments_of
from addreport.analysis.model.scatter import Products, Residuals
from addreport.analysis.model.selection import Forward
from addreport.analysis.study.comparison import compare_rows
from addreport.analysis.study.linear_model import LinearModel
from addreport.analysis.validation import permutation
from addreport.analysis.validation.leave_one_out import left_out_distances
from addreport.common.arrays import distinct, largest
from addreport.prepare.rows import Rows, reader_of
from tests.support import arrays, sample


def weighted_rows(n=40, p=4, c=0):
    values, groups = arrays(sample(1, n, p + c, 3))
    weights = np.random.default_rng(0).uniform(1, 2, n)
    return replace(Rows.of(values.T[c:], groups), covariates=values.T[:c], weights=weights / weights.mean())


def test_moments_merge_across_batches_despite_a_large_offset():
    rows = weighted_rows(200, 3)
    far = replace(rows, values=rows.values + 1e9)
    batches = [far.take(some) for some in np.array_split(np.argsort(rows.values[0]), 9)]
    moments = gather(lambda work: map(work, batches), 3, 200, 3)
    assert_allclose(moments.total(), np.cov(rows.values, aweights=rows.weights, bias=True), atol=1e-6)
    highs = [rows.values[:, rows.groups == g].max(1) for g in range(3)]
    assert_allclose(moments.extremes[1] + moments.means - 1e9, highs, atol=1e-5)


@pytest.mark.parametrize("method", [AllVariables(), Components(3), Forward()])
@pytest.mark.parametrize("p", [8, 30])
def test_residuals_give_the_model_that_matrices_do(method, p):
    wide = moments_of(weighted_rows(24, p, c=2), 3)
    assert isinstance(wide.scatter, Residuals) and isinstance(wide.by_group().scatter, Products)
    method = Components(7) if p > 8 and method == AllVariables() else method
    first, second = (fit(moments, Specification(2, method)) for moments in (wide, wide.by_group()))
    assert_allclose(first.axes.eigenvalues, second.axes.eigenvalues)
    assert_allclose(first.axes.correlations, second.axes.correlations, atol=1e-9)


@pytest.mark.parametrize("is_quadratic", [False, True])
def test_taking_a_fold_out_of_the_moments_equals_fitting_the_rest(is_quadratic):
    rows, out = weighted_rows(60, c=1), np.arange(60) % 7 == 0
    specification, whole = Specification(1, is_quadratic=is_quadratic), moments_of(rows, 3)
    downdated = fit((whole if is_quadratic else whole.pooled()).without([rows.take(out)]), specification)
    refitted = fit(moments_of(rows.take(~out), 3), specification)
    assert_allclose(downdated.axes.coefficients, refitted.axes.coefficients)
    assert_allclose(
        downdated.as_measured(downdated.whitened(rows), rows.gaps).for_allocation,
        refitted.as_measured(refitted.whitened(rows), rows.gaps).for_allocation,
    )


@pytest.mark.parametrize("is_quadratic", [False, True])
def test_the_rank_one_update_equals_fitting_without_the_individual(is_quadratic):
    rows, specification = (
        weighted_rows(),
        Specification(is_quadratic=is_quadratic, priors=np.array([0.2, 0.3, 0.5])),
    )
    model = fit(moments_of(rows, 3), specification)
    by_formula = left_out_distances(
        model, model.as_measured(model.whitened(rows), rows.gaps).for_allocation, rows.groups, rows.weights
    )
    for i in range(len(rows)):
        without = fit(moments_of(rows.take(np.arange(len(rows)) != i), 3), specification)
        expected = without.rule.posteriors(
            without.as_measured(without.whitened(rows), rows.gaps).for_allocation
        )[:, i]
        assert_allclose(model.rule.posteriors(by_formula)[:, i], expected, atol=1e-9)


@pytest.mark.parametrize("is_quadratic", [False, True])
def test_a_row_with_gaps_is_allocated_by_the_density_of_its_measured_variables(is_quadratic):
    values, groups = arrays(sample(2, 60, 4, 3))
    rows, gaps = Rows.of(values.T, groups), np.random.default_rng(0).random((4, 60)) < 0.4
    gaps[0] = False
    model = fit(moments_of(rows, 3), Specification(is_quadratic=is_quadratic))
    found = model.rule.posteriors(model.as_measured(model.whitened(rows), gaps).for_allocation)
    own = [values[groups == g] for g in range(3)]
    pooled = sum(np.cov(some.T) * (len(some) - 1) for some in own) / 57
    for row, has, posteriors in zip(values, ~gaps.T, found.T, strict=True):
        covariances = [(np.cov(some.T) if is_quadratic else pooled)[np.ix_(has, has)] for some in own]
        odds = [
            len(some) * stats.multivariate_normal(some.mean(0)[has], covariance).pdf(row[has])
            for some, covariance in zip(own, covariances, strict=True)
        ]
        assert_allclose(posteriors, odds / np.sum(odds), atol=1e-9)


def test_permuting_the_sums_equals_fitting_each_permutation():
    frame = sample(3, 30, 4, 3)
    weights = frame.select(w=pl.int_range(1, pl.len() + 1).over("zone") / (pl.len().over("zone") + 1))["w"]
    study = analyse(frame, weights=weights, permutations=0).analysis.inference.analysed
    assignments = np.random.default_rng(0).permuted(np.tile(study.rows.groups, (5, 1)), axis=1)
    ways = (permutation.summed_barycentres, permutation.refitted_barycentres)
    assert_allclose(*(permutation.eigenvalues_of(way(study)(assignments)) for way in ways), atol=1e-12)


def test_the_one_way_comparison_from_moments_equals_the_linear_model():
    study = analyse(sample(4, 30, 4, 3), permutations=0).analysis.inference.analysed
    read = reader_of(study.rows)
    by_rows = compare_rows(read, LinearModel(read, 3, 1), study.model.basis, weighted=False)
    for ours, theirs in zip(study.classical, by_rows, strict=True):
        for name in ("information", "error", "group_df", "covariances"):
            assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
        assert_allclose(ours.contrasts.T @ ours.contrasts, theirs.contrasts.T @ theirs.contrasts)


def test_the_largest_of_single_precision_values_are_found_without_a_warning():
    assert largest(np.array([1, np.nan, 3, 2], np.float32), 2).tolist() == [2, 3]


@pytest.mark.parametrize("size", [0, 5, 300, 40_000])
def test_the_largest_equal_a_stable_sort(size):
    values = np.random.default_rng(size).normal(size=size).round(2)
    assert largest(values, 50).tolist() == np.argsort(-values, kind="stable")[:50].tolist()


@pytest.mark.parametrize("highest", [3, 40, 10**12])
def test_distinct_keys_are_numbered_in_order(highest):
    keys = np.random.default_rng(0).integers(highest, size=50)
    for ours, theirs in zip(distinct(keys), np.unique(keys, return_inverse=True), strict=True):
        assert ours.tolist() == theirs.tolist()
