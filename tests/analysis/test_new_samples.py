"""A new sample is judged as the held-out individuals were."""

import numpy as np
import polars as pl
from numpy.testing import assert_allclose

from addreport import analyse
from tests.analysis.simulating import names, nested, noise, table
from tests.support import sample


def test_a_gap_counts_as_if_the_variable_had_not_been_analysed():
    data, new = sample(n=60, effect=3), sample(seed=1, n=9).drop("zone")
    for rule in ("linear", "quadratic"):
        result = analyse(data, rule=rule, impute="median")
        found = result.predict(new.with_columns(x1=pl.lit(None, pl.Float64)))
        expected = analyse(data.drop("x1"), rule=rule).predict(new.drop("x1"))
        for name in ("posteriors", "distances", "typicality"):
            assert_allclose(getattr(found, name), getattr(expected, name), rtol=1e-6, atol=1e-12)


def test_members_from_new_clusters_are_as_typical_as_they_should_be():
    unusual = []
    for seed in range(30):
        random = np.random.default_rng(seed)
        values, groups, clusters = nested(random, clusters=4, rows=(5, 5), p=6)
        data = table(values + 20 * groups[:, None], groups, tank=names("t", clusters))
        result = analyse(data, "group", cluster="tank", permutations=0)
        unusual.append(result.predict(5**0.5 * random.normal(size=(50, 6))).typicality < 0.05)
    assert 0.02 < np.mean(unusual) < 0.08


def test_hits_that_lie_far_from_every_group_are_told():
    values, groups = noise(np.random.default_rng(0), [20, 20], 2)
    new = table(np.array([[-50, 0], [0, 0], [60, 0], [-50, 0]]), [0, 0, 1, 1])
    result = analyse(table(values + np.outer(groups, [5, 0]), groups), supplementary=new)
    assert "include two individuals that lay far from every group" in result.markdown("test-set")
