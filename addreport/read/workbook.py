"""Workbooks: xlsx, xlsm, xlsb, xls and ods."""

from pathlib import Path

import fastexcel
import polars as pl

from ..common.text import match_name
from ..errors import InputError, listing
from ..options import DataOptions
from .cells import ROWS_EXAMINED, Header, HeaderFinder, as_text, looks_numeric
from .source import Source, split_rows


def read_workbook(path: Path, name: str, options: DataOptions, find_header: HeaderFinder) -> Source:
    try:
        # From bytes, so that the content decides the format and not the file's ending.
        book = fastexcel.read_excel(path.read_bytes())
        sheet, texts, header = _choose_sheet(book, name, options, find_header)
        # As text a number keeps only nine decimals, so the sheet is read a second time.
        numbers = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{name} does not open as a workbook ({reason}). Save it again as xlsx.") from None
    start = header.first_data_row
    columns = zip(header.names, texts[start:], numbers[start:], strict=True)
    cells = pl.DataFrame([_merge(text, number).alias(column) for column, text, number in columns])
    head, rest = split_rows(cells.height, cells.width, cells.slice, start + 1)
    title = f"{name} ({sheet})" if len(book.sheet_names) > 1 else name
    return Source(title, head, rest, (path,), "row", header.unnamed)


def _merge(text: pl.Series, number: pl.Series) -> pl.Series:
    """Floats if every cell is a number, and otherwise text that keeps all digits."""
    is_number = text.cast(pl.Float64, strict=False).is_not_null() & number.is_not_null()
    is_code = text.str.contains(r"^0[0-9]|[eE]").fill_null(False)
    if ((is_number & ~is_code) | text.is_null()).all():
        return number
    # A fourth decimal shows that a stored 1.234 is not a thousand.
    digits = as_text(number).str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0")
    return digits.zip_with(is_number & ~is_code, text.str.strip_suffix(" 00:00:00"))


def _choose_sheet(
    book: fastexcel.ExcelReader, name: str, options: DataOptions, find_header: HeaderFinder
) -> tuple[str, pl.DataFrame, Header]:
    sheets = [match_name(options.sheet, book.sheet_names, "--sheet", "sheet")] if options.sheet else None
    found: dict[tuple[int, bool, bool], list[tuple[str, pl.DataFrame, Header]]] = {}
    for sheet in sheets or book.sheet_names:
        loaded = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
        texts = loaded.to_polars()
        grid = texts.head(ROWS_EXAMINED + (options.header or 0)).fill_null("").rows()
        if not any(cell.strip() for row in grid for cell in row):
            continue
        header = find_header(grid, range(1, len(grid) + 1), options, name)
        held = getattr(header, "names_wanted", 0)
        has_numbers = sum(any(map(looks_numeric, row)) for row in grid) > 2
        found.setdefault((held, has_numbers, loaded.visible == "visible"), []).append((sheet, texts, header))
    if not found:
        raise InputError(f"{name} is empty. It needs a row for each individual.")
    best = found[max(found)]
    if len(best) > 1:
        raise InputError(
            f"{name}: the data may be in any of the sheets {listing([sheet for sheet, _, _ in best])}. "
            "Choose one with --sheet."
        )
    return best[0]
