"""The individuals and variables to analyse, served in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
import polars as pl

from ..common.arrays import Ints
from ..common.parallel import in_parallel
from ..common.progress import track
from ..tidy.categories import BLANK
from .batch import Batch, Piece, clean_labels
from .recipe import Recipe
from .steps import Steps
from .variables import Variable

__all__ = [
    "Batch",
    "Dataset",
    "Factor",
    "Omission",
    "Reason",
    "UnusableVariables",
    "Variable",
    "clean_labels",
]

T = TypeVar("T")
Reason = Literal[
    "text", "empty", "sparse", "counter", "constant", "dependent", "restates",  # columns
    "note", "summary", "missing", "weightless",  # rows
    "emptied", "respelt",  # groups
]  # fmt: skip


@dataclass(frozen=True)
class Omission:
    """Columns, rows or groups that were left out or merged. Of many rows, only the first are named."""

    reason: Reason
    names: tuple[str, ...]
    count: int
    lines: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()


class UnusableVariables(Exception):
    """Preparing again without these variables brings back the rows that only they lacked."""

    def __init__(self, omissions: Sequence[Omission]) -> None:
        self.omissions = tuple(omissions)


@dataclass(frozen=True)
class Factor:
    """A column that may tie rows together. Each analysed row has the position of its level, or BLANK."""

    column: str
    codes: Ints
    levels: pl.Series


@dataclass(frozen=True)
class Dataset:
    name: str
    files: tuple[Path, ...]
    line_word: str
    group_column: str
    groups: tuple[str, ...]
    # In individuals: a row with a count stands for that many.
    group_sizes: tuple[int, ...]
    has_labels: bool
    recipe: Recipe
    steps: Steps
    omissions: tuple[Omission, ...]
    # The rows that have a group, and those that have none.
    known: Sequence[Piece]
    unknown: Sequence[Piece]
    without: Callable[[Sequence[Omission]], "Dataset"]
    cluster_column: str | None = None
    block_column: str | None = None
    # The unanalysed columns that could name clusters or blocks.
    factor_columns: tuple[str, ...] = ()

    @property
    def n(self) -> int:
        return sum(self.group_sizes)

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

    @property
    def is_composition(self) -> bool:
        return bool(self.recipe.parts)

    def keeping(self, indices: Iterable[int]) -> "Dataset":
        """The same rows with only these variables, in this order."""
        return replace(self, recipe=replace(self.recipe, variables=tuple(self.variables[j] for j in indices)))

    def batches(self, task: str) -> Iterator[Batch]:
        """The individuals that have a group, in file order."""
        return self.map(task, lambda batch: batch)

    def unknown_batches(self) -> Iterator[Batch]:
        """The rows without a group."""
        recipe = replace(self.recipe, weights=None, counts=None)
        return (load() for load in loaders(self.unknown, recipe, "Projecting"))

    def map(self, task: str, work: Callable[[Batch], T]) -> Iterator[T]:
        """work on each batch of individuals, on several threads."""
        return in_parallel(lambda load: work(load()), loaders(self.known, self.recipe, task))

    def group_codes(self) -> Ints:
        """The group of each analysed row."""
        return np.concatenate([piece.groups for piece in self.known])

    def factor(self, column: str) -> Factor:
        """Levels are in sorted order, so that the codes do not depend on the order of the rows."""
        cells = pl.concat([piece.cells(column) for piece in self.known])
        levels = cells.drop_nulls().unique().sort()
        codes = cells.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(BLANK)
        return Factor(column, codes.to_numpy(), levels)


def loaders(pieces: Sequence[Piece], recipe: Recipe, task: str) -> Iterator[Callable[[], Batch]]:
    start = 0
    for piece in track(pieces, task, len(pieces)):
        yield partial(piece.batch, recipe, start)
        start += len(piece.groups)
