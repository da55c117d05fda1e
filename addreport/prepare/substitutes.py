"""Counting the cells that limits and imputation replace, and refusing columns that have too many."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import Floats, Mask
from ..errors import InputError, listing
from ..tidy import Chunk, TidyTable, typed
from .grouping import Grouping
from .record import ChangedCells

# Past this share of substitutes, a column's spread is that of the substitution and not of the samples.
_MOST_SUBSTITUTED = 1 / 2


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
    """The cells written "<L", in the analysed rows and in the new samples."""

    def __init__(self, table: TidyTable, columns: Sequence[str]) -> None:
        self._table, self._columns = table, columns
        self.analysed, self.new, self._present = CellTally(columns), CellTally(columns), CellTally(columns)
        self._first: str | None = None

    def add(self, chunk: Chunk, stored: Floats, analysed: Mask, new: Mask) -> None:
        positions = [self._table.position[name] for name in self._columns]
        self._present.add(~np.isnan(stored[positions]) & analysed)
        if chunk.below is None:
            return
        below = chunk.below.get()[positions] & (analysed | new)
        self.analysed.add(below & analysed)
        self.new.add(below & new)
        if self._first is None and below.any():
            row, j = np.argwhere(below.T)[0]
            place = self._table.place(chunk.lines[row], self._columns[j])
            self._first = f'{place}: "<{stored[positions[j], row]:g}" is below a limit of detection'

    def check(self, *, has_substitute: bool) -> None:
        below, present = self.analysed.by_column(), self._present.by_column()
        faults = []
        if self._first and not has_substitute:
            faults.append(f"{self._first}. Say what replaces such cells: --below-limit half, sqrt2 or limit.")
        if mostly := [name for name in below if below[name] > _MOST_SUBSTITUTED * present[name]]:
            counted = ", ".join(f'"{name}" ({below[name]} of {present[name]})' for name in mostly)
            faults.append(
                f"{self._table.name}: most values are below the limit in {counted}, and no --below-limit can "
                f"stand in for them. {_drop(mostly)}."
            )
        if faults:
            raise InputError(" ".join(faults))


class FillTally:
    """The gaps that will be imputed, in the analysed rows and in the new samples."""

    def __init__(self, table: TidyTable, columns: Sequence[str]) -> None:
        self._table, self._columns = table, columns
        self.analysed, self.new = CellTally(columns), CellTally(columns)
        # For each column, the codes of the groups in which it was measured.
        self._measured_in: list[set[int]] = [set() for _ in columns]

    def add(self, chunk: Chunk, stored: Floats, analysed: Mask, new: Mask) -> None:
        absent = np.isnan(stored[[self._table.position[name] for name in self._columns]])
        self.analysed.add(absent & analysed)
        self.new.add(absent & new)
        present = set(np.flatnonzero(np.bincount(chunk.groups[analysed])).tolist())
        for codes, gaps in zip(self._measured_in, absent, strict=True):
            if not codes >= present:
                codes.update(np.flatnonzero(np.bincount(chunk.groups[analysed & ~gaps])).tolist())

    def check(self, rows: int, grouping: Grouping) -> None:
        """rows is how many are analysed."""
        if mostly := [name for name, n in self.analysed.by_column().items() if n > _MOST_SUBSTITUTED * rows]:
            raise InputError(
                f"{self._table.name}: most values of {listing(mostly)} are missing, so --impute would invent "
                f"more than was measured. {_drop(mostly)}."
            )
        for column, codes in zip(self._columns, self._measured_in, strict=True):
            measured = set(grouping.group_of_code[list(codes)].tolist())
            if lacking := [name for group, name in enumerate(grouping.names) if group not in measured]:
                raise InputError(
                    f'{self._table.name}: "{column}" was never measured in {listing(lacking)}, so --impute '
                    f"would invent a whole group's values. {_drop([column])}, or such groups with --where."
                )


def _drop(columns: Sequence[str]) -> str:
    return f"Leave such columns out with {typed('--drop', columns)}"
