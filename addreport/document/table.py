"""Tables whose columns keep their identity and their unrounded numbers."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from .inline import Text
from .numbers import Format, Number


class _Column(Struct, frozen=True, kw_only=True):
    # Unique in its table, as in "correlation.1". The settings choose columns by it, or by its first part.
    key: str
    head: Text = ()
    # Neighbours with the same spanner stand under it together.
    spanner: Text = ()
    # It sums up the columns before it, so it never starts a panel.
    is_total: bool = False


class TextColumn(_Column, frozen=True, kw_only=True):
    cells: Sequence[Text]
    # Letters that mark groups are raised, hard against what they follow.
    raised: bool = False
    # The cells as the data name them, where the report shows display names and units.
    names: Sequence[str] = ()


class NumberColumn(_Column, frozen=True, kw_only=True):
    """None leaves a cell blank, and NaN is undefined. Numbers align on their decimal mark."""

    numbers: Sequence[float | None]
    # One for the column, or one for each row.
    format: Format | Sequence[Format]
    bold_rows: frozenset[int] = frozenset()

    def number(self, row: int) -> Number | None:
        value = self.numbers[row]
        form = self.format if isinstance(self.format, Format) else self.format[row]
        return None if value is None else Number(value, form)


class Field(Struct, frozen=True):
    """One part of a compound cell. The marks around it are printed only where it is not blank."""

    column: TextColumn | NumberColumn
    before: str = ""
    after: str = ""
    # In the few rows that have it, it takes the place of all but the first field.
    is_aside: bool = False


class CompoundColumn(_Column, frozen=True, kw_only=True):
    """Several numbers under one head, such as 5.01 ± 0.35ᵃ or [0.95, 0.98]. Each field aligns."""

    fields: tuple[Field, ...]


Column = TextColumn | NumberColumn | CompoundColumn


class Table(Struct, frozen=True):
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
