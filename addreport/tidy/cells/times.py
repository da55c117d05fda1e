"""Times of day and dates, as numbers: hours since midnight, and days since 1970."""

from collections.abc import Sequence
from typing import Literal

import polars as pl

from ...read.cell_text import as_text
from .missing import MISSING_NUMBERS

TimeFormat = Literal["clock", "year first", "day first", "month first"]

_CLOCK = (
    r"(?P<hours>[01]?[0-9]|2[0-4])[:h](?P<minutes>[0-5][0-9])(?::(?P<seconds>[0-5][0-9](?:\.[0-9]+)?))?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|h)?"
)
_YEAR_FIRST = r"(?P<day>[0-9]{4}-[0-9]{1,2}-[0-9]{1,2})"
_YEAR_LAST = r"^([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4})"
_TIME_ZONE = r"(?:z|[+-][0-9]{2}:?[0-9]{2})?"
_REORDERED = {"day first": "$3-$2-$1", "month first": "$3-$1-$2"}
# The other cells of such a column are faults.
_SHARE_READ = 0.8


def time_formats(cells: pl.Series) -> list[TimeFormat]:
    """The ways to read most of these cells. There are two if days cannot be told from months."""
    filled = cells.filter(~is_gap(cells))
    # Every format starts with a digit, and most columns of text have none there.
    if _plain(filled).str.contains("^[0-9]").sum() < _SHARE_READ * len(filled):
        return []
    formats: list[TimeFormat] = ["clock", "year first", "day first", "month first"]
    counts = {format_: read_times(filled, format_).count() for format_ in formats}
    most = max(counts.values())
    if not most or most < _SHARE_READ * len(filled):
        return []
    return ["year first"] if counts["year first"] == most else [f for f in formats if counts[f] == most]


def read_times(cells: pl.Series, format_: TimeFormat) -> pl.Series:
    """Null where a cell is no such time. A date that starts with its year is read under any order."""
    text = _plain(cells)
    if format_ == "clock":
        return _hours(text.str.extract_groups(f"^{_CLOCK}$").struct.unnest()).alias(cells.name)
    if format_ in _REORDERED:
        text = text.str.replace(_YEAR_LAST, _REORDERED[format_])
    text = text.str.replace(r"^([0-9]{4})[/.]([0-9]{1,2})[/.]", "$1-$2-")
    parts = text.str.extract_groups(f"^{_YEAR_FIRST}(?:[ t]{_CLOCK}{_TIME_ZONE})?$").struct.unnest()
    days = parts["day"].str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64)
    return (days + _hours(parts).fill_null(0) / 24).alias(cells.name)


def is_gap(cells: pl.Series, declared: Sequence[str] = ()) -> pl.Series:
    return _plain(cells).is_in([*MISSING_NUMBERS, *(word.strip().lower() for word in declared)])


def _plain(cells: pl.Series) -> pl.Series:
    return as_text(cells).fill_null("").str.replace_all(r"\s+", " ").str.strip_chars().str.to_lowercase()


def _hours(parts: pl.DataFrame) -> pl.Series:
    hours, minutes, seconds = (pl.col(name).cast(pl.Float64) for name in ("hours", "minutes", "seconds"))
    half = pl.col("half")
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + 12 * (half == "p"))
    return parts.select(hours + minutes / 60 + seconds.fill_null(0) / 3600).to_series()
