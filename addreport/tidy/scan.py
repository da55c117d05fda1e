"""One pass over a source, which leaves its used columns as numbers and notes what is amiss."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Ints
from ..common.questions import Question
from ..options import DataOptions
from ..read.source import Block, Source
from .cells.categories import BLANK, Categories
from .cells.missing import blank_out, missing_codes
from .cells.number_forms import DecimalMark
from .cells.number_reader import MOST_FAULTS, NumberReader
from .columns.group_column import group_cells
from .columns.roles import Roles
from .decisions import Guess
from .first_rows import Head, Kind
from .rows.lines import LineSet
from .rows.notes import NoteFinder, NoteKind
from .rows.unit_rows import UnitRows, merged
from .store import Store
from .tidy_table import Chunk, Extent, TidyTable

# Longer tables were written by programs, which add no totals, and in them a code weighs nothing.
HAND_MADE_ROWS = 100_000


class Scan(Struct, frozen=True):
    """The table under its first roles, and what the pass saw that the table does not show."""

    head: Head
    roles: Roles
    table: TidyTable
    # By line: the rows that --drop-rows names, and those without a number that are not individuals.
    skipped: Sequence[int]
    notes: Mapping[int, NoteKind]
    unit_rows: UnitRows
    # For each column, the lines and text of its first cells that are not numbers.
    strays: Mapping[str, Mapping[int, str]]
    unmatched_labels: Mapping[int, str]
    doubtful_marks: Mapping[str, Question]
    # The columns whose cells carry more than a number.
    with_errors: Collection[str]
    with_units: Collection[str]

    @property
    def source(self) -> Source:
        return self.head.source

    def without(self, lines: Ints) -> "Scan":
        """The faults of these rows go with them."""
        gone = set(lines.tolist())

        def remaining(faults: Mapping[int, str]) -> dict[int, str]:
            return {line: text for line, text in faults.items() if line not in gone}

        return replace(
            self,
            table=self.table.without(lines),
            strays={name: remaining(cells) for name, cells in self.strays.items()},
            unmatched_labels=remaining(self.unmatched_labels),
        )


class Scanner:
    def __init__(
        self,
        head: Head,
        roles: Roles,
        options: DataOptions,
        factors: Mapping[str, Guess | None],
        *,
        consulted: Sequence[str] = (),
        usual_mark: DecimalMark | None = None,
        keeps_labelled: bool = False,
    ) -> None:
        """The cells of factors are kept as they are. Those that a filter consults are kept both ways."""
        source = head.source
        self._head, self._source, self._roles, self._options = head, source, roles, options
        self._factors = factors
        compared = [name for name in consulted if head.columns[name].kind is not Kind.TEXT]
        numeric = [
            name for name in dict.fromkeys([*roles.numeric, *compared]) if name not in roles.qualitative
        ]
        self._numeric = numeric
        self._carried, self._titles = [*factors, *consulted], title_columns(head, roles)
        self._rows = 0
        self._numbers = NumberReader(source, numeric, roles.times, options, usual_mark)
        self._missing_codes = missing_codes(options.missing, list(head.columns))
        self._dropped = LineSet.parse(options.drop_rows, "--drop-rows")
        self._kept = LineSet.parse(options.keep_rows, "--keep-rows")
        group_column = " × ".join(roles.groups)
        self._groups = Categories(source, group_column, options, is_group=True) if roles.groups else None
        self._categories = {
            name: Categories(source, name, options, is_group=False) for name in sorted(roles.qualitative)
        }
        self._note_finder = NoteFinder(head, roles, numeric, self._kept, keeps_labelled)
        self._store = Store(in_memory=source.in_memory)
        self._unmatched_labels: dict[int, str] = {}
        self._group_values: dict[int, Any] = {}

    def run(self) -> Scan:
        head, source, roles = self._head, self._source, self._roles
        skipped = np.setdiff1d(source.head.lines, head.block.lines).tolist()
        chunks, last = [self._chunk(head.block)], int(source.head.lines[-1])
        needed = {
            *self._numeric,
            *self._categories,
            *self._carried,
            *self._titles,
            *roles.groups,
            roles.label,
        }
        for block in source.rest(self._numbers.hint(frozenset(head.columns.keys() - needed))):
            last = int(block.lines.max(initial=last))
            if (dropped := self._dropped.holds(block.lines)).any():
                skipped += block.lines[dropped].tolist()
                block = block.only(~dropped)
            if len(block.lines):
                chunks.append(self._chunk(block))
        if self._options.long:
            self._dropped.refuse_unmatched(np.array(skipped, dtype=int), source)
        for named in (self._dropped, self._kept):
            named.refuse_past(last, source)
        notes = self._note_finder.notes
        return Scan(
            head,
            roles,
            self._table(chunks, passed_over=len(skipped) + len(notes)),
            skipped=skipped,
            notes=notes,
            unit_rows=self._note_finder.unit_rows,
            strays=self._numbers.strays,
            unmatched_labels=self._unmatched_labels,
            doubtful_marks=self._numbers.doubts,
            with_errors=self._numbers.with_errors,
            with_units=self._numbers.units,
        )

    def _chunk(self, block: Block) -> Chunk:
        values, below = self._numbers.read(block, self._head.spelled if block is self._head.block else None)
        blank_out(values, self._numeric, self._missing_codes)
        if (unwanted := self._note_finder.not_individuals(block, values, self._numbers.strays)).any():
            self._numbers.forget(block.lines[unwanted])
            block, values = block.only(~unwanted), values[:, ~unwanted]
            below = None if below is None else below[:, ~unwanted]
        if self._categories:
            codes = np.array([column.encode(block.cells[name]) for name, column in self._categories.items()])
            values = np.vstack([values, np.where(codes == BLANK, np.nan, codes)])
            below = None if below is None else np.vstack([below, np.zeros(codes.shape, dtype=bool)])
        store, label = self._store, self._roles.label
        labels = store.keep_cells(self._source.categories(block.cells[label])) if label else None
        self._rows += len(block.lines)
        titles = self._titles if self._rows <= HAND_MADE_ROWS else []
        return Chunk(
            lines=block.lines,
            groups=self._encode_groups(block),
            values=store.keep_array(values),
            extent=Extent.of(values),
            labels=labels,
            below=None if below is None else store.keep_array(below),
            others={
                name: labels if labels and name == label else store.keep_cells(block.cells[name])
                for name in dict.fromkeys([*self._carried, *titles])
            },
        )

    def _encode_groups(self, block: Block) -> Ints:
        if not self._groups:
            return np.full(len(block.lines), BLANK, np.int16)
        pattern, columns = self._options.group_from_label, self._roles.groups
        cells = group_cells(self._source, block.cells, columns, pattern)
        for i in cells.is_null().arg_true()[:MOST_FAULTS] if pattern else ():
            self._unmatched_labels[int(block.lines[i])] = str(block.cells[i, columns[0]] or "")
        known, codes = len(self._groups.spellings), self._groups.encode(cells)
        for code in range(known, len(self._groups.spellings)) if len(columns) == 1 and not pattern else ():
            value = self._source.as_given(int(block.lines[np.argmax(codes == code)]), columns[0])
            if not isinstance(value, str | bytes | None):
                self._group_values[code] = value
        return codes

    def _table(self, chunks: Sequence[Chunk], passed_over: int) -> TidyTable:
        source, roles = self._source, self._roles
        return TidyTable(
            name=source.name,
            files=source.files,
            sheets=source.sheets,
            numbering=source.numbering,
            place=source.place,
            columns=(*self._head.columns, *source.unusable),
            used=roles.used,
            rows_read=sum(len(chunk.lines) for chunk in chunks) + passed_over,
            chunks=chunks,
            position={name: j for j, name in enumerate([*self._numeric, *self._categories])},
            groups=self._groups,
            group_columns=tuple(roles.groups),
            group_values=self._group_values,
            categories=self._categories,
            times=roles.times,
            variables=tuple(roles.variables),
            supplementary=tuple(roles.supplementary),
            weights=roles.weights,
            counts=roles.counts,
            label=roles.label,
            factors=self._factors,
            display_names=dict(source.variable_labels),
            decimal=self._numbers.decimal,
            units=merged(self._note_finder.unit_rows) | self._numbers.units,
            value_labels=dict(source.value_labels),
        )


def title_columns(head: Head, roles: Roles) -> list[str]:
    """Where a row may have a title such as "Total", apart from the groups."""
    return [
        name
        for name in dict.fromkeys(filter(None, [*head.title_columns, roles.label]))
        if head.block.cells[name].dtype == pl.String and (name not in roles.groups or name == roles.label)
    ]
