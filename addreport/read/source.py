"""What every reader returns: a table's first rows, and a way to stream the others."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from ..common.arrays import Ints
from ..common.progress import track

_BLOCK_CELLS, _BLOCKS_IN_A_CUT = 1_000_000, 8


@dataclass(frozen=True)
class Block:
    """Consecutive rows, each with its line in the file. Columns hold floats or text."""

    lines: Ints
    cells: pl.DataFrame


@dataclass(frozen=True)
class Hint:
    """Columns that a reader may parse itself, because their first cells were bare numbers."""

    numeric: frozenset[str] = frozenset()
    # Those of them that have shown no decimal mark yet, so that the first one needs a closer look.
    whole: frozenset[str] = frozenset()
    decimal_comma: bool = False


@dataclass(frozen=True)
class Source:
    name: str
    head: Block
    rest: Callable[[Hint], Iterable[Block]]
    files: tuple[Path, ...] = ()
    line_word: str = "line"
    unnamed: frozenset[str] = frozenset()
    # The levels of a frame's index, which may be labels or groups but are not measurements.
    indexed: frozenset[str] = frozenset()
    in_memory: bool = False
    # True where the format itself says that 1.234 is not a thousand.
    point_is_decimal: bool = True
    category_orders: Mapping[str, list[str]] = field(default_factory=dict)
    # Set by formats that fix which column plays which part.
    group: str | None = None
    label: str | None = None

    def blocks(self, hint: Hint) -> Iterator[Block]:
        return chain([self.head], self.rest(hint))

    def place(self, line: int, column: str) -> str:
        return f'{self.name}, {self.line_word} {line}, column "{column}"'


def head_rows(columns: int) -> int:
    """How many rows decide what each column is."""
    return max(20, min(1000, 50_000 // max(columns, 1)))


def split_rows(
    rows: int, columns: int, cut: Callable[[int, int], pl.DataFrame], first_line: int = 1
) -> tuple[Block, Callable[[Hint], Iterator[Block]]]:
    """The head and the rest of a table of known length, from which cut(start, count) takes rows."""
    first, step = head_rows(columns), max(200, _BLOCK_CELLS // max(columns, 1))

    def block(start: int, cells: pl.DataFrame) -> Block:
        return Block(np.arange(cells.height, dtype=np.int32) + first_line + start, cells)

    def rest(_: Hint) -> Iterator[Block]:
        # Parquet decodes whole row groups, so cuts are larger than blocks.
        starts = range(first, rows, _BLOCKS_IN_A_CUT * step)
        for start in track(starts, "Reading", len(starts)):
            for k, cells in enumerate(cut(start, starts.step).iter_slices(step)):
                yield block(start + k * step, cells)

    return block(0, cut(0, first)), rest
