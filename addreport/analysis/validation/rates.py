"""Each group against the rest, for the individuals held out: sensitivity, specificity, precision and AUC."""

import numpy as np

from ...common.arrays import Floats, Ints, Mask, ReadOnly, ratio
from ..study.study import Study
from .hit_rates import Validation
from .proportions import (
    FOR_REFITTING,
    count_distinct,
    effective_size,
    rate_interval,
    variance_between,
    wilson,
)

# A curve keeps no more of its corners.
_MOST_POINTS = 200
# Near 1, the variance of an area rests on a pair or two. So each individual of the smaller side counts as no
# more than it would for an area of ½ against endless others (Hanley and McNeil 1982).
_MOST_TO_AN_INDIVIDUAL = 3


class Rate(ReadOnly, frozen=True):
    """For each of r groups, with the two ends of its interval."""

    values: Floats
    ends: Floats


class Rates(ReadOnly, frozen=True):
    sensitivity: Rate
    specificity: Rate
    # NaN for a group that nobody was allocated to.
    precision: Rate
    # These two are of the sampled individuals. A curve has rows of 1 − specificity and sensitivity.
    auc: Rate
    curves: tuple[Floats, ...]


def find_rates(study: Study, validation: Validation) -> Rates | None:
    if validation.held_out is None or validation.allocation is None:
        return None
    table, dataset = validation.held_out.table * 1.0, study.dataset
    hits, sizes, allocated = table.diagonal(), table.sum(1), table.sum(0)
    groups, allocation, counts = dataset.group_codes(), validation.allocation, dataset.row_counts()

    def rate(tops: Floats, bottoms: Floats, among: Ints, is_own: bool) -> Rate:
        """Of the rows that are, or are not, in each group by among."""
        values, ends = ratio(tops, bottoms), np.full((len(tops), 2), np.nan)
        for g in np.flatnonzero(bottoms):
            if units := study.design.units:
                rows = (among == g) == is_own
                agree = (groups[rows] == g) == (allocation[rows] == g)
                ends[g] = rate_interval(agree, counts[rows], units.codes[rows])
            else:
                ends[g] = wilson(values[g], bottoms[g])
        return Rate(values, ends)

    rows, others = study.rows, sizes.sum() - sizes
    posteriors = validation.posteriors(study.measurements)
    weights, units = 1 / study.sample.odds, study.design.unit_of(rows)
    areas = np.array([_area(posteriors[g], rows.groups == g, weights, units) for g in range(study.r)])
    return Rates(
        rate(hits, sizes, groups, True),
        rate(others - allocated + hits, others, groups, False),
        rate(hits, allocated, allocation, True),
        Rate(areas[:, 0], areas[:, 1:]),
        tuple(_curve(posteriors[g], rows.groups == g, weights) for g in range(study.r)),
    )


def _shares_by_score(scores: Floats, is_member: Mask, weights: Floats) -> tuple[Ints, Floats, Floats]:
    """Each individual's rank among the distinct scores; and the share of members, and of others, at each."""
    ranks = np.unique(scores, return_inverse=True)[1]
    members, others = (np.bincount(ranks, weights * some) for some in (is_member, ~is_member))
    return ranks, members / members.sum(), others / others.sum()


def _area(scores: Floats, is_member: Mask, weights: Floats, units: Ints) -> tuple[float, float, float]:
    """The chance that a member outscores another individual, and its interval.

    The variance is that of DeLong and others (1988), with each unit's parts summed (Obuchowski 1997).
    """
    ranks, members, others = _shares_by_score(scores, is_member, weights)
    others_below, members_above = others.cumsum() - others / 2, 1 - members.cumsum() + members / 2
    area = float(np.clip(members @ others_below, 0, 1).round(12))
    placements = np.where(is_member, others_below[ranks], members_above[ranks])
    own_side = np.where(is_member, weights[is_member].sum(), weights[~is_member].sum())
    variance = variance_between(units, (placements - area) * weights / own_side)
    fewest = min(count_distinct(units[side]) for side in (is_member, ~is_member))
    most = _MOST_TO_AN_INDIVIDUAL * min(is_member.sum(), (~is_member).sum())
    size = min(effective_size(area, variance, fewest), most) / FOR_REFITTING
    return area, *wilson(area, size, max(count_distinct(units) - 1, 1))


def _curve(scores: Floats, is_member: Mask, weights: Floats) -> Floats:
    _, members, others = _shares_by_score(scores, is_member, weights)
    points = np.vstack([[0, 0], np.column_stack([others, members])[::-1].cumsum(0)])
    # Evenly along the curve, whose length is 2.
    kept = np.searchsorted(points.sum(1), np.linspace(0, 2, _MOST_POINTS)).clip(max=len(points) - 1)
    return points if len(points) <= _MOST_POINTS else points[np.unique(kept)]
