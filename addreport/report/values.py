"""The numbers that an author can quote by key. The prose quotes them in the same way."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from .. import __version__
from ..document.inline import Text, Value, values_in
from ..document.numbers import COUNT, DF, PERCENT, Number
from .findings import missing_share
from .named_values import NamedValues, evidence_entries, p_entries

if TYPE_CHECKING:
    from .context import Context

Entries = Iterator[tuple[str, Number | Text]]
# The key of each multivariate criterion, and its name in the analysis.
_CRITERIA = {"wilks": "wilks", "pillai": "pillai", "hotelling": "hotelling_lawley", "roy": "roy"}


class LiveValues(NamedValues):
    """live["loo.rate"] is a value of the whole analysis. The methods give those of a group or variable."""

    def __init__(self, context: "Context") -> None:
        super().__init__(context)
        self._counts = _counts(context)
        self._overall: dict[str, Number | Text] = {key: Number(n, COUNT) for key, n in self._counts.items()}
        for part in (_settings, _axes, _claims, _classical_tests, _checks, _allocation):
            self._overall.update(part(context))

    def __getitem__(self, key: str) -> Value:
        return Value(key, self._overall[key])

    def __contains__(self, key: str) -> bool:
        return key in self._overall

    def count(self, key: str) -> int:
        return self._counts[key]

    def catalogue(self) -> dict[str, Number | Text]:
        """Counts come in words too, quoted or not, so that a copied paragraph outlives a change of data."""
        spelt = (self._context.say("phrase.spelt", count=self[key]) for key in self._counts)
        more = [*(value for words in spelt for value in values_in(words)), *self.all_named()]
        return self._overall | {value.key: value.content for value in more}


def _counts(context: "Context") -> dict[str, int]:
    analysis = context.analysis
    claims, design, r = analysis.inference.claims, analysis.design, len(analysis.dataset.groups)

    def left_out(*reasons: str) -> int:
        return sum(decision.count for decision in analysis.dataset.omissions if decision.reason in reasons)

    counts = {
        "n": analysis.dataset.n,
        "rows": analysis.dataset.row_count,
        "smallest": min(analysis.dataset.group_sizes),
        "largest": max(analysis.dataset.group_sizes),
        "groups": r,
        "variables": len(analysis.dataset.columns),
        "variables.tested": len(analysis.dataset.names),
        "variables.significant": len(claims.variables),
        "axes": context.t,
        "axes.significant": analysis.inference.claims.axes,
        "pairs": r * (r - 1) // 2,
        "pairs.significant": len(claims.pairs),
        "pairs.untested": int(np.triu(np.isnan(claims.pair_tests.p), 1).sum()),
        "pairs.disputed": int(np.triu(claims.pair_tests.disagrees, 1).sum()),
        "missing": left_out("missing"),
        "ineligible": left_out("filtered", "excluded", "weightless"),
        "redundant": left_out("constant", "dependent", "restates"),
        "emptied": left_out("emptied"),
        "outliers": analysis.validation.outliers.count,
        "skewed": len(analysis.diagnostics.skewed),
        "supplementary": len(analysis.supplementary.lines),
        "supplementary.far": int(analysis.supplementary.far.sum()),
        "supplementary.skipped": left_out("incomplete"),
    }
    optional = {
        "clusters": design.cluster and design.cluster.count,
        "blocks": design.block and design.block.count,
        "components": analysis.options.components,
        "test.components": claims.components,
        "candidates": analysis.selection and len(analysis.selection.candidates),
        "loo.folds": analysis.validation.folds,
        "testset.n": analysis.test_set and analysis.test_set.n,
    }
    return counts | {key: count for key, count in optional.items() if count}


def _settings(context: "Context") -> Entries:
    analysis = context.analysis
    yield "version", (__version__,)
    yield "seed", (str(analysis.options.seed),)
    if analysis.options.components:
        yield "components.variance", Number(analysis.model.basis.variance_kept, PERCENT)
    for key, grouping in (("clusters", analysis.design.cluster), ("blocks", analysis.design.block)):
        if grouping and grouping.p is not None:
            yield from p_entries(key, grouping.p)
    if bootstrap := analysis.bootstrap:
        yield "bootstrap.resamples", Number(bootstrap.resamples, COUNT)
    yield "missing.share", Number(missing_share(analysis), PERCENT)
    if gaps := analysis.dataset.steps.costly_gaps:
        yield "gaps.rows", Number(gaps.rows, COUNT)
        yield "gaps.share", Number(gaps.share, PERCENT)


def _axes(context: "Context") -> Entries:
    analysis, bounded = context.analysis, context.bounded
    mu = analysis.geometry.within_eigenvalues
    low, high = analysis.inference.intervals.ends.T
    series = {
        "eigenvalue": (analysis.geometry.eigenvalues, bounded),
        "eigenvalue.estimate": (analysis.inference.intervals.estimates, context.small),
        "eigenvalue.low": (low, context.small),
        "eigenvalue.high": (high, context.small),
        "inertia": (analysis.geometry.inertia_shares, PERCENT),
        "cumulative": (analysis.geometry.inertia_shares.cumsum(), PERCENT),
        "mu": (mu, context.fixed),
        "mu.share": (mu / mu.sum(), PERCENT),
        "mu.cumulative": (mu.cumsum() / mu.sum(), PERCENT),
        "canonical": (analysis.geometry.canonical_correlations, bounded),
        "strongest": (np.abs(analysis.geometry.correlations).max(0), bounded),
    }
    if chance := analysis.inference.chance:
        series |= {"chance": (chance.mean, context.small), "chance.upper": (chance.upper, context.small)}
    for key, (numbers, form) in series.items():
        yield from ((f"{key}.{k}", Number(number, form)) for k, number in enumerate(numbers.tolist(), 1))


def _claims(context: "Context") -> Entries:
    """The tests that the claims rest on."""
    analysis, say, names = context.analysis, context.say, context.names
    claims = analysis.inference.claims
    yield from evidence_entries("test", claims.axis_tests, 0, context.statistic)
    for k in context.table_axes:
        yield from evidence_entries(f"test.{k + 1}", claims.axis_tests, k, context.statistic)
    if claims.components or claims.axis_tests.method == "candidates":
        wilks = claims.wilks
        yield "test.wilks", Number(wilks.statistic[0], context.small)
        yield from _f_test(context, "test.wilks", wilks.f[0], wilks.df1[0], wilks.df2[0], wilks.p[0])
    yield "claim", say("phrase.claim_differ" if claims.differ else "phrase.claim_same")
    differing = [names.variables[analysis.dataset.names.index(name)].name for name in claims.variables[:12]]
    yield "claim.variables", say.join(differing, total=len(claims.variables))
    yield "distance", Number(analysis.inference.tests.distances.statistic.max(), context.statistic)
    if influential := analysis.diagnostics.influential:
        yield "influential.axes", Number(influential.axes, COUNT)
        yield from p_entries("influential", influential.p)


def _f_test(context: "Context", key: str, f: float, df1: float, df2: float, p: float) -> Entries:
    yield f"{key}.f", Number(f, context.statistic)
    yield f"{key}.df1", Number(df1, DF)
    yield f"{key}.df2", Number(df2, DF)
    yield from p_entries(key, p)


def _classical_tests(context: "Context") -> Entries:
    tests = context.analysis.inference.tests
    for key, name in _CRITERIA.items():
        test = tests.criteria[name]
        yield key, Number(test.statistic, context.small if key == "wilks" else context.fixed)
        yield f"{key}.effect", Number(test.effect_size, context.bounded)
        yield from _f_test(context, key, test.f, test.df1, test.df2, test.p)
    wilks = tests.wilks
    for k in context.table_axes:
        yield f"wilks.{k + 1}", Number(wilks.statistic[k], context.small)
        yield from _f_test(context, f"wilks.{k + 1}", wilks.f[k], wilks.df1[k], wilks.df2[k], wilks.p[k])
    yield "bartlett.chi2", Number(tests.bartlett_chi2[0], context.statistic)
    yield from p_entries("bartlett", tests.bartlett_p[0])
    if chance := context.analysis.inference.chance:
        yield "permutations", Number(chance.draws, COUNT)
        yield from p_entries("permutation", chance.p)


def _checks(context: "Context") -> Entries:
    if box := context.analysis.inference.tests.box_m:
        yield "box", Number(box.m, context.statistic)
        yield "box.chi2", Number(box.chi2, context.statistic)
        yield "box.df", Number(box.df, DF)
        yield from p_entries("box", box.p)
    if mardia := context.analysis.diagnostics.normality:
        yield "mardia.rows", Number(mardia.rows, COUNT)
        yield "mardia.skewness", Number(mardia.skewness, context.statistic)
        yield "mardia.skewness.chi2", Number(mardia.skewness_chi2, context.statistic)
        yield "mardia.skewness.df", Number(mardia.skewness_df, DF)
        yield from p_entries("mardia.skewness", mardia.skewness_p)
        yield "mardia.kurtosis", Number(mardia.kurtosis, context.statistic)
        yield "mardia.kurtosis.z", Number(mardia.kurtosis_z, context.statistic)
        yield from p_entries("mardia.kurtosis", mardia.kurtosis_p)


def _allocation(context: "Context") -> Entries:
    validation, test_set = context.analysis.validation, context.analysis.test_set
    scored = {
        "loo": (validation.loo_confusion, validation),
        "testset": (test_set.table if test_set else None, test_set),
    }
    for key, (table, scores) in scored.items():
        if table is None or scores is None:
            continue
        yield f"{key}.hits", Number(np.trace(table), COUNT)
        for name, rate in (
            ("rate", scores.hit_rate),
            ("chance", scores.chance_rate),
            ("balanced", scores.balanced_rate),
        ):
            yield f"{key}.{name}", Number(np.nan if rate is None else rate, PERCENT)
        yield f"{key}.kappa", Number(np.nan if scores.kappa is None else scores.kappa, context.bounded)
    yield "loo.majority", Number(validation.majority_rate, PERCENT)
    if validation.hit_interval:
        low, high = validation.hit_interval
        yield "loo.low", Number(low, PERCENT)
        yield "loo.high", Number(high, PERCENT)
