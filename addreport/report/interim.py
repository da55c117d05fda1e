"""Presents the classical tests in the shape of the claims, until the analysis has its own."""

from types import SimpleNamespace as Record
from typing import Any

import numpy as np

Evidence = Any


class _WithClaims:
    def __init__(self, analysis: Any, added: dict[str, Any]) -> None:
        self._analysis = analysis
        self.__dict__ |= {name: value for name, value in added.items() if not hasattr(analysis, name)}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._analysis, name)


def with_claims(a: Any) -> Any:
    def evidence(test: Any, p: Any) -> Record:
        agreed = np.zeros(p.shape, bool)
        return Record(**vars(test) | {"p": p}, method="welch", classical_p=p, disagrees=agreed, reason=None)

    tests, r, many = a.tests, len(a.groups), a.tests.multivariate
    pairs = zip(*np.nonzero(np.triu(tests.adjusted_p < 0.05, 1)), strict=True)
    claims = Record(
        differ=a.significant_axes > 0,
        pairs=[(a.groups[i], a.groups[j]) for i, j in pairs if a.significant_axes],
        variables=[name for name, p in zip(a.variables, tests.univariate.p, strict=True) if p < 0.05],
        p=tests.wilks.p[0],
        draws=0,
        axis_tests=evidence(tests.wilks, tests.wilks.p),
        pair_tests=evidence(tests.distances, tests.adjusted_p),
        variable_tests=evidence(tests.univariate, tests.univariate.p),
        removal_tests=evidence(tests.to_remove, tests.to_remove.p),
    )
    criteria = {
        name: Record(**{key: v[k] for key, v in vars(many).items()}, effect_size=tests.effect_sizes[k])
        for k, name in enumerate(("wilks", "pillai", "hotelling_lawley", "roy"))
    }
    rates = dict.fromkeys(("kappa", "balanced_rate", "hit_interval", "folds")) | {"left_out": "individual"}
    unknown = np.full((r, len(a.variables)), np.nan)
    whole: Any = _WithClaims(
        a,
        dict.fromkeys(("influential", "normality", "selection", "adjustment", "test_set"))
        | {
            "claims": claims,
            "rows": a.n,
            "skewed": (),
            "design": Record(cluster=None, block=None, counts=None, kind="independent"),
            "eigenvalue_intervals": np.full((len(a.eigenvalues), 2), np.nan),
            "descriptives": Record(
                means=a.group_means,
                deviations=unknown,
                overall_means=a.space.means,
                overall_deviations=a.space.deviations,
            ),
        },
    )
    whole.tests = _WithClaims(tests, {"criteria": criteria})
    whole.validation = _WithClaims(a.validation, rates)
    whole.validation.outliers = _WithClaims(a.validation.outliers, {"untested": (), "methods": ()})
    return whole
