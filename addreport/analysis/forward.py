"""Forward selection of variables by Wilks' Λ (Rencher and Christensen 2012, section 8.9)."""

import numpy as np
from scipy import special

from ..common.arrays import Floats, ReadOnly
from .inference import LEVEL
from .space import TOLERANCE, Space


class Choice(ReadOnly, frozen=True):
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


def forward(total: Floats, between: Floats, df: int) -> tuple[list[int], list[float]]:
    """The variables that enter, and their partial Λ. V is p × p, and B = CᵀC with C, r × p, as between.

    Entering a variable is one step of Cholesky's factorisation of both V and W = V − B. What then remains
    on their diagonals is each other variable's variance given the entered ones, and their ratio is its Λ.
    """
    (r, p), most = between.shape, most_variables(len(total), df)
    total_left = total.diagonal().copy()
    within_left = total_left - (between**2).sum(0)
    total_factor, within_factor = np.zeros((2, most, p))
    entered: list[int] = []
    partials: list[float] = []
    for step in range(most):
        usable = np.flatnonzero(within_left > 100 * TOLERANCE)
        # A variable that the entered ones fix within the groups would seem to separate them perfectly.
        if not usable.size:
            break
        best = int(usable[np.argmin(within_left[usable] / total_left[usable])])
        partial = float(within_left[best] / total_left[best])
        if entered and not _is_significant(partial, r, df - step):
            break
        entered.append(best)
        partials.append(partial)
        within_row = total[best] - between[:, best] @ between
        for row, factor, left in (
            (total[best], total_factor, total_left),
            (within_row, within_factor, within_left),
        ):
            factor[step] = (row - factor[:step, best] @ factor[:step]) / np.sqrt(left[best])
            left -= factor[step] ** 2
    # In a fold of a few rows, no variable may vary within the groups at all.
    return (entered, partials) if entered else ([0], [TOLERANCE])


def most_variables(candidates: int, df: int) -> int:
    """Of more candidates than degrees of freedom, one always seems significant, until no df is left."""
    return candidates if candidates <= df else max(1, df // 3)


def _f_to_enter(partial: float, r: int, df: int) -> float:
    return max(1 / partial - 1, 0) * df / (r - 1)


def _is_significant(partial: float, r: int, df: int) -> bool:
    """A fold may have left only one group."""
    return r > 1 and bool(special.fdtrc(r - 1, df, _f_to_enter(partial, r, df)) < LEVEL)


def selection_df(candidates: Space) -> int:
    dataset = candidates.dataset
    return max(1, dataset.n - len(dataset.groups) - len(dataset.covariates))


def choose(candidates: Space) -> tuple[list[int], Choice]:
    """The positions of the chosen variables, in their order of entry, and the record of the steps."""
    names, r, df = candidates.dataset.names, len(candidates.group_weights), selection_df(candidates)
    between = candidates.barycentres * np.sqrt(candidates.group_weights)[:, None]
    entered, partials = forward(candidates.covariances @ candidates.projection.T, between, df)
    f = np.array([_f_to_enter(partial, r, df - step) for step, partial in enumerate(partials)])
    p = special.fdtrc(r - 1, df - np.arange(len(f)), f)
    capped = len(names) > len(entered) == most_variables(len(names), df)
    return entered, Choice(names, tuple(names[j] for j in entered), np.cumprod(partials), f, p, capped)
