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


def read_parquet(path: Path) -> Source:
    name = path.name
    scan = pl.scan_parquet(path, glob=False)

    def cut(start: int, count: int) -> pl.DataFrame:
        with _if_damaged(name):
            return scan.slice(start, count).collect()

    with _if_damaged(name), path.open("rb") as file:
        rows, schema = scan.select(pl.len()).collect().item(), scan.collect_schema()
        metadata = pl.read_parquet_metadata(file)
        pandas = json.loads(metadata.get("pandas", "{}"))
    source = typed_source(name, rows, cut)
    renamed = dict(zip(schema, name_columns(list(schema)), strict=True))
    categorical = [column for column, dtype in schema.items() if dtype == pl.Categorical]
    # Writers other than pandas and R list the categories as they meet them.
    if rows and categorical and metadata.keys() & {"pandas", "r"}:
        for column, categories in _declared_categories(path, name, categorical).items():
            source = with_categories(source, renamed[column], categories, ordered=False)
    indexed = frozenset(new for old, new in renamed.items() if old in pandas.get("index_columns", ()))
    return replace(source, files=(path,), indexed=indexed)


def _declared_categories(path: Path, name: str, columns: list[str]) -> dict[str, list[Any]]:
    """Polars replaces their order by that of the rows."""
    from arro3.core import DataType, dictionary_dictionary
    from arro3.io import read_parquet as read_batches

    try:
        first_rows = read_batches(path).read_next_batch()
    except Exception as error:  # arro3 has no exception of its own
        raise _damaged(name, error) from None
    listed = [column for column in columns if DataType.is_dictionary(first_rows[column].type)]
    return {column: list(dictionary_dictionary(first_rows[column]).to_pylist()) for column in listed}


@contextmanager
def _if_damaged(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError, OSError) as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: BaseException) -> InputError:
    reason = str(error).partition("\n")[0]
    return InputError(f"{name} does not open as Parquet ({reason}). Export it again.")
