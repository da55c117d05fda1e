"""The individuals and variables to analyse, served in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Ints, Mask
from ..common.parallel import in_parallel
from ..read.numbering import Numbering
from ..tidy import Decision, TidyTable
from .averaging import Means
from .factors import Factor, has_repeats, make_factor
from .grouping import Grouping
from .load import Plan
from .pieces import Piece, loaders
from .recipe import Recipe
from .record import Steps
from .rows import Rows, joined
from .variables import Variable

T = TypeVar("T")


class Dataset(Struct, frozen=True, eq=False, dict=True):
    table: TidyTable
    plan: Plan
    recipe: Recipe
    grouping: Grouping
    steps: Steps
    # All that was left out or reinterpreted, since the file was opened.
    decisions: tuple[Decision, ...]
    # The rows that have a group, and those that have none.
    known: Sequence[Piece]
    unknown: Sequence[Piece]
    files: tuple[Path, ...]
    means: Means | None = None
    second_table: Sequence[Rows] = ()
    # Those of the decisions that are about the second table, each with how that one numbers its rows.
    second_numbering: Sequence[tuple[Decision, Numbering]] = ()
    # If gaps were imputed: the same rows with expected values in them, on which the claims are tested.
    for_tests: "Dataset | None" = None

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def numbering(self) -> Numbering:
        return self.table.numbering

    def numbering_of(self, decision: Decision) -> Numbering:
        return next((own for each, own in self.second_numbering if each is decision), self.numbering)

    @property
    def has_labels(self) -> bool:
        return self.table.label is not None or self.means is not None

    @property
    def omissions(self) -> tuple[Decision, ...]:
        return tuple(decision for decision in self.decisions if decision.subject != "reading")

    @property
    def group_column(self) -> str:
        assert self.table.groups
        return self.table.groups.column

    @property
    def groups(self) -> tuple[str, ...]:
        return self.grouping.names

    @property
    def group_values(self) -> tuple[Any, ...]:
        """The groups as a table in memory has them, such as integers. Pooled ones have only their names."""
        own = {int(self.grouping.group_of_code[code]): each for code, each in self.table.group_values.items()}
        pooled = self.grouping.pooled
        return tuple(name if name in pooled else own.get(g, name) for g, name in enumerate(self.groups))

    @property
    def group_sizes(self) -> tuple[int, ...]:
        """In individuals: a row with a count stands for that many."""
        return self.grouping.sizes

    @property
    def n(self) -> int:
        return sum(self.group_sizes)

    @cached_property
    def factor_columns(self) -> tuple[str, ...]:
        """The unanalysed columns that could name clusters or blocks, since some of their values repeat."""
        columns = dict.fromkeys((*self.table.factors, *self.plan.averaged_by))
        return tuple(name for name in columns if has_repeats(piece.cells(name) for piece in self.known))

    @cached_property
    def row_count(self) -> int:
        return sum(len(piece.groups) for piece in self.known)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.recipe.variables

    @property
    def covariates(self) -> tuple[Variable, ...]:
        return self.recipe.covariates

    @property
    def supplementary_variables(self) -> tuple[Variable, ...]:
        return self.recipe.supplementary

    @property
    def weights(self) -> Variable | None:
        return self.recipe.weights

    @property
    def counts(self) -> Variable | None:
        return self.recipe.counts

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The analysed columns. A qualitative one counts once, however many categories it has."""
        return tuple(dict.fromkeys(variable.column for variable in self.variables))

    @cached_property
    def qualitative(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(v.column for v in self.variables if v.category is not None))

    @property
    def covariate_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(variable.column for variable in self.covariates))

    @property
    def is_selected(self) -> bool:
        return self.plan.design.select is not None

    @cached_property
    def is_transformed(self) -> bool:
        return any(variable.transform for variable in self.variables)

    def keeping(self, indices: Iterable[int]) -> "Dataset":
        """The same rows with only these variables, in this order."""
        recipe = replace(self.recipe, variables=tuple(self.variables[j] for j in indices))
        return replace(self, recipe=recipe, for_tests=None)

    def batches(self, task: str, only: Mask | None = None) -> Iterator[Rows]:
        """The rows that have a group, in file order; or those of them that only marks."""
        return self.map(task, lambda rows: rows, only)

    def map(self, task: str, work: Callable[[Rows], T], only: Mask | None = None) -> Iterator[T]:
        """work on each batch of those rows, on several threads."""
        return in_parallel(lambda load: work(load()), loaders(self.known, self.recipe, task, only))

    def rows_at(self, places: Ints) -> Rows:
        """In the order given. A place may be repeated."""
        wanted = np.zeros(self.row_count, bool)
        wanted[places] = True
        rows = joined(self.batches("Fetching", wanted))
        return rows.take(np.searchsorted(rows.places, places))

    def new_samples(self) -> Iterator[Rows]:
        """The rows without a group, then those of a second table."""
        yield from (load() for load in loaders(self.unknown, self.recipe.for_new_samples(), "Projecting"))
        yield from self.second_table

    def group_codes(self) -> Ints:
        """The group of each analysed row."""
        return np.concatenate([piece.groups for piece in self.known])

    def row_counts(self) -> Ints:
        """How many individuals each analysed row stands for."""
        if not self.counts:
            return np.broadcast_to(1, self.row_count)
        return np.concatenate(list(self.map("Counting", lambda rows: rows.counts)))

    def cells(self, column: str) -> pl.Series:
        """Of a column that is not analysed, as text."""
        return pl.concat([piece.cells(column) for piece in self.known])

    def factor(self, column: str) -> Factor:
        return make_factor(column, self.cells(column))
