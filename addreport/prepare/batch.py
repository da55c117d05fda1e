"""Prepared rows, a few thousand at a time, and the pieces that they are made from on demand."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask
from ..common.text import clean
from ..tidy.table import Chunk
from .recipe import Recipe


@dataclass(frozen=True)
class Batch:
    """Rows with a value of every variable. Matrices have a column for each row."""

    values: Floats
    # The values before their transform: the same array, if there is none.
    original: Floats
    covariates: Floats
    supplementary: Floats
    # For a new sample, the group that it is known to belong to, or BLANK.
    groups: Ints
    weights: Floats | None
    counts: Ints | None
    lines: Ints
    labels: Callable[[], pl.Series]
    # Where these rows stand among all the analysed ones, or among the new samples.
    rows: slice

    @property
    def weights_or_ones(self) -> Floats:
        return np.ones(len(self.groups)) if self.weights is None else self.weights


class Piece(Protocol):
    """Some rows of a dataset. Their values are prepared anew on each pass, so that memory stays flat."""

    @property
    def groups(self) -> Ints: ...

    def batch(self, recipe: Recipe, start: int) -> Batch: ...

    def cells(self, column: str) -> pl.Series:
        """An unanalysed column as text, with null for an empty cell."""


@dataclass(frozen=True)
class ChunkRows:
    """The chosen rows of one chunk of a table."""

    chunk: Chunk
    chosen: Mask
    groups: Ints
    # The number in the table of the chunk's first row.
    first_row: int

    def batch(self, recipe: Recipe, start: int) -> Batch:
        stored = self.chunk.values.get()
        if not self.chosen.all():
            stored = stored.compress(self.chosen, axis=1)
        return Batch(
            *recipe.apply(stored),
            groups=self.groups,
            weights=stored[recipe.weights.position] if recipe.weights else None,
            counts=stored[recipe.counts.position].astype(np.int64) if recipe.counts else None,
            lines=self.chunk.lines[self.chosen],
            labels=self.labels,
            rows=slice(start, start + len(self.groups)),
        )

    def labels(self) -> pl.Series:
        """A row without a label goes by its number."""
        numbers = pl.Series("label", np.flatnonzero(self.chosen) + self.first_row)
        if self.chunk.labels is None:
            return numbers
        labels = self.chunk.labels.get().filter(self.chosen).str.strip_chars().alias("label")
        return labels.zip_with(labels.fill_null("") != "", numbers.cast(pl.String))

    def cells(self, column: str) -> pl.Series:
        raise KeyError(column)


def clean_labels(labels: pl.Series) -> tuple[str, ...]:
    return tuple(clean(str(label)) for label in labels)
