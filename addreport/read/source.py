"""What every reader returns: a table's first rows, and a way to stream the others."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from msgspec import Struct, field
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..common.progress import track
from .cell_text import as_text
from .numbering import Numbering
from .top_rows import Header

_BLOCK_CELLS, _BLOCKS_IN_A_CUT = 1_000_000, 8


class Block(Struct, frozen=True):
    """Consecutive rows, each with its line in the file. Columns hold floats or text."""

    lines: Ints
    cells: pl.DataFrame
    # The memory behind the first columns of cells, a row for each, where the reader laid it out itself.
    matrix: Floats | None = None

    def only(self, rows: Mask) -> "Block":
        return Block(self.lines[rows], self.cells.filter(rows))

    def floats(self, columns: Sequence[str]) -> Floats:
        """Numeric columns as columns × rows, with NaN for gaps.

        The array is never the user's own, so it may be kept. It may be shared with these cells.
        """
        if self.matrix is not None and list(columns) == self.cells.columns[: len(self.matrix)]:
            return self.matrix
        if not columns:
            return np.empty((0, self.cells.height))
        chosen = self.cells[list(columns)]
        if set(chosen.dtypes) != {pl.Float64()}:
            chosen = chosen.cast(pl.Float64)
        return chosen.to_numpy(order="fortran", writable=True).T


class Hint(Struct, frozen=True):
    """Columns that a reader may parse itself, because their first cells were bare numbers."""

    numeric: frozenset[str] = frozenset()
    # Those of them that have shown no decimal mark yet, so that the first one needs a closer look.
    whole: frozenset[str] = frozenset()
    decimal_comma: bool = False
    # Columns that nobody will look at, which a reader may leave out of its blocks.
    skip: frozenset[str] = frozenset()
    # The pass only looks at a few columns, before the numbers' marks are known.
    is_preview: bool = False

    def under(self, names: Mapping[str, str]) -> "Hint":
        """For a table that has only these of the columns, each under its own name."""
        numeric, whole, skip = (
            frozenset(names[name] for name in some if name in names)
            for some in (self.numeric, self.whole, self.skip)
        )
        return replace(self, numeric=numeric, whole=whole, skip=skip)


class Part(Struct, frozen=True):
    """One of the tables of a stack. In the stack, its lines are numbered on from those of the one before."""

    name: str
    line_word: str
    # What is added to its own lines; and, in the stack, the lines of its first row and of its last.
    offset: int
    first: int
    last: int


class Unmatched(Struct, frozen=True):
    """What a join could not pair. Each row is given by its cells in the key columns."""

    keys: tuple[str, ...]
    # The rows of the data, by their line, and those of the joined table.
    rows: Mapping[int, str]
    joined_rows: Sequence[str]


Origin = Literal["file", "frame", "array"]
Level = Literal["nominal", "ordinal", "scale"]
UnusableType = Literal["duration", "nested", "binary", "object", "varying"]


class Source(Struct, frozen=True):
    """A table and the facts that its format states about it. What to make of them is decided later."""

    name: str
    head: Block
    rest: Callable[[Hint], Iterable[Block]]
    files: tuple[Path, ...] = ()
    # What Block.lines count: "line", "row" or, once transposed, "column".
    line_word: str = "line"
    unnamed: frozenset[str] = frozenset()
    # The levels of a frame's index, which may be labels or groups but are not measurements.
    indexed: frozenset[str] = frozenset()
    # An index of integers without a name, which numbers the rows.
    index: Ints | None = None
    # For a table in memory, the columns as the caller gave them.
    given: Mapping[str, Any] = field(default_factory=dict)
    origin: Origin = "file"
    # True where the format itself says that 1.234 is not a thousand.
    point_is_decimal: bool = True
    # Set by formats that fix which column plays which part.
    group: str | None = None
    label: str | None = None

    variable_labels: Mapping[str, str] = field(default_factory=dict)
    # The cells hold the codes. For each column, a distinct label for each labelled code, spelt as by as_text.
    value_labels: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The declared order of a column's categories, spelt as by Source.categories.
    category_orders: Mapping[str, list[str]] = field(default_factory=dict)
    levels: Mapping[str, Level] = field(default_factory=dict)
    # The columns by which an SPSS file was weighted and filtered when it was saved.
    weight_column: str | None = None
    filter_column: str | None = None

    # What a workbook hides is in the cells like the rest.
    hidden_lines: tuple[int, ...] = ()
    hidden_columns: tuple[str, ...] = ()
    # For each column, the lines of formulas saved without their value. Those cells are blank.
    uncomputed: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    # Columns that are not in the cells, because they hold neither numbers nor text or, in a long table,
    # vary between the measurements of one individual.
    unusable: Mapping[str, UnusableType] = field(default_factory=dict)

    # For text and workbooks. Once the table is transposed there is none.
    header: Header | None = None
    # The sheets of a workbook or the frames of an R file, and whether each is in this table.
    sheets: Mapping[str, bool] = field(default_factory=dict)
    # For workbooks, the sheet's number for each column of the cells.
    column_numbers: Sequence[int] = ()
    # Set where the table was rearranged, and a cell no longer stands at its row's line.
    locate: Callable[[int, str], str] | None = None

    # For a stack: its tables, the columns that name them, and the tables that lack each of the others.
    parts: Sequence[Part] = ()
    naming_columns: tuple[str, ...] = ()
    lacking: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unmatched: Unmatched | None = None
    # The columns of a joined table, each with that table's point_is_decimal.
    joined: Mapping[str, bool] = field(default_factory=dict)

    @property
    def in_memory(self) -> bool:
        return self.origin != "file"

    @property
    def is_all_measurements(self) -> bool:
        """An array has no bookkeeping, and neither has a format that says which column is the group."""
        return self.origin == "array" or self.group is not None

    @property
    def numbering(self) -> Numbering:
        return Numbering(self.line_word) if self.index is None else Numbering("index", self.index)

    @property
    def number_of_column(self) -> dict[str, int]:
        """As the file counts its columns."""
        names = self.head.cells.columns
        return dict(zip(names, self.column_numbers or range(1, len(names) + 1), strict=True))

    def whole(self, columns: Sequence[str] | None = None) -> Block:
        """Every row, in memory."""
        names = self.head.cells.columns
        hint = Hint() if columns is None else Hint(skip=frozenset(names) - {*columns}, is_preview=True)
        lines, cells = [], []
        for block in chain([self.head], self.rest(hint)):
            lines.append(block.lines)
            cells.append(block.cells if columns is None else block.cells[list(columns)])
        return Block(np.concatenate(lines), pl.concat(cells))

    @property
    def place(self) -> Callable[[int, str], str]:
        """Names the cell at a line and a column. It holds no rows, and so can outlive the source."""
        return self.locate or partial(_place, self.name, self.numbering)

    def row_place(self, line: int) -> str:
        for part in self.parts:
            if line <= part.last:
                return f"{part.name}, {part.line_word} {line - part.offset}"
        return f"{self.name}, {self.numbering.name(line)}"

    def column_place(self, column: str) -> str:
        return f'{self.name}, column "{column}"'

    def as_given(self, line: int, column: str) -> Any:
        """The caller's own value in a cell of a table in memory, and None for a file."""
        if (values := self.given.get(column)) is None:
            return None
        by_place = values.iloc if hasattr(values, "iloc") else values
        value = by_place[line - 1] if hasattr(by_place, "__getitem__") else None
        return value.item() if isinstance(value, np.number | np.bool_) else value

    def categories(self, cells: pl.Series) -> pl.Series:
        """Cells of the column cells.name as text, with value labels in place of their codes."""
        labels = self.value_labels.get(cells.name)
        return as_text(cells).replace(labels) if labels else as_text(cells)


