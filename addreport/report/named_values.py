"""The live values of each group, pair, variable and new sample, whose keys hold its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from ..analysis.inference.claims import Evidence
from ..document.inline import Text, Value
from ..document.numbers import COUNT, DF, P_RELATION, PERCENT, Format, Number, P
from ..prepare.rows import clean_labels
from .measures import as_measured

if TYPE_CHECKING:
    from .context import Context

# TeX reads every key on every run, so past these numbers only what the prose quotes has one.
_MOST_PAIRS, _MOST_SAMPLES = 200, 200
Values = dict[str, Value]


class NamedValues:
    """Each method gives values by the first word of their key, such as "correlation"."""

    def __init__(self, context: "Context") -> None:
        self._context, self._analysis = context, context.analysis
        self._groups = key_names(self._analysis.dataset.groups)
        self._variables = key_names(self._analysis.dataset.names)
        samples = self._analysis.supplementary
        self._allocated = np.bincount(samples.allocation[~samples.far], minlength=len(self._groups))

    def of_group(self, g: int) -> Values:
        analysis = self._analysis
        size = analysis.dataset.group_sizes[g]
        numbers = {
            "size": Number(size, COUNT),
            "prior": Number(analysis.model.rule.priors[g], self._context.bounded),
        }
        if (table := analysis.validation.loo_confusion) is not None:
            numbers |= {"hits": Number(table[g, g], COUNT), "rate": Number(table[g, g] / size, PERCENT)}
        if len(analysis.supplementary.lines):
            numbers["allocated"] = Number(self._allocated[g], COUNT)
        return _keyed(numbers, self._groups[g])

    def of_pair(self, a: int, b: int) -> Values:
        first, second = sorted((a, b))
        name = f"{self._groups[first]}.{self._groups[second]}"
        distance = Number(self._analysis.inference.tests.distances.statistic[a, b], self._context.statistic)
        test = p_entries(f"pair.{name}", self._analysis.inference.claims.pair_tests.p[a, b])
        return _keyed({"distance": distance}, name) | {key: Value(key, number) for key, number in test}

    def mistaken(self, true: int, allocated: int) -> Value:
        """A cell of the cross-validated confusion table."""
        table = self._analysis.validation.loo_confusion
        assert table is not None
        key = f"confusion.{self._groups[true]}.{self._groups[allocated]}"
        return Value(key, Number(table[true, allocated], COUNT))

    def of_variable(self, j: int) -> Values:
        eta2 = self._analysis.inference.tests.univariate.statistic[j]
        numbers = {"eta2": Number(eta2, self._context.bounded), "between": Number(eta2, PERCENT)}
        return _keyed(numbers, self._variables[j])

    def test_of_variable(self, kind: str, j: int) -> Values:
        """kind is "alone" or "removal". The values go by the end of their key: f, df1, df2, p, p.relation."""
        claims, start = self._analysis.inference.claims, f"{kind}.{self._variables[j]}"
        entries = evidence_entries(
            start,
            claims.variable_tests if kind == "alone" else claims.removal_tests,
            j,
            self._context.statistic,
        )
        return {key.removeprefix(f"{start}."): Value(key, number) for key, number in entries}

    def of_outlier(self, i: int) -> Values:
        """The surest is the first."""
        outliers = self._analysis.validation.outliers
        numbers = {
            "value": Number(outliers.values[i], as_measured(outliers.values[i])),
            "deviation": Number(abs(outliers.deviations[i]), Format("fixed", 1)),
            "distance": Number(outliers.distances[i], self._context.statistic),
        }
        return {word: Value(f"outlier.{i + 1}.{word}", number) for word, number in numbers.items()}

    def skewness(self, j: int, skewness: float) -> Value:
        return Value(f"skewness.{self._variables[j]}", Number(skewness, self._context.statistic))

    def on_axis(self, j: int, k: int) -> Values:
        context, coefficients = self._context, self._analysis.geometry.scaled_coefficients
        numbers = {
            "correlation": Number(self._analysis.geometry.correlations[j, k], context.bounded),
            "structure": Number(coefficients.within_correlations[j, k], context.bounded),
            "coefficient": Number(coefficients.raw[j, k], Format("small", context.options.decimals())),
            "standardised": Number(coefficients.standardized[j, k], context.fixed),
        }
        return _keyed(numbers, f"{self._variables[j]}.{k + 1}")

    def all_named(self) -> Iterator[Value]:
        context, analysis = self._context, self._analysis
        groups, variables = range(len(self._groups)), context.table_variables.tolist()
        centres = analysis.geometry.barycentre_coordinates
        for g in groups:
            yield from self.of_group(g).values()
            for k in context.table_axes:
                yield Value(f"barycentre.{self._groups[g]}.{k + 1}", Number(centres[g, k], context.fixed))
        if len(groups) * (len(groups) - 1) // 2 <= _MOST_PAIRS:
            for pair in combinations(groups, 2):
                yield from self.of_pair(*pair).values()
            if analysis.validation.loo_confusion is not None:
                yield from (self.mistaken(*cell) for cell in product(groups, groups))
        for j in variables:
            for values in (
                self.of_variable(j),
                self.test_of_variable("alone", j),
                self.test_of_variable("removal", j),
                *(self.on_axis(j, k) for k in context.table_axes),
            ):
                yield from values.values()
        for k in context.table_axes:
            yield Value(
                f"constant.{k + 1}", Number(analysis.geometry.scaled_coefficients.constants[k], context.fixed)
            )
        yield from self._new_samples()

    def _new_samples(self) -> Iterator[Value]:
        context, samples = self._context, self._analysis.supplementary
        for i, name in enumerate(key_names(clean_labels(samples.names[:_MOST_SAMPLES]))):
            yield Value(f"new.{name}.group", context.names.groups[samples.allocation[i]])
            yield Value(f"new.{name}.posterior", Number(samples.posteriors[i].max(), context.bounded))
            yield Value(f"new.{name}.typicality", Number(samples.typicality[i], P))
            for k in context.table_axes:
                yield Value(f"new.{name}.{k + 1}", Number(samples.coordinates[i, k], context.fixed))


def p_entries(key: str, p: float) -> list[tuple[str, Number]]:
    return [(f"{key}.p", Number(p, P)), (f"{key}.p.relation", Number(p, P_RELATION))]


def evidence_entries(key: str, evidence: Evidence, index: int, form: Format) -> list[tuple[str, Number]]:
    """Several tests that are combined have a p value alone."""
    entries = p_entries(key, evidence.p[index])
    if np.isfinite(evidence.f[index]):
        entries += [
            (f"{key}.f", Number(evidence.f[index], form)),
            (f"{key}.df1", Number(evidence.df1[index], DF)),
            (f"{key}.df2", Number(evidence.df2[index], DF)),
        ]
    return entries


def key_names(names: Iterable[str]) -> list[str]:
    """Names in ASCII letters, digits and hyphens. One that is then empty or shared goes by its position."""
    bare = (unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() for name in names)
    keys = [re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") for name in bare]
    uses = Counter(key.lower() for key in keys)
    return [key if key and uses[key.lower()] == 1 else f"nr.{i}" for i, key in enumerate(keys, 1)]


def _keyed(contents: Mapping[str, Number | Text], name: str) -> Values:
    return {word: Value(f"{word}.{name}", content) for word, content in contents.items()}
