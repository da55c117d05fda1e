"""What tidying takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import Struct

from ..common.arrays import Floats, Ints, Mask
from ..common.text import clean
from ..read.cell_text import as_text
from .cells.categories import Categories
from .cells.number_forms import DecimalMark
from .cells.times import TimeFormat
from .decisions import ROWS_NAMED, Decision, Reason
from .store import Kept


class Wanted(Struct, frozen=True):
    """The columns that later stages name, as the file spells them."""

    # Filters look at these, which keep whatever part they have.
    consulted: tuple[str, ...] = ()
    # Covariates: read like variables, but not analysed.
    measured: tuple[str, ...] = ()
    # Clusters, blocks and units to average over: only their text matters.
    factors: tuple[str, ...] = ()
    counts: str | None = None
    # Principal components will be analysed, which allows more variables.
    reduced: bool = False
    # Titles such as "blank", in lower case, that a filter names. Their rows are left for it to find.
    controls: frozenset[str] = frozenset()


class Chunk(Struct, frozen=True):
    lines: Ints
    groups: Ints
    # A row for each column. Qualitative columns hold codes, and NaN is a missing value.
    values: Kept[Floats]
    labels: Kept[pl.Series] | None
    # Shaped like values: the cells written "<L", whose value is L. None if there are none.
    below: Kept[Mask] | None
    others: Mapping[str, Kept[pl.Series]]


class TidyTable(Struct, frozen=True):
    """The individuals and new samples of a source, and the account of all else in it."""

    name: str
    files: tuple[Path, ...]
    line_word: str
    place: Callable[[int, str], str]
    columns: tuple[str, ...]
    used: frozenset[str]
    rows_read: int
    chunks: Sequence[Chunk]
    # For each column that was read as numbers or codes, its row in the chunks' values.
    position: Mapping[str, int]
    gaps: Ints
    groups: Categories | None
    group_columns: tuple[str, ...]
    categories: Mapping[str, Categories]
    times: Mapping[str, TimeFormat]
    variables: tuple[str, ...]
    supplementary: tuple[str, ...]
    weights: str | None
    counts: str | None
    label: str | None
    # Unanalysed columns that could be clusters or blocks.
    factors: tuple[str, ...]
    display_names: Mapping[str, str]
    decimal: DecimalMark | None
    # The units that the cells of some columns carry.
    units: Mapping[str, str]
    value_labels: Mapping[str, Mapping[str, str]]
    decisions: tuple[Decision, ...]

    @property
    def rows(self) -> int:
        return sum(len(chunk.lines) for chunk in self.chunks)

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
