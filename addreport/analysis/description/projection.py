"""One pass over the individuals, for all that needs each of them once the model is fitted."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, largest, squared_lengths
from ...prepare.rows import Rows
from ..study.sample import Lottery
from ..validation.leave_one_out import left_out_distances
from .individuals import LEADERS, IndividualCollector, Individuals, place_individuals

# Figures have every individual up to so many, or so many coordinates.
_MOST_KEPT, _MOST_CELLS = 1_000_000, 10_000_000
# Of more, a group keeps at least about so many.
_FEWEST_IN_A_GROUP = 1000
# Individuals are placed so many numbers at a time. With fewer, threads mostly wait for each other's turn
# at the interpreter; with more, each step's array is fresh memory.
_CELLS_AT_ONCE, _FEWEST_AT_ONCE = 600_000, 200


class Placing(Struct, frozen=True):
    # Every individual, or a sample of very many with the leading contributors.
    individuals: Individuals
    # For each row: its group by the rule, and by the rule fitted without it, if that was computed.
    allocated: Ints
    left_out: Ints | None
    # Its D² to its own barycentre, in the pooled covariance.
    own_distances: Floats


def place_all(lottery: Lottery, *, leave_one_out: bool) -> Placing:
    dataset, model = lottery.dataset, lottery.model
    rule, m = model.rule, dataset.row_count
    leave_one_out = leave_one_out and rule.df.min() > rule.k
    share = min(_MOST_KEPT, _MOST_CELLS / len(model.axes.eigenvalues)) / m
    collector = IndividualCollector(model, m) if share >= 1 else None
    mean_weight = model.moments.weights.sum() / model.moments.n
    # Each batch fills its own part of these.
    allocated, left_out = np.zeros((2, m), np.int16)
    own_distances, inertias = np.zeros((2, m), np.float32)

    def place(rows: Rows) -> None:
        placed, groups = model.place(rows), rows.groups.astype(np.intp)
        here = slice(rows.places[0], rows.places[-1] + 1)
        pooled = model.pooled_distances(placed)
        distances = pooled if rule.is_linear else rule.distances(placed.whitened)
        allocated[here], own_distances[here] = rule.allocate(distances), pooled[groups, np.arange(len(rows))]
        if leave_one_out:
            left_out[here] = rule.allocate(
                left_out_distances(model, distances, groups, rows.weights / mean_weight)
            )
        if collector:
            collector.place(here.start, placed)
        else:
            inertias[here] = rows.masses * squared_lengths(placed.coordinates)

    def place_batch(rows: Rows) -> None:
        if collector:
            collector.add(rows.places[0], rows)
        for some in rows.in_slices(max(_CELLS_AT_ONCE // len(rows.values), _FEWEST_AT_ONCE)):
            place(some)

    for _ in dataset.map("Allocating", place_batch):
        pass
    individuals = collector.result() if collector else _some_individuals(lottery, share, inertias)
    return Placing(individuals, allocated, left_out if leave_one_out else None, own_distances)


def _some_individuals(lottery: Lottery, share: float, inertias: Floats) -> Individuals:
    sizes = np.bincount(lottery.dataset.group_codes())
    odds = np.minimum(np.maximum(share, _FEWEST_IN_A_GROUP / sizes), 1)
    kept = lottery.draw(odds, np.broadcast_to(1, len(inertias))) > 0
    kept[largest(inertias / inertias.max(), LEADERS)] = True
    return place_individuals(lottery.dataset, lottery.model, kept)
