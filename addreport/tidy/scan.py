"""One pass over a source, which leaves its used columns as numbers."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..options import DataOptions
from ..read.cell_text import as_text
from ..read.source import Block
from .cells.categories import BLANK, Categories
from .cells.missing import blank_out
from .cells.number_forms import DecimalMark
from .cells.number_reader import NumberReader
from .columns.group_column import group_cells
from .columns.roles import Roles
from .decisions import Decision
from .first_rows import Head, rows_of
from .rows.lines import LineSet
from .rows.notes import NoteFinder
from .store import Kept, Store
from .tidy_table import Chunk, TidyTable, Wanted

# Longer tables were written by programs, which add no totals, and in them a code weighs nothing.
HAND_MADE_ROWS = 100_000
# The faults that are remembered in one column, since some may go with rows that are removed.
_MOST_EXAMINED = 1000


class Extent(Struct, frozen=True):
    """For each column: its least and greatest value, and how many it lacks."""

    lows: Floats
    highs: Floats
    gaps: Ints

    @classmethod
    def of(cls, values: Floats) -> "Extent":
        lows = values.min(1, initial=np.inf)
        if not np.isnan(lows).any():
            return cls(lows, values.max(1, initial=-np.inf), np.zeros(len(values), dtype=int))
        lows, highs = np.fmin.reduce(values, 1, initial=np.inf), np.fmax.reduce(values, 1, initial=-np.inf)
        return cls(lows, highs, np.isnan(values).sum(1, dtype=np.int32))

    @classmethod
    def joined(cls, parts: Sequence["Extent"]) -> "Extent":
        lows, highs = np.min([part.lows for part in parts], 0), np.max([part.highs for part in parts], 0)
        return cls(lows, highs, np.sum([part.gaps for part in parts], 0))


class Scan:
    def __init__(
        self,
        head: Head,
        roles: Roles,
        options: DataOptions,
        numeric: Sequence[str],
        carried: Sequence[str],
        usual_mark: DecimalMark | None = None,
        *,
        keeps_labelled: bool = False,
    ) -> None:
        """The columns in numeric become numbers, and those in carried are kept as they are."""
        self.source, self.roles, self.numeric = head.source, roles, list(numeric)
        self._head, self._options, self._carried = head, options, list(dict.fromkeys(carried))
        self.reader = NumberReader(self.source, numeric, roles.times, options, usual_mark)
        self._dropped = LineSet.parse(options.drop_rows, "--drop-rows")
        self.kept_lines = LineSet.parse(options.keep_rows, "--keep-rows")
        group_column = " × ".join(roles.groups)
        self.groups = Categories(self.source, group_column, options, is_group=True) if roles.groups else None
        self.categories = {
            name: Categories(self.source, name, options, is_group=False) for name in sorted(roles.qualitative)
        }
        self.position = {name: j for j, name in enumerate([*numeric, *self.categories])}
        self._store = Store(in_memory=self.source.in_memory)
        self.chunks: list[Chunk] = []
        self._extents: list[Extent] = []
        self.rows_read = 0
        self.skipped: list[int] = []
        self._note_finder = NoteFinder(head, roles, self.numeric, self.kept_lines, keeps_labelled)
        self.notes = self._note_finder.notes
        # For each column, the lines and text of its first cells that are not numbers.
        self.strays: dict[str, dict[int, str]] = {}
        self.unmatched_labels: dict[int, str] = {}
        # In a hand-made table, each chunk's cells of the columns where a summary would have its title.
        self.title_cells: dict[str, list[pl.Series]] = {
            name: []
            for name in filter(None, [*head.title_columns, roles.label])
            if head.block.cells[name].dtype == pl.String and (name not in roles.groups or name == roles.label)
        }

    def run(self) -> None:
        self.skipped += np.setdiff1d(self.source.head.lines, self._head.block.lines).tolist()
        self._add(self._head.block)
        needed = {*self.position, *self._carried, *self.roles.groups, *self.title_cells, self.roles.label}
        last = int(self.source.head.lines[-1])
        for block in self.source.rest(self.reader.hint(frozenset(self._head.columns.keys() - needed))):
            last = int(block.lines.max(initial=last))
            if (dropped := self._dropped.holds(block.lines)).any():
                self.skipped += block.lines[dropped].tolist()
                block = rows_of(block, ~dropped)
            if len(block.lines):
                self._add(block)
        if self._options.long:
            self._dropped.refuse_unmatched(np.array(self.skipped, dtype=int), self.source)
        for named in (self._dropped, self.kept_lines):
            named.refuse_past(last, self.source)
        self.extent = Extent.joined(self._extents)
        self.rows_read = self.rows + len(self.skipped) + len(self.notes)

    @property
    def rows(self) -> int:
        return sum(len(chunk.lines) for chunk in self.chunks)

    @property
    def lines(self) -> Ints:
        return np.concatenate([chunk.lines for chunk in self.chunks])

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

    def remove(self, lines: Ints) -> None:
        """Takes rows out of the chunks, and forgets their faults."""
        for k, chunk in enumerate(self.chunks):
            if (rows := np.isin(chunk.lines, lines)).any():
                for faults in (*self.strays.values(), self.unmatched_labels):
                    for line in chunk.lines[rows].tolist():
                        faults.pop(line, None)
                values = chunk.values.get()[:, ~rows]
                self._extents[k] = Extent.of(values)
                self.chunks[k] = Chunk(
                    chunk.lines[~rows],
                    chunk.groups[~rows],
                    self._store.keep(values, values.nbytes),
                    chunk.labels and self._keep(chunk.labels.get().filter(~rows)),
                    chunk.below and self._store.keep(chunk.below.get()[:, ~rows], values.size),
                    {name: self._keep(cells.get().filter(~rows)) for name, cells in chunk.others.items()},
                )
                for parts in self.title_cells.values():
                    if k < len(parts):
                        parts[k] = parts[k].filter(~rows)
        self.extent = Extent.joined(self._extents)

    def carry(self, name: str) -> None:
        """Keeps a numeric column's cells too, as a possible factor."""
        for k, chunk in enumerate(self.chunks):
            cells = self._keep(pl.Series(name, chunk.values.get()[self.position[name]]))
            self.chunks[k] = replace(chunk, others={name: cells, **chunk.others})

    def as_table(
        self,
        roles: Roles,
        wanted: Wanted,
        columns: Sequence[str],
        factors: Sequence[str],
        decisions: Sequence[Decision],
    ) -> TidyTable:
        source = self.source
        parts = [
            *roles.groups,
            roles.label,
            roles.weights,
            roles.counts,
            *roles.variables,
            *roles.supplementary,
        ]
        return TidyTable(
            name=source.name,
            files=source.files,
            line_word=source.line_word,
            place=source.place,
            columns=tuple(columns),
            used=frozenset(filter(None, [*parts, *wanted.measured, *wanted.factors])),
            rows_read=self.rows_read,
            chunks=self.chunks,
            position=self.position,
            gaps=self.extent.gaps,
            groups=self.groups,
            group_columns=tuple(roles.groups),
            categories=self.categories,
            times=roles.times,
            variables=tuple(roles.variables),
            supplementary=tuple(roles.supplementary),
            weights=roles.weights,
            counts=roles.counts,
            label=roles.label,
            factors=tuple(factors),
            display_names=dict(source.variable_labels),
            decimal=self.reader.decimal,
            units={name: unit for name, unit in self.reader.units.items() if unit},
            value_labels=dict(source.value_labels),
            decisions=tuple(decisions),
        )

    def _keep(self, cells: pl.Series) -> Kept[pl.Series]:
        return self._store.keep(cells, 16 * len(cells))

    def _add(self, block: Block) -> None:
        numbers = self.reader.read(block)
        blank_out(numbers.values, self.numeric, self._options.missing)
        if (unwanted := self._note_finder.not_individuals(block, numbers)).any():
            block, numbers = rows_of(block, ~unwanted), numbers.of_rows(~unwanted)
        values, below, roles = numbers.values, numbers.below, self.roles
        if numbers.stray is not None:
            self._note_strays(block, numbers.stray)
        if self.categories:
            codes = np.array([column.encode(block.cells[name]) for name, column in self.categories.items()])
            values = np.vstack([values, np.where(codes == BLANK, np.nan, codes)])
            below = None if below is None else np.vstack([below, np.zeros(codes.shape, dtype=bool)])
        labels = self._keep(self.source.categories(block.cells[roles.label])) if roles.label else None
        chunk = Chunk(
            block.lines,
            self._encode_groups(block),
            self._store.keep(values, values.nbytes),
            labels,
            None if below is None else self._store.keep(below, below.size),
            {
                name: labels if labels and name == roles.label else self._keep(block.cells[name])
                for name in self._carried
            },
        )
        self.chunks.append(chunk)
        self._extents.append(Extent.of(values))
        if self.rows <= HAND_MADE_ROWS:
            for name, parts in self.title_cells.items():
                parts.append(as_text(block.cells[name]))

    def _encode_groups(self, block: Block) -> Ints:
        if not self.groups:
            return np.full(len(block.lines), BLANK, np.int16)
        pattern = self._options.group_from_label
        cells = group_cells(self.source, block.cells, self.roles.groups, pattern)
        for i in cells.is_null().arg_true()[:_MOST_EXAMINED] if pattern else ():
            self.unmatched_labels[int(block.lines[i])] = str(block.cells[i, self.roles.groups[0]] or "")
        return self.groups.encode(cells)

    def _note_strays(self, block: Block, stray: Mask) -> None:
        for j in np.flatnonzero(stray.any(1)).tolist():
            cells = self.strays.setdefault(self.numeric[j], {})
            rows = np.flatnonzero(stray[j])[: _MOST_EXAMINED + 1 - len(cells)]
            texts = as_text(block.cells[self.numeric[j]].gather(rows)).str.strip_chars()
            cells.update(zip(block.lines[rows].tolist(), texts, strict=True))
