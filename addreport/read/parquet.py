"""Parquet, streamed."""

import json
from dataclasses import replace
from pathlib import Path

import polars as pl

from ..errors import InputError
from .cells import name_columns
from .source import Source
from .typed import typed_source, with_categories


def read_parquet(path: Path, name: str) -> Source:
    scan = pl.scan_parquet(path, glob=False)

    def collect(query: pl.LazyFrame) -> pl.DataFrame:
        try:
            return query.collect()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"{name} does not open as Parquet ({reason}). Export it again.") from None

    rows = collect(scan.select(pl.len())).item()
    source = typed_source(name, rows, lambda start, count: collect(scan.slice(start, count)))
    schema = scan.collect_schema()
    renamed = dict(zip(schema, name_columns(list(schema)), strict=True))
    with path.open("rb") as file:
        pandas = json.loads(pl.read_parquet_metadata(file).get("pandas", "{}"))
    if rows and (categorical := [column for column, dtype in schema.items() if dtype == pl.Categorical]):
        # Polars lists categories in the order of the rows. Pyarrow keeps the order that was declared.
        from pyarrow.parquet import ParquetFile  # type: ignore[import-untyped]

        with ParquetFile(path) as file:
            first_rows = file.read_row_group(0, columns=categorical)
        for column in categorical:
            cells = first_rows[column].combine_chunks()
            is_ordered = getattr(cells.type, "ordered", None)
            if is_ordered or (pandas and is_ordered is not None):
                source = with_categories(
                    source, renamed[column], cells.dictionary.to_pylist(), ordered=is_ordered
                )
    index = [level for level in pandas.get("index_columns", []) if isinstance(level, str)]
    return replace(
        source, files=(path,), indexed=frozenset(renamed[level] for level in index if level in renamed)
    )
