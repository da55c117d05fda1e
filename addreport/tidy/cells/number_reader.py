"""Columns to numbers. Each column has one decimal mark and one unit, and neither is ever guessed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np
import polars as pl

from ...common.arrays import Floats, Ints, Mask
from ...common.questions import Question, by_hand, give
from ...options import DataOptions
from ...read.cell_text import as_text
from ...read.source import Block, Hint, Source
from .number_forms import DecimalMark, Spelled, spell
from .times import TimeFormat, is_gap, read_times

# The faults that are remembered in one column, since some may go with rows that are removed.
MOST_FAULTS = 1000
_POINT, _COMMA, _UNKNOWN = 1, -1, 0
_MARKS: dict[DecimalMark | None, int] = {"point": _POINT, "comma": _COMMA, None: _UNKNOWN}


class NumberReader:
    """Reads the numeric columns of one source, and remembers each column's conventions."""

    def __init__(
        self,
        source: Source,
        columns: Sequence[str],
        times: Mapping[str, TimeFormat],
        options: DataOptions,
        usual: DecimalMark | None,
    ) -> None:
        """times are among the columns. usual is the mark to assume where the source gives no evidence."""
        self._source, self._columns, self._options = source, list(columns), options
        self._times = times
        self._marks = np.full(len(columns), _MARKS[options.decimal])
        self._file_mark = self._usual_mark = _MARKS[options.decimal or usual]
        # One file's marks say nothing of another's.
        self._is_joined = np.array([name in source.joined for name in columns], dtype=bool)
        self._point_is_decimal = np.array(
            [source.joined.get(name, source.point_is_decimal) for name in columns], dtype=bool
        )
        self._whole = np.zeros(len(columns), dtype=bool)
        self._is_grouped = np.zeros(len(columns), dtype=bool)
        self._units: dict[str, str] = {}
        self.with_errors: set[str] = set()
        self.doubts: dict[str, Question] = {}
        # For each column, the lines and text of its first cells that are neither numbers nor missing.
        self.strays: dict[str, dict[int, str]] = {}

    @property
    def decimal(self) -> DecimalMark | None:
        return next(name for name, mark in _MARKS.items() if mark == self._file_mark)

    @property
    def units(self) -> dict[str, str]:
        """Of the columns whose cells carry one."""
        return {name: unit for name, unit in self._units.items() if unit}

    def hint(self, skip: frozenset[str]) -> Hint:
        """Valid once the head is read."""
        comma = self._file_mark == _COMMA
        dressed = {*self.with_errors, *self._times, *self.units}
        plain = frozenset(compress(self._columns, self._marks != (_POINT if comma else _COMMA))) - dressed
        return Hint(plain, plain & frozenset(compress(self._columns, self._whole)), comma, skip)

    def read(
        self, block: Block, known: Callable[[Sequence[str]], Spelled] | None = None
    ) -> tuple[Floats, Mask | None]:
        """The values, with a row for each column, and which were written "<L", if any were.

        known gives the block's columns of text, if they have been spelled already.
        """
        if self._times:
            block = Block(block.lines, block.cells.with_columns(self._read_times(block)))
        schema = block.cells.schema
        is_typed = np.array([schema[name].is_numeric() for name in self._columns], dtype=bool)
        if is_typed.all():
            return block.floats(self._columns), None
        written = np.flatnonzero(~is_typed).tolist()
        names = [self._columns[j] for j in written]
        spelled = known(names) if known else spell(block.cells[names].get_columns(), self._options)
        numbers = self._by_mark(spelled, written, block)
        numbers[self._is_unlike_others(spelled, written)] = np.nan
        stray = np.isnan(numbers) & ~spelled.missing
        for k in np.flatnonzero(stray.any(1)):
            self._note_strays(block, self._columns[written[k]], stray[k])
        values = np.empty((len(self._columns), len(block.lines)))
        values[is_typed], values[written] = block.floats(list(compress(self._columns, is_typed))), numbers
        below = np.zeros(values.shape, dtype=bool)
        below[written] = spelled.below & ~stray
        return values, below if below.any() else None

    def forget(self, lines: Ints) -> None:
        """The words of rows that are not individuals are no faults."""
        for cells in self.strays.values():
            for line in cells.keys() & lines.tolist():
                del cells[line]

    def _read_times(self, block: Block) -> Iterator[pl.Series]:
        for name, format_ in self._times.items():
            times = read_times(block.cells[name], format_)
            is_stray = times.is_null() & ~is_gap(block.cells[name], self._options.missing)
            self._note_strays(block, name, is_stray.to_numpy())
            yield times

    def _note_strays(self, block: Block, name: str, rows: Mask) -> None:
        cells = self.strays.setdefault(name, {})
        first = np.flatnonzero(rows)[: MOST_FAULTS + 1 - len(cells)]
        texts = as_text(block.cells[name].gather(first)).str.strip_chars()
        cells.update(zip(block.lines[first].tolist(), texts, strict=True))

    def _by_mark(self, cells: Spelled, columns: list[int], block: Block) -> Floats:
        """A column's mark is the one that its cells prove, or else the one that the rest of its file does."""
        by_point, by_comma = ~np.isnan(cells.with_point), ~np.isnan(cells.with_comma)
        whole = cells.with_point == cells.with_comma
        either = by_point & by_comma & ~whole
        # A workbook stores its numbers, but "<0,5" stays as it was typed. So a limit may have either mark.
        votes = (by_point & ~by_comma).astype(np.int8) - (by_comma & ~by_point)
        of_numbers = np.sign((votes * ~cells.below).sum(1))
        evidence = np.where(of_numbers, of_numbers, np.sign(votes.sum(1)))
        own = self._marks[columns] = np.where(self._marks[columns], self._marks[columns], evidence)
        self._whole[columns] = (own == _UNKNOWN) & ~either.any(1)
        self._file_mark = self._mark_among(~self._is_joined)
        of_table = np.where(self._is_joined[columns], self._mark_among(self._is_joined), self._file_mark)
        marks = np.where(own, own, of_table)[:, None]
        values = np.where(marks == _COMMA, cells.with_comma, cells.with_point)
        is_plain_limit = cells.below & (by_point != by_comma)
        values[is_plain_limit] = np.fmax(cells.with_point, cells.with_comma)[is_plain_limit]
        self._is_grouped[columns] |= (cells.grouped & ~np.isnan(values)).any(1)
        if self._options.decimal is None and either.any():
            as_thousands = np.abs(values) > np.minimum(np.abs(cells.with_point), np.abs(cells.with_comma))
            no_evidence = (marks == _UNKNOWN) & (as_thousands | ~self._point_is_decimal[columns, None])
            # Among 8.81 and 7.92, a lone 8,875 is as likely a slip as a thousand, but not beside 4,236,376.
            are_outnumbered = (by_point != by_comma).sum(1) > (either & as_thousands).sum(1)
            among_fractions = are_outnumbered & ~self._is_grouped[columns]
            # Beside 870, and with no fraction such as 8.81, 1.234 may well be a thousand.
            among_hundreds = (own == _UNKNOWN) & (whole & (np.abs(values) >= 100)).any(1)
            out_of_place = np.where(as_thousands, among_fractions[:, None], among_hundreds[:, None])
            as_fraction = np.where((either & (cells.with_point > cells.with_comma)).any(1), _COMMA, _POINT)
            likeliest = np.select([among_fractions, among_hundreds], [_UNKNOWN, -as_fraction], as_fraction)
            self._doubt_marks(either & (no_evidence | out_of_place), likeliest, cells, columns, block)
        return values

    def _mark_among(self, columns: Mask) -> int:
        proved = set(self._marks[columns].tolist()) - {_UNKNOWN} or {self._usual_mark}
        return int(proved.pop()) if len(proved) == 1 else _UNKNOWN

    def _doubt_marks(
        self, unsettled: Mask, likeliest: Ints, cells: Spelled, columns: list[int], block: Block
    ) -> None:
        """likeliest has a mark for each column. Where it is unknown, the cell is probably a slip."""
        for j in np.flatnonzero(unsettled.any(1)).tolist():
            i, name = int(unsettled[j].argmax()), self._columns[columns[j]]
            readings = f"{cells.with_point[j, i]:g} or {cells.with_comma[j, i]:g}"
            seen = f'"{block.cells[i, name].strip()}" may be {readings}'
            answers = [give(decimal="point"), give(decimal="comma")]
            if likeliest[j] == _COMMA:
                answers.reverse()
            elif likeliest[j] == _UNKNOWN:
                answers.insert(0, by_hand("correct it", "it is a slip", drop=[name]))
            self.doubts.setdefault(name, Question(self._source.place(block.lines[i], name), seen, answers))

    def _is_unlike_others(self, cells: Spelled, columns: list[int]) -> Mask:
        """12% and 0.12, or 20 g and 0.3 kg, are not on one scale. Zero and "<L" need no unit."""
        unlike = cells.bracketed & (self._options.brackets is None)
        counted = cells.is_number & ((cells.units > 0) | ((cells.with_point != 0) & ~cells.below))
        for j in np.flatnonzero(counted.any(1)).tolist():
            name = self._columns[columns[j]]
            if name not in self._units:
                self._units[name] = cells.unit_names[int(np.bincount(cells.units[j, counted[j]]).argmax())]
            is_other = np.array([unit != self._units[name] for unit in cells.unit_names])
            unlike[j] |= counted[j] & is_other[cells.units[j]]
        self.with_errors.update(self._columns[columns[j]] for j in np.flatnonzero(cells.has_error.any(1)))
        return unlike
