"""Forward selection of variables by Wilks' Λ (Rencher and Christensen 2012, section 8.9)."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from msgspec import Struct
from scipy import special

from ...common.arrays import Floats, ReadOnly
from .basis import TOLERANCE, Basis
from .moments import Moments

_LEVEL_TO_ENTER = 0.05


class Forward(Struct, frozen=True):
    uses_groups: ClassVar[bool] = True

    def choose(self, moments: Moments, df: int) -> Basis:
        return Basis(len(moments.origin), np.array(_steps(moments, df)[0]))


class Selection(ReadOnly, frozen=True):
    """The variables in their order of entry, each with the Λ reached and its F-to-enter.

    These p only steer the choice: they are too small, since each is the best of many.
    """

    candidates: tuple[str, ...]
    entered: tuple[str, ...]
    wilks: Floats
    f: Floats
    p: Floats
    # Whether it stopped for lack of rows, and not for lack of a significant variable.
    capped: bool


def record_selection(moments: Moments, df: int, names: Sequence[str]) -> Selection:
    entered, partials = _steps(moments, df)
    q, left = len(moments.sizes) - 1, df - np.arange(len(entered))
    f = np.maximum(1 / np.array(partials) - 1, 0) * left / q
    capped = len(names) > len(entered) == _most_variables(len(names), df)
    chosen = tuple(names[j] for j in entered)
    return Selection(tuple(names), chosen, np.cumprod(partials), f, special.fdtrc(q, left, f), capped)


def _steps(moments: Moments, df: int) -> tuple[list[int], list[float]]:
    """The variables that enter, and their partial Λ.

    Entering a variable is one step of Cholesky's factorisation of both V and W. What then remains on their
    diagonals is each other variable's variance given the entered ones, and their ratio is its Λ.
    """
    between, q = moments.between, int(np.count_nonzero(moments.sizes)) - 1
    total_left, within_left = moments.variances, moments.within_variances.copy()
    p = len(total_left)
    total_factor, within_factor = np.zeros((2, _most_variables(p, df), p))
    entered: list[int] = []
    partials: list[float] = []
    for step in range(len(total_factor)):
        # A variable that the entered ones fix within the groups would seem to separate them perfectly.
        usable = np.flatnonzero(within_left > 100 * TOLERANCE)
        if not usable.size:
            break
        best = int(usable[np.argmin(within_left[usable] / total_left[usable])])
        partial = float(within_left[best] / total_left[best])
        if entered and not _is_significant(partial, q, df - step):
            break
        entered.append(best)
        partials.append(partial)
        within_row = moments.within_times(np.eye(p, 1, -best))[:, 0]
        for row, factor, left in (
            (within_row + between[:, best] @ between, total_factor, total_left),
            (within_row, within_factor, within_left),
        ):
            factor[step] = (row - factor[:step, best] @ factor[:step]) / np.sqrt(left[best])
            left -= factor[step] ** 2
    # In a fold of a few rows, no variable may vary within the groups at all.
    return (entered, partials) if entered else ([0], [TOLERANCE])


def _most_variables(candidates: int, df: int) -> int:
    """Of more candidates than degrees of freedom, one always seems significant, until no df is left."""
    return candidates if candidates <= df else max(1, df // 3)


def _is_significant(partial: float, q: int, df: int) -> bool:
    """A fold may have left only one group, and so no contrast."""
    return q > 0 and bool(special.fdtrc(q, df, max(1 / partial - 1, 0) * df / q) < _LEVEL_TO_ENTER)
