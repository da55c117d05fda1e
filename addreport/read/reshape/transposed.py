"""A table with a column for each individual, turned to have a row for each."""

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common.text import clean
from ...errors import InputError, listing
from ..cell_text import MOST_COLUMNS, as_digits, name_columns
from ..sheet_facts import column_letters
from ..source import Source, split_rows


def transpose(source: Source) -> Source:
    """Its lines are the numbers of the file's columns."""
    _check(source)
    whole = source.whole()
    written = whole.cells.columns
    if source.header:
        top_line = source.header.line
        top_cells = dict(zip(source.header.names, source.header.cells, strict=True))
    else:
        # The column names of a frame are its first row.
        top_line, top_cells = 0, {name: "" if name in source.unnamed else name for name in written}
    numbers = source.number_of_column
    columns = [column for column in whole.cells if top_cells[column.name].strip() or not _is_blank(column)]
    if len(columns) < 2 or whole.cells.height > MOST_COLUMNS:
        raise InputError(
            f"--transpose: {source.name} has {whole.cells.height:,} rows and {len(columns)} columns. It "
            f"needs a column of at most {MOST_COLUMNS:,} names, and then a column for each individual."
        )
    first, *individuals = columns
    titles = [top_cells[first.name], *source.categories(first).fill_null("")]
    names = name_columns(titles)
    cells = pl.Series(names[0], [top_cells[column.name] for column in individuals], pl.String).to_frame()
    if len(names) > 1:
        cells = cells.hstack(_turned(individuals, names[1:]))
    line_of = dict(zip(names, [top_line, *whole.lines.tolist()], strict=True))
    name_at = {line: name for name, line in line_of.items()}
    uncomputed: dict[str, list[int]] = {}
    for column, lines in source.uncomputed.items():
        for line in name_at.keys() & lines:
            uncomputed.setdefault(name_at[line], []).append(numbers[column])

    def locate(number: int, name: str) -> str:
        row = f'{source.line_word} {line_of[name]} ("{name}")' if line_of.get(name) else f'"{name}"'
        return (
            f"{source.name}, {row}, column {column_letters(int(number)) if source.column_numbers else number}"
        )

    places = np.array([numbers[column.name] for column in individuals], dtype=np.int32)
    turned = Source(source.name, *split_rows(cells.height, cells.width, cells.slice, places), source.files)
    return replace(
        turned,
        line_word="column",
        unnamed=frozenset(name for name, title in zip(names, titles, strict=True) if not clean(title)),
        origin=source.origin,
        point_is_decimal=source.point_is_decimal,
        hidden_lines=tuple(sorted({numbers[name] for name in source.hidden_columns} & set(places.tolist()))),
        hidden_columns=tuple(name_at[line] for line in source.hidden_lines),
        uncomputed={name: tuple(found) for name, found in uncomputed.items()},
        locate=locate,
    )


def _check(source: Source) -> None:
    if source.origin == "array":
        raise InputError("--transpose takes the names from a first column. Pass the array's .T instead.")
    if source.group:
        raise InputError(f"--transpose: {source.name} always has a row for each individual. Leave it out.")
    if source.unusable:
        raise InputError(
            f"--transpose: in {source.name}, {listing(list(source.unusable))} hold neither numbers nor "
            "text. Remove them."
        )


def _is_blank(column: pl.Series) -> bool:
    return column.dtype == pl.Null or not any(cell is not None and str(cell).strip() for cell in column)


def _turned(individuals: list[pl.Series], names: list[str]) -> pl.DataFrame:
    if all(column.dtype.is_numeric() for column in individuals):
        alike = [column.cast(pl.Float64) for column in individuals]
    else:
        alike = [column if column.dtype == pl.String else as_digits(column) for column in individuals]
    return pl.DataFrame(alike).transpose(column_names=names)
