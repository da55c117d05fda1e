"""The used columns and rows alone, as a plain table, and settings that analyse it as the raw files were."""

import io
from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from ...analysis.analysis import Analysis
from ...common.arrays import Ints
from ...options.settings import Settings
from ...read.cell_text import as_digits, name_columns
from ...read.source import Source
from ...tidy import TidyTable
from .usage import Run, Use, columns_with_a_part
from .used_options import Extract, options_for

# A spreadsheet would run such a cell of a CSV, and an apostrophe before it would change the data.
_FORMULA = r"^\s*(?:[=@]|[+\-].*[(|!])"


def used_part(run: Run, stem: str) -> tuple[dict[str, bytes], Settings]:
    """The files, whose names start with stem, and their settings."""
    table, source = run.analysis.dataset.table, run.data.source
    analyses = run.with_variants
    used = {name for analysis in analyses for name in columns_with_a_part(analysis)}
    used |= _consulted_by_some(analyses)
    coded = _coded(analyses)
    columns = {name: name for name in run.data.columns if name in used}
    cells = _cells(Use(source, columns, run.data.lines), coded)
    label = None
    if not table.label and not run.analysis.dataset.means and len(run.data.lines) < table.rows:
        label = name_columns([*table.columns, "row"])[-1]
        cells = cells.insert_column(0, _row_numbers(table, run.data.lines).alias(label))
    orders = {name: own for name, own in source.category_orders.items() if name in coded & used}
    # The order of the groups is an option, and that of other categories is not.
    orders.pop(run.analysis.dataset.group_column, None)
    data, content = _file(cells, source, orders, stem)
    files, paths = {data: content}, {"data": data}
    if run.samples:
        samples = _cells(run.samples, coded)
        name, files[name] = _file(samples, run.samples.source, {}, f"{stem}-new-samples")
        paths["supplementary"] = name
    extract = Extract(cells.columns, run.data.lines, first_line=1 + data.endswith(".csv"), label=label)
    return files, Settings.of(options_for(run, extract) | paths)


def _consulted_by_some(analyses: Collection[Analysis]) -> set[str]:
    """A filter that they all have is met by every row that is left."""
    filters = [set(analysis.dataset.plan.where) for analysis in analyses]
    return {condition.column for condition in set.union(*filters) - set.intersection(*filters)}


def _coded(analyses: Collection[Analysis]) -> set[str]:
    """The columns that are read as names, and not as numbers."""
    coded: set[str] = set()
    for analysis in analyses:
        table = analysis.dataset.table
        coded |= set(table.columns) - (table.position.keys() - table.categories.keys())
    return coded


def _cells(use: Use, coded: Collection[str]) -> pl.DataFrame:
    """As the file spells them, with SPSS's labels in place of their codes."""
    block = use.source.whole(list(use.columns))
    cells = block.only(np.isin(block.lines, use.lines)).cells

    def spelt(column: pl.Series) -> pl.Series:
        if use.columns[column.name] in coded or column.dtype == pl.String:
            return use.source.categories(column).replace("", None)
        return as_digits(column)

    return pl.DataFrame([spelt(column).alias(use.columns[column.name]) for column in cells])


def _row_numbers(table: TidyTable, lines: Ints) -> pl.Series:
    """What the paper calls rows that have no label."""
    numbers = pl.Series(np.searchsorted(table.lines, lines) + 1).cast(pl.String)
    return numbers.set(pl.Series(~np.isin(lines, table.lines)), None)


def _file(
    cells: pl.DataFrame, source: Source, orders: Mapping[str, list[str]], stem: str
) -> tuple[str, bytes]:
    """CSV, unless it would lose the order of some categories or hold a formula."""
    texts = [pl.Series(cells.columns), *cells]
    if not orders and not any(text.str.contains(_FORMULA).any() for text in texts):
        return f"{stem}.csv", cells.write_csv(separator="," if source.point_is_decimal else ";").encode()
    for name, order in orders.items():
        present = dict.fromkeys(cells[name].drop_nulls().unique().sort())
        in_order = dict.fromkeys([*(text for text in order if text in present), *present])
        cells = cells.cast({name: pl.Enum(list(in_order))})
    cells.write_parquet(file := io.BytesIO())
    return f"{stem}.parquet", file.getvalue()
