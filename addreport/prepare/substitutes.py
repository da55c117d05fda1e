"""Counting the cells that the steps replace, and asking about those below a limit."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..common.arrays import Floats, Mask
from ..common.questions import Question, by_hand, give, likewise
from ..tidy import Chunk, TidyTable
from .answers import leaving_out
from .load import Plan
from .record import ChangedCells

# Past this share of substitutes, a column's spread is that of the substitution and not of the samples.
MOST_SUBSTITUTED = 1 / 2


class CellTally:
    """How many cells of each column are of some kind, and in how many rows."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns, self._cells, self._rows = columns, np.zeros(len(columns), dtype=int), 0

    def add(self, marked: Mask) -> None:
        self._cells += np.count_nonzero(marked, axis=1)
        self._rows += int(np.count_nonzero(marked.any(axis=0)))

    @property
    def count(self) -> int:
        return int(self._cells.sum())

    def by_column(self) -> dict[str, int]:
        return {name: count for name, count in zip(self._columns, self._cells.tolist(), strict=True) if count}

    def worst_first(self) -> tuple[str, ...]:
        counts = self.by_column()
        return tuple(sorted(counts, key=lambda name: -counts[name]))

    def changed(self, method: str) -> ChangedCells:
        return ChangedCells(method, self.by_column(), self._rows)


class LimitTally:
    """The cells written "<L"."""

    def __init__(self, table: TidyTable, columns: Sequence[str]) -> None:
        self._table, self._columns = table, columns
        self.below, self._present = CellTally(columns), CellTally(columns)
        # The place and text of the first such cell.
        self._first: tuple[str, str] | None = None

    def add(self, chunk: Chunk, stored: Floats, rows: Mask) -> None:
        positions = [self._table.position[name] for name in self._columns]
        self._present.add(~np.isnan(stored[positions]) & rows)
        if chunk.below is None:
            return
        below = chunk.below.get()[positions] & rows
        self.below.add(below)
        if self._first is None and below.any():
            row, j = np.argwhere(below.T)[0]
            place = self._table.place(chunk.lines[row], self._columns[j])
            self._first = place, f"<{stored[positions[j], row]:g}"

    def doubt_substitute(self, plan: Plan) -> Iterator[Question]:
        if self._first and not plan.options.below_limit:
            place, cell = self._first
            answers = [give(below_limit=way) for way in ("half", "sqrt2", "limit")]
            yield Question(place, f'"{cell}" is below a limit of detection, and needs a substitute', answers)

    def doubt_mostly_below(self, plan: Plan) -> Iterator[Question]:
        below, present = self.below.by_column(), self._present.by_column()
        if mostly := [name for name in below if below[name] > MOST_SUBSTITUTED * present[name]]:
            count = f"{below[mostly[0]]} of {present[mostly[0]]}"
            seen = f"{count} values are below the limit, too many for any substitute{likewise(mostly)}"
            answers = leaving_out(mostly, self._table, plan) or [by_hand("give the instrument's readings")]
            yield Question(f'{self._table.name}, column "{mostly[0]}"', seen, answers)
