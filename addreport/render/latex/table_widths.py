"""A table's columns for a width: heads and long names wrap, and the type shrinks, before it is split."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...document.inline import Text
from ...document.metrics import text_width, word_by_word, wrap
from ...document.table import Column, Table, TextColumn
from ..panels import split_into_panels
from .escape import unbreakable_pieces
from .table_cells import Strip


class Wrapping(NamedTuple):
    # The shares of the line at which names wrap, in the stub and elsewhere.
    stub: float
    other: float
    # In type sizes: a head or a spanner this narrow stays on one line.
    short_head: float


class Setting(NamedTuple):
    """TeX picks the size and the gaps for the real line. These are what a layout may count on."""

    # In points, as the size at which the measured face is as wide as the real one.
    size: float
    gap: float
    wrapping: Wrapping


_NINE, _EIGHT, _SEVEN = 8.25, 7.55, 7.0
_ROOMY, _LOOSE = Wrapping(0.5, 0.3, 16), Wrapping(0.5, 0.3, 9)
_TIGHT, _TIGHTER, _AT_EVERY_WORD = Wrapping(0.36, 0.24, 0), Wrapping(0.24, 0.24, 0), Wrapping(0.12, 0.12, 0)
# Each is tried in turn. A matrix, which is never split, has one more.
_ON_A_PAGE = (
    Setting(_NINE, 12, _ROOMY),
    Setting(_NINE, 8, _LOOSE),
    Setting(_NINE, 7, _TIGHT),
    # A long name takes more lines before the whole table takes smaller type.
    Setting(_NINE, 7, _TIGHTER),
    Setting(_EIGHT, 6, _TIGHT),
)
_IN_A_COLUMN = (Setting(_EIGHT, 6, _LOOSE), Setting(_EIGHT, 6, _TIGHT), Setting(_SEVEN, 4, _TIGHT))
_FOR_A_MATRIX = Setting(_SEVEN, 4, _AT_EVERY_WORD)
_WIDEST_COLUMN = 300
# In type sizes, for heads that read upwards.
_TALLEST_HEAD, _LINE_SPACING = 12.0, 1.2
# A wrapped name needs room for its longest word in a wider face, after an indent of this many type sizes.
_WIDER_FACE, _HANGING = 1.12, 1.0


class FittedColumn(Struct, frozen=True, eq=False):
    """A column with its lines broken. Widths are per point of type size."""

    column: Column
    strips: Sequence[Strip]
    head: Sequence[Text]
    # Of the cells. If it is less than the strip's own, they wrap.
    body_width: float
    # With its head.
    width: float
    is_turned: bool = False

    def turned(self) -> "FittedColumn":
        head = wrap(self.column.head, _TALLEST_HEAD, 1)
        return replace(self, head=head, width=max(self.body_width, len(head) * _LINE_SPACING), is_turned=True)


class ColumnRun(Struct, frozen=True):
    """The columns under one spanner, or one column under none."""

    columns: Sequence[FittedColumn]
    spanner: Sequence[Text]
    # How much wider the spanner is than the columns.
    excess: float
    width: float


class Fit(Struct, frozen=True):
    fitter: "Fitter"
    # Without the stub.
    columns: Sequence[FittedColumn]
    panels: tuple[slice, ...]

    def runs(self, panel: slice) -> list[ColumnRun]:
        """Of these columns, after the stub."""
        return self.fitter.with_stub(self.columns[panel])


def fit(table: Table, strips: Sequence[Sequence[Strip]], width: float) -> Fit:
    """strips has an item for each column, the stub included."""
    for setting in _IN_A_COLUMN if width < _WIDEST_COLUMN else _ON_A_PAGE:
        fitter = Fitter(table, strips, width, setting)
        if fitter.fits(fitter.columns):
            break
    columns = fitter.columns
    if table.shape == "matrix" and not fitter.fits(columns):
        if not fitter.fits(fitter.with_turned_heads()):
            fitter = Fitter(table, strips, width, _FOR_A_MATRIX)
        columns = fitter.with_turned_heads()
    return Fit(
        fitter, columns, split_into_panels(table, lambda panel: fitter.width(columns[panel]), fitter.line)
    )


class Fitter:
    def __init__(
        self, table: Table, strips: Sequence[Sequence[Strip]], width: float, setting: Setting
    ) -> None:
        self.line, self._gap = width / setting.size, setting.gap / setting.size
        self._short_head = setting.wrapping.short_head
        count = len(table.stub)
        # Several columns of row names share a little more room than one has.
        stub_room = self.line * setting.wrapping.stub / count**0.7
        name_room = self.line * setting.wrapping.other
        fitted = [
            self._fitted(column, own, stub_room if position < count else name_room)
            for position, (column, own) in enumerate(zip([*table.stub, *table.columns], strips, strict=True))
        ]
        self._stub, self.columns = fitted[:count], fitted[count:]
        # The search for panels asks about the same runs again and again.
        self._measured = cache(self._measure)

    def _fitted(self, column: Column, strips: Sequence[Strip], room: float) -> FittedColumn:
        body = sum(strip.width + text_width(strip.separator, 1) for strip in strips)
        if isinstance(column, TextColumn) and body > room:
            body = min(body, max(room, _HANGING + _WIDER_FACE * max(map(_widest_piece, column.cells))))
        head = self._wrapped(column.head, body)
        return FittedColumn(column, strips, head, body, max(body, _widest(head)))

    def _wrapped(self, head: Text, below: float) -> Sequence[Text]:
        if text_width(head, 1) <= below:
            return [head] if head else []
        room = max(below, min(_widest_piece(head), self.line / 4), self._short_head)
        return wrap(head, room + 0.01, 1)

    def with_stub(self, columns: Sequence[FittedColumn]) -> list[ColumnRun]:
        return [self._measured(run) for run in _under_spanners([*self._stub, *columns])]

    def _measure(self, columns: tuple[FittedColumn, ...]) -> ColumnRun:
        below = sum(fitted.width + self._gap for fitted in columns) - self._gap
        spanner = self._wrapped(columns[0].column.spanner, below)
        excess = max(0, _widest(spanner) - below)
        return ColumnRun(columns, spanner, excess, below + excess)

    def width(self, columns: Sequence[FittedColumn]) -> float:
        return sum(run.width + self._gap for run in self.with_stub(columns)) - self._gap

    def fits(self, columns: Sequence[FittedColumn]) -> bool:
        return self.width(columns) <= self.line

    def with_turned_heads(self) -> list[FittedColumn]:
        """Heads that are wider than their numbers read upwards."""
        return [
            fitted.turned()
            if not fitted.column.is_total and fitted.width > fitted.body_width + _LINE_SPACING / 2
            else fitted
            for fitted in self.columns
        ]


def _under_spanners(columns: Sequence[FittedColumn]) -> list[tuple[FittedColumn, ...]]:
    """A column without a spanner stands alone."""
    return [tuple(run) for _, run in groupby(columns, key=lambda fitted: fitted.column.spanner or fitted)]


def _widest(lines: Sequence[Text]) -> float:
    return max((text_width(line, 1) for line in lines), default=0)


@lru_cache(maxsize=1 << 12)
def _widest_piece(content: Text) -> float:
    """Of what cannot break. Whatever is not plain text clings to its neighbours."""
    widest = current = 0.0
    for part in word_by_word(content):
        if not isinstance(part, str):
            current += text_width((part,), 1)
            continue
        first, *others = [piece for word in part.split(" ") for piece in unbreakable_pieces(word)]
        current += text_width(first, 1)
        for piece in others:
            widest, current = max(widest, current), text_width(piece, 1)
    return max(widest, current)
