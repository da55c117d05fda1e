"""From the columns that name a design to the Design: which rows form each cluster, run and block."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, distinct
from ...errors import InputError, listing
from ...prepare.dataset import Dataset
from ...prepare.pieces import numbered_within
from ...tidy import times_of
from .design import Design, Units

# A column recurs if its values stand in so many groups on average.
_GROUPS_TO_A_VALUE = 1.5


class Columns(Struct, frozen=True):
    """The options of a design. Runs of serial stand in the place of clusters."""

    cluster: str | None = None
    serial: str | None = None
    block: str | None = None


def declared_design(dataset: Dataset) -> Design:
    """Raises InputError if the groups cannot be compared under it."""
    plan, name = dataset.plan, dataset.name
    if plan.cluster and plan.serial:
        raise InputError("--cluster and --serial are two ways to count rows together. Give one of them.")
    if plan.serial and times_in(dataset, plan.serial) is None:
        raise InputError(
            f'{name}, --serial: "{plan.serial}" does not put the rows in order. Give every row a number, '
            "or a date that starts with its year."
        )
    design = design_of(dataset, Columns(plan.cluster, plan.serial, plan.block))
    cluster, block = design.cluster, design.block
    if block and block.count < 2:
        raise InputError(f'{name}, --block: "{block.column}" has a single value. Leave the option out.')
    if cluster and block and not lies_within(cluster, block):
        raise InputError(
            f'{name}: replicates of "{cluster.column}" lie in several blocks of "{block.column}". '
            f'Give only --{cluster.option} "{cluster.column}", to compare their means; or only --block.'
        )
    if cluster and (alone := groups_of_one_unit(dataset, cluster)):
        raise InputError(
            f'{name}, --{cluster.option}: "{cluster.column}" has a single value in {listing(alone)}, so the '
            "group cannot be told from that one unit. Name a column with several values in each group, or "
            "leave the group out with --where."
        )
    return design


def design_of(dataset: Dataset, columns: Columns) -> Design:
    groups, cluster, block = dataset.group_codes(), None, None
    if columns.block:
        block = units_of(dataset, columns.block)
    if columns.cluster:
        units = units_of(dataset, columns.cluster)
        cluster = within_groups(units, numbered_within(dataset.known, units.codes))
    if columns.serial:
        times = times_in(dataset, columns.serial)
        assert times is not None
        if columns.serial == columns.block:
            # The groups were followed over the same time, so they share their runs.
            runs = _runs(times, dataset.row_counts(), dataset.n / len(dataset.groups))
            block = Units(columns.serial, "block", int(runs.max()) + 1, runs)
        else:
            runs, counts = np.zeros(len(groups), int), dataset.row_counts()
            for group, size in enumerate(dataset.group_sizes):
                runs[groups == group] = _runs(times[groups == group], counts[groups == group], size)
        cluster = within_groups(Units(columns.serial, "serial", int(runs.max()) + 1, runs), groups)
    return Design(cluster, block, dataset.counts.column if dataset.counts else None)


def units_of(dataset: Dataset, column: str) -> Units:
    factor = dataset.factor(column)
    return Units(column, "block", len(factor.levels), factor.codes.astype(np.int64))


def within_groups(units: Units, groups: Ints) -> Units:
    """Tank 1 of one group is not tank 1 of another."""
    cells, codes = distinct(units.codes * (groups.max() + 1) + groups)
    return Units(units.column, "serial" if units.option == "serial" else "cluster", len(cells), codes)


def times_in(dataset: Dataset, column: str) -> Floats | None:
    """None unless every row has its place in time."""
    times = times_of(dataset.cells(column))
    return None if times is None or np.isnan(times).any() else times


def lies_within(inner: Units, outer: Units) -> bool:
    return bool((_outer_of(inner.codes, outer.codes)[inner.codes] == outer.codes).all())


def recurs(units: Units, groups: Ints) -> bool:
    return within_groups(units, groups).count >= _GROUPS_TO_A_VALUE * units.count


def groups_of_one_unit(dataset: Dataset, cluster: Units) -> list[str]:
    counts = np.bincount(_outer_of(cluster.codes, dataset.group_codes()))
    return [name for name, count in zip(dataset.groups, counts, strict=True) if count == 1]


def _outer_of(inner: Ints, outer: Ints) -> Ints:
    outer_of = np.zeros(inner.max() + 1, outer.dtype)
    outer_of[inner] = outer
    return outer_of


def _runs(times: Floats, counts: Ints, size: float) -> Ints:
    """√size runs of like length, whose means are nearly independent (batch means; Schmeiser 1982).

    Rows of one time stay together, in the run in which their middle falls.
    """
    moment = np.unique(times, return_inverse=True)[1]
    individuals = np.bincount(moment, counts)
    middles = (individuals.cumsum() - individuals / 2) / individuals.sum()
    runs = np.floor(middles * max(2, round(size**0.5)))
    return np.unique(runs, return_inverse=True)[1][moment]
