"""What a column that is not analysed holds, for the search for the study's design."""

from typing import Literal

import numpy as np
import polars as pl

from ...common.arrays import Floats, Ints
from ...common.text import words_of
from ...read.cell_text import as_text
from ..cells.times import is_gap, read_times, time_formats
from ..tidy_table import TidyTable
from . import vocabulary

Content = Literal["date", "identifier", "counter", "category", "measurement"]
_ROWS_EXAMINED = 1000
# In a planned design, this share of the units have one same size.
_SHARE_REGULAR = 2 / 3


def content_of(table: TidyTable, column: str) -> Content:
    """For one of table.factors.

    date: years, dates or times of day. times_of puts them in order.
    identifier: the label, or a name of things that can be measured more than once, such as tank or subject.
    counter: it only numbers the rows, so that neighbours in a sorted file would look alike.
    category: any other text or codes. They may be subclasses such as sex, or units under an unknown name.
    measurement: numbers such as a length. Rows that share one are alike, and are no replicates.
    """
    guess, cells = table.factors[column], table.text(column)
    reason = guess.reason if guess and guess.is_proved else None
    if reason == "date" or (reason == "text" and time_formats(cells.head(_ROWS_EXAMINED))):
        return "date"
    if vocabulary.UNITS & set(words_of(column)):
        return "identifier"
    if reason == "counter":
        return "counter"
    if column == table.label:
        return "identifier"
    if reason in ("text", "code", "category", "design") or _is_laid_out_as_design(cells, table.group_codes):
        return "category"
    return "measurement"


def times_of(cells: pl.Series) -> Floats | None:
    """Numbers that put the cells in order of time, with NaN for a gap; or None if nothing does.

    Dates that could start with their day or with their month have no order.
    """
    if len(formats := time_formats(cells.head(_ROWS_EXAMINED))) == 1:
        return read_times(cells, formats[0]).to_numpy()
    numbers = as_text(cells).str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers.to_numpy() if (numbers.is_not_null() | is_gap(cells)).all() else None


def _is_laid_out_as_design(cells: pl.Series, groups: Ints) -> bool:
    """Whether whole numbers stand equally often, or count from 1 through the groups."""
    rows = pl.DataFrame({"cell": cells, "group": groups}).filter(~is_gap(cells))
    if rows.is_empty() or rows["cell"].str.contains(r"[.,]\d*[1-9]").any():
        return False
    units = rows.group_by("cell").agg(size=pl.len(), groups=pl.col("group").n_unique())
    sizes = units["size"].to_numpy()
    is_regular = np.bincount(sizes).max() >= _SHARE_REGULAR * len(sizes) and np.median(sizes) > 1
    counts_up = set(units["cell"].cast(pl.Float64, strict=False)) == set(range(1, len(sizes) + 1))
    return bool(is_regular or (counts_up and (units["groups"] == 1).all()))
