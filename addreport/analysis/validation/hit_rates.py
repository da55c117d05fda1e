"""How well the rule allocates individuals that it has not seen, and how well chance would."""

from functools import partial
from typing import Literal

import numpy as np

from ...common.arrays import Floats, Ints, ReadOnly, ratio
from ...prepare.rows import Rows
from ..description.projection import Placing
from ..diagnostics.outliers import Outliers
from ..inference.claims import GroupTests
from ..model.model import Model
from ..study.study import Study
from .covariate_chance import leaked_share
from .folds import Folded
from .leave_one_out import left_out_distances
from .proportions import FOR_REFITTING, rate_interval, wilson

# Under this F of Wilks' test, over a tenth of the separation is noise, and Wilson's interval covers only
# 85% to 93% of the time.
_STEADY_F = 10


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
    # Whether that interval allows for a rule that changes much with the rows it is fitted to.
    is_unsteady: bool
    left_out: Literal["individual", "cluster", "block"]
    # None if they were left out one at a time.
    folds: int | None
    outliers: Outliers
    # The group that each row went to while it was held out.
    allocation: Ints | None
    model: Model
    folded: Folded | None

    def posteriors(self, rows: Rows) -> Floats:
        """r × m, for analysed rows, each by the rule that was fitted without it."""
        if self.allocation is None:
            return np.full((self.model.r, len(rows)), np.nan)
        if self.folded and self.folded.posteriors is not None:
            return self.folded.posteriors[:, rows.places]
        model, moments = self.model, self.model.moments
        distances = model.rule.distances(model.whitened(rows))
        weights = rows.weights * moments.n / moments.weights.sum()
        return model.rule.posteriors(
            left_out_distances(model, distances, rows.groups.astype(np.intp), weights)
        )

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


def validate(
    analysed: Study, placing: Placing, folded: Folded | None, tests: GroupTests, outliers: Outliers
) -> Validation:
    """Without folds, a formula left each individual out."""
    dataset, design = analysed.dataset, analysed.design
    groups, counts = dataset.group_codes(), dataset.row_counts()
    leaked = leaked_share(analysed, tests.joint) if dataset.covariates else 0.0
    tally = partial(confusion_of, r=analysed.r, counts=counts if dataset.counts else None, leaked=leaked)
    # A second test's F is that of a few components, while the rule still uses all the variables.
    is_unsteady = tests.study.basis_uses_groups or tests.is_second or not tests.wilks().f[0] >= _STEADY_F
    allocation, held_out, interval = folded.allocation if folded else placing.left_out, None, None
    if allocation is not None:
        held_out = tally(groups, allocation)
        inflation = FOR_REFITTING if is_unsteady else 1
        interval = wilson(held_out.hit_rate, held_out.n / inflation)
        if design.units:
            interval = rate_interval(allocation == groups, counts, design.units.codes, inflation)
    return Validation(
        tally(groups, placing.allocated),
        held_out,
        interval,
        is_unsteady,
        "block" if design.block else "cluster" if design.cluster else "individual",
        folded.folds if folded else None,
        outliers,
        allocation,
        analysed.model,
        folded,
    )
