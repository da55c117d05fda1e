"""Rows without a number that are not individuals: blank rows, units, notes and headings."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np
import polars as pl

from ...common.arrays import Floats, Mask
from ...read.cell_text import looks_numeric
from ...read.source import Block
from ..cells.missing import BELOW_DETECTION
from ..columns.roles import Roles
from ..first_rows import Head
from .lines import LineSet
from .unit_rows import units_in

# If individuals follow, a heading may start a second table, and a title, which is one cell, a group.
NoteKind = Literal["note", "heading", "title"]
# In one block. Any further rows without a number are individuals with gaps.
_MOST_EXAMINED = 1000


class NoteFinder:
    def __init__(
        self, head: Head, roles: Roles, numeric: Sequence[str], kept: LineSet, keeps_labelled: bool
    ) -> None:
        self._head, self._roles, self._numeric, self._kept = head, roles, numeric, kept
        self._width = len(head.columns) - len(head.source.naming_columns)
        self._label = roles.label if keeps_labelled else None
        self._first_lines = {part.first for part in head.source.parts}
        self.notes: dict[int, NoteKind] = {}
        self.unit_rows: dict[int, dict[str, str]] = {}

    def not_individuals(self, block: Block, values: Floats, strays: Mapping[str, Mapping[int, str]]) -> Mask:
        """The lines of those that are not blank go into notes."""
        if self._head.source.origin != "file" or not (bare := self._bare_rows(block, values)).any():
            return np.zeros(len(block.lines), dtype=bool)
        # A stack says on every row which table it is from.
        cells = block.cells.drop(self._head.source.naming_columns, strict=False)
        is_filled = pl.all().cast(pl.String).str.strip_chars().fill_null("") != ""
        unwanted = bare.copy()
        unwanted[bare] = ~cells.filter(bare).select(pl.any_horizontal(is_filled)).to_series()
        for i in np.flatnonzero(bare & ~unwanted & ~self._kept.holds(block.lines))[:_MOST_EXAMINED].tolist():
            row = {
                name: str(cell).strip() for name, cell in cells.row(i, named=True).items() if cell is not None
            }
            row = {name: cell for name, cell in row.items() if cell}
            if self._label and row.get(self._label, self._label) != self._label:
                continue
            line = int(block.lines[i])
            if self._numeric:
                worded = [name for name in row if line in strays.get(name, ())]
            else:
                worded = [name for name in row if name in self._roles.qualitative]
            is_on_top = line in self._first_lines or (block is self._head.block and bool(bare[: i + 1].all()))
            words = {name: row[name] for name in worded}
            if kind := self._guess(row, words, is_on_top):
                unwanted[i], self.notes[line] = True, kind
                if is_on_top and self._numeric and (units := units_in(words)):
                    self.unit_rows[line] = units
        return unwanted

    def _bare_rows(self, block: Block, values: Floats) -> Mask:
        if not self._numeric:
            first = next(iter(self._roles.variables), block.cells.columns[0])
            return block.cells[first].cast(pl.String).fill_null("").is_in(["", first]).to_numpy()
        bare: Mask = np.isnan(values[0])
        bare[bare] = np.isnan(values[:, bare]).all(0)
        return bare

    def _guess(self, row: Mapping[str, str], words: Mapping[str, str], is_on_top: bool) -> NoteKind | None:
        """row has the cells that are filled, and words those of them that stand where numbers should."""
        repeats_header = words and all(word.casefold() == name.casefold() for name, word in words.items())
        if repeats_header or (len(row) == 1 and self._width > 2):
            return "note" if len(row) > 1 else "title"
        if not words or self._has_group(row) or all(map(BELOW_DETECTION.fullmatch, words.values())):
            return None
        # One table of a stack may write all its numbers in another way, which is a fault and no note.
        if self._first_lines and any(map(looks_numeric, words.values())):
            return None
        # Units stand above the first numbers. Names do not start with a digit, as "12%" does.
        are_names = len(words) > 1 and not all(word[0].isdecimal() for word in words.values())
        return "heading" if are_names and not is_on_top else "note"

    def _has_group(self, row: Mapping[str, str]) -> bool:
        """Whether other rows are in the group that this one names."""
        groups = self._roles.groups
        return bool(groups) and all(self._head.counts(name)[row.get(name, "")] > 1 for name in groups)
