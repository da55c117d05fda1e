"""Delimited text, streamed in blocks."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl
from msgspec import Struct

from ..common.parallel import in_parallel
from ..common.progress import track
from ..errors import InputError
from ..options import DataOptions
from .cell_text import MOST_COLUMNS, looks_numeric
from .decoding import Decoder
from .dialects import ALIGNED, SEPARATORS, Record, choose_dialect, open_quote, records, single_separators
from .source import Block, Hint, Source, head_rows
from .top_rows import ROWS_EXAMINED, HeaderFinder

_BLOCK_SIZE = 8 << 20
# The separator and the header are sought in so many bytes, but in a wide table in no fewer lines than this.
_SAMPLE_BYTES, _FEWEST_LINES = 1 << 18, 15
# Room for the widest table that can be analysed, with numbers of full precision.
_LONGEST_LINE = 4 << 20
# A quotation mark that is still open after so many lines was not meant to open a cell.
_LINES_IN_A_CELL = 200
# Reading only some columns takes a check of its own, which is repaid if they are at most this share.
_WORTH_SKIPPING = 0.75


def read_delimited(path: Path, options: DataOptions, find_header: HeaderFinder, scratch: Path) -> Source:
    name = path.name
    decoder = Decoder(name, options.encoding)
    text_file = decoder.with_line_feeds(path, scratch)
    with text_file.open("rb") as file:
        lines = list(islice(_lines(file, name), _FEWEST_LINES + (options.header or 0)))
        if file.tell() < _SAMPLE_BYTES:
            more = io.BytesIO(file.read(_SAMPLE_BYTES) + file.readline(_LONGEST_LINE))
            lines += islice(more, ROWS_EXAMINED - _FEWEST_LINES)
        sample = decoder.text(decoder.utf8(b"".join(lines)))
        dialect = options.separator or choose_dialect(sample)
        top = list(_not_too_wide(records(sample, dialect, 1, name), name))
        header = find_header([row for _, row in top], [line for line, _ in top], options, name)
        skipped = top[header.first_data_row][0] - 1 if header.first_data_row < len(top) else len(lines)
        file.seek(0)
        first = b"".join(islice(_lines(file, name), skipped, skipped + head_rows(len(header.names))))
        first = decoder.utf8(_close_quotes(first, file))
        offset = file.tell()
    parser = _Parser(name, decoder, dialect, header.names)
    head, head_length = parser.parse_as_text(first, skipped + 1)

    def rest(hint: Hint) -> Iterator[Block]:
        line = skipped + 1 + head_length
        with text_file.open("rb") as file:
            file.seek(offset)
            pieces = map(decoder.utf8, track(_pieces(file), "Reading", text_file.stat().st_size, len))
            for data, cells in in_parallel(lambda data: (data, parser.parse_regular(data, hint)), pieces):
                if cells is None:
                    block, length = parser.parse_as_text(data, line)
                else:
                    length = cells.height
                    block = Block(np.arange(line, line + length, dtype=np.int32), cells)
                line += length
                yield block

    return Source(
        name,
        head,
        rest,
        (path,),
        unnamed=header.unnamed,
        point_is_decimal=dialect != "semicolon",
        header=header,
    )


def _lines(file: BinaryIO, name: str) -> Iterator[bytes]:
    """From the top of the file."""
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
        if len(line) == _LONGEST_LINE:
            raise InputError(
                f"{name}, line {number} is longer than {_LONGEST_LINE >> 20} MB, which is the limit. "
                "Give a table with a line for each individual."
            )
        yield line


def _not_too_wide(rows: Iterable[Record], name: str) -> Iterator[Record]:
    for line, row in rows:
        if len(row) > MOST_COLUMNS:
            raise InputError(
                f"{name}, line {line} has {len(row):,} cells, and the limit is {MOST_COLUMNS:,}. "
                "Give a table with a line for each individual, and fewer columns."
            )
        yield line, row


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
        for line in islice(file, _LINES_IN_A_CELL):
            more.append(line)
            if line.count(b'"') % 2:
                break
        data += b"".join(more)
    return data


class _Parser(Struct, frozen=True):
    """Takes whole lines, in UTF-8."""

    name: str
    decoder: Decoder
    dialect: str
    names: list[str]

    def parse_regular(self, data: bytes, hint: Hint) -> pl.DataFrame | None:
        """The rows, if each is one line that polars reads as the csv module would."""
        if self.dialect in ALIGNED:
            data = single_separators(self.decoder.text(data), self.dialect).encode()
        # Polars reads 1.234 as a fraction even when told that the decimal mark is a comma.
        typed = frozenset() if hint.decimal_comma and b"." in data else hint.numeric
        kept = [j for j, name in enumerate(self.names) if name not in hint.skip]
        # Polars does not count the cells of a row that it reads in part.
        may_skip = 0 < len(kept) <= _WORTH_SKIPPING * len(self.names) and self._has_even_rows(data)
        # Polars is a tenth faster if it need not look for these in every cell.
        has_quotes, may_have_gaps = b'"' in data, b"N" in data
        for numeric in dict.fromkeys([typed, typed - hint.whole, frozenset[str]()]):
            types = {name: pl.Int64 if name in hint.whole else pl.Float64 for name in numeric}
            with suppress(pl.exceptions.PolarsError):
                cells = pl.read_csv(
                    data,
                    has_header=False,
                    separator=SEPARATORS[self.dialect],
                    schema={name: types.get(name, pl.String) for name in self.names},
                    columns=kept if may_skip else None,
                    quote_char='"' if has_quotes else None,
                    null_values=dict.fromkeys(numeric, "NA") if numeric and may_have_gaps else None,
                    decimal_comma=hint.decimal_comma,
                )
                return cells if self._is_faithful(cells, data, has_quotes) else None
        return None

    def _has_even_rows(self, data: bytes) -> bool:
        signs = np.frombuffer(data, np.uint8)
        is_separator = signs == ord(SEPARATORS[self.dialect])
        starts = np.r_[0, np.flatnonzero(signs[:-1] == ord("\n")) + 1]
        return bool((np.add.reduceat(is_separator, starts, dtype=np.int32) == len(self.names) - 1).all())

    def _is_faithful(self, cells: pl.DataFrame, data: bytes, has_quotes: bool) -> bool:
        separator = SEPARATORS[self.dialect]
        if self.dialect in ALIGNED and cells[:, -1].has_nulls():
            return False
        if not has_quotes:
            return True
        padded_quotes = f'{separator} "'.encode() in data
        return not padded_quotes and cells.height == data.count(b"\n") + (not data.endswith(b"\n"))

    def parse_as_text(self, data: bytes, first_line: int) -> tuple[Block, int]:
        """The rows, and how many lines they took."""
        text = self.decoder.text(data)
        rows = list(self._of_full_width(records(text, self.dialect, first_line, self.name)))
        columns = zip(*(row for _, row in rows), strict=True) if rows else [()] * len(self.names)
        cells = [pl.Series(name, column, pl.String) for name, column in zip(self.names, columns, strict=True)]
        lines = np.array([line for line, _ in rows], dtype=np.int32)
        return Block(lines, pl.DataFrame(cells)), text.count("\n")

    def _of_full_width(self, rows: Iterable[Record]) -> Iterator[Record]:
        width, separator = len(self.names), SEPARATORS[self.dialect]
        for line, row in _not_too_wide(rows, self.name):
            joined = "".join(row)
            if not joined.strip():
                continue
            if "\n" in joined and any("\n" in cell and cell.count(separator) >= width - 1 for cell in row):
                raise open_quote(self.name, line)
            if len(row) == width:
                yield line, row
                continue
            shifted = self.dialect in ALIGNED and len(row) < width
            if shifted or "".join(row[width:]).strip():
                if any(map(looks_numeric, row)):
                    remedy = "Write NA for a missing value" if shifted else "Quote cells with a separator in"
                    raise InputError(
                        f"{self.name}, line {line}, column {min(len(row), width) + 1}: the row has "
                        f"{len(row)} cells and the table {width} columns. {remedy}, or give --separator."
                    )
                row = [" ".join(row)]
            yield line, row[:width] + [""] * (width - len(row))
