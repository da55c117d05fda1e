"""One look at the cells of the wanted rows: which rows can be used, and what the steps will change."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats, Mask
from ..common.questions import ask
from ..tidy import Chunk, Decision, Reason, TidyTable, about_rows
from .costly_gaps import GapTally
from .domains import DomainTally
from .load import Plan
from .recipe import Recipe
from .substitutes import CellTally, LimitTally
from .weights import WeightTally


class Screening:
    """For the rows to analyse, or else for new samples, whose recipe says which categories it knows.

    has_other_variables says that the recipe has only those that were selected, so that a row which lacks
    them all may still have been measured.
    """

    def __init__(
        self,
        table: TidyTable,
        recipe: Recipe,
        plan: Plan,
        wanted: Sequence[Mask],
        *,
        are_new: bool,
        has_other_variables: bool = False,
    ) -> None:
        self._table, self._recipe, self._plan, self._are_new = table, recipe, plan, are_new
        self._has_other_variables = has_other_variables
        needed = dict.fromkeys(variable.column for variable in recipe.needed)
        self._gappy = [name for name in needed if table.gaps[table.position[name]]]
        self._fillable = np.array([plan.imputes and plan.can_fill(name, table) for name in self._gappy], bool)
        read = {variable.column: variable for variable in (*recipe.needed, *recipe.supplementary)}
        numeric = [variable for name, variable in read.items() if name not in table.categories]
        self.limits = LimitTally(table, [variable.column for variable in numeric])
        self._domains, self._weights = DomainTally(table, numeric), WeightTally(table, recipe)
        self.fills, self.gap_tally = CellTally(self._gappy), GapTally(self._gappy)
        # For each qualitative column, the codes of the usable rows.
        self.codes: dict[str, set[int]] = {name: set() for name in needed if name in table.categories}
        self._lacking, self._unseen = CellTally(self._gappy), CellTally(list(self.codes))
        self._has_limits = any(chunk.below for chunk in table.chunks)
        # For each chunk, the rows that can be used, and those that cannot for each reason.
        self.usable, nothing = list(wanted), [np.zeros_like(rows) for rows in wanted]
        self._with_gaps, self._weightless, self._with_unseen = nothing, list(nothing), list(nothing)
        transforms = any(variable.transform for variable in numeric)
        if self._gappy or self.codes or transforms or self._has_limits or recipe.weights or recipe.counts:
            for k in (k for k, rows in enumerate(wanted) if rows.any()):
                self._look(k, table.chunks[k], wanted[k])

    @property
    def has_lost_rows(self) -> bool:
        return self._lacking.count > 0

    def decisions(self) -> list[Decision]:
        lost: list[tuple[Reason, list[Mask], tuple[str, ...]]] = [
            ("incomplete" if self._are_new else "missing", self._with_gaps, self._lacking.worst_first()),
            ("weightless", self._weightless, ()),
            ("unseen", self._with_unseen, self._unseen.worst_first()),
        ]
        return [
            replace(decision, columns=columns)
            for reason, masks, columns in lost
            for decision in about_rows(reason, self._table.chunks, masks)
        ]

    def ask_about_cells(self) -> None:
        """One kind at a time, since an answer that drops a column may settle the later kinds."""
        ask(self._weights.doubts())
        ask(() if self._are_new else self.limits.doubt_mostly_below(self._plan))
        ask(self.limits.doubt_substitute(self._plan))
        ask(self._domains.doubts(self._plan))

    def _look(self, k: int, chunk: Chunk, rows: Mask) -> None:
        stored, position = chunk.values.get(), self._table.position
        absent = np.isnan(stored[[position[name] for name in self._gappy]])
        lacking = self._unfilled(absent, stored)
        self._with_gaps[k] = lost = rows & lacking.any(axis=0)
        self._lacking.add(lacking[:, lost])
        self.gap_tally.add(lacking[:, lost], chunk.groups[lost])
        rows = rows & ~lost
        if self._are_new:
            self._with_unseen[k] = lost = self._of_unseen_categories(stored, rows)
        else:
            self._weightless[k] = lost = self._weights.weightless(chunk, stored, rows)
        self.usable[k] = rows = rows & ~lost
        self.fills.add(absent & rows)
        if self._has_limits:
            self.limits.add(chunk, stored, rows)
        self._domains.add(chunk, stored, rows)
        for name, seen in self.codes.items():
            seen.update(np.unique(stored[position[name], rows]).astype(int).tolist())

    def _unfilled(self, absent: Mask, stored: Floats) -> Mask:
        if not self._fillable.any():
            return absent
        # A row with nothing measured would be all medians, so it is not filled.
        unmeasured = np.isnan(stored[[v.position for v in self._recipe.variables]]).all(axis=0)
        stays: Mask = ~self._fillable[:, None] | (unmeasured & (not self._has_other_variables))
        return absent & stays

    def _of_unseen_categories(self, stored: Floats, rows: Mask) -> Mask:
        """No analysed row has such a category, so the axes do not say where it lies."""
        unseen = np.zeros((len(self.codes), len(rows)), dtype=bool)
        for j, name in enumerate(self.codes):
            categories = self._table.categories[name]
            seen = set(map(categories.key, self._recipe.categories[name]))
            known = [code for code, own in enumerate(categories.names()) if categories.key(own) in seen]
            unseen[j] = rows & ~np.isin(stored[self._table.position[name]], known)
        self._unseen.add(unseen)
        return np.asarray(unseen.any(axis=0))
