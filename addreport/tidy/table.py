"""One pass over a source, which leaves its used columns as numbers."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Block, Source
from .categories import BLANK, Categories
from .columns import Kind
from .numbers import NumberReader
from .roles import Roles
from .spellings import as_text, names_a_summary
from .store import Kept, Store

# A column of notes may hold this many numbers.
_A_FEW = 20


@dataclass(frozen=True)
class Chunk:
    lines: Ints
    groups: Ints
    # A row for each column. Qualitative columns hold codes, and NaN is a missing value.
    values: Kept[Floats]
    labels: Kept[pl.Series] | None
    # How surely each row calls itself a total or a mean, outside the group column.
    titles: Ints


@dataclass(frozen=True)
class Table:
    chunks: list[Chunk]
    position: dict[str, int]
    gaps: Ints
    rows: int
    groups: Categories | None
    categories: dict[str, Categories]
    # Lines of units, notes and repeated names; and columns that turned out to hold text.
    skipped_lines: list[int]
    late_text: list[str]


def read_table(source: Source, roles: Roles, options: DataOptions) -> Table:
    numeric = [name for name in roles.variables if name not in roles.qualitative]
    numeric += [*roles.supplementary, *filter(None, [roles.weights])]
    reader = NumberReader(source, numeric, options)
    groups = Categories(source, roles.group, options, is_group=True) if roles.group else None
    categories = {
        name: Categories(source, name, options, is_group=False) for name in sorted(roles.qualitative)
    }
    position = {name: j for j, name in enumerate([*numeric, *categories])}
    # A column that starts blank may still prove to be notes.
    undecided = np.array([not roles.chosen and roles.kinds[name] is Kind.EMPTY for name in numeric], bool)
    faults: dict[int, InputError] = {}
    strays, gaps = np.zeros(len(numeric), int), np.zeros(len(position), int)
    store, chunks, skipped = Store(in_memory=source.in_memory), [], []

    def add(block: Block) -> None:
        values, stray = reader.read(block)
        is_head = block is source.head
        if (unwanted := _not_individuals(block, values, stray, numeric, roles, is_head)).any():
            is_blank = block.cells.filter(unwanted).select(pl.all_horizontal(_blank(pl.all()))).to_series()
            skipped.extend(block.lines[unwanted][~is_blank.to_numpy()].tolist())
            block = Block(block.lines[~unwanted], block.cells.filter(~unwanted))
            values, stray = values[:, ~unwanted], None if stray is None else stray[:, ~unwanted]
        if stray is not None:
            strays[:] += stray.sum(1)
            for i, j in zip(*np.nonzero((stray & (stray.cumsum(1) == 1)).T), strict=True):
                faults.setdefault(j, _stray_cell(source, block, int(i), numeric[j]))
                if not undecided[j]:
                    raise faults[j]
        if categories:
            codes = np.array([column.encode(block) for column in categories.values()])
            values = np.vstack([values, np.where(codes == BLANK, np.nan, codes)])
        if np.isnan(values.sum()):
            gaps[:] += np.isnan(values).sum(1)
        labels = as_text(block.cells[roles.label]) if roles.label else None
        chunks.append(
            Chunk(
                block.lines,
                groups.encode(block) if groups else np.full(len(block.lines), BLANK, np.int16),
                store.keep(values, values.nbytes),
                None if labels is None else store.keep(labels, 16 * len(labels)),
                _titles(block, roles),
            )
        )

    add(source.head)
    for block in source.rest(reader.hint()):
        add(block)
    rows = sum(len(chunk.lines) for chunk in chunks)
    for j, fault in faults.items():
        if rows - gaps[j] > min(strays[j], _A_FEW):
            raise fault
    return Table(chunks, position, gaps, rows, groups, categories, skipped, [numeric[j] for j in faults])


def _blank(cells: pl.Expr) -> pl.Expr:
    return cells.cast(pl.String).str.strip_chars().fill_null("") == ""


def _titles(block: Block, roles: Roles) -> Ints:
    titles: Ints = np.zeros(len(block.lines), dtype=np.int8)
    for name in {roles.label or roles.group, block.cells.columns[0]} - {roles.group}:
        if name and block.cells[name].dtype == pl.String:
            titles = np.maximum(titles, names_a_summary(block.cells[name]))
    return titles


def _not_individuals(
    block: Block, values: Floats, stray: Mask | None, numeric: list[str], roles: Roles, is_head: bool
) -> Mask:
    """Blank rows, and rows of units, notes, repeated names, or totals headed in a numeric column."""
    unwanted = np.zeros(len(block.lines), dtype=bool)
    bare = np.isnan(values[0]) if numeric else ~unwanted
    if bare.any():
        bare[bare] = np.isnan(values[:, bare]).all(0)
        cells = block.cells.filter(bare)
        filled = cells.select(pl.sum_horizontal(~_blank(pl.all()))).to_series().to_numpy()
        unwanted[bare] = filled <= (1 if block.cells.width > 2 and numeric else 0)
    if roles.group is None and roles.label:
        # A new sample that has a label is never passed over.
        labels = as_text(block.cells[roles.label]).fill_null("").str.strip_chars()
        unwanted[:] = bare & labels.is_in(["", roles.label]).to_numpy()
        return unwanted
    if stray is None:
        return unwanted
    groups = as_text(block.cells[roles.group]).fill_null("").str.strip_chars(" -") if roles.group else None
    # The first such row that is an individual stops the run, so a few are enough to look at.
    for i in np.flatnonzero(stray.any(0))[:1000].tolist():
        words = {numeric[j]: str(block.cells[i, numeric[j]]).strip() for j in np.flatnonzero(stray[:, i])}
        is_first = next(iter(words)) == block.cells.columns[0]
        is_total = is_first and len(words) == 1 and bool(names_a_summary(pl.Series(list(words.values()))))
        is_names = all(name.casefold() == word.casefold() for name, word in words.items())
        # Units stand above the first numbers, and notes anywhere. Neither belongs to a group.
        on_top = is_head and bare[: i + 1].all() and (groups is None or (groups == groups[i]).sum() == 1)
        is_note = on_top or (groups is not None and not groups[i])
        censored = any(word[0] in "<>≤≥" for word in words.values())
        unwanted[i] |= is_total or (bare[i] and (is_names or (is_note and not censored)))
    return unwanted


def _stray_cell(source: Source, block: Block, row: int, column: str) -> InputError:
    cell = str(block.cells[row, column]).strip()[:80]
    lacks_names = source.files and re.fullmatch("V[0-9]+", column)
    return InputError(
        f'{source.place(block.lines[row], column)}: "{cell}" is not a number like the others. '
        "Correct it, declare it with --missing, or leave the column out with --drop."
        + " If that is the row of column names, give it with --header."
        * bool(lacks_names)
    )
