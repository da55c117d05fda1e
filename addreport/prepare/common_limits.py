"""Limits of detection that differ between the groups, or the levels of a second factor.

A substitute for "<L" then marks the group as well as the value. The remedy treats every value under the
highest such limit alike (Helsel 2012).
"""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec.structs import replace
from scipy import special

from ..common.arrays import Floats, Ints
from ..common.questions import Question, ask, by_hand
from ..tidy import BLANK
from .answers import leaving_out, leaving_out_lines
from .factors import make_factor
from .load import Plan
from .pieces import ChunkRows
from .recipe import Recipe
from .record import CommonLimit
from .variables import Variable

# A limit is uneven if the test says so at this level. A stray cell must not cost a column its detail, so
# the limit must also hide so many of some group's values, and that share of them.
_LEVEL, _FEWEST_HIDDEN, _SHARE_HIDDEN = 0.05, 2, 0.1
# Where each sample has a limit of its own, so many of them are tried.
_MOST_LIMITS = 20
# A limit that would hide more of a column than this leaves nothing to compare, so the run asks.
_MOST_HIDDEN = 0.9


def with_common_limits(
    recipe: Recipe, pieces: Sequence[ChunkRows], plan: Plan, columns: Sequence[str]
) -> tuple[Recipe, dict[str, CommonLimit]]:
    """columns are those that have cells below a limit."""
    limits = _limits([variable for variable in recipe.needed if variable.column in columns], pieces)
    compared = [np.concatenate([piece.groups for piece in pieces])]
    if plan.factor:
        cells = pl.concat([piece.cells(plan.factor) for piece in pieces])
        compared.append(make_factor(plan.factor, cells).codes - BLANK)
    tallies = [_tallies(recipe, limits, pieces, codes) for codes in compared]
    raised, records = {}, {}
    for variable, own in limits.items():
        for k in reversed(range(len(own))):
            if any(_is_uneven(*tally[variable][:, :, k]) for tally in tallies):
                hidden, seen, rows = tallies[0][variable][:, :, k].sum(1).astype(int).tolist()
                raised[variable] = replace(variable, limit=float(own[k]))
                records[variable.column] = CommonLimit(float(own[k]), hidden + seen)
                if hidden + seen > _MOST_HIDDEN * rows:
                    ask([_doubt_raising(raised[variable], f"{hidden + seen} of {rows}", pieces, plan)])
                break
    return recipe.replacing(raised), records


def _doubt_raising(variable: Variable, share: str, pieces: Sequence[ChunkRows], plan: Plan) -> Question:
    table, j, lines = pieces[0].table, variable.position, []
    for piece in pieces:
        if (below := piece.below) is not None:
            lines += piece.lines[below[j] & (piece.written[j] >= variable.limit)].tolist()
    seen = f'"<{variable.limit:g}" is above other limits, and as the limit of all would hide {share} values'
    answers = [*leaving_out_lines(lines), *leaving_out([variable.column], table, plan)]
    return Question(table.place(lines[0], variable.column), seen, answers or [by_hand("give the readings")])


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
    recipe: Recipe, limits: dict[Variable, Floats], pieces: Sequence[ChunkRows], codes: Ints
) -> dict[Variable, Floats]:
    """3 × r × limits: the values that a limit of L or more hides, the others known to lie under L, and all.

    codes has the group, or the level, of each row.
    """
    r, ends = int(codes.max()) + 1, np.cumsum([len(piece.groups) for piece in pieces])
    tallies = {variable: np.zeros((3, r, len(own))) for variable, own in limits.items()}
    for piece, groups in zip(pieces, np.split(codes, ends[:-1]), strict=True):
        written, below = piece.written, piece.below
        counts = written[recipe.counts.position] if recipe.counts else np.ones(len(groups))
        for variable, tally in tallies.items():
            values = written[variable.position]
            hidden_counts = counts * (0 if below is None else below[variable.position])
            tally[2] += np.bincount(groups, counts, r)[:, None]
            for k, limit in enumerate(limits[variable]):
                tally[0, :, k] += np.bincount(groups, hidden_counts * (values >= limit), r)
                tally[1, :, k] += np.bincount(groups, counts * (values < limit), r)
    return dict(tallies)


def _is_uneven(hidden: Floats, seen: Floats, sizes: Floats) -> bool:
    """Pearson's χ². Whether a low value was hidden depends on the laboratory, not on the group's mean."""
    table = np.array([hidden, seen])[:, hidden + seen > 0]
    is_common = hidden >= np.maximum(_FEWEST_HIDDEN, _SHARE_HIDDEN * sizes)
    if table.shape[1] < 2 or not seen.any() or not is_common.any():
        return False
    expected = np.outer(table.sum(1), table.sum(0)) / table.sum()
    return bool(special.chdtrc(table.shape[1] - 1, ((table - expected) ** 2 / expected).sum()) < _LEVEL)
