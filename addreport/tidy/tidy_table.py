"""What tidying takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..common.text import clean
from ..read.cell_text import as_text
from ..read.numbering import Numbering
from .cells.categories import Categories
from .cells.number_forms import DecimalMark
from .cells.times import TimeFormat
from .decisions import ROWS_NAMED, Decision, Guess, Reason
from .store import Kept, Store


class Wanted(Struct, frozen=True):
    """The columns that later stages name, as the file spells them."""

    # Filters look at these, which keep whatever part they have.
    consulted: tuple[str, ...] = ()
    # Covariates: read like variables, but not analysed.
    measured: tuple[str, ...] = ()
    # Clusters, blocks and units to average over: only their text matters.
    factors: tuple[str, ...] = ()
    counts: str | None = None
    # Titles such as "blank", in lower case, that a filter names. Their rows are left for it to find.
    controls: frozenset[str] = frozenset()


class Extent(Struct, frozen=True):
    """For each column: its least and greatest value, and how many it lacks."""

    lows: Floats
    highs: Floats
    gaps: Ints

    @classmethod
    def of(cls, values: Floats) -> "Extent":
        lows = values.min(1, initial=np.inf)
        # Allowing for gaps would add a fifth to the analysis of a large array.
        if not np.isnan(lows).any():
            return cls(lows, values.max(1, initial=-np.inf), np.zeros(len(values), dtype=int))
        lows, highs = np.fmin.reduce(values, 1, initial=np.inf), np.fmax.reduce(values, 1, initial=-np.inf)
        return cls(lows, highs, np.count_nonzero(np.isnan(values), axis=1))

    @classmethod
    def joined(cls, parts: Sequence["Extent"]) -> "Extent":
        lows, highs = np.min([part.lows for part in parts], 0), np.max([part.highs for part in parts], 0)
        return cls(lows, highs, np.sum([part.gaps for part in parts], 0))


class Chunk(Struct, frozen=True):
    """Consecutive rows. Whatever is large is fetched from the store when it is wanted."""

    lines: Ints
    groups: Ints
    # A row for each column. Qualitative columns hold codes, and NaN is a missing value.
    values: Kept[Floats]
    extent: Extent
    labels: Kept[pl.Series] | None
    # Shaped like values: the cells written "<L", whose value is L. None if there are none.
    below: Kept[Mask] | None
    others: Mapping[str, Kept[pl.Series]]

    def only(self, rows: Mask, store: Store) -> "Chunk":
        values = self.values.get()[:, rows]
        return Chunk(
            lines=self.lines[rows],
            groups=self.groups[rows],
            values=store.keep_array(values),
            extent=Extent.of(values),
            labels=self.labels and store.keep_cells(self.labels.get().filter(rows)),
            below=self.below and store.keep_array(self.below.get()[:, rows]),
            others={name: store.keep_cells(cells.get().filter(rows)) for name, cells in self.others.items()},
        )


class TidyTable(Struct, frozen=True, dict=True):
    """The individuals and new samples of a source, and the account of all else in it."""

    name: str
    files: tuple[Path, ...]
    sheets: Mapping[str, bool]
    numbering: Numbering
    place: Callable[[int, str], str]
    columns: tuple[str, ...]
    used: frozenset[str]
    rows_read: int
    chunks: Sequence[Chunk]
    # For each column that was read as numbers or codes, its row in the chunks' values.
    position: Mapping[str, int]
    groups: Categories | None
    group_columns: tuple[str, ...]
    # By code, where a table in memory has something else than text for a group, such as an integer.
    group_values: Mapping[int, Any]
    categories: Mapping[str, Categories]
    times: Mapping[str, TimeFormat]
    variables: tuple[str, ...]
    supplementary: tuple[str, ...]
    weights: str | None
    counts: str | None
    label: str | None
    # Unanalysed columns that could be clusters or blocks, each with any reason why it is no measurement.
    factors: Mapping[str, Guess | None]
    display_names: Mapping[str, str]
    decimal: DecimalMark | None
    # The units that the cells of some columns carry, or that a row under the header gives.
    units: Mapping[str, str]
    value_labels: Mapping[str, Mapping[str, str]]
    decisions: tuple[Decision, ...] = ()

    @property
    def rows(self) -> int:
        return sum(len(chunk.lines) for chunk in self.chunks)

    @cached_property
    def extent(self) -> Extent:
        return Extent.joined([chunk.extent for chunk in self.chunks])

    @property
    def gaps(self) -> Ints:
        return self.extent.gaps

    @property
    def lines(self) -> Ints:
        return np.concatenate([chunk.lines for chunk in self.chunks])

    @property
    def group_names(self) -> list[str]:
        """By code."""
        return self.groups.names() if self.groups else []

    @property
    def group_codes(self) -> Ints:
        return np.concatenate([chunk.groups for chunk in self.chunks])

    @property
    def labels(self) -> pl.Series:
        """Only if there is a column of labels."""
        return pl.concat([chunk.labels.get() for chunk in self.chunks if chunk.labels]).fill_null("")

    def values(self, columns: Sequence[str]) -> Floats:
        """Some columns of the whole table."""
        positions = [self.position[name] for name in columns]
        return np.hstack([chunk.values.get()[positions] for chunk in self.chunks])

    def text(self, column: str) -> pl.Series:
        return pl.concat([self.cells(chunk, column) for chunk in self.chunks])

    def without(self, lines: Ints) -> "TidyTable":
        store, chunks = Store(in_memory=False), []
        for chunk in self.chunks:
            stays = ~np.isin(chunk.lines, lines)
            chunks.append(chunk if stays.all() else chunk.only(stays, store))
        return replace(self, chunks=chunks)

    def with_factor(self, column: str, guess: Guess) -> "TidyTable":
        """Also keeps the cells of a column that was read as numbers."""
        store, chunks = Store(in_memory=False), []
        for chunk in self.chunks:
            cells = store.keep_cells(pl.Series(column, chunk.values.get()[self.position[column]]))
            chunks.append(replace(chunk, others={column: cells, **chunk.others}))
        return replace(self, chunks=chunks, factors={**self.factors, column: guess})

    def cells(self, chunk: Chunk, column: str) -> pl.Series:
        """The text of a factor, or of a column that a filter consults."""
        cells, labels = as_text(chunk.others[column].get()), self.value_labels.get(column)
        return cells.replace(labels) if labels else cells


def about_rows(reason: Reason, chunks: Sequence[Chunk], masks: Sequence[Mask]) -> list[Decision]:
    lines: list[int] = []
    labels: list[str] = []
    for chunk, rows in zip(chunks, masks, strict=True):
        first = np.flatnonzero(rows)[: ROWS_NAMED - len(lines)]
        lines += chunk.lines[first].tolist()
        if chunk.labels and first.size:
            labels += [clean(label or "")[:40] for label in chunk.labels.get().gather(first)]
    count = sum(int(rows.sum()) for rows in masks)
    return [Decision(reason, tuple(labels), count, tuple(lines))] if count else []
