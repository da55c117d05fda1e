"""What a text cell says as a number, under either decimal mark."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import asdict, replace

from ...common.arrays import Floats, Ints, Mask
from ...options import DataOptions
from ...read.cell_text import UNIT
from .missing import MISSING_NUMBERS

DecimalMark = Literal["point", "comma"]

_TYPOGRAPHY = {"−": "-", "–": "-", "‐": "-", "‑": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"}
_DIGITS = r"[+-]?[0-9.,](?:[0-9.,' ]*[0-9])?(?:[eE][+-]?[0-9]+)?"
_DRESSED = (
    rf"^(?P<below>[<≤]=? ?)?(?P<currency>[$€£]|R\$|US\$)? ?(?P<open>\()?(?P<digits>{_DIGITS})(?P<close>\))?"
    rf"(?P<error> ?(?:±|\+/?-) ?[0-9.,]+)? ?(?P<unit>{UNIT})?$"
)
_CELL = pl.col("cell")


class Spelled(Struct, frozen=True):
    """Each array has a row for each column of the table. What is no number is NaN."""

    with_point: Floats
    with_comma: Floats
    missing: Mask
    # Cells such as "4,236,376", "<0.05", "20.1 ± 0.2" and "(4.4)".
    grouped: Mask
    below: Mask
    has_error: Mask
    bracketed: Mask
    # Positions in unit_names, whose first is "".
    units: Ints
    unit_names: Sequence[str]

    @property
    def is_number(self) -> Mask:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    def of_columns(self, columns: Sequence[int]) -> "Spelled":
        arrays = {name: part[columns] for name, part in asdict(self).items() if name != "unit_names"}
        return replace(self, **arrays)

    def likeliest(self, mark: DecimalMark | None) -> Floats:
        """1,234 by the given mark, or else the commoner one: enough to tell what a column holds."""
        by_point, by_comma = ~np.isnan(self.with_point), ~np.isnan(self.with_comma)
        prefers_comma = mark == "comma" if mark else by_comma.sum() > by_point.sum()
        return np.where(by_comma if prefers_comma else ~by_point, self.with_comma, self.with_point)


def spell(columns: Sequence[pl.Series], options: DataOptions) -> Spelled:
    # One long series costs the same for 20 columns as for 20,000.
    cells = pl.concat(columns, rechunk=True).cast(pl.String).fill_null("").alias("cell").to_frame()
    cells = cells.select(_CELL.str.replace_many(_TYPOGRAPHY).str.strip_chars(" \t\r\n\u200b\ufeff"))
    absent = [*MISSING_NUMBERS, *(word.strip().lower() for word in options.missing)]
    read = cells.select(
        *_both_ways(_CELL),
        missing=_CELL.str.to_lowercase().is_in(absent),
        grouped=_CELL.str.contains("[0-9][.,][0-9]{3}[.,][0-9]"),
        may_be_dressed=_CELL.str.contains(r"^([<≤$€£(+.,0-9-]|R\$|US\$)"),
    )
    with_point, with_comma, missing, grouped, may_be_dressed = (
        column.to_numpy(writable=True) for column in read
    )
    below, has_error, bracketed = np.zeros((3, len(missing)), dtype=bool)
    units, unit_names = np.zeros(len(missing), dtype=np.int32), [""]
    if (rows := np.flatnonzero(may_be_dressed & np.isnan(with_point) & np.isnan(with_comma))).size:
        parts = _undress(cells[rows])
        below[rows], has_error[rows], bracketed[rows] = parts["below"], parts["error"], parts["bracketed"]
        signs = np.where(bracketed[rows] & (options.brackets == "negative"), -1, 1)
        with_point[rows], with_comma[rows] = signs * parts["point", "comma"].to_numpy().T
        unit_names += parts["unit"].drop_nulls().unique(maintain_order=True).to_list()
        units[rows] = parts["unit"].fill_null("").cast(pl.Enum(unit_names)).to_physical()
    with_point[missing] = with_comma[missing] = np.nan
    shape = (len(columns), -1)
    return Spelled(
        with_point=with_point.reshape(shape),
        with_comma=with_comma.reshape(shape),
        missing=missing.reshape(shape),
        grouped=grouped.reshape(shape),
        below=(below & ~missing).reshape(shape),
        has_error=has_error.reshape(shape),
        bracketed=bracketed.reshape(shape),
        units=units.reshape(shape),
        unit_names=unit_names,
    )


def _undress(cells: pl.DataFrame) -> pl.DataFrame:
    parts = cells.select(_CELL.str.extract_groups(_DRESSED)).unnest("cell")
    opens, closes = pl.col("open").is_not_null(), pl.col("close").is_not_null()
    return parts.select(
        *_both_ways(pl.when(opens == closes).then("digits")),
        pl.col("below", "error").is_not_null(),
        bracketed=opens & closes,
        unit=pl.coalesce("unit", "currency").str.replace_many({" ": "", "º": "°", "μ": "µ"}),
    )


def _both_ways(cell: pl.Expr) -> list[pl.Expr]:
    return [_number(cell, ".", ",").alias("point"), _number(cell, ",", ".").alias("comma")]


def _number(cell: pl.Expr, mark: str, thousands: str) -> pl.Expr:
    digits = f"([0-9]+|[1-9][0-9]{{0,2}}([{thousands} '][0-9]{{3}})+)?"
    is_number = cell.str.contains(f"^[+-]?{digits}([{mark}][0-9]*)?([eE][+-]?[0-9]+)?$")
    bare = cell.str.replace_many({thousands: "", " ": "", "'": "", mark: "."})
    return pl.when(is_number).then(bare.cast(pl.Float64, strict=False))
