"""Limits of detection that differ between the groups.

A substitute for "<L" then marks the group as well as the value. The remedy treats every value under the
highest such limit alike (Helsel 2012).
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats
from .pieces import ChunkRows
from .recipe import Recipe
from .record import CommonLimit
from .variables import Variable

# A limit is uneven if the test says so at this level. A stray cell must not cost a column its detail, so
# the limit must also hide so many of some group's values, and that share of them.
_LEVEL, _FEWEST_HIDDEN, _SHARE_HIDDEN = 0.05, 2, 0.1
# Where each sample has a limit of its own, so many of them are tried.
_MOST_LIMITS = 20


def with_common_limits(
    recipe: Recipe, pieces: Sequence[ChunkRows], sizes: Sequence[int], columns: Sequence[str]
) -> tuple[Recipe, dict[str, CommonLimit]]:
    """columns are those that have cells below a limit. sizes are those of the groups."""
    variables = [variable for variable in recipe.needed if variable.column in columns]
    limits = _limits(variables, pieces)
    raised, records = {}, {}
    for variable, (hidden, seen) in _tallies(recipe, limits, pieces, len(sizes)).items():
        for k in reversed(range(len(limits[variable]))):
            if _is_uneven(hidden[:, k], seen[:, k], np.array(sizes)):
                raised[variable] = replace(variable, limit=float(limits[variable][k]))
                count = int(seen[:, k].sum() + hidden[:, k].sum())
                records[variable.column] = CommonLimit(float(limits[variable][k]), count)
                break
    return recipe.replacing(raised), records


def _limits(variables: Sequence[Variable], pieces: Sequence[ChunkRows]) -> dict[Variable, Floats]:
    found: dict[Variable, list[Floats]] = {variable: [] for variable in variables}
    for piece in pieces:
        if (below := piece.below) is not None:
            written = piece.written
            for variable, some in found.items():
                some.append(np.unique(written[variable.position, below[variable.position]]))
    shares = np.linspace(0, 1, _MOST_LIMITS)
    return {
        variable: np.unique(np.quantile(np.unique(np.concatenate(some)), shares, method="higher"))
        for variable, some in found.items()
    }


def _tallies(
    recipe: Recipe, limits: dict[Variable, Floats], pieces: Sequence[ChunkRows], r: int
) -> dict[Variable, Floats]:
    """2 × r × limits: the values that a limit of L or more hides, and the others known to lie under L."""
    tallies = {variable: np.zeros((2, r, len(own))) for variable, own in limits.items()}
    for piece in pieces:
        written, below = piece.written, piece.below
        counts = written[recipe.counts.position] if recipe.counts else np.ones(len(piece.groups))
        for variable, tally in tallies.items():
            values = written[variable.position]
            hidden_counts = counts * (0 if below is None else below[variable.position])
            for k, limit in enumerate(limits[variable]):
                tally[0, :, k] += np.bincount(piece.groups, hidden_counts * (values >= limit), r)
                tally[1, :, k] += np.bincount(piece.groups, counts * (values < limit), r)
    return dict(tallies)


def _is_uneven(hidden: Floats, seen: Floats, sizes: Floats) -> bool:
    """Pearson's χ². Whether a low value was hidden depends on the laboratory, not on the group's mean."""
    table = np.array([hidden, seen])[:, hidden + seen > 0]
    is_common = hidden >= np.maximum(_FEWEST_HIDDEN, _SHARE_HIDDEN * sizes)
    if table.shape[1] < 2 or not seen.any() or not is_common.any():
        return False
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    return bool(special.chdtrc(table.shape[1] - 1, ((table - expected) ** 2 / expected).sum()) < _LEVEL)
