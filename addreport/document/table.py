"""Tables whose columns keep their identity and their unrounded numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .inline import Text
from .numbers import Format, Number


@dataclass(frozen=True, kw_only=True)
class _Column:
    # Unique in its table, as in "correlation.1". The settings choose columns by it, or by its first part.
    key: str
    head: Text = ()
    # Neighbours with the same spanner stand under it together.
    spanner: Text = ()
    # It sums up the columns before it, so it never starts a panel.
    is_total: bool = False


@dataclass(frozen=True, kw_only=True)
class TextColumn(_Column):
    cells: Sequence[Text]
    # Letters that mark groups are raised, hard against what they follow.
    raised: bool = False
    # The cells as the data name them, where the report shows display names and units.
    names: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class NumberColumn(_Column):
    """None leaves a cell blank, and NaN is undefined. Numbers align on their decimal mark."""

    numbers: Sequence[float | None]
    # One for the column, or one for each row.
    format: Format | Sequence[Format]
    bold_rows: frozenset[int] = frozenset()

    def number(self, row: int) -> Number | None:
        value = self.numbers[row]
        form = self.format if isinstance(self.format, Format) else self.format[row]
        return None if value is None else Number(value, form)


@dataclass(frozen=True)
class Field:
    """One part of a compound cell. The marks around it are printed only where it is not blank."""

    column: TextColumn | NumberColumn
    before: str = ""
    after: str = ""


@dataclass(frozen=True, kw_only=True)
class CompoundColumn(_Column):
    """Several numbers under one head, such as 5.01 ± 0.35ᵃ or [0.95, 0.98]. Each field aligns."""

    fields: tuple[Field, ...]


Column = TextColumn | NumberColumn | CompoundColumn


@dataclass(frozen=True)
class Table:
    name: str
    caption: Text
    # The row names, which each panel repeats if the other columns have to be split.
    stub: Sequence[TextColumn]
    columns: Sequence[Column]
    note: Text = ()
    # Rows that a thin rule sets apart from the one above.
    rules: tuple[int, ...] = ()
    # A matrix, such as a confusion table, means nothing in pieces, so it is never split into panels.
    shape: Literal["list", "matrix"] = "list"

    @property
    def rows(self) -> int:
        return len(self.stub[0].cells)
