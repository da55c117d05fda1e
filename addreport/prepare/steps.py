"""The record of what was done to the table, from which the methods are written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Condition:
    """One --where, in the file's own spellings, and the rows that it was the first to remove."""

    column: str
    operator: str
    values: tuple[str, ...]
    removed: int = 0


@dataclass(frozen=True)
class ChangedCells:
    """The cells of analysed rows that a step replaced: how many in each column, and in how many rows."""

    method: str
    by_column: dict[str, int]
    rows: int

    @property
    def count(self) -> int:
        return sum(self.by_column.values())


@dataclass(frozen=True)
class Averaging:
    column: str
    rows: int
    individuals: int
    # The fewest and the most rows in one mean.
    fewest: int
    most: int


@dataclass(frozen=True)
class CostlyGaps:
    """One or two columns without which these many rows, and these groups, would be analysed too."""

    columns: tuple[str, ...]
    rows: int
    share: float
    groups: tuple[str, ...]


@dataclass(frozen=True)
class RowAccount:
    """in_file = the sum of left_out + new_samples + analysed, before any averaging."""

    in_file: int
    left_out: dict[str, int]
    new_samples: int
    analysed: int


@dataclass(frozen=True)
class Steps:
    rows: RowAccount
    where: tuple[Condition, ...] = ()
    excluded: tuple[str, ...] = ()
    # The pattern that takes each group from its label, and each pooled group with its members.
    group_from_label: str | None = None
    pooled: dict[str, tuple[str, ...]] | None = None
    below_limit: ChangedCells | None = None
    imputed: ChangedCells | None = None
    transforms: dict[str, str] | None = None
    averaged: Averaging | None = None
    costly_gaps: CostlyGaps | None = None
