"""Gaps that leave too few rows, and the ways to keep them."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Ints, Mask
from ..common.questions import Answer, Question, by_hand, give
from ..errors import listing
from ..tidy import TidyTable
from .answers import leaving_out
from .costly_gaps import COSTLY_SHARE
from .grouping import Pools
from .load import Plan
from .recipe import Recipe
from .unfillable import GapsByGroup, gaps_of

# To lose more of the rows than this is a choice for the author.
_MOST_LOST = 1 / 2
# What is then left is of no use with fewer degrees of freedom than this, unless it has fewer variables.
_FEWEST_DF = 10
# Dropping no more of the variables than this is likelier to be wanted than imputing.
_FEW_VARIABLES = 1 / 3


class _Size(Struct, frozen=True):
    """What a choice of rows and variables would leave to analyse."""

    groups: Ints
    variables: int

    @property
    def rows(self) -> int:
        return int(self.groups.sum())

    @property
    def df(self) -> int:
        """The most variables that the rows support."""
        groups = int(np.count_nonzero(self.groups))
        return self.rows - groups if groups > 1 else 0

    def loses_most_of(self, whole: "_Size") -> bool:
        return self.rows < (1 - _MOST_LOST) * whole.rows

    def is_cramped(self, whole: "_Size") -> bool:
        """With all the rows, there would be room for the variables."""
        return self.df < self.variables <= whole.df


def doubt_lost_rows(
    table: TidyTable, recipe: Recipe, wanted: Sequence[Mask], usable: Sequence[Mask], pools: Pools, plan: Plan
) -> Iterator[Question]:
    """Rows with a gap are left out unasked, unless they are most rows or the analysis needs them."""
    p = len(recipe.variables)
    listed, kept = (_Size(GapsByGroup(table, (), rows, pools).sizes, p) for rows in (wanted, usable))
    # The usual case, which needs no further pass over the values.
    if kept.df >= p and not kept.loses_most_of(listed):
        return
    census = _Census(table, recipe, wanted, pools, plan)
    whole, left = _Size(census.gaps.sizes, p), census.dropping(0)
    if not whole.df:
        return
    are_most_lost = left.loses_most_of(whole)
    is_useless = not left.df or (are_most_lost and left.df < min(left.variables, _FEWEST_DF))
    is_doubtful = are_most_lost or (left.is_cramped(whole) and not plan.reduces)
    if not is_useless and (not is_doubtful or plan.options.impute == "none"):
        return
    answers = _ways_to_keep_rows(census, whole, table, plan)
    if not is_useless:
        answers.append(give(f"{left.rows} rows are enough", impute="none"))
    seen = f"gaps in {listing(census.worst_first, 5)} leave {left.rows} of the {whole.rows} rows"
    if not are_most_lost:
        seen += f", too few for {left.variables} variables" if left.df else ", with no groups to compare"
    yield Question(table.name, seen, answers or [by_hand("give the missing values")])


def _ways_to_keep_rows(census: "_Census", whole: _Size, table: TidyTable, plan: Plan) -> list[Answer]:
    """Dropping the fewest columns, and imputing all that can be."""

    def is_enough(left: _Size) -> bool:
        return left.rows >= (1 - COSTLY_SHARE) * whole.rows and left.df > 0 and not left.is_cramped(whole)

    count = next(k for k in range(1, len(census.worst_first) + 1) if is_enough(census.dropping(k)))
    worst = census.worst_first[:count]
    dropping = leaving_out(worst, table, plan, f"{census.dropping(count).rows} rows matter more")
    unfillable = {*census.gaps.unfillable(), *(name for name in worst if not plan.can_fill(name, table))}
    if unfillable.issuperset(worst):
        return dropping
    imputing = [give(impute="median")]
    if unfillable:
        hopeless = [name for name in census.worst_first if name in unfillable]
        imputing = list(map(_also_imputing, leaving_out(hopeless, table, plan)))
    are_few = len(set(worst) - unfillable) <= _FEW_VARIABLES * (whole.variables - len(unfillable))
    return [*dropping, *imputing] if are_few else [*imputing, *dropping]


def _also_imputing(answer: Answer) -> Answer:
    action = answer.action and f"{answer.action}, with --impute median"
    return replace(answer, options={"impute": "median", **answer.options}, action=action)


class _Census:
    """The gaps that cost rows. A row with nothing measured is not counted, since no answer would keep it."""

    def __init__(
        self, table: TidyTable, recipe: Recipe, wanted: Sequence[Mask], pools: Pools, plan: Plan
    ) -> None:
        variables = [variable.column for variable in recipe.variables]
        positions = [variable.position for variable in recipe.variables]
        measured = [
            rows & ~np.isnan(chunk.values.get()[positions]).all(0)
            for chunk, rows in zip(table.chunks, wanted, strict=True)
        ]
        needed = dict.fromkeys(variable.column for variable in recipe.needed)
        gappy = [name for name in needed if table.gaps[table.position[name]]]
        gappy = [name for name in gappy if not (plan.imputes and plan.can_fill(name, table))]
        self.gaps = GapsByGroup(table, gappy, measured, pools)
        counts = self.gaps.gaps.sum(1)
        self.worst_first = [gappy[j] for j in np.argsort(-counts, kind="stable") if counts[j]]

        # For each k and group, the rows that become complete once the k worst columns are dropped.
        regained = np.zeros((len(self.worst_first) + 1, len(pools.names)), dtype=int)
        ranks = np.arange(1, len(self.worst_first) + 1)[:, None]
        for absent, groups in gaps_of(table, self.worst_first, measured, pools):
            np.add.at(regained, ((absent * ranks).max(0, initial=0), groups), 1)
        self._complete = regained.cumsum(0)
        self._variables = len(variables) - np.cumsum([0, *np.isin(self.worst_first, variables)])

    def dropping(self, worst: int) -> _Size:
        return _Size(self._complete[worst], int(self._variables[worst]))
