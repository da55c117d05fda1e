"""The individuals and variables to analyse, served in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Ints
from ..common.parallel import in_parallel
from ..tidy import Decision, TidyTable
from .averaging import Means
from .batch import Batch, Piece, check_length, clean_labels, loaders
from .factors import Factor, has_repeats, make_factor
from .grouping import Grouping
from .load import Plan
from .recipe import Recipe
from .steps import Steps
from .variables import Variable

__all__ = ["Batch", "Dataset", "UnusableVariables", "Variable", "check_length", "clean_labels"]

T = TypeVar("T")


class UnusableVariables(Exception):
    """Preparing again without these variables brings back the rows that only they lacked."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.decisions = tuple(decisions)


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
    second_table: Sequence[Batch] = ()
    # If gaps were imputed: the same rows with expected values in them, on which the claims are tested.
    for_tests: "Dataset | None" = None

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def line_word(self) -> str:
        return self.table.line_word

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
    def group_sizes(self) -> tuple[int, ...]:
        """In individuals: a row with a count stands for that many."""
        return self.grouping.sizes

    @property
    def n(self) -> int:
        return sum(self.group_sizes)

    @property
    def cluster_column(self) -> str | None:
        return self.plan.cluster

    @property
    def block_column(self) -> str | None:
        return self.plan.block

    @cached_property
    def factor_columns(self) -> tuple[str, ...]:
        """The unanalysed columns that could name clusters or blocks, since some of their values repeat."""
        columns = dict.fromkeys((*self.table.factors, *filter(None, [self.plan.average])))
        return tuple(name for name in columns if has_repeats(piece.cells(name) for piece in self.known))

    @property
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

    @cached_property
    def is_transformed(self) -> bool:
        return any(variable.transform for variable in self.variables)

    def keeping(self, indices: Iterable[int]) -> "Dataset":
        """The same rows with only these variables, in this order."""
        return replace(self, recipe=replace(self.recipe, variables=tuple(self.variables[j] for j in indices)))

    def batches(self, task: str) -> Iterator[Batch]:
        """The individuals that have a group, in file order."""
        return self.map(task, lambda batch: batch)

    def unknown_batches(self) -> Iterator[Batch]:
        """The new samples: the rows without a group, then those of a second table."""
        yield from (load() for load in loaders(self.unknown, self.recipe.for_new_samples(), "Projecting"))
        yield from self.second_table

    def map(self, task: str, work: Callable[[Batch], T]) -> Iterator[T]:
        """work on each batch of individuals, on several threads."""
        return in_parallel(lambda load: work(load()), loaders(self.known, self.recipe, task))

    def group_codes(self) -> Ints:
        """The group of each analysed row."""
        return np.concatenate([piece.groups for piece in self.known])

    def factor(self, column: str) -> Factor:
        return make_factor(column, pl.concat([piece.cells(column) for piece in self.known]))
