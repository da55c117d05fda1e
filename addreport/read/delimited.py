"""Delimited text, streamed in blocks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from ..common.parallel import in_parallel
from ..common.progress import track
from ..errors import InputError
from ..options import DataOptions
from .cells import ROWS_EXAMINED, HeaderFinder, looks_numeric
from .encodings import as_utf8, decode
from .source import Block, Hint, Source, head_rows

_BLOCK_SIZE = 8 << 20
# Of a very wide table, only this many lines are examined for its separator and header.
_FEWEST_LINES = 15
# In order of preference. "columns" is text aligned with two spaces or more, whose cells may hold one.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "columns": "\t"}
Record = tuple[int, list[str]]


def read_delimited(
    path: Path, name: str, options: DataOptions, find_header: HeaderFinder, scratch: Path
) -> Source:
    text_file = as_utf8(path, name, scratch)
    with text_file.open("rb") as file:
        lines = list(islice(file, _FEWEST_LINES + (options.header or 0)))
        sample = decode(b"".join(lines + file.readlines(1 << 18)[: ROWS_EXAMINED - _FEWEST_LINES]), name)
        choices: list[str] = [options.separator] if options.separator else list(_SEPARATORS)
        dialect = max(choices, key=lambda choice: _fit(sample, choice))
        top = list(_records(sample, dialect, 1, name))
        header = find_header([row for _, row in top], [line for line, _ in top], options, name)
        skipped = top[header.first_data_row][0] - 1 if header.first_data_row < len(top) else len(sample)
        file.seek(0)
        first = _close_quotes(b"".join(islice(file, skipped, skipped + head_rows(len(header.names)))), file)
        offset = file.tell()
    parser = _Parser(name, dialect, header.names)
    head, head_length = parser.parse_as_text(first, skipped + 1)

    def rest(hint: Hint) -> Iterator[Block]:
        line = skipped + 1 + head_length
        with text_file.open("rb") as file:
            file.seek(offset)
            pieces = track(_pieces(file), "Reading", text_file.stat().st_size, len)
            for data, cells in in_parallel(lambda data: (data, parser.parse_regular(data, hint)), pieces):
                if cells is None:
                    block, length = parser.parse_as_text(data, line)
                else:
                    block, length = (
                        Block(np.arange(line, line + len(cells), dtype=np.int32), cells),
                        len(cells),
                    )
                line += length
                yield block

    return Source(name, head, rest, (path,), unnamed=header.unnamed, point_is_decimal=dialect != "semicolon")


def _pieces(file: BinaryIO) -> Iterator[bytes]:
    """Runs of whole rows. Each end is found first, so that the bytes are copied only once."""
    while True:
        start = file.tell()
        file.seek(_BLOCK_SIZE, io.SEEK_CUR)
        size = _BLOCK_SIZE + len(file.readline())
        file.seek(start)
        if not (data := file.read(size)):
            return
        yield _close_quotes(data, file)


def _close_quotes(data: bytes, file: BinaryIO) -> bytes:
    """Extends data to the end of a quoted cell that runs over several lines."""
    if b'"' in data and data.count(b'"') % 2:
        more = []
        for line in islice(file, 200):
            more.append(line)
            if line.count(b'"') % 2:
                break
        data += b"".join(more)
    return data


def _single_separators(text: str, dialect: str) -> str:
    """Aligned text with one separator between cells and none around a line."""
    if dialect == "columns":
        return re.sub(r"[ \t]{2,}", "\t", re.sub(r"(?m)^[ \t]+|[ \t]+$", "", text))
    if dialect == "space":
        text = text.replace("\t", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    return text


def _records(text: str, dialect: str, first_line: int, name: str) -> Iterator[Record]:
    lines = io.StringIO(_single_separators(text, dialect))
    reader = csv.reader(lines, delimiter=_SEPARATORS[dialect], skipinitialspace=True)
    start = 0
    try:
        for row in reader:
            yield first_line + start, row
            start = reader.line_num
    except csv.Error:
        raise _open_quote(name, first_line + start) from None


def _open_quote(name: str, line: int) -> InputError:
    return InputError(f"{name}, line {line}: a cell does not end. Close or remove its quotation mark.")


def _fit(sample: str, dialect: str) -> tuple[int, int]:
    """How table-like the sample becomes: rows of one width, then the numbers in them."""
    try:
        rows = [row for _, row in _records(sample, dialect, 1, "") if len(row) > 1]
    except InputError:
        return 0, 0
    if not rows:
        return 0, 0
    width = Counter(map(len, rows)).most_common(1)[0][0]
    even = [row for row in rows if len(row) == width]
    numbers = sum(looks_numeric(cell) for row in even[-10:] for cell in row[-60:])
    # Decimal commas also cut rows evenly, but leave the true separator inside the cells.
    uncut = sum(any(mark in cell for mark in ";\t|") for row in even[-10:] for cell in row[-60:])
    return max(0, numbers - 2 * uncut) * len(even), len(even)


@dataclass(frozen=True)
class _Parser:
    name: str
    dialect: str
    names: list[str]

    @property
    def aligned(self) -> bool:
        return self.dialect in ("space", "columns")

    def parse_regular(self, data: bytes, hint: Hint) -> pl.DataFrame | None:
        """The rows, if each is one line that polars reads as the csv module would."""
        if self.aligned:
            data = _single_separators(decode(data, self.name), self.dialect).encode()
        # Polars reads 1.234 as a fraction even when told that the decimal mark is a comma.
        typed = frozenset() if hint.decimal_comma and b"." in data else hint.numeric
        for numeric in dict.fromkeys([typed, typed - hint.whole, frozenset[str]()]):
            types = {name: pl.Int64 if name in hint.whole else pl.Float64 for name in numeric}
            with suppress(pl.exceptions.PolarsError):
                cells = pl.read_csv(
                    data,
                    has_header=False,
                    separator=_SEPARATORS[self.dialect],
                    schema={name: types.get(name, pl.String) for name in self.names},
                    null_values="NA",
                    decimal_comma=hint.decimal_comma,
                )
                return cells if self._is_faithful(cells, data) else None
        return None

    def _is_faithful(self, cells: pl.DataFrame, data: bytes) -> bool:
        if self.aligned and cells[:, -1].has_nulls():
            return False
        if b'"' not in data:
            return True
        padded_quotes = f'{_SEPARATORS[self.dialect]} "'.encode() in data
        return not padded_quotes and cells.height == data.count(b"\n") + (not data.endswith(b"\n"))

    def parse_as_text(self, data: bytes, first_line: int) -> tuple[Block, int]:
        """The rows, and how many lines they took."""
        text = decode(data, self.name)
        records = list(self._of_full_width(_records(text, self.dialect, first_line, self.name)))
        columns = zip(*(row for _, row in records), strict=True) if records else [()] * len(self.names)
        cells = [pl.Series(name, column, pl.String) for name, column in zip(self.names, columns, strict=True)]
        lines = np.array([line for line, _ in records], dtype=np.int32)
        return Block(lines, pl.DataFrame(cells)), text.count("\n")

    def _of_full_width(self, records: Iterable[Record]) -> Iterator[Record]:
        width, separator = len(self.names), _SEPARATORS[self.dialect]
        for line, row in records:
            joined = "".join(row)
            if not joined.strip():
                continue
            if "\n" in joined and any("\n" in cell and cell.count(separator) >= width - 1 for cell in row):
                raise _open_quote(self.name, line)
            shifted = self.aligned and len(row) < width
            if shifted or "".join(row[width:]).strip():
                if any(map(looks_numeric, row)):
                    remedy = "Write NA for a missing value" if shifted else "Quote cells with a separator in"
                    raise InputError(
                        f"{self.name}, line {line}, column {min(len(row), width) + 1}: the row has "
                        f"{len(row)} cells and the table {width} columns. {remedy}, or give --separator."
                    )
                row = [" ".join(row)]
            yield line, row[:width] + [""] * (width - len(row))
