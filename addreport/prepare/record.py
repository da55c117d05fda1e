"""The record of what was done to the table, from which the methods are written."""

from msgspec import Struct


class Condition(Struct, frozen=True):
    """One --where, in the file's own spellings, and the rows that it was the first to remove."""

    column: str
    operator: str
    values: tuple[str, ...]
    removed: int = 0

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {', '.join(self.values)}"


class ChangedCells(Struct, frozen=True):
    """The cells of analysed rows that a step replaced: how many in each column, and in how many rows."""

    method: str
    by_column: dict[str, int]
    rows: int

    @property
    def count(self) -> int:
        return sum(self.by_column.values())


class CommonLimit(Struct, frozen=True):
    """The limit of detection that a column was brought to, and the individuals that lie under it."""

    limit: float
    count: int


class Averaging(Struct, frozen=True):
    # Several are joined as in well × season.
    column: str
    rows: int
    individuals: int
    # The fewest and the most rows in one mean.
    fewest: int
    most: int


class CostlyGaps(Struct, frozen=True):
    """One or two columns without which these many rows, and these groups, would be analysed too."""

    columns: tuple[str, ...]
    rows: int
    share: float
    groups: tuple[str, ...]


class RowAccount(Struct, frozen=True):
    """in_file = the sum of left_out + new_samples + analysed, before any averaging."""

    in_file: int
    left_out: dict[str, int]
    new_samples: int
    analysed: int


class SecondTable(Struct, frozen=True):
    name: str
    rows: RowAccount
    # Groups that it names and that were not analysed. Their samples are placed, but test nothing.
    other_groups: tuple[str, ...]


class Steps(Struct, frozen=True):
    rows: RowAccount
    where: tuple[Condition, ...]
    excluded: tuple[str, ...]
    # Each pooled group, with its members.
    pooled: dict[str, tuple[str, ...]]
    # How many numeric cells the analysed rows have.
    cells: int
    below_limit: ChangedCells | None
    # By column.
    common_limits: dict[str, CommonLimit]
    imputed: ChangedCells | None
    # By column.
    transforms: dict[str, str]
    costly_gaps: CostlyGaps | None
    # The cells of new samples that were replaced.
    new_below_limit: int
    new_imputed: int
    averaged: Averaging | None = None
    second_table: SecondTable | None = None

    @property
    def has_imputed(self) -> bool:
        return bool(self.imputed and self.imputed.count)
