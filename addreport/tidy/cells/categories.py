"""Coding a column of groups or categories, however each was spelt."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ...common import limits
from ...common.arrays import Ints
from ...common.text import clean, natural_order
from ...errors import InputError
from ...options import DataOptions
from ...read.cell_text import as_text
from ...read.source import Source
from .missing import GAPS, MISSING_TEXT

BLANK = -1
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


class Categories:
    def __init__(self, source: Source, column: str, options: DataOptions, *, is_group: bool) -> None:
        self.column = column
        # For each code, how many rows spell it in each way; and the same for the rows without one.
        self.spellings: list[Counter[str]] = []
        self.blanks: Counter[str] = Counter()
        self._place, self._is_group = source.column_place(column), is_group
        self._labels = source.value_labels.get(column, {})
        self._declared = source.category_orders.get(column, [])
        is_array = source.origin == "array"
        self._merges = (options.group_case or ("keep" if is_array else "merge")) == "merge"
        self._missing = {*(GAPS if is_array else MISSING_TEXT), *options.missing} - set(options.known)
        self._unknown = {self.key(clean(name)) for name in options.unknown} if is_group else set()
        self._codes: dict[str, int] = {}

    def encode(self, cells: pl.Series) -> Ints:
        texts = as_text(cells).fill_null("")
        seen = sorted(texts.unique().to_list())
        # Leaves room for stray notes and spellings; the exact limit follows below.
        if len(seen) > 5 * limits.GROUPS:
            raise self._too_many()
        positions = texts.cast(pl.Enum(seen)).to_physical().to_numpy()
        counts = zip(seen, np.bincount(positions).tolist(), strict=True)
        codes = [self._code(text, rows) if text else BLANK for text, rows in counts]
        if len(self.spellings) > (limits.GROUPS if self._is_group else limits.CATEGORIES):
            raise self._too_many()
        return np.array(codes, np.int16).take(positions)

    def key(self, text: str) -> str:
        """What two spellings of one category share: 1 and 1.0, or North and north with a full stop."""
        text = re.sub(r"^(-?[0-9]+)[.,]00?$", r"\1", text)
        if not self._merges:
            return text
        return _FULL_WIDTH.sub(lambda match: chr(ord(match[0]) - 0xFEE0), text).removesuffix(".").casefold()

    def names(self) -> list[str]:
        """For each code, its commonest spelling."""
        return [min(seen, key=lambda text: (-seen[text], text)) for seen in self.spellings]

    def in_order(self, codes: Sequence[int]) -> list[int]:
        """The order that the file declares, or else the natural one: never that of the rows."""
        rank = {self._codes.get(self.key(clean(text))): k for k, text in enumerate(self._declared)}
        names, last = self.names(), len(self._declared)
        return sorted(codes, key=lambda code: (rank.get(code, last), natural_order(names[code])))

    def _code(self, cell: str, rows: int) -> int:
        written, text = clean(cell), clean(self._labels.get(cell, cell))
        if self._missing & {written, text} or self._unknown & {self.key(written), self.key(text)}:
            self.blanks[text] += rows
            return BLANK
        code = self._codes.setdefault(self.key(text), len(self._codes))
        if code == len(self.spellings):
            self.spellings.append(Counter())
        self.spellings[code][text] += rows
        return code

    def _too_many(self) -> InputError:
        limit, what, remedy = (
            (limits.GROUPS, "groups", "Give --group a column that names groups, not a measurement or a label")
            if self._is_group
            else (limits.CATEGORIES, "categories", "Leave it out")
        )
        return InputError(
            f"{self._place} has more than {limit} distinct values, the limit for {what}. {remedy}."
        )