def _place(name: str, numbering: Numbering, line: int, column: str) -> str:
    return f'{name}, {numbering.name(line)}, column "{column}"'


def head_rows(columns: int) -> int:
    """How many rows decide what each column is."""
    return max(20, min(1000, 50_000 // max(columns, 1)))


def block_rows(columns: int) -> int:
    return max(200, _BLOCK_CELLS // max(columns, 1))


def split_rows(
    rows: int, columns: int, cut: Callable[[int, int], pl.DataFrame], lines: Ints | None = None
) -> tuple[Block, Callable[[Hint], Iterator[Block]]]:
    """The head and the rest of a table of known length, from which cut(start, count) takes rows.

    Without lines, the rows are numbered from 1.
    """
    first, step = head_rows(columns), block_rows(columns)

    def block(start: int, cells: pl.DataFrame) -> Block:
        stop = start + cells.height
        return Block(
            np.arange(start + 1, stop + 1, dtype=np.int32) if lines is None else lines[start:stop], cells
        )

    def rest(_: Hint) -> Iterator[Block]:
        # Parquet decodes whole row groups, so cuts are larger than blocks.
        starts = range(first, rows, _BLOCKS_IN_A_CUT * step)
        for start in track(starts, "Reading", len(starts)):
            for k, cells in enumerate(cut(start, starts.step).iter_slices(step)):
                yield block(start + k * step, cells)

    return block(0, cut(0, first)), rest
