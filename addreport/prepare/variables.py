"""A variable of the analysis, and the transforms that it may undergo."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Mask


class Transform(Struct, frozen=True):
    function: Callable[[Floats], Floats]
    # How a transformed variable is called, with {} for its name.
    title: str
    # Values must exceed the bound, or may also equal it.
    bound: float
    bound_allowed: bool = False

    def refuses(self, values: Floats) -> Mask:
        return values < self.bound if self.bound_allowed else values <= self.bound


TRANSFORMS = {
    "log": Transform(np.log, "ln {}", 0),
    "log10": Transform(np.log10, "log₁₀ {}", 0),
    "log1p": Transform(np.log1p, "ln(1 + {})", -1),
    "sqrt": Transform(np.sqrt, "√{}", 0, bound_allowed=True),
    # The recipe then takes away the mean of the row's logarithms.
    "clr": Transform(np.log, "clr {}", 0),
}


class Variable(Struct, frozen=True):
    """A numeric column, or the indicator of one category of a qualitative one."""

    column: str
    # Its row in a chunk's values.
    position: int
    category: str | None = None
    code: int | None = None
    transform: str | None = None
    # If limits of detection differ between the groups, the one that holds for all.
    limit: float | None = None
    # What fills its gaps, if they are imputed.
    median: float | None = None
    # What fills them for the tests, once transformed: a constant, and a slope for each covariate.
    expected: tuple[float, ...] = ()

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column}: {self.category}"

    @property
    def family(self) -> str:
        """Shared by variables whose sum is fixed: one column's indicators, or a composition's parts."""
        return "" if self.transform == "clr" else self.column

    def transformed(self, name: str) -> str:
        """The given name of this variable, with its transform."""
        return TRANSFORMS[self.transform].title.format(name) if self.transform else name
