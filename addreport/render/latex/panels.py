"""Fitting a table to a width: wrapping long names, then splitting the columns into panels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ...common.text import DIGIT_SPACE
from ...document.metrics import text_width, wrap
from ...report.document import Column, Table

ROW_HEIGHT = 11.6
_ROOMY_GAP = 13.0
# Below this width, tables take the smaller type and the tighter columns of two-column journals.
_COLUMN_WIDTH = 300
Lines = tuple[str, ...]


@dataclass(frozen=True)
class Span:
    lines: Lines
    first: int
    last: int


@dataclass(frozen=True)
class Panel:
    is_text: tuple[bool, ...]
    spans: tuple[Span, ...]
    heads: tuple[Lines, ...]
    rows: tuple[tuple[Lines, ...], ...]
    width: float

    @property
    def lines(self) -> int:
        return sum(max(map(len, row)) for row in (self.heads, *self.rows)) + bool(self.spans)

    @property
    def is_long(self) -> bool:
        """Whether it might not fit a slide, and so must be able to break."""
        return self.lines > 17


@dataclass(frozen=True)
class Layout:
    """Panels, the largest type size that they fit at, and the gap between their columns."""

    panels: tuple[Panel, ...]
    size: int
    gap: float

    @property
    def width(self) -> float:
        return max(panel.width for panel in self.panels)

    @property
    def height(self) -> float:
        return sum(ROW_HEIGHT * (panel.lines + 2) for panel in self.panels)


@dataclass(frozen=True)
class _Fitted:
    column: Column
    head: Lines
    cells: tuple[Lines, ...]
    width: float


def lay_out(table: Table, width: float) -> Layout:
    """One panel if wrapping the heads is enough, and otherwise as few as fit."""
    return _Fitter(width).lay_out(table)


class _Fitter:
    def __init__(self, width: float) -> None:
        self._limit = width
        # The last figure is how much narrower that size's face is than the measured one.
        self._size, self._gap, narrowing = (8, 6.0, 0.945) if width < _COLUMN_WIDTH else (9, 8.0, 0.915)
        self._em = self._size * narrowing

    def lay_out(self, table: Table) -> Layout:
        for squeeze in (False, True):
            room = self._limit * (0.34 if squeeze else 0.45) / len(table.stub) ** 0.7
            stub = [self._fit(column, room, squeeze) for column in table.stub]
            columns = [self._fit(column, min(room, 0.3 * self._limit), squeeze) for column in table.columns]
            if self._fits(stub, columns):
                break
        parts: list[list[_Fitted]] = [[]]
        for block in self._blocks(stub, columns):
            if parts[-1] and not self._fits(stub, parts[-1] + block):
                parts.append([])
            parts[-1] += block
        # One or two last columns would look lost, so they take their neighbours along.
        while len(parts) > 1 and len(parts[-1]) < 3:
            last = list(self._blocks(stub, parts[-2]))[-1]
            if len(parts[-2]) - len(last) < 2 or not self._fits(stub, last + parts[-1]):
                break
            parts[-2:] = [parts[-2][: -len(last)], last + parts[-1]]
        # A table that fits a slide does not spread beyond one.
        widest = max(self._width(stub + part) for part in parts)
        room = min(self._limit, _COLUMN_WIDTH) if widest <= _COLUMN_WIDTH else self._limit
        spare = min((room - self._width(stub + part)) / (len(stub + part) - 1) for part in parts)
        gap = min(_ROOMY_GAP, self._gap + max(0, int(spare)))
        return Layout(tuple(self._panel(stub + part, gap) for part in parts), self._size, gap)

    def _widest(self, texts: Sequence[str]) -> float:
        return max(text_width(text, self._em) for text in texts)

    def _fit(self, column: Column, room: float, squeeze: bool) -> _Fitted:
        cells = tuple(wrap(cell, room, self._em) if column.is_text else (cell,) for cell in column.cells)
        widest = self._widest([line for lines in cells for line in lines])
        for_head = min(room, self._widest(column.head.split(" ")) if squeeze else 75)
        head = wrap(column.head, max(widest, for_head), self._em)
        return _Fitted(column, head, cells, max(widest, self._widest(head)))

    def _blocks(self, stub: list[_Fitted], columns: list[_Fitted]) -> Iterator[list[_Fitted]]:
        """Columns that stay together: those under one spanner, in even parts if they are too many."""
        for run in _under_spanners(columns):
            for count in range(1, len(run) + 1):
                size = -(-len(run) // count)
                parts = [run[start : start + size] for start in range(0, len(run), size)]
                if all(self._fits(stub, part) for part in parts):
                    break
            yield from parts

    def _spanner(self, run: Sequence[_Fitted]) -> tuple[Lines, float]:
        below = sum(fitted.width + self._gap for fitted in run) - self._gap
        text = run[0].column.spanner
        lines = wrap(text, max(below, 62, self._widest(text.split(" "))), self._em)
        return lines, max(below, self._widest(lines))

    def _width(self, columns: Sequence[_Fitted]) -> float:
        return sum(self._spanner(run)[1] + self._gap for run in _under_spanners(columns)) - self._gap

    def _fits(self, stub: list[_Fitted], columns: list[_Fitted]) -> bool:
        return self._width(stub + columns) <= self._limit

    def _panel(self, columns: Sequence[_Fitted], gap: float) -> Panel:
        spans: list[Span] = []
        heads: list[Lines] = []
        for run in _under_spanners(columns):
            lines, width = self._spanner(run)
            spans.append(Span(lines if run[0].column.spanner else (), len(heads) + 1, len(heads) + len(run)))
            # TeX would give all of a wide spanner's excess to its last column.
            excess = max(0, width + gap - sum(fitted.width + gap for fitted in run)) / len(run)
            for fitted in run:
                lacking = fitted.width + excess - self._widest(fitted.head[-1:]) if excess > 0.1 else 0
                blanks = DIGIT_SPACE * int(lacking / self._widest(["0"]) + 0.3)
                heads.append((*fitted.head[:-1], blanks + fitted.head[-1]))
        return Panel(
            tuple(fitted.column.is_text for fitted in columns),
            tuple(spans) if any(span.lines for span in spans) else (),
            tuple(heads),
            tuple(zip(*(fitted.cells for fitted in columns), strict=True)),
            self._width(columns) + (gap - self._gap) * (len(columns) - 1),
        )


def _under_spanners(columns: Sequence[_Fitted]) -> Iterator[list[_Fitted]]:
    for spanner, same in groupby(columns, key=lambda fitted: fitted.column.spanner):
        run = list(same)
        yield from [run] if spanner else ([fitted] for fitted in run)
