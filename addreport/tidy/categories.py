"""Coding a column of groups or categories, however each was spelt."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl

from ..common import limits
from ..common.arrays import Ints
from ..common.text import clean, natural_order
from ..errors import InputError, listing
from ..options import DataOptions
from ..read.source import Block, Source
from .spellings import MISSING_TEXT, as_text

BLANK = -1
_FULL_WIDTH = re.compile("[\uff01-\uff5e]")


class Categories:
    def __init__(self, source: Source, column: str, options: DataOptions, *, is_group: bool) -> None:
        self.column = column
        self.spellings: list[Counter[str]] = []
        self._source, self._options, self._is_group = source, options, is_group
        self._codes: dict[str, int] = {}

    def encode(self, block: Block) -> Ints:
        cells = block.cells[self.column]
        counts = cells.alias("cell").value_counts(name="rows")
        # Leaves room for stray notes and spellings; the exact limit follows below.
        if counts.height > 5 * limits.GROUPS:
            raise self._too_many()
        seen = zip(as_text(counts["cell"]), counts["rows"], counts["cell"], strict=True)
        codes = {
            cell: self._code(clean(text), rows) for text, rows, cell in sorted(row for row in seen if row[0])
        }
        if len(self.spellings) > (limits.GROUPS if self._is_group else limits.CATEGORIES):
            raise self._too_many()
        if not codes:
            return np.full(len(cells), BLANK, dtype=np.int16)
        return cells.replace_strict(codes, default=BLANK, return_dtype=pl.Int16).to_numpy()

    def key(self, text: str) -> str:
        """What two spellings of one category share: 1 and 1.0, or North and north with a full stop."""
        text = re.sub(r"^(-?[0-9]+)[.,]00?$", r"\1", text)
        text = _FULL_WIDTH.sub(lambda match: chr(ord(match[0]) - 0xFEE0), text).removesuffix(".")
        return text if self._options.group_case == "keep" else text.casefold()

    def names(self) -> list[str]:
        """For each code, its commonest spelling."""
        return [min(seen, key=lambda text: (-seen[text], text)) for seen in self.spellings]

    def in_order(self, codes: Sequence[int]) -> list[int]:
        """The order that the file declares, or else the natural one: never that of the rows."""
        declared = [self.key(clean(text)) for text in self._source.category_orders.get(self.column, [])]
        rank = {self._codes.get(key): position for position, key in enumerate(declared)}
        names = self.names()
        return sorted(codes, key=lambda code: (rank.get(code, len(declared)), natural_order(names[code])))

    def check_case(self) -> None:
        """North and north are one group, but AA and Aa may be two genotypes."""
        for seen in self.spellings if self._options.group_case is None else ():
            common = sorted(text for text in seen if seen[text] >= max(3, seen.total() / 10))
            is_code = any(len(text) == 2 or re.fullmatch(r"(?i)(([a-z])\2)+", text) for text in common)
            if is_code and len({text.casefold() for text in common}) == 1 < len(common):
                raise InputError(
                    f'{self._source.name}, column "{self.column}": {listing(common)} differ only in case. '
                    "Give --group-case keep if they are distinct, or --group-case merge if they are one."
                )

    def _code(self, text: str, rows: int) -> int:
        if text in MISSING_TEXT or text in self._options.missing:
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
            else (limits.CATEGORIES, "categories", "Take it out of --variables")
        )
        return InputError(
            f'{self._source.name}, column "{self.column}" has more than {limit} distinct values, '
            f"the limit for {what}. {remedy}."
        )
