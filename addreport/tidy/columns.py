"""What kind of values each column holds, judged from the first rows."""

from enum import Enum, auto

import numpy as np
import polars as pl

from ..common.arrays import Floats
from ..options import DataOptions
from ..read.source import Source
from .numbers import spell


class Kind(Enum):
    EMPTY = auto()
    TEXT = auto()
    INTEGER = auto()
    REAL = auto()


def column_kinds(source: Source, options: DataOptions) -> dict[str, Kind]:
    cells = source.head.cells
    kinds = dict.fromkeys(cells.columns, Kind.EMPTY)
    written = []
    for column in cells:
        if column.dtype.is_numeric():
            kinds[column.name] = _numeric_kind(column.cast(pl.Float64).to_numpy())
        else:
            written.append(column)
    if not written:
        return kinds
    spelled = spell(written, options.missing)
    is_number = spelled.is_number
    words = ~is_number & ~spelled.missing & ~spelled.holding(r"^[<>≤≥]")
    values = np.where(np.isnan(spelled.with_point), spelled.with_comma, spelled.with_point)
    values[~is_number] = np.nan
    for j, column in enumerate(written):
        kinds[column.name] = _numeric_kind(values[j])
        # A column that so far only says "<0.05" may be a measurement, and one of "<5" and ">5" is not.
        if kinds[column.name] is Kind.EMPTY and column.filter(~spelled.missing[j]).n_unique() > 1:
            kinds[column.name] = Kind.TEXT
        elif words[j].any() and words[j].sum() >= is_number[j].sum():
            # A measurement stays one, and its words are faults, even if most cells say "ND".
            distinct = len(np.unique(values[j, is_number[j]]))
            if distinct <= max(2, column.filter(words[j]).n_unique()):
                kinds[column.name] = Kind.TEXT
    return kinds


def _numeric_kind(values: Floats) -> Kind:
    present = values[~np.isnan(values)]
    if not present.size:
        return Kind.EMPTY
    return Kind.INTEGER if (present == present.round()).all() else Kind.REAL
