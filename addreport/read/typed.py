"""What the formats whose columns have types share."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import polars as pl
from msgspec.structs import replace

from ..common.text import clean
from .cell_text import as_text, name_columns
from .source import Level, Source, UnusableType, split_rows


def typed_source(name: str, rows: int, cut: Callable[[int, int], pl.DataFrame]) -> Source:
    """The table from which cut(start, count) takes rows. Its columns get the names of name_columns."""
    schema = cut(0, 0).schema
    names = name_columns(list(schema))
    dtypes = dict(zip(names, schema.values(), strict=True))
    unusable = {column: kind for column, dtype in dtypes.items() if (kind := _unusable_type(dtype))}
    as_words = [
        _in_words(position, dtype)
        for position, (column, dtype) in enumerate(dtypes.items())
        if column not in unusable and not dtype.is_numeric() and dtype != pl.String
    ]

    def plain(start: int, count: int) -> pl.DataFrame:
        cells = cut(start, count)
        cells.columns = names
        return cells.with_columns(as_words).drop(*unusable) if as_words or unusable else cells

    orders = {
        column: list(dtype.categories) for column, dtype in dtypes.items() if isinstance(dtype, pl.Enum)
    }
    categorical = [column for column, dtype in dtypes.items() if dtype in (pl.Enum, pl.Categorical)]
    return Source(
        name,
        *split_rows(rows, len(names), plain),
        line_word="row",
        unnamed=frozenset(new for new, old in zip(names, schema, strict=True) if not clean(old)),
        category_orders=orders,
        levels=dict.fromkeys(categorical, "nominal"),
        unusable=unusable,
    )


def frame_source(name: str, frame: pl.DataFrame) -> Source:
    return typed_source(name, frame.height, frame.slice)


def with_categories(source: Source, column: str, categories: list[Any], *, ordered: bool) -> Source:
    level: Level = "ordinal" if ordered else "nominal"
    return replace(
        source,
        category_orders={**source.category_orders, column: [_spelt(value) for value in categories]},
        levels={**source.levels, column: level},
    )


def with_labels(
    source: Source, variables: Mapping[str, str | None], values: Mapping[str, Mapping[Any, str]]
) -> Source:
    """Adds the labels of variables, and those of each column's codes."""
    value_labels = {}
    for column, labels in values.items():
        # Stata and SAS label their kinds of missing value, which are letters, beside the numbers.
        is_numeric = column in source.head.cells and source.head.cells[column].dtype.is_numeric()
        codes = sorted(code for code in labels if isinstance(code, str) != is_numeric and code == code)
        if column not in source.unusable and codes:
            value_labels[column] = _distinct({_spelt(code): labels[code] or _spelt(code) for code in codes})
    orders = {column: list(labels.values()) for column, labels in value_labels.items()}
    return replace(
        source,
        variable_labels=_distinct(
            {name: label for name, label in variables.items() if label and clean(label)}
        ),
        value_labels=value_labels,
        category_orders={**source.category_orders, **orders},
    )


def _distinct(labels: Mapping[str, str]) -> dict[str, str]:
    """A label that several keys share, in any letter case, is followed by the key."""
    cleaned = {key: clean(str(label)) or key for key, label in labels.items()}
    uses = Counter(label.casefold() for label in cleaned.values())
    return {
        key: label if uses[label.casefold()] == 1 else f"{label} ({key})" for key, label in cleaned.items()
    }


def _spelt(value: Any) -> str:
    """As the cells that hold this value will be."""
    return str(as_text(pl.Series([value]))[0] if isinstance(value, float | bool) else value)


def _unusable_type(dtype: pl.DataType) -> UnusableType | None:
    if dtype.is_nested():
        return "nested"
    kinds: dict[Any, UnusableType] = {pl.Duration: "duration", pl.Binary: "binary", pl.Object: "object"}
    return kinds.get(dtype.base_type())


def _in_words(position: int, dtype: pl.DataType) -> pl.Expr:
    words = pl.nth(position).cast(pl.String, strict=False)
    return words.str.replace(r"( 00:00:00)?(\.0+)?$", "") if dtype == pl.Datetime else words
