"""The steps that work row by row, as fitted to the data. New samples go through the same ones."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from .rows import Rows
from .variables import TRANSFORMS, Variable


class Recipe(Struct, frozen=True):
    variables: tuple[Variable, ...]
    covariates: tuple[Variable, ...] = ()
    supplementary: tuple[Variable, ...] = ()
    weights: Variable | None = None
    counts: Variable | None = None
    # Every part of a composition, even if only some of them are analysed.
    parts: tuple[Variable, ...] = ()
    # For the tests: the usual logarithm of each part, up to a constant.
    usual_parts: tuple[float, ...] = ()
    # What a value below its limit becomes, as a share of that limit.
    share_of_limit: float | None = None
    # For each qualitative column, the categories that the analysed rows have.
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def needed(self) -> tuple[Variable, ...]:
        """What a row must have in order to be placed on the axes."""
        return tuple(dict.fromkeys((*self.variables, *self.parts, *self.covariates)))

    @property
    def has_expected_values(self) -> bool:
        """Whether those fill the gaps, in place of the medians."""
        return bool(self.usual_parts) or any(variable.expected for variable in self.variables)

    def for_new_samples(self) -> "Recipe":
        return replace(self, supplementary=(), weights=None, counts=None)

    def replacing(self, changed: Mapping[Variable, Variable]) -> "Recipe":
        variables, covariates, parts = (
            tuple(changed.get(variable, variable) for variable in some)
            for some in (self.variables, self.covariates, self.parts)
        )
        return replace(self, variables=variables, covariates=covariates, parts=parts)

    def substituted(self, written: Floats, below: Mask | None) -> Floats:
        """A chunk's values, with a substitute for each one under its own limit or its column's."""
        raised = [variable for variable in self.needed if variable.limit is not None]
        if not self.share_of_limit or (below is None and not raised):
            return written
        stored = np.where(False if below is None else below, written * self.share_of_limit, written)
        for variable in raised:
            assert variable.limit is not None
            is_under = written[variable.position] < variable.limit
            stored[variable.position, is_under] = variable.limit * self.share_of_limit
        return stored

    def apply(self, stored: Floats, groups: Ints) -> Rows:
        """Fills the gaps of a chunk's values and transforms them. stored is left as it is."""
        original = _filled(stored, self.variables)
        values = _transformed(original, self.variables)
        covariates = self.covariates_of(stored)
        is_imputed = any(variable.median is not None for variable in self.variables)
        gaps = np.isnan(stored[[variable.position for variable in self.variables if is_imputed]])
        for j, variable in enumerate(self.variables):
            if variable.expected:
                cells = np.flatnonzero(gaps[j])
                values[j, cells] = variable.expected[0] + np.dot(variable.expected[1:], covariates[:, cells])
        if self.parts:
            # Aitchison's centred log-ratio: clr(x)ⱼ = ln xⱼ − the mean of ln x over the parts.
            ratios = [j for j, variable in enumerate(self.variables) if variable.transform == "clr"]
            all_analysed = len(ratios) == len(self.parts)
            logarithms = values[ratios] if all_analysed else np.log(_filled(stored, self.parts))
            if self.usual_parts:
                logarithms = self._expected_logarithms(stored)
                values[ratios] = logarithms[[self.parts.index(self.variables[j]) for j in ratios]]
            values[ratios] -= logarithms.mean(axis=0)
        rows = Rows.of(values, groups)
        return replace(
            rows,
            original=original,
            gaps=gaps,
            covariates=covariates,
            supplementary=_transformed(_filled(stored, self.supplementary), self.supplementary),
            weights=stored[self.weights.position] if self.weights else rows.weights,
            counts=stored[self.counts.position].astype(np.int64) if self.counts else rows.counts,
        )

    def _expected_logarithms(self, stored: Floats) -> Floats:
        """A missing part takes its usual ratio to the row's measured ones, and so follows the row's total."""
        usual = np.array(self.usual_parts)[:, None]
        excess = np.log(stored[[part.position for part in self.parts]]) - usual
        is_missing = np.isnan(excess)
        level = np.nansum(excess, 0) / np.maximum((~is_missing).sum(0), 1)
        return np.asarray(usual + np.where(is_missing, level, excess))

    def covariates_of(self, stored: Floats) -> Floats:
        return _transformed(_filled(stored, self.covariates), self.covariates)


def _filled(stored: Floats, variables: Sequence[Variable]) -> Floats:
    """The variables in their original units. With nothing to do, this is a view that costs nothing."""
    positions = [variable.position for variable in variables]
    untouched = all(variable.code is None and variable.median is None for variable in variables)
    if untouched and positions == list(range(len(positions))):
        return stored[: len(positions)]
    values = stored[positions]
    for row, variable in zip(values, variables, strict=True):
        if variable.code is not None:
            row[:] = row == variable.code
        elif variable.median is not None:
            row[np.isnan(row)] = variable.median
    return values


def _transformed(original: Floats, variables: Sequence[Variable]) -> Floats:
    if not any(variable.transform for variable in variables):
        return original
    values = np.empty_like(original)
    for j, variable in enumerate(variables):
        values[j] = (
            TRANSFORMS[variable.transform].function(original[j]) if variable.transform else original[j]
        )
    return values
