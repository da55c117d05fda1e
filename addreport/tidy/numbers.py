"""Cells to numbers, with either decimal mark, and without ever guessing between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from ..common.arrays import Floats, Mask
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Block, Hint, Source
from .spellings import MISSING_NUMBERS

_TYPOGRAPHY = {"−": "-", "–": "-", "‐": "-", "‑": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": "'"}
_UNIT_SIGN = r"^[$€£] ?| ?[%‰°$€£]$"
_POINT, _COMMA = 1, -1
# Squares of larger values overflow.
_LARGEST = 1e140
_USUAL_CODES = (-999, -999.9, -999.99, -9999, -9999.9, -99999)


@dataclass(frozen=True)
class Spelled:
    """Text cells read both ways. Each array has a row for each column of the table."""

    texts: pl.Series
    with_point: Floats
    with_comma: Floats
    missing: Mask
    signed: Mask

    @property
    def is_number(self) -> Mask:
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma)) & ~self.missing

    def holding(self, pattern: str) -> Mask:
        return self.texts.str.contains(pattern).to_numpy().reshape(self.missing.shape)


def spell(columns: Sequence[pl.Series], missing: Sequence[str]) -> Spelled:
    # One long series costs the same for 20 columns as for 20,000.
    cell = pl.col("cell")
    texts = pl.concat(columns, rechunk=True).cast(pl.String).fill_null("").alias("cell").to_frame()
    texts = texts.select(cell.str.replace_many(_TYPOGRAPHY).str.strip_chars(" \t\r\n\u200b\ufeff"))
    absent = [*MISSING_NUMBERS, *(word.strip().lower() for word in missing)]
    flags = texts.select(
        cell.str.replace(_UNIT_SIGN, ""),
        missing=cell.str.to_lowercase().is_in(absent),
        signed=cell.str.contains(_UNIT_SIGN),
    )
    read = flags.select(point=_number(cell, ".", ","), comma=_number(cell, ",", "."))
    arrays = [column.to_numpy().reshape(len(columns), -1) for column in (*read, *flags[:, 1:])]
    return Spelled(texts.to_series(), *arrays)


def _number(cell: pl.Expr, mark: str, thousands: str) -> pl.Expr:
    digits = f"([0-9]+|[1-9][0-9]{{0,2}}([{thousands} '][0-9]{{3}})+)?"
    is_number = cell.str.contains(f"^[+-]?{digits}([{mark}][0-9]*)?([eE][+-]?[0-9]+)?$")
    bare = cell.str.replace_many({thousands: "", " ": "", "'": "", mark: "."})
    return pl.when(is_number).then(bare.cast(pl.Float64, strict=False))


class NumberReader:
    """Reads the numeric columns of one source, and remembers each column's conventions."""

    def __init__(self, source: Source, columns: Sequence[str], options: DataOptions) -> None:
        self._source, self._columns, self._options = source, list(columns), options
        given = {None: 0, "point": _POINT, "comma": _COMMA}[options.decimal]
        self._marks = np.full(len(columns), given)
        self._signed = np.zeros(len(columns), dtype=int)
        self._codes = pl.Series(options.missing, dtype=pl.String).cast(pl.Float64, strict=False).drop_nulls()
        self._whole = np.zeros(len(columns), dtype=bool)
        self._file_mark = given

    def hint(self) -> Hint:
        """Valid once the head is read."""
        comma = self._file_mark == _COMMA
        plain = (self._marks != (_POINT if comma else _COMMA)) & (self._signed <= 0)
        numeric, whole = (frozenset(compress(self._columns, mask)) for mask in (plain, plain & self._whole))
        return Hint(numeric, whole, comma)

    def read(self, block: Block) -> tuple[Floats, Mask | None]:
        """Values with a row for each column, NaN where there is none; and any cells that are not numbers."""
        by_name = dict(zip(block.cells.columns, block.cells, strict=True))
        columns = [by_name[name] for name in self._columns]
        values = np.empty((len(columns), block.cells.height))
        stray: Mask | None = None
        written = []
        for j, column in enumerate(columns):
            if column.dtype.is_numeric():
                values[j] = (column.cast(pl.Float64) if column.dtype.is_decimal() else column).to_numpy()
            else:
                written.append(j)
        if written and values.size:
            spelled = spell([columns[j] for j in written], self._options.missing)
            values[written] = self._settle(spelled, written, block)
            stray = np.zeros(values.shape, dtype=bool)
            stray[written] = np.isnan(values[written]) & ~spelled.missing
        if len(self._codes):
            values[np.isin(values, self._codes.to_numpy())] = np.nan
        if values.size:
            lows = np.fmin.reduce(values, 1)
            self._refuse_codes(values, lows, block)
            if max(np.fmax.reduce(values, None), -np.fmin.reduce(lows)) > _LARGEST:
                stray = (np.abs(values) > _LARGEST) | (False if stray is None else stray)
                values[stray] = np.nan
        return values, stray if stray is not None and stray.any() else None

    def _refuse_codes(self, values: Floats, lows: Floats, block: Block) -> None:
        """A -999 far below all else in its column is a code that would pass for a measurement."""
        for j in np.flatnonzero(np.isin(lows, _USUAL_CODES)) if "NA" not in self._options.missing else ():
            others = values[j, values[j] > lows[j]]
            if others.size and others.min() > lows[j] / 5:
                place = self._source.place(block.lines[(values[j] == lows[j]).argmax()], self._columns[j])
                raise InputError(
                    f"{place}: {lows[j]:g} looks like a code for a missing value. "
                    f"Give --missing={lows[j]:g} if it is, or --missing NA if it is not."
                )

    def _settle(self, cells: Spelled, columns: list[int], block: Block) -> Floats:
        by_point, by_comma = ~np.isnan(cells.with_point), ~np.isnan(cells.with_comma)
        point_only, comma_only = by_point & ~by_comma, by_comma & ~by_point
        either = by_point & by_comma & (cells.with_point != cells.with_comma) & ~cells.missing
        evidence = np.sign(point_only.sum(1) - comma_only.sum(1))
        marks = np.where(self._marks[columns] == 0, evidence, self._marks[columns])
        self._marks[columns] = marks
        self._whole[columns] = (marks == 0) & ~either.any(1)
        seen = set(self._marks.tolist()) - {0}
        self._file_mark = next(iter(seen)) if len(seen) == 1 else 0
        marks = np.where(marks == 0, self._file_mark, marks)[:, None]
        has_comma = cells.holding(",")
        unsettled = either & (marks == 0) & (has_comma | (not self._source.point_is_decimal))
        if self._options.decimal is None:
            # Among 8.81 and 7.92, a lone 8,875 is more likely a slip than a thousand.
            as_thousands = either & (has_comma == (marks != _COMMA))
            fractions = (point_only | comma_only).sum(1) > as_thousands.sum(1)
            unsettled |= as_thousands & fractions[:, None]
            # Among 512 and 870, a lone 1.234 is as likely a thousand as a fraction.
            whole = by_point & by_comma & ~either
            large = (whole & (np.abs(cells.with_point) >= 100)).sum(1) > either.sum(1)
            unsettled |= either & ~as_thousands & (large & (self._marks[columns] == 0))[:, None]
        if unsettled.any():
            j, i = np.argwhere(unsettled)[0].tolist()
            raise InputError(
                f"{self._source.place(block.lines[i], self._columns[columns[j]])}: "
                f'"{cells.texts[j * len(block.lines) + i]}" may be {cells.with_point[j, i]:g} or '
                f"{cells.with_comma[j, i]:g}. Give --decimal point or --decimal comma."
            )
        values = np.where(marks == _COMMA, cells.with_comma, cells.with_point)
        # 12% and 0.12 in one column are not on one scale.
        numbers = cells.is_number & (values != 0)
        usual = np.sign((numbers & cells.signed).sum(1) - (numbers & ~cells.signed).sum(1))
        self._signed[columns] = np.where(self._signed[columns] == 0, usual, self._signed[columns])
        odd = numbers & (cells.signed != (self._signed[columns] > 0)[:, None])
        return np.where(odd | cells.missing, np.nan, values)
