"""The individuals and variables to analyse, served in batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask
from ..common.parallel import in_parallel
from ..common.progress import track
from ..common.text import clean
from ..tidy.categories import BLANK
from ..tidy.table import Chunk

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


@dataclass(frozen=True)
class Variable:
    """A numeric column, or the indicator of one category of a qualitative one."""

    column: str
    position: int
    category: str | None = None
    code: int | None = None

    @property
    def name(self) -> str:
        return self.column if self.category is None else f"{self.column}: {self.category}"


@dataclass(frozen=True)
class Batch:
    """Rows with a value of every variable. Matrices have a column for each row."""

    values: Floats
    groups: Ints
    weights: Floats | None
    supplementary: Floats
    lines: Ints
    labels: Callable[[], pl.Series]

    @property
    def weights_or_ones(self) -> Floats:
        return np.ones(len(self.groups)) if self.weights is None else self.weights


@dataclass(frozen=True)
class Dataset:
    name: str
    files: tuple[Path, ...]
    line_word: str
    group_column: str
    groups: tuple[str, ...]
    group_sizes: tuple[int, ...]
    variables: tuple[Variable, ...]
    supplementary_variables: tuple[Variable, ...]
    weights: Variable | None
    has_labels: bool
    omissions: tuple[Omission, ...]
    chunks: Sequence[Chunk]
    # For each chunk, its usable rows; and for each code in the chunks, its group or BLANK.
    usable: Sequence[Mask]
    group_of_code: Ints
    # The same data without some variables, and with the rows that only they were missing from.
    without: Callable[[Sequence[Omission]], "Dataset"]

    @property
    def n(self) -> int:
        return sum(self.group_sizes)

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

    def batches(self, task: str) -> Iterator[Batch]:
        """The individuals that have a group, in file order."""
        return self.map(task, lambda batch: batch)

    def unknown_batches(self) -> Iterator[Batch]:
        """The rows without a group."""
        return (load() for load in self._loaders("Projecting", known=False))

    def map(self, task: str, work: Callable[[Batch], T]) -> Iterator[T]:
        """work on each batch of individuals, on several threads."""
        return in_parallel(lambda load: work(load()), self._loaders(task, known=True))

    def _loaders(self, task: str, *, known: bool) -> Iterator[Callable[[], Batch]]:
        columns = (self.variables, self.supplementary_variables, self.weights if known else None)
        first_row = 1
        for chunk, usable in track(zip(self.chunks, self.usable, strict=True), task, len(self.chunks)):
            groups = self.group_of_code[chunk.groups]
            rows = usable & ((groups != BLANK) == known)
            if rows.any():
                yield partial(make_batch, chunk, first_row, rows, groups, *columns)
            first_row += len(groups)


def make_batch(
    chunk: Chunk,
    first_row: int,
    rows: Mask,
    groups: Ints,
    variables: Sequence[Variable],
    supplementary: Sequence[Variable] = (),
    weights: Variable | None = None,
) -> Batch:
    stored = chunk.values.get() if rows.all() else chunk.values.get().compress(rows, axis=1)
    positions = [variable.position for variable in variables]
    indicators = [(j, variable.code) for j, variable in enumerate(variables) if variable.code is not None]
    as_stored = not indicators and positions == list(range(len(positions)))
    values = stored[: len(positions)] if as_stored else stored[positions]
    for j, code in indicators:
        values[j] = values[j] == code
    return Batch(
        values,
        groups[rows],
        stored[weights.position] if weights else None,
        stored[[variable.position for variable in supplementary]],
        chunk.lines[rows],
        _Labels(chunk, first_row, rows),
    )


@dataclass(frozen=True)
class _Labels:
    """Labels on demand, since most passes need none. A row without one goes by its number."""

    chunk: Chunk
    first_row: int
    rows: Mask

    def __call__(self) -> pl.Series:
        numbers = pl.Series("label", np.flatnonzero(self.rows) + self.first_row)
        if self.chunk.labels is None:
            return numbers
        labels = self.chunk.labels.get().filter(self.rows).str.strip_chars().alias("label")
        return labels.zip_with(labels.fill_null("") != "", numbers.cast(pl.String))


def clean_labels(labels: pl.Series) -> tuple[str, ...]:
    return tuple(clean(str(label)) for label in labels)
