"""Giving labels spots that keep them and their leaders apart: greedy, then mended, and deterministic."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .model import Pair
from .spots import Obstacles, Spots, Wish

# Two labels on a line stand this far apart, or they would read as one.
_WORD_GAP = 2.0
# A leader keeps this far from other labels.
_LEADER_GAP = 0.5
# Mending is slow, and tries only the best spots of a label. Past so many labels left out, it cannot save
# the figure from having some left out, and is not tried.
_SPOTS_TO_MEND, _MOST_TO_MEND = 12, 6
# How many labels in a chain may move to let another in.
_LONGEST_CHAIN = 2


class Spot(NamedTuple):
    """A label's box by its middle and half sides, with its leader."""

    x: float
    y: float
    half_width: float
    half_height: float
    leader: tuple[Pair, Pair] | None
    # From −1 where the label is to the left of its point, to 1 where it is to the right.
    side: float
    on_outline: bool


def place_labels(wishes: Sequence[Wish], ranks: Sequence[int], obstacles: Obstacles) -> dict[int, Spot]:
    """The spots of those that found one. A label never gives way to one of a later rank."""
    board = _Board(wishes, Spots(wishes, obstacles))
    # Those with the least choice go first.
    order = sorted(range(len(wishes)), key=lambda label: (ranks[label], board.choices[label]))
    left_out = [label for label in order if not board.place(label) and board.choices[label]]
    if len(left_out) > _MOST_TO_MEND:
        # Where many must go without, the most important get the room.
        board.placed.clear()
        for label in range(len(wishes)):
            board.place(label)
    else:
        for label in left_out:
            board.make_room(label, _LONGEST_CHAIN, frozenset())
    return dict(sorted(board.placed.items()))


class _Board:
    def __init__(self, wishes: Sequence[Wish], spots: Spots) -> None:
        self._wishes, self._spots = wishes, spots
        self.placed: dict[int, Spot] = {}
        self.choices: list[int] = np.isfinite(spots.costs).sum(1).tolist()
        self._best_first = np.argsort(spots.costs.round(3), axis=1, kind="stable")
        self._known: list[list[Spot]] = [[] for _ in wishes]
        x, y, radius, half_width, half_height, _, leader = np.array(wishes).T[:7]
        wide, tall = (radius + leader + 2 * half + _WORD_GAP for half in (half_width, half_height))
        could_meet = (np.abs(x - x[:, None]) < wide + wide[:, None]) & (
            np.abs(y - y[:, None]) < tall + tall[:, None]
        )
        self._neighbours = [row.nonzero()[0].tolist() for row in could_meet]

    def place(self, label: int) -> bool:
        """At its best spot that is still free."""
        others = [self.placed[other] for other in self._neighbours[label] if other in self.placed]
        for spot in self._options(label):
            for other in others:
                if _clash(spot, other):
                    # The next spot most likely clashes with the same one.
                    others.remove(other)
                    others.insert(0, other)
                    break
            else:
                self.placed[label] = spot
                return True
        return False

    def make_room(self, label: int, chain: int, fixed: frozenset[int]) -> bool:
        """Takes a spot where only one label is in the way, if that one can move."""
        near = [other for other in self._neighbours[label] if other in self.placed]
        for _, spot in zip(range(_SPOTS_TO_MEND), self._options(label), strict=False):
            in_the_way = [other for other in near if _clash(spot, self.placed[other])]
            if len(in_the_way) != 1 or in_the_way[0] in fixed:
                continue
            (other,) = in_the_way
            former = self.placed.pop(other)
            self.placed[label] = spot
            if self.place(other) or (chain > 1 and self.make_room(other, chain - 1, fixed | {label})):
                return True
            del self.placed[label]
            self.placed[other] = former
        return False

    def _options(self, label: int) -> Iterator[Spot]:
        """Best first. Most labels take one of the first, so the rest are made only when asked for."""
        known = self._known[label]
        for rank in range(self.choices[label]):
            if rank == len(known):
                known.append(self._spot(label, self._best_first.item(label, rank)))
            yield known[rank]

    def _spot(self, label: int, index: int) -> Spot:
        wish, spots = self._wishes[label], self._spots
        leader = None
        if length := spots.leaders.item(index):
            across, up = spots.across.item(index), spots.up.item(index)
            start, end = wish.radius, wish.radius + length + _LEADER_GAP
            leader = (
                (wish.x + start * across, wish.y + start * up),
                (wish.x + end * across, wish.y + end * up),
            )
        x, y, side = spots.x.item(label, index), spots.y.item(label, index), spots.side.item(index)
        return Spot(
            x, y, wish.half_width, wish.half_height, leader, side, spots.on_outline.item(label, index)
        )


def _clash(one: Spot, other: Spot) -> bool:
    if (
        abs(one.y - other.y) < one.half_height + other.half_height
        and abs(one.x - other.x) < one.half_width + other.half_width + _WORD_GAP
    ):
        return True
    if one.leader and _meets(one.leader, other):
        return True
    if other.leader and _meets(other.leader, one):
        return True
    if one.leader and other.leader:
        return _straddles(one.leader, other.leader) and _straddles(other.leader, one.leader)
    return False


def _meets(leader: tuple[Pair, Pair], box: Spot) -> bool:
    """They do unless x, y or the leader's normal separates them."""
    (x0, y0), (x1, y1) = leader
    half_y, height = (y1 - y0) / 2, box.half_height + _LEADER_GAP
    if abs(above := box.y - y0 - half_y) > height + abs(half_y):
        return False
    half_x, width = (x1 - x0) / 2, box.half_width + _LEADER_GAP
    if abs(right := box.x - x0 - half_x) > width + abs(half_x):
        return False
    return abs(right * half_y - above * half_x) <= width * abs(half_y) + height * abs(half_x)


def _straddles(ends: tuple[Pair, Pair], line: tuple[Pair, Pair]) -> bool:
    """Whether the ends lie on different sides of the line, or one all but touches it."""
    (x0, y0), (x1, y1) = line
    (xa, ya), (xb, yb) = ends
    first, second = (
        (x1 - x0) * (ya - y0) - (y1 - y0) * (xa - x0),
        (x1 - x0) * (yb - y0) - (y1 - y0) * (xb - x0),
    )
    touching = _LEADER_GAP * (abs(x1 - x0) + abs(y1 - y0))
    return min(first, second) < touching and max(first, second) > -touching
