"""How well the rule allocates individuals that it has not seen, and how well chance would."""

from typing import Literal

import numpy as np
from scipy import special

from ...common.arrays import Floats, Ints, Mask, ReadOnly, ratio
from ..description.placing import Placing
from ..diagnostics.outliers import Outliers
from ..f_tests import LEVEL
from ..study.comparison import Comparison
from ..study.design import Design
from ..study.study import Study
from .covariate_chance import leaked_share
from .folds import held_out_allocation


class Confusion(ReadOnly, frozen=True):
    """r × r counts, with the true group by row and the allocated one by column."""

    table: Ints
    # After an adjustment, the share of the way to no errors that the covariates give by themselves.
    leaked: float = 0.0

    @property
    def n(self) -> int:
        return int(self.table.sum())

    @property
    def group_hits(self) -> Ints:
        return self.table.diagonal()

    @property
    def hits(self) -> int:
        return int(self.group_hits.sum())

    @property
    def hit_rate(self) -> float:
        return self.hits / self.n

    @property
    def chance_rate(self) -> float:
        """The hit rate if the same allocations were made without regard to the groups, plus what leaks."""
        blind = float((self.table.sum(1) / self.n) @ (self.table.sum(0) / self.n))
        return blind + self.leaked * (1 - blind)

    @property
    def kappa(self) -> float:
        """Cohen's (1960) κ: the share of the way from chance to no errors at all."""
        chance = self.chance_rate
        return (self.hit_rate - chance) / (1 - chance) if chance < 1 else np.nan

    @property
    def group_rates(self) -> Floats:
        return ratio(self.group_hits * 1.0, self.table.sum(1))

    @property
    def balanced_rate(self) -> float:
        """The mean of the groups' own rates."""
        return float(np.nanmean(self.group_rates))


def confusion_of(
    groups: Ints, allocated: Ints, r: int, counts: Ints | None = None, *, leaked: float = 0.0
) -> Confusion:
    cells = np.bincount(groups.astype(np.int32) * r + allocated, counts, r * r)
    return Confusion(cells.astype(np.int64).reshape(r, r), leaked)


class Validation(ReadOnly, frozen=True):
    """The rates are those of individuals held out. They are None if too few rows would then remain."""

    resubstituted: Confusion
    held_out: Confusion | None
    hit_interval: tuple[float, float] | None
    left_out: Literal["individual", "cluster", "block"]
    # None if they were left out one at a time.
    folds: int | None
    outliers: Outliers
    # The group that each row went to while it was held out.
    allocation: Ints | None

    @property
    def confusion(self) -> Ints:
        return self.resubstituted.table

    @property
    def loo_confusion(self) -> Ints | None:
        return self.held_out.table if self.held_out else None

    @property
    def hit_rate(self) -> float | None:
        return self.held_out.hit_rate if self.held_out else None

    @property
    def chance_rate(self) -> float:
        return (self.held_out or self.resubstituted).chance_rate

    @property
    def majority_rate(self) -> float:
        """The hit rate of always naming the largest group."""
        return float(self.confusion.sum(1).max() / self.confusion.sum())

    @property
    def kappa(self) -> float | None:
        return self.held_out.kappa if self.held_out else None

    @property
    def group_rates(self) -> Floats | None:
        return self.held_out.group_rates if self.held_out else None

    @property
    def balanced_rate(self) -> float | None:
        return self.held_out.balanced_rate if self.held_out else None


def needs_refitting(tested: Study) -> bool:
    """Otherwise a formula leaves each individual out."""
    return not tested.is_one_way or tested.basis_uses_groups or tested.dataset.steps.has_imputed


def validate(
    analysed: Study, tested: Study, placing: Placing, compared: Comparison, outliers: Outliers
) -> Validation:
    """compared holds the variables that the groups were tested on."""
    dataset, design = analysed.dataset, analysed.design
    groups, counts = dataset.group_codes(), dataset.row_counts()
    leaked = leaked_share(analysed, compared) if dataset.covariates else 0.0
    allocation, folds = held_out_allocation(tested) if needs_refitting(tested) else (placing.left_out, None)
    held_out = interval = None
    if allocation is not None:
        held_out = confusion_of(groups, allocation, analysed.r, counts, leaked=leaked)
        interval = _hit_interval(held_out, allocation == groups, counts, design)
    return Validation(
        confusion_of(groups, placing.allocated, analysed.r, counts, leaked=leaked),
        held_out,
        interval,
        "block" if design.block else "cluster" if design.cluster else "individual",
        folds,
        outliers,
        allocation,
    )


def _hit_interval(held_out: Confusion, hits: Mask, counts: Ints, design: Design) -> tuple[float, float]:
    """Wilson's (1927) interval. hits marks the rows that went to their own group.

    With clusters or blocks, n becomes the number of independent individuals that would give the rate the
    variance that it has between those units, and z becomes Student's t (Korn and Graubard 1998).
    """
    rate, n, quantile = held_out.hit_rate, float(held_out.n), special.ndtri(1 - LEVEL / 2)
    if (units := design.units) and units.count > 1:
        excess = np.bincount(units.codes, (hits - rate) * counts)
        variance = (excess**2).sum() / n**2 * units.count / (units.count - 1)
        # A rate of 0 or 1 shows nothing of how alike a unit's rows are, so each unit counts once.
        n = min(n, rate * (1 - rate) / max(variance, 1e-300)) if 0 < rate < 1 else units.count
        quantile = special.stdtrit(units.count - 1, 1 - LEVEL / 2)
    added = quantile**2 / n
    centre, half = rate + added / 2, np.sqrt(added * rate * (1 - rate) + added**2 / 4)
    return max(0.0, float((centre - half) / (1 + added))), min(1.0, float((centre + half) / (1 + added)))
