"""Giving labels spots that keep them and their leaders apart: greedy, then mended, and deterministic."""

import math
from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from .model import Pair
from .spots import Obstacles, Spots, Wish

# Two labels on a line stand this far apart, or they would read as one.
_WORD_GAP = 4.0
# A leader keeps this far from other labels.
_LEADER_GAP = 0.5
# Mending stops after so many moves: few on coarse spots, and many on fine ones, where it may yet place all.
_FEW_MOVES, _MANY_MOVES = 3, 16
# With more left out than the first number, mending is not tried; and than the second, nor are fine spots.
_MOST_TO_MEND, _MOST_TO_REFINE = 7, 3


class Spot(Struct, frozen=True):
    """A label's box by its middle and half sides, with its leader."""

    x: float
    y: float
    half_width: float
    half_height: float
    leader: tuple[Pair, Pair] | None
    # From −1 where the label is to the left of its point, to 1 where it is to the right.
    side: float
    on_ink: bool
    # A box around both, with the gap that they need.
    left: float
    bottom: float
    right: float
    top: float


def place_labels(wishes: Sequence[Wish], obstacles: Obstacles) -> dict[int, Spot]:
    """The spots of those that found one. The most important come first."""
    placed = _fill(_Board(wishes, Spots(wishes, obstacles, fine=False)))
    if 0 < len(wishes) - len(placed) <= min(_MOST_TO_REFINE, len(placed)):
        board = _Board(wishes, Spots(wishes, obstacles, fine=True))
        board.placed = dict(placed)
        left_out = [label for label, choices in enumerate(board.choices) if choices and label not in placed]
        if left_out:
            board.mend(left_out, _MANY_MOVES if all(board.choices) else _FEW_MOVES)
        placed = board.placed
    return dict(sorted(placed.items()))


def _fill(board: "_Board") -> dict[int, Spot]:
    possible = [label for label, choices in enumerate(board.choices) if choices]
    least_choice_first = sorted(possible, key=lambda label: board.choices[label])
    left_out = [label for label in least_choice_first if not board.place(label)]
    if len(left_out) > _MOST_TO_MEND:
        # Where many must go without, the most important get the room.
        board.placed.clear()
        for label in possible:
            board.place(label)
    elif left_out:
        board.mend(left_out, _FEW_MOVES)
    return board.placed


class _Board:
    def __init__(self, wishes: Sequence[Wish], spots: Spots) -> None:
        self._wishes, self._spots = wishes, spots
        self.placed: dict[int, Spot] = {}
        self.choices: list[int] = np.isfinite(spots.costs).sum(1).tolist()
        self._best_first = np.argsort(spots.costs.round(3), axis=1, kind="stable")
        self._bearings = np.array([spots.leaders, spots.across, spots.up, spots.side]).T.tolist()
        self._known: list[list[Spot]] = [[] for _ in wishes]
        x, y, radius, half_width, half_height, _, leader = np.array(wishes).T[:7]
        wide, tall = (radius + leader + 2 * half + _WORD_GAP for half in (half_width, half_height))
        could_meet = np.abs(x - x[:, None]) < wide + wide[:, None]
        could_meet &= np.abs(y - y[:, None]) < tall + tall[:, None]
        self._neighbours = [row.nonzero()[0].tolist() for row in could_meet]

    def place(self, label: int) -> bool:
        """At its best spot that is still free."""
        others = self._around(label)
        for spot in self._options(label):
            if next(_in_the_way(spot, others), None) is None:
                self.placed[label] = spot
                return True
        return False

    def mend(self, left_out: Sequence[int], moves: int) -> None:
        """A label that is left out pushes others off its spot, and they do likewise.

        Each push makes a label harder to push again, which breaks cycles. The fullest board is kept.
        """
        waiting = deque([label for label in left_out if not self.place(label)])
        firmness, best = [1] * len(self._wishes), dict(self.placed)
        for _ in range(moves):
            if not waiting:
                break
            label = waiting.popleft()
            spot, pushed = self._easiest_push(label, firmness)
            self.placed[label] = spot
            for other in pushed:
                del self.placed[other]
                firmness[other] += 1
            waiting.extend([other for other in pushed if not self.place(other)])
            if len(self.placed) > len(best):
                best = dict(self.placed)
        self.placed = best
        # The moves may have freed better spots.
        for label in [label for label, spot in best.items() if spot.leader]:
            former = self.placed.pop(label)
            if not self.place(label):
                self.placed[label] = former

    def _easiest_push(self, label: int, firmness: Sequence[int]) -> tuple[Spot, list[int]]:
        others, least = self._around(label), math.inf
        for spot in self._options(label):
            pushed, effort = [], 0
            for other in _in_the_way(spot, others):
                pushed.append(other)
                if (effort := effort + firmness[other]) >= least:
                    break
            else:
                easiest, least = (spot, pushed), effort
                if least <= 1:
                    break
        return easiest

    def _around(self, label: int) -> list[tuple[int, Spot]]:
        return [(other, self.placed[other]) for other in self._neighbours[label] if other in self.placed]

    def _options(self, label: int) -> Iterator[Spot]:
        """Best first. Most labels take one of the first, so the rest are made only when asked for."""
        known = self._known[label]
        for rank in range(self.choices[label]):
            if rank == len(known):
                known.append(self._spot(label, self._best_first.item(label, rank)))
            yield known[rank]

    def _spot(self, label: int, index: int) -> Spot:
        wish, spots = self._wishes[label], self._spots
        x, y = spots.x.item(label, index), spots.y.item(label, index)
        left, right = x - wish.half_width - _WORD_GAP / 2, x + wish.half_width + _WORD_GAP / 2
        bottom, top = y - wish.half_height - _LEADER_GAP, y + wish.half_height + _LEADER_GAP
        length, across, up, side = self._bearings[index]
        leader = None
        if length:
            start, end = wish.radius, wish.radius + length + _LEADER_GAP
            x0, y0 = wish.x + start * across, wish.y + start * up
            leader = ((x0, y0), (wish.x + end * across, wish.y + end * up))
            left, bottom, right, top = min(left, x0), min(bottom, y0), max(right, x0), max(top, y0)
        on_ink = spots.on_ink.item(label, index)
        return Spot(x, y, wish.half_width, wish.half_height, leader, side, on_ink, left, bottom, right, top)


def _in_the_way(spot: Spot, others: list[tuple[int, Spot]]) -> Iterator[int]:
    """Each moves to the front of the list, because it is likely to be in the way of the next spot too."""
    left, bottom, right, top = spot.left, spot.bottom, spot.right, spot.top
    for position, (label, other) in enumerate(others):
        is_near = other.top > bottom and other.bottom < top and other.right > left and other.left < right
        if is_near and _clash(spot, other):
            others.insert(0, others.pop(position))
            yield label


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
