"""Prepared rows, a few thousand at a time, and the pieces that they are made from on demand."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl
from msgspec import Struct

from ..common import limits
from ..common.arrays import Floats, Ints, Mask
from ..common.progress import track
from ..common.text import clean
from ..errors import InputError
from ..tidy import Chunk, TidyTable
from .recipe import Recipe


class Batch(Struct, frozen=True):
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

    @property
    def lines(self) -> Ints: ...

    def batch(self, recipe: Recipe, start: int) -> Batch: ...

    def labels(self) -> pl.Series: ...

    def cells(self, column: str) -> pl.Series:
        """The text of an unanalysed column."""


class ChunkRows(Struct, frozen=True):
    """The chosen rows of one chunk of a table."""

    table: TidyTable
    chunk: Chunk
    chosen: Mask
    groups: Ints
    # The number in the table of the chunk's first row.
    first_row: int

    @property
    def lines(self) -> Ints:
        return self.chunk.lines[self.chosen]

    def stored(self, recipe: Recipe) -> Floats:
        """The chunk's values for these rows, with a substitute for each one below its limit."""
        stored = self.chunk.values.get()
        if self.chunk.below and recipe.share_of_limit:
            stored = np.where(self.chunk.below.get(), stored * recipe.share_of_limit, stored)
        return stored if len(self.groups) == len(self.chosen) else stored.compress(self.chosen, axis=1)

    def batch(self, recipe: Recipe, start: int) -> Batch:
        stored = self.stored(recipe)
        return Batch(
            *recipe.apply(stored),
            groups=self.groups,
            weights=stored[recipe.weights.position] if recipe.weights else None,
            counts=stored[recipe.counts.position].astype(np.int64) if recipe.counts else None,
            lines=self.lines,
            labels=self.labels,
            rows=slice(start, start + len(self.groups)),
        )

    def labels(self) -> pl.Series:
        return labels_of(self.chunk, self.chosen, self.first_row)

    def cells(self, column: str) -> pl.Series:
        return self.table.cells(self.chunk, column).filter(self.chosen)


def chunk_rows(table: TidyTable, masks: Sequence[Mask], group_of_code: Ints) -> list[ChunkRows]:
    pieces, first_row = [], 1
    for chunk, chosen in zip(table.chunks, masks, strict=True):
        if chosen.any():
            pieces.append(ChunkRows(table, chunk, chosen, group_of_code[chunk.groups[chosen]], first_row))
        first_row += len(chosen)
    return pieces


def loaders(pieces: Sequence[Piece], recipe: Recipe, task: str) -> Iterator[Callable[[], Batch]]:
    start = 0
    for piece in track(pieces, task, len(pieces)):
        yield partial(piece.batch, recipe, start)
        start += len(piece.groups)


def labels_of(chunk: Chunk, chosen: Mask, first_row: int) -> pl.Series:
    """A row without a label goes by its number."""
    numbers = pl.Series("label", np.flatnonzero(chosen) + first_row)
    if chunk.labels is None:
        return numbers
    labels = chunk.labels.get().filter(chosen).str.strip_chars().alias("label")
    is_labelled = labels.fill_null("") != ""
    return labels if is_labelled.all() else labels.zip_with(is_labelled, numbers.cast(pl.String))


def clean_labels(labels: pl.Series) -> tuple[str, ...]:
    return tuple(map(clean, map(str, labels.to_list())))


def check_length(label: str, source: str) -> None:
    if len(label) > limits.LABEL_LENGTH:
        raise InputError(
            f'{source}: "{label[:40]}…" has {len(label)} characters, and the limit for a name is '
            f"{limits.LABEL_LENGTH}. Shorten it, or choose other labels with --id."
        )
