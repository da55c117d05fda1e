"""Columns that tie rows together: clusters, blocks, and the units that are averaged."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from ..common.arrays import Ints
from ..tidy import BLANK, MISSING_TEXT


class Factor(Struct, frozen=True):
    """Each row has the position of its level, or BLANK."""

    column: str
    codes: Ints
    levels: pl.Series


def make_factor(column: str, cells: pl.Series) -> Factor:
    """Levels are in sorted order, so that the codes do not depend on the order of the rows.

    "Tank 1" and "tank 1 " are one level, but the single letters A and a are two.
    """
    text = pl.col("cell").str.strip_chars()
    key = pl.when(text.str.len_chars() > 1).then(text.str.to_lowercase()).otherwise(text)
    spellings = (
        pl.DataFrame({"cell": cells.drop_nulls().unique()})
        .filter(~text.is_in(MISSING_TEXT))
        .with_columns(text=text, code=key.rank("dense").cast(pl.Int32) - 1)
    )
    levels = spellings.sort("code", "text").unique("code", keep="first", maintain_order=True)["text"]
    coded = pl.DataFrame({"cell": cells}).join(spellings, on="cell", how="left", maintain_order="left")
    return Factor(column, coded["code"].fill_null(BLANK).to_numpy(), levels)


def combined(columns: Sequence[pl.Series]) -> pl.Series:
    """As in "well 3 / dry". It is empty where any part is."""
    if len(columns) == 1:
        return columns[0]
    parts = [cells.str.strip_chars().set(is_empty(cells), None) for cells in columns]
    return pl.select(pl.concat_str(parts, separator=" / ")).to_series()


def is_empty(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().fill_null("").is_in(MISSING_TEXT)


def has_repeats(pieces: Iterable[pl.Series]) -> bool:
    """Compares hashes, which for a long column of labels is far quicker than making its factor."""
    hashes = []
    for cells in pieces:
        hashes.append(cells.drop_nulls().hash().to_numpy())
        if len(hashes) == 1 and len(np.unique(hashes[0])) < len(hashes[0]):
            return True
    ordered = np.concatenate(hashes)
    ordered.sort()
    return bool((ordered[1:] == ordered[:-1]).any())
