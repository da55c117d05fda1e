"""The pieces of a dataset, from which its rows are prepared anew on each pass, so that memory stays flat."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..common.progress import track
from ..tidy import BLANK, Chunk, TidyTable
from .recipe import Recipe
from .rows import Rows


class Piece(Protocol):
    """A few thousand rows of a dataset."""

    @property
    def groups(self) -> Ints: ...

    @property
    def unpooled(self) -> Ints:
        """The table's own codes of the groups."""

    @property
    def lines(self) -> Ints: ...

    def rows(self, recipe: Recipe, places: Ints) -> Rows: ...

    def subset(self, wanted: Mask) -> "Piece": ...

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
    def unpooled(self) -> Ints:
        return self.chunk.groups[self.chosen]

    @property
    def lines(self) -> Ints:
        return self.chunk.lines[self.chosen]

    @property
    def below(self) -> Mask | None:
        """The cells of these rows that are written "<L", if the chunk has any."""
        return self.chunk.below.get().compress(self.chosen, axis=1) if self.chunk.below else None

    @property
    def written(self) -> Floats:
        """The chunk's values for these rows, with L for a cell "<L"."""
        values = self.chunk.values.get()
        return values if len(self.groups) == len(self.chosen) else values.compress(self.chosen, axis=1)

    def stored(self, recipe: Recipe) -> Floats:
        return recipe.substituted(self.written, self.below)

    def rows(self, recipe: Recipe, places: Ints) -> Rows:
        stored = self.stored(recipe)
        rows = recipe.apply(stored, self.groups)
        return replace(rows, lines=self.lines, places=places, labels=self.labels)

    def subset(self, wanted: Mask) -> "ChunkRows":
        chosen = self.chosen.copy()
        chosen[self.chosen] = wanted
        return replace(self, chosen=chosen, groups=self.groups[wanted])

    def labels(self) -> pl.Series:
        return labels_of(self.table, self.chunk, self.chosen, self.first_row)

    def cells(self, column: str) -> pl.Series:
        return self.table.cells(self.chunk, column).filter(self.chosen)


def chunk_rows(table: TidyTable, masks: Sequence[Mask], group_of_code: Ints) -> list[ChunkRows]:
    pieces, first_row = [], 1
    for chunk, chosen in zip(table.chunks, masks, strict=True):
        if chosen.any():
            pieces.append(ChunkRows(table, chunk, chosen, group_of_code[chunk.groups[chosen]], first_row))
        first_row += len(chosen)
    return pieces


def numbered_within(pieces: Sequence[Piece], codes: Ints) -> Ints:
    """For each row, the group within which its code names one unit, such as a tank.

    Codes that recur across the groups were given afresh in each, and so in each member of a pool. Any others
    name the same unit wherever they stand.
    """
    groups = np.concatenate([piece.groups for piece in pieces])
    group_of_code = np.zeros(codes.max() + 2, groups.dtype)
    group_of_code[codes] = groups
    recur = ((group_of_code[codes] != groups) & (codes != BLANK)).any()
    return np.concatenate([piece.unpooled for piece in pieces]) if recur else groups


def loaders(
    pieces: Sequence[Piece], recipe: Recipe, task: str, only: Mask | None = None
) -> Iterator[Callable[[], Rows]]:
    """only marks the rows that are wanted, among those of all the pieces."""
    start = 0
    for piece in track(pieces, task, len(pieces)):
        places = np.arange(start, start + len(piece.groups))
        start += len(places)
        if only is None:
            yield partial(piece.rows, recipe, places)
        elif (wanted := only[start - len(places) : start]).any():
            yield partial(piece.subset(wanted).rows, recipe, places[wanted])


def labels_of(table: TidyTable, chunk: Chunk, chosen: Mask, first_row: int) -> pl.Series:
    """A row without a label goes by its frame's index, or else by its number."""
    if table.numbering.index is None:
        numbers = pl.Series("label", np.flatnonzero(chosen) + first_row)
    else:
        numbers = pl.Series("label", table.numbering.of(chunk.lines[chosen]))
    if chunk.labels is None:
        return numbers
    labels = chunk.labels.get().filter(chosen).str.strip_chars().alias("label")
    is_labelled = labels.fill_null("") != ""
    return labels if is_labelled.all() else labels.zip_with(is_labelled, numbers.cast(pl.String))
