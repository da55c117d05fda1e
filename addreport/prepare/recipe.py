"""The steps that work row by row, as fitted to the data. New samples go through the same ones."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats
from .variables import TRANSFORMS, Variable


class Prepared(NamedTuple):
    """Matrices with a row for each variable and a column for each individual."""

    values: Floats
    original: Floats
    covariates: Floats
    supplementary: Floats


class Recipe(Struct, frozen=True):
    variables: tuple[Variable, ...]
    covariates: tuple[Variable, ...] = ()
    supplementary: tuple[Variable, ...] = ()
    weights: Variable | None = None
    counts: Variable | None = None
    # Every part of a composition, even if only some of them are analysed.
    parts: tuple[Variable, ...] = ()
    # What a value below its limit becomes, as a share of that limit.
    share_of_limit: float | None = None
    # For each qualitative column, the categories that the analysed rows have.
    categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def needed(self) -> tuple[Variable, ...]:
        """What a row must have in order to be placed on the axes."""
        return tuple(dict.fromkeys((*self.variables, *self.parts, *self.covariates)))

    def for_new_samples(self) -> "Recipe":
        return replace(self, supplementary=(), weights=None, counts=None)

    def replacing(self, changed: Mapping[Variable, Variable]) -> "Recipe":
        variables, covariates, parts = (
            tuple(changed.get(variable, variable) for variable in some)
            for some in (self.variables, self.covariates, self.parts)
        )
        return replace(self, variables=variables, covariates=covariates, parts=parts)

    def apply(self, stored: Floats) -> Prepared:
        """Fills the gaps of a chunk's values and transforms them. stored is left as it is."""
        original = _filled(stored, self.variables)
        values = _transformed(original, self.variables)
        covariates = _transformed(_filled(stored, self.covariates), self.covariates)
        for j, variable in enumerate(self.variables):
            if variable.expected:
                gaps = np.flatnonzero(np.isnan(stored[variable.position]))
                values[j, gaps] = variable.expected[0] + np.dot(variable.expected[1:], covariates[:, gaps])
        if self.parts:
            # Aitchison's centred log-ratio: clr(x)ⱼ = ln xⱼ − the mean of ln x over the parts.
            ratios = [j for j, variable in enumerate(self.variables) if variable.transform == "clr"]
            all_analysed = len(ratios) == len(self.parts)
            logarithms = values[ratios] if all_analysed else np.log(_filled(stored, self.parts))
            values[ratios] -= logarithms.mean(axis=0)
        supplementary = _transformed(_filled(stored, self.supplementary), self.supplementary)
        return Prepared(values, original, covariates, supplementary)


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
