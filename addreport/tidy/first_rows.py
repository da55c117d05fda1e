"""The first rows of a source, which decide what each column is."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints
from ..common.text import words_of
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Source
from .cells.missing import BELOW_DETECTION, MISSING_TEXT
from .cells.number_forms import Spelled, spell
from .rows.lines import LineSet
from .rows.titles import may_be_titles

# Titles such as "Mean" stand at the left, in one of this many text columns.
_TITLE_COLUMNS = 3
# A table wider than this is a spectrum or a census of taxa, with any other numbers at its edges.
_WIDE, _EDGE = 500, 50


class Kind(Enum):
    EMPTY = auto()
    TEXT = auto()
    WHOLE = auto()
    REAL = auto()


class HeadColumn(Struct, frozen=True, eq=False, dict=True):
    name: str
    kind: Kind
    # One for each row of the head, NaN where there is no number.
    values: Floats
    has_unit: bool

    @cached_property
    def words(self) -> list[str]:
        """Without any key to the codes, as in "Sex (1 = male)"."""
        return words_of(re.sub(r"[(\[].*=.*", "", self.name))

    @property
    def phrase(self) -> str:
        return " ".join(self.words)

    @cached_property
    def numbers(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @cached_property
    def levels(self) -> Floats:
        return np.unique(self.numbers)

    @cached_property
    def uses(self) -> Ints:
        """How many rows have each of the levels."""
        return np.unique_counts(self.numbers).counts

    def lies_within(self, low: float, high: float) -> bool:
        return bool(self.levels.size and low <= self.levels[0] and self.levels[-1] <= high)


class Head:
    def __init__(self, source: Source, options: DataOptions) -> None:
        dropped = LineSet.parse(options.drop_rows, "--drop-rows").holds(source.head.lines)
        if not dropped.size:
            raise InputError(f"{source.name} has no rows of data. It needs a row for each individual.")
        if dropped.all():
            raise InputError(
                f"--drop-rows leaves none of the first {dropped.size} rows of {source.name}, which decide "
                "what each column is. Drop fewer, or give --header or --where."
            )
        block = source.head.only(~dropped) if dropped.any() else source.head
        self.source, self.block = source, block
        names = block.cells.columns
        self._series = dict(zip(names, block.cells, strict=True))
        # The columns that may be something other than a measurement.
        self.examined = frozenset(names if len(names) <= _WIDE else names[:_EDGE] + names[-_EDGE:])
        self._texts: dict[str, list[str]] = {}
        written = [name for name, cells in self._series.items() if not cells.dtype.is_numeric()]
        self._written = {name: j for j, name in enumerate(written)}
        typed = [name for name in self._series if name not in self._written]
        values, texts, with_units = block.floats(typed), set[str](), set[str]()
        if written:
            cells = self._spelled = spell([self._series[name] for name in written], options)
            values = np.vstack([values, cells.likeliest(options.decimal)])
            has_words = (~cells.is_number & ~cells.missing).any(1)
            texts = {written[j] for j in np.flatnonzero(has_words) if self._is_text(written[j], cells)}
            with_units = {written[j] for j in np.flatnonzero(cells.units.any(1))}
        left = [name for name in written if name in texts or name == names[0]]
        left = [name for name in left if name not in source.naming_columns]
        # A sheet or a file may be called 2023.
        texts.update(source.naming_columns)
        self.title_columns = left[:_TITLE_COLUMNS] if source.origin == "file" else []
        values = self._without_statistics(values)
        is_empty = np.count_nonzero(~np.isnan(values), 1) == 0
        is_whole = np.count_nonzero(np.isfinite(values) & (values != values.round()), 1) == 0
        columns = {}
        for j, name in enumerate([*typed, *written]):
            numeric = Kind.EMPTY if is_empty[j] else Kind.WHOLE if is_whole[j] else Kind.REAL
            columns[name] = HeadColumn(
                name, Kind.TEXT if name in texts else numeric, values[j], name in with_units
            )
        self.columns = {name: columns[name] for name in self._series}

    def spelled(self, columns: Sequence[str]) -> Spelled:
        """Of columns that hold text."""
        return self._spelled.of_columns([self._written[name] for name in columns])

    def text(self, name: str) -> list[str]:
        """Every row's cell, as a category."""
        if name not in self._texts:
            self._texts[name] = [(cell or "").strip() for cell in self.source.categories(self._series[name])]
        return self._texts[name]

    def counts(self, name: str) -> Counter[str]:
        counts = Counter(self.text(name))
        for gap in counts.keys() & MISSING_TEXT:
            del counts[gap]
        return counts

    def repeats(self, name: str) -> bool:
        """Whether a value stands twice on average, as those of groups do."""
        counts = self.counts(name)
        return 0 < len(counts) <= counts.total() / 2

    def codes(self, names: list[str]) -> Ints:
        """For each row, a number that stands for its cells in these columns."""
        seen: dict[tuple[str, ...], int] = {}
        rows = zip(*map(self.text, names), strict=True) if names else [()] * len(self.block.lines)
        return np.array([seen.setdefault(row, len(seen)) for row in rows])

    def _is_text(self, name: str, cells: Spelled) -> bool:
        """A measurement with some words is still one, and its words are faults, even if most say ND."""
        j, texts = self._written[name], self._series[name]
        is_word = ~cells.is_number[j] & ~cells.missing[j]
        if not cells.is_number[j].any():
            return True
        words = [word.strip() for word in texts.filter(is_word)]
        plain = cells.is_number[j] & ~cells.below[j]
        # Beside the labels 1f and 2f, 3m is not three metres.
        if any(re.fullmatch(r"[0-9]+[A-Za-z]", word) for word in words):
            plain &= cells.units[j] == 0
        if len(words) < plain.sum() or all(map(BELOW_DETECTION.fullmatch, words)):
            return False
        return texts.filter(plain).n_unique() <= max(2, len(set(words)))

    def _without_statistics(self, values: Floats) -> Floats:
        """A mean of years is no year. Rows that may be summaries keep only their ordinary whole numbers."""
        titled = np.zeros(len(self.block.lines), dtype=bool)
        for name in self.title_columns:
            titled |= may_be_titles(self._series[name]).to_numpy()
        if not titled.any() or titled.all():
            return values
        others = values[:, ~titled]
        is_whole = (np.isnan(others) | (others == others.round())).all(1, keepdims=True)
        is_ordinary = (values == values.round()) & (values <= 2 * np.fmax.reduce(others, 1, keepdims=True))
        return np.where(
            titled & is_whole & ~is_ordinary & ~np.isnan(others).all(1, keepdims=True), np.nan, values
        )
