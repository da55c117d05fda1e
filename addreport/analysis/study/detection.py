"""From the options and the unanalysed columns to a Design. Clusters and blocks are also found unasked."""

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common.arrays import Floats, Ints
from ...common.text import words_of
from ...errors import InputError
from ...prepare.dataset import Dataset
from ...prepare.factors import Factor
from ...prepare.rows import Rows
from ...tidy import BLANK
from ...tidy.columns.vocabulary import UNITS as _UNIT_WORDS
from ..f_tests import LEVEL, rao_f
from ..model.model import Model
from .design import Design, Units
from .linear_model import NO_VARIATION, LinearModel

# With fewer values to a group, a column may as well name subclasses, such as two varieties of a species.
_CLUSTERS_TO_A_GROUP = 3
# Replicates too faint for a test at 5% still double the false claims. So their rows are pooled only if p is
# over this, as in Bancroft's (1964) test before pooling. The value is addreport's own: the customary 0.25
# costs twice the power where the rows are in fact independent.
_POOLING_LEVEL = 0.15
# An identifier has many values and few rows for each in a group. Sex and season are factors instead.
_FEWEST_BLOCKS, _MOST_IN_A_CELL = 5, 5
# In a planned design, so many of the units have one same size, and so many of the cells are filled.
_REGULAR, _COMPLETE = 2 / 3, 0.9
# An identifier recurs if its values stand in so many groups on average.
_GROUPS_TO_A_VALUE = 1.5


def find_design(dataset: Dataset, model: Model, *, search: bool) -> Design:
    finder = _Finder(dataset, model)
    cluster = block = None
    if dataset.cluster_column:
        cluster = finder.within_groups(_units_of(dataset.factor(dataset.cluster_column)))
    if dataset.block_column:
        block = _units_of(dataset.factor(dataset.block_column))
    if search and not cluster:
        factors = [dataset.factor(name) for name in dataset.factor_columns if name != dataset.block_column]
        candidates = [_units_of(factor) for factor in factors if not finder.is_measurement(factor)]
        nested = finder.find_cluster(candidates, block)
        cluster = nested and _surest([nested])
        if not cluster:
            identifiers = list(filter(finder.is_recurring_identifier, candidates))
            block = block or finder.find_block(identifiers)
            cluster = finder.find_cells([block] if block else identifiers, block)
        # A faint likeness gives way to any sure one, and never stops the run.
        if not cluster and nested and (not block or _lies_within(nested.codes, block.codes)):
            cluster = nested
    if cluster and block and not _lies_within(cluster.codes, block.codes):
        remedy = "--independent if its rows are not replicates" if cluster.found else "only --block"
        raise InputError(
            f'{dataset.name}: replicates of "{cluster.column}" lie in several blocks of "{block.column}". '
            f'Give only --cluster "{cluster.column}", to compare their means; or {remedy}.'
        )
    return Design(cluster, block, dataset.counts.column if dataset.counts else None)


def _units_of(factor: Factor) -> Units:
    """A row with an empty cell is a unit by itself."""
    codes, blank = factor.codes.astype(np.int64), np.flatnonzero(factor.codes == BLANK)
    codes[blank] = len(factor.levels) + np.arange(len(blank))
    return Units(factor.column, len(factor.levels) + len(blank), codes)


def _is_regular(codes: Ints) -> bool:
    sizes = np.bincount(codes)
    return bool(np.bincount(sizes).max() >= _REGULAR * len(sizes))


def _lies_within(inner: Ints, outer: Ints) -> bool:
    outer_of = np.zeros(inner.max() + 1, outer.dtype)
    outer_of[inner] = outer
    return bool((outer_of[inner] == outer).all())


def _surest(tested: list[Units], level: float = LEVEL) -> Units | None:
    alike = [units for units in tested if units.p is not None and units.p < level]
    return min(alike, key=lambda units: units.p or 0, default=None)


