"""One look at the cells of the wanted rows: which rows can be used, and what the steps will change."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats, Ints, Mask
from ..errors import InputError
from ..tidy import BLANK, Chunk, Decision, TidyTable, about_rows
from .gaps import GapTally
from .recipe import Recipe
from .substitutes import CellTally, FillTally, LimitTally
from .variables import TRANSFORMS, Variable

# Floating point counts exactly up to here.
_LARGEST_COUNT = 2**53


class Screening:
    """Rows are analysed if they have a group, unless all are new samples. The others are only placed.

    fillable names the columns whose gaps will be imputed. has_other_variables says that the recipe has only
    those that were selected, so that a row which lacks them all may still have been measured.
    """

    def __init__(
        self,
        table: TidyTable,
        recipe: Recipe,
        wanted: Sequence[Mask],
        fillable: Sequence[str],
        *,
        all_new: bool,
        has_other_variables: bool = False,
    ) -> None:
        self._table, self._recipe, self._all_new = table, recipe, all_new
        self._has_other_variables = has_other_variables
        needed = dict.fromkeys(variable.column for variable in recipe.needed)
        self._gappy = [name for name in needed if table.gaps[table.position[name]]]
        self._fillable = np.isin(self._gappy, fillable)
        read = {variable.column: variable for variable in (*recipe.needed, *recipe.supplementary)}
        self._numeric = [variable for name, variable in read.items() if name not in table.categories]
        self.limits = LimitTally(table, [variable.column for variable in self._numeric])
        self.fills = FillTally(table, [name for name in self._gappy if name in fillable])
        self._lacking, self._new_lacking = CellTally(self._gappy), CellTally(self._gappy)
        self.gap_tally = GapTally(self._gappy)
        # For each qualitative column, the codes of analysed rows, and those of new samples with a line.
        self.codes: dict[str, set[int]] = {name: set() for name in needed if name in table.categories}
        self.new_codes: dict[str, dict[int, int]] = {name: {} for name in self.codes}
        # For each chunk, the rows that can be used, and those that cannot.
        self.usable: list[Mask] = []
        self._missing: list[Mask] = []
        self._weightless: list[Mask] = []
        transforms = any(variable.transform for variable in self._numeric)
        self._has_limits = any(chunk.below for chunk in table.chunks)
        if self._gappy or self.codes or transforms or self._has_limits or recipe.weights or recipe.counts:
            for chunk, rows in zip(table.chunks, wanted, strict=True):
                self._look(chunk, rows)
            self.limits.check(has_substitute=recipe.share_of_limit is not None)
        else:
            self.usable = list(wanted)

    def decisions(self) -> list[Decision]:
        if not self._missing:
            return []
        chunks = self._table.chunks
        analysed = [rows & self._analysed(chunk) for chunk, rows in zip(chunks, self._missing, strict=True)]
        new = [rows & ~lost for rows, lost in zip(self._missing, analysed, strict=True)]
        missing, incomplete = about_rows("missing", chunks, analysed), about_rows("incomplete", chunks, new)
        return [
            *(replace(decision, columns=self._lacking.worst_first()) for decision in missing),
            *about_rows("weightless", chunks, self._weightless),
            *(replace(decision, columns=self._new_lacking.worst_first()) for decision in incomplete),
        ]

    def _analysed(self, chunk: Chunk) -> Mask:
        return np.zeros(len(chunk.groups), dtype=bool) if self._all_new else chunk.groups != BLANK

    def _look(self, chunk: Chunk, wanted: Mask) -> None:
        stored, analysed = chunk.values.get(), self._analysed(chunk)
        missing = self._with_gaps(stored, wanted, analysed, chunk.groups)
        weightless = self._without_weight(chunk, stored, wanted & analysed & ~missing)
        usable = wanted & ~missing & ~weightless
        self._missing.append(missing)
        self._weightless.append(weightless)
        self.usable.append(usable)
        if self._fillable.any():
            self.fills.add(chunk, stored, usable & analysed, usable & ~analysed)
        if self._has_limits:
            self.limits.add(chunk, stored, usable & analysed, usable & ~analysed)
        self._check_domains(chunk, stored, usable)
        for name, seen in self.codes.items():
            codes, new = stored[self._table.position[name]], usable & ~analysed
            seen.update(np.unique(codes[usable & analysed]).astype(int).tolist())
            distinct, first = np.unique(codes[new].astype(int), return_index=True)
            for code, line in zip(distinct.tolist(), chunk.lines[new][first].tolist(), strict=True):
                self.new_codes[name].setdefault(code, line)

    def _with_gaps(self, stored: Floats, wanted: Mask, analysed: Mask, groups: Ints) -> Mask:
        absent = np.isnan(stored[[self._table.position[name] for name in self._gappy]])
        if self._fillable.any():
            # A row with nothing measured would be all medians, so it is not filled.
            unmeasured = np.isnan(stored[[v.position for v in self._recipe.variables]]).all(axis=0)
            absent[self._fillable] &= unmeasured & (not self._has_other_variables)
        missing: Mask = wanted & absent.any(axis=0)
        self._lacking.add(absent[:, missing & analysed])
        self._new_lacking.add(absent[:, missing & ~analysed])
        self.gap_tally.add(absent[:, missing & analysed], groups[missing & analysed])
        return missing

    def _without_weight(self, chunk: Chunk, stored: Floats, rows: Mask) -> Mask:
        weightless = np.zeros_like(rows)
        for variable, kind in ((self._recipe.weights, "weight"), (self._recipe.counts, "count")):
            if variable is None:
                continue
            values = stored[variable.position]
            faults = [(values < 0, "is negative. Correct it")]
            if chunk.below:
                faults.append(
                    (chunk.below.get()[variable.position], "is only a limit. Give the exact number")
                )
            if kind == "count":
                remedy = "Correct it, or give relative weights with --weights"
                faults.append((values > np.floor(values), f"is not a whole number. {remedy}"))
                faults.append((values > _LARGEST_COUNT, f"is too large. {remedy}"))
            for faulty, fault in faults:
                for row in np.flatnonzero(rows & faulty)[:1]:
                    place = self._table.place(chunk.lines[row], variable.column)
                    raise InputError(f"{place}: the {kind} {values[row]:g} {fault}.")
            weightless |= rows & ~(values > 0)
        return weightless

    def _check_domains(self, chunk: Chunk, stored: Floats, usable: Mask) -> None:
        for variable in self._numeric:
            if variable.transform:
                values = stored[variable.position]
                for row in np.flatnonzero(TRANSFORMS[variable.transform].refuses(values) & usable)[:1]:
                    place = self._table.place(chunk.lines[row], variable.column)
                    raise _outside_domain(place, variable, float(values[row]))


def _outside_domain(place: str, variable: Variable, value: float) -> InputError:
    if value != 0:
        remedy = "Correct the cell, or name the variables to transform, as in --transform A=log,B=log"
    else:
        remedy = 'If it is below a limit of detection, write it as "<" and the limit, and give --below-limit'
        if variable.transform != "clr":
            remedy += ". If it is a true zero, transform by log1p or sqrt"
    return InputError(f"{place}: --transform cannot take {variable.transform} of {value:g}. {remedy}.")


def unseen_category(table: TidyTable, line: int, column: str, code: int) -> InputError:
    return InputError(
        f"{table.place(line, column)}: no individual with a group has the category "
        f'"{table.categories[column].names()[code]}", so this sample cannot be placed. Correct the cell or '
        "remove the row."
    )
