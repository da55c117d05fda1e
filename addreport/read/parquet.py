"""Parquet, streamed."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import polars as pl
from msgspec.structs import replace

from ..errors import InputError
from .cell_text import name_columns
from .source import Source
from .typed import typed_source, with_categories


def read_parquet(path: Path, name: str) -> Source:
    scan = pl.scan_parquet(path, glob=False)

    def cut(start: int, count: int) -> pl.DataFrame:
        with _if_damaged(name):
            return scan.slice(start, count).collect()

    with _if_damaged(name), path.open("rb") as file:
        rows, schema = scan.select(pl.len()).collect().item(), scan.collect_schema()
        pandas = json.loads(pl.read_parquet_metadata(file).get("pandas", "{}"))
        categorical = [column for column, dtype in schema.items() if dtype == pl.Categorical]
        dictionaries = _dictionaries(path, categorical) if rows and categorical else {}
    source = typed_source(name, rows, cut)
    renamed = dict(zip(schema, name_columns(list(schema)), strict=True))
    for column, cells in dictionaries.items():
        # Other writers than pandas list unordered categories as they meet them.
        if cells.type.ordered or pandas:
            categories = cells.dictionary.to_pylist()
            source = with_categories(source, renamed[column], categories, ordered=cells.type.ordered)
    indexed = frozenset(new for old, new in renamed.items() if old in pandas.get("index_columns", ()))
    return replace(source, files=(path,), indexed=indexed)


def _dictionaries(path: Path, columns: list[str]) -> dict[str, Any]:
    """Pyarrow keeps the declared order of categories, which polars replaces by that of the rows."""
    from pyarrow.parquet import ParquetFile  # type: ignore[import-untyped]

    with ParquetFile(path) as file:
        first_rows = file.read_row_group(0, columns=columns)
    arrays = {column: first_rows[column].combine_chunks() for column in columns}
    return {column: cells for column, cells in arrays.items() if hasattr(cells, "dictionary")}


@contextmanager
def _if_damaged(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"{name} does not open as Parquet ({reason}). Export it again.") from None