class _Finder:
    def __init__(self, dataset: Dataset, model: Model) -> None:
        self._model, self._dataset = model, dataset
        self._groups, self._r = dataset.group_codes(), len(dataset.groups)

    def is_measurement(self, factor: Factor) -> bool:
        """Rows of equal length or age are alike too, and are no replicates.

        Numbers that only an option left out pass for codes if they are laid out as a design lays them out:
        equally often, or counting from 1 through the groups.
        """
        numbers = factor.levels.str.replace(",", ".").cast(pl.Float64, strict=False)
        is_text = numbers.null_count() >= len(numbers) / 2
        is_named = bool(_UNIT_WORDS & set(words_of(factor.column)))
        if is_text or is_named or not self._was_left_out(factor.column, "unchosen", "dropped"):
            return False
        codes = _units_of(factor).codes
        is_regular = _is_regular(codes) and np.median(np.bincount(codes)) > 1
        counts_up = numbers.sort().to_list() == list(range(1, len(numbers) + 1))
        return not (is_regular or (counts_up and _lies_within(codes, self._groups)))

    def within_groups(self, units: Units) -> Units:
        """Tank 1 of one group is not tank 1 of another."""
        cells, codes = np.unique(units.codes * self._r + self._groups, return_inverse=True)
        return Units(units.column, len(cells), codes)

    def find_cluster(self, candidates: list[Units], block: Units | None) -> Units | None:
        """Of columns nested in one another, such as plots in sites, the coarsest whose rows are surely
        alike; or else the coarsest whose rows may be."""
        nested = [
            units
            for units in candidates
            if self._r < units.count < self._dataset.n and _lies_within(units.codes, self._groups)
        ]
        faint = None
        for units in sorted(nested, key=lambda units: units.count):
            cluster = self.tested(units, block if block and _lies_within(units.codes, block.codes) else None)
            are_few = cluster.count < _CLUSTERS_TO_A_GROUP * self._r
            if not _surest([cluster]):
                faint = faint or (None if are_few else _surest([cluster], _POOLING_LEVEL))
                continue
            if are_few:
                raise InputError(
                    f'{self._dataset.name}: column "{units.column}" has {units.count} values, each in one '
                    "group, and rows that share a value are more alike than others. If those rows are "
                    f'replicates of one unit, give --cluster "{units.column}". If the values are subclasses '
                    "and each row is a separate individual, give --independent."
                )
            return cluster
        return faint

    def find_block(self, identifiers: list[Units]) -> Units | None:
        return _surest([self.tested(units, None) for units in identifiers])

    def find_cells(self, identifiers: list[Units], block: Units | None) -> Units | None:
        """Replicates under an identifier that recurs: tanks numbered afresh in each group, or the several
        readings of one subject under one treatment."""
        cells = [self.within_groups(units) for units in identifiers if self._has_small_cells(units)]
        return _surest([self.tested(units, block) for units in cells if units.count < self._dataset.n])

    def is_recurring_identifier(self, units: Units) -> bool:
        """By its name, or else by a layout that only a design gives: each value equally often in each group.

        A counter that restarts in each group has that layout too, and rows that were sorted look alike.
        """
        cells = self.within_groups(units)
        if cells.count < _GROUPS_TO_A_VALUE * units.count or not self._has_small_cells(units):
            return False
        if _UNIT_WORDS & set(words_of(units.column)):
            return True
        if self._was_left_out(units.column, "counter"):
            return False
        is_complete = cells.count >= _COMPLETE * units.count * self._r
        return units.column == self._dataset.table.label or (is_complete and _is_regular(cells.codes))

    def _has_small_cells(self, units: Units) -> bool:
        sizes = np.bincount(self.within_groups(units).codes, self._dataset.row_counts())
        return units.count >= _FEWEST_BLOCKS and bool(np.median(sizes) <= _MOST_IN_A_CELL)

    def _was_left_out(self, column: str, *reasons: str) -> bool:
        return any(column in left.names for left in self._dataset.omissions if left.reason in reasons)

    def tested(self, units: Units, given: Units | None) -> Units:
        """With the p of Wilks' test that the units differ, beyond the groups and the given blocks."""
        (without, df_without), (within, df) = self._error(given), self._error(units)
        # Principal components of the larger matrix know nothing of the units, and so keep the level.
        spectrum, vectors = np.linalg.eigh(without)
        rank = int((spectrum > NO_VARIATION * self._dataset.n).sum())
        if not rank or not 0 < df < df_without:
            return units
        k, q = rank if rank <= df else max(1, df // 2), df_without - df
        whitening = vectors[:, -k:] / np.sqrt(spectrum[-k:])
        log_wilks = np.log(np.linalg.eigvalsh(whitening.T @ within @ whitening).clip(1e-300, 1)).sum()
        return replace(units, p=float(rao_f(max(log_wilks, -700), k, q, df + (q - k - 1) / 2).p))

    def _error(self, units: Units | None) -> tuple[Floats, int]:
        """The residual squares and products once these units are allowed for, and their df."""
        model, design = self._model, Design(block=units)

        def unweighted(batch: Rows) -> Rows:
            rows = model.standardised(batch)
            return design.mark(
                replace(rows, values=model.basis.of(rows.values.T).T, weights=np.ones(len(rows)))
            )

        linear_model = LinearModel(
            lambda: self._dataset.map("Checking the design", unweighted), self._r, units.count if units else 1
        )
        return linear_model.error, self._dataset.n - linear_model.rank
