"""Workbooks: xlsx, xlsm, xlsb, xls and ods."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

import fastexcel
import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.questions import stop
from ..errors import InputError
from ..options import DataOptions
from .cell_text import as_digits, looks_numeric
from .sheet_choice import SheetChoice
from .sheet_facts import SheetFacts, inspect_ods, inspect_xls
from .source import Source, UnusableType, split_rows
from .top_rows import ROWS_EXAMINED, Header, HeaderFinder
from .xlsx_facts import inspect_xlsx

# A sheet with fewer rows of numbers than this holds notes.
_FEWEST_ROWS = 3
_DAMAGED = (
    fastexcel.FastExcelError,
    BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    NotImplementedError,
    ExpatError,
    ParseError,
)


class _Sheet(Struct, frozen=True):
    name: str
    texts: pl.DataFrame
    # The sheet's own numbers for the columns of texts, from 1.
    column_numbers: list[int]
    header: Header
    # How many of the columns that the options name it has; whether it has numbers; whether it is visible.
    merit: tuple[int, bool, bool]


def read_workbook(
    path: Path, format_: str, options: DataOptions, find_header: HeaderFinder, choice: SheetChoice
) -> dict[str, Source]:
    name = path.name
    try:
        content, by_sheet = _inspect(path.read_bytes(), name, format_)
        # From bytes, so that the content decides the format and not the file's ending.
        book = fastexcel.read_excel(content)
        names = [sheet for sheet in book.sheet_names if not (sheet in by_sheet and by_sheet[sheet].is_chart)]
        titles = {sheet: f"{name} ({sheet})" if len(book.sheet_names) > 1 else name for sheet in names}

        def load(sheet: str) -> _Sheet:
            return _load(book, sheet, titles[sheet], options, find_header)

        candidates, sources = choice.candidates(names, "sheet"), {}
        for sheet in map(load, candidates) if choice.asked else [_likeliest(candidates, load, name, choice)]:
            facts = by_sheet.get(sheet.name, SheetFacts())
            facts.refuse_far_cell(titles[sheet.name])
            # As text a number keeps only nine decimals, so the sheet is read a second time.
            numbers = book.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="float").to_polars()
            sources[sheet.name] = _source(path, titles[sheet.name], sheet, numbers, facts)
    except BaseException as error:
        # A damaged xls can make fastexcel panic, with an exception that cannot be imported.
        if not isinstance(error, _DAMAGED) and type(error).__name__ != "PanicException":
            raise
        reason = str(error).partition("\n")[0]
        raise InputError(f"{name} does not open as a workbook ({reason}). Save it again as xlsx.") from None
    sheets = {sheet: sheet in sources for sheet in names}
    return {sheet: replace(source, sheets=sheets) for sheet, source in sources.items()}


def _inspect(content: bytes, name: str, format_: str) -> tuple[bytes, dict[str, SheetFacts]]:
    if format_ == "xlsx":
        return inspect_xlsx(content)
    by_sheet = inspect_ods(content) if format_ == "ods" else inspect_xls(content) if format_ == "xls" else {}
    # Fastexcel loads every sheet of these formats as it opens them.
    for sheet, facts in by_sheet.items():
        facts.refuse_far_cell(f"{name} ({sheet})")
    return content, by_sheet


def _source(path: Path, title: str, sheet: _Sheet, numbers: pl.DataFrame, facts: SheetFacts) -> Source:
    header, start = sheet.header, sheet.header.first_data_row
    # The first row of a table to be transposed holds data too.
    top = start - 1 if header.cells else start
    uncomputed: dict[str, tuple[int, ...]] = {}
    unusable: dict[str, UnusableType] = {}
    columns: dict[int, pl.Series] = {}
    for name, number, text, value in zip(
        header.names, sheet.column_numbers, sheet.texts, numbers, strict=False
    ):
        if lines := tuple(line for line in facts.uncomputed.get(number, ()) if line > start):
            uncomputed[name] = lines
        is_margin = name in header.unnamed and text[top:].count() == 0
        if number in facts.durations and text[start:].count() == 0 and not header.cells:
            unusable[name] = "duration"
        elif not is_margin or lines:
            columns[number] = _merge(text[start:], value[start:]).alias(name)
    cells = pl.DataFrame(list(columns.values()))
    has_cells = sheet.texts[start:].select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    cells, rows = cells.filter(has_cells), has_cells.arg_true().to_numpy().astype(np.int32) + start + 1
    return Source(
        title,
        *split_rows(cells.height, cells.width, cells.slice, rows),
        files=(path,),
        line_word="row",
        unnamed=header.unnamed & set(cells.columns),
        hidden_lines=tuple(np.intersect1d(rows, facts.hidden_rows).astype(int).tolist()),
        hidden_columns=tuple(
            columns[number].name for number in sorted(columns.keys() & facts.hidden_columns)
        ),
        uncomputed=uncomputed,
        unusable=unusable,
        header=header,
        column_numbers=list(columns),
    )


def _merge(text: pl.Series, number: pl.Series) -> pl.Series:
    """Floats if every cell is a number, and otherwise text that keeps all digits."""
    is_number = text.cast(pl.Float64, strict=False).is_not_null() & number.is_not_null()
    # No stored number is spelt as 007, 1e3 or 1.10 are, and none keeps sixteen digits.
    is_code = text.str.contains(r"^0[0-9]|[eE]|\.[0-9]*0$|[0-9]{16}").fill_null(False)
    if ((is_number & ~is_code) | text.is_null()).all():
        return number
    # A date comes with a time of day, and a time of day with the first day of the workbook's calendar.
    words = text.str.strip_prefix("1899-12-31 ")
    if (words.str.starts_with("1904-01-01 ") & ~words.str.ends_with(" 00:00:00")).any():
        words = words.str.strip_prefix("1904-01-01 ")
    words = words.str.strip_suffix(" 00:00:00")
    return as_digits(number).zip_with(is_number & ~is_code, words)


def _load(
    book: fastexcel.ExcelReader, sheet: str, title: str, options: DataOptions, find_header: HeaderFinder
) -> _Sheet:
    loaded = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
    texts = loaded.to_polars()
    grid: Sequence[Sequence[str]] = texts.head(ROWS_EXAMINED + (options.header or 0)).fill_null("").rows()
    header = find_header(grid, range(1, len(grid) + 1), options, title)
    has_numbers = sum(any(map(looks_numeric, row)) for row in grid) >= _FEWEST_ROWS
    column_numbers = [column.absolute_index + 1 for column in loaded.selected_columns]
    merit = (header.names_wanted, has_numbers, loaded.visible == "visible")
    return _Sheet(sheet, texts, column_numbers, header, merit)


def _likeliest(
    candidates: list[str], load: Callable[[str], _Sheet], name: str, choice: SheetChoice
) -> _Sheet:
    sheets, faults = [], []
    for sheet in candidates:
        try:
            sheets.append(load(sheet))
        except InputError as fault:
            # An empty sheet, or one too short for --header, is not the data's.
            faults.append(fault)
    if not sheets:
        raise faults[0] if faults else InputError(f"{name} has no sheet. Save it again as xlsx.")
    most = max(sheet.merit for sheet in sheets)
    best = [sheet for sheet in sheets if sheet.merit == most]
    if len(best) == 1:
        return best[0]
    are_pieces = len({frozenset(map(str.casefold, sheet.header.names)) for sheet in best}) == 1
    if not are_pieces:
        best.sort(key=lambda sheet: -sum(column.count() for column in sheet.texts))
    raise stop([choice.question(name, [sheet.name for sheet in best], "sheet", are_pieces=are_pieces)])
