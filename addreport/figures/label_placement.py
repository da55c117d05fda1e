"""Giving labels positions that keep them and their leaders apart: greedy, then mended, and deterministic."""

import math
from collections import deque
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from .label_candidates import LONGEST_LEADER, Candidates, LabelNeeds, Obstacles
from .model import Pair

# Two labels on a line stand this far apart, or they would read as one.
_WORD_GAP = 4.0
# A leader keeps this far from other labels.
_LEADER_GAP = 0.5
# Mending stops after so many moves: few on coarse candidates, and many on fine ones, which may place all.
_FEW_MOVES, _MANY_MOVES = 3, 16
# With more left out than the first number, mending is not tried; and than the second, nor are fine ones.
_MOST_TO_MEND, _MOST_TO_REFINE = 7, 3
# In points of leader, what a label that must be placed pays to push off a lesser one, to cross leaders,
# to have a leader run through a label, and to lie on one.
_PUSHING_COST, _CROSSING_COST, _STRIKING_COST, _OVERLAP_COST = 20.0, 45.0, 300.0, 3000.0
# It weighs so many positions at most.
_MOST_WEIGHED = 250

# What one position does to another: its leader runs through that label or crosses that leader, or its
# own label lies under that leader or on that label.
_Clash = Literal["strikes", "crosses", "is struck", "overlaps"]


class Position(Struct, frozen=True):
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


def place_labels(needs: Sequence[LabelNeeds], obstacles: Obstacles, *, refine: bool) -> dict[int, Position]:
    """The positions of those that found one. The most important come first."""
    placed = _fill(_Placer(needs, Candidates(needs, obstacles, fine=False)))
    if refine and 0 < len(needs) - len(placed) <= min(_MOST_TO_REFINE, len(placed)):
        placer = _Placer(needs, Candidates(needs, obstacles, fine=True))
        placer.placed = dict(placed)
        left_out = [label for label, choices in enumerate(placer.choices) if choices and label not in placed]
        if left_out:
            placer.mend(left_out, _MANY_MOVES if all(placer.choices) else _FEW_MOVES)
        placed = placer.placed
    return dict(sorted(placed.items()))


class Offer(Struct, frozen=True):
    """A position, with the labels that must leave it."""

    cost: float
    position: Position
    pushed: list[int]


class Insisting:
    """Labels that must have a position, however long their leaders."""

    def __init__(self, needs: Sequence[LabelNeeds], obstacles: Obstacles) -> None:
        self._needs = [need._replace(longest_leader=LONGEST_LEADER) for need in needs]
        self._obstacles = obstacles

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._needs, self._obstacles, fine=True, lenient=True)

    def offer(
        self, label: int, placed: Mapping[int, Position], lesser: Container[int], under: float = math.inf
    ) -> Offer | None:
        """The least bad position under that cost, among those placed, of which it may push off the lesser."""
        need, candidates, others = self._needs[label], self._candidates, list(placed.items())
        firm = [(at.x, at.y, at.half_width, at.half_height) for other, at in others if other not in lesser]
        x, y, half_width, half_height = np.reshape(firm, (-1, 4)).T[:, :, None]
        lies_on = np.abs(candidates.x[label] - x) < need.half_width + half_width + _WORD_GAP
        lies_on &= np.abs(candidates.y[label] - y) < need.half_height + half_height
        costs = candidates.costs[label] + _OVERLAP_COST * lies_on.sum(0)
        best: Offer | None = None
        # For each direction, a leader's length and what it paid on its way. A longer one pays no less.
        tolls = [(math.inf, 0.0)] * candidates.directions
        for index in np.argsort(costs.round(3), kind="stable")[:_MOST_WEIGHED].tolist():
            cost, length = costs.item(index), candidates.leaders.item(index)
            if cost >= under:
                break
            shorter, toll = tolls[direction := index % len(tolls)]
            if length > shorter and cost + toll >= under:
                continue
            position, pushed, toll = _position(need, candidates, label, index), [], 0.0
            for other, clash in _in_the_way(position, others):
                fee = _STRIKING_COST if clash in ("strikes", "is struck") else _CROSSING_COST
                if other in lesser:
                    pushed.append(other)
                    fee = _PUSHING_COST
                cost += fee
                if clash in ("strikes", "crosses"):
                    toll += fee
                if cost >= under:
                    # What rules out one position tends to rule out the next, so it is tried first.
                    others.remove(blocker := (other, placed[other]))
                    others.insert(0, blocker)
                    break
            else:
                best, under = Offer(cost, position, pushed), cost
            if toll:
                tolls[direction] = (length, toll)
        return best


def _fill(placer: "_Placer") -> dict[int, Position]:
    possible = [label for label, choices in enumerate(placer.choices) if choices]
    least_choice_first = sorted(possible, key=lambda label: placer.choices[label])
    left_out = [label for label in least_choice_first if not placer.place(label)]
    if len(left_out) > _MOST_TO_MEND:
        # Where many must go without, the most important get the room.
        placer.placed.clear()
        for label in possible:
            placer.place(label)
    elif left_out:
        placer.mend(left_out, _FEW_MOVES)
    return placer.placed


class _Placer:
    def __init__(self, needs: Sequence[LabelNeeds], candidates: Candidates) -> None:
        self._needs, self._candidates = needs, candidates
        self.placed: dict[int, Position] = {}
        self.choices: list[int] = np.isfinite(candidates.costs).sum(1).tolist()
        self._best_first = np.argsort(candidates.costs.round(3), axis=1, kind="stable")
        self._known: list[list[Position]] = [[] for _ in needs]
        x, y, radius, half_width, half_height, _, leader = np.array(needs).T[:7]
        wide, tall = (radius + leader + 2 * half + _WORD_GAP for half in (half_width, half_height))
        could_meet = np.abs(x - x[:, None]) < wide + wide[:, None]
        could_meet &= np.abs(y - y[:, None]) < tall + tall[:, None]
        self._neighbours = [row.nonzero()[0].tolist() for row in could_meet]

    def place(self, label: int) -> bool:
        """At its best position that is still free."""
        others = self._around(label)
        for position in self._options(label):
            if next(_in_the_way(position, others), None) is None:
                self.placed[label] = position
                return True
        return False

    def mend(self, left_out: Sequence[int], moves: int) -> None:
        """A label that is left out pushes others off its position, and they do likewise.

        Each push makes a label harder to push again, which breaks cycles. The fullest placement is kept.
        """
        waiting = deque([label for label in left_out if not self.place(label)])
        firmness, best = [1] * len(self._needs), dict(self.placed)
        for _ in range(moves):
            if not waiting:
                break
            label = waiting.popleft()
            position, pushed = self._easiest_push(label, firmness)
            self.placed[label] = position
            for other in pushed:
                del self.placed[other]
                firmness[other] += 1
            waiting.extend([other for other in pushed if not self.place(other)])
            if len(self.placed) > len(best):
                best = dict(self.placed)
        self.placed = best
        # The moves may have freed better positions.
        for label in [label for label, position in best.items() if position.leader]:
            former = self.placed.pop(label)
            if not self.place(label):
                self.placed[label] = former

    def _easiest_push(self, label: int, firmness: Sequence[int]) -> tuple[Position, list[int]]:
        others, least = self._around(label), math.inf
        for position in self._options(label):
            pushed, effort = [], 0
            for other, _ in _in_the_way(position, others):
                pushed.append(other)
                if (effort := effort + firmness[other]) >= least:
                    break
            else:
                easiest, least = (position, pushed), effort
                if least <= 1:
                    break
        return easiest

    def _around(self, label: int) -> list[tuple[int, Position]]:
        return [(other, self.placed[other]) for other in self._neighbours[label] if other in self.placed]

    def _options(self, label: int) -> Iterator[Position]:
        """Best first. Most labels take one of the first, so the rest are made only when asked for."""
        known = self._known[label]
        for rank in range(self.choices[label]):
            if rank == len(known):
                index = self._best_first.item(label, rank)
                known.append(_position(self._needs[label], self._candidates, label, index))
            yield known[rank]


def _position(need: LabelNeeds, candidates: Candidates, label: int, index: int) -> Position:
    x, y = candidates.x.item(label, index), candidates.y.item(label, index)
    left, right = x - need.half_width - _WORD_GAP / 2, x + need.half_width + _WORD_GAP / 2
    bottom, top = y - need.half_height - _LEADER_GAP, y + need.half_height + _LEADER_GAP
    length, side = candidates.leaders.item(index), candidates.side.item(index)
    across, up = candidates.across.item(index), candidates.up.item(index)
    leader = None
    if length:
        start, end = need.radius, need.radius + length + _LEADER_GAP
        x0, y0 = need.x + start * across, need.y + start * up
        leader = ((x0, y0), (need.x + end * across, need.y + end * up))
        left, bottom, right, top = min(left, x0), min(bottom, y0), max(right, x0), max(top, y0)
    on_ink = candidates.on_ink.item(label, index)
    return Position(x, y, need.half_width, need.half_height, leader, side, on_ink, left, bottom, right, top)


def _in_the_way(one: Position, others: Sequence[tuple[int, Position]]) -> Iterator[tuple[int, _Clash]]:
    left, bottom, right, top = one.left, one.bottom, one.right, one.top
    for label, other in others:
        is_near = other.top > bottom and other.bottom < top and other.right > left and other.left < right
        if is_near and (clash := _clash(one, other)):
            yield label, clash


def _clash(one: Position, other: Position) -> _Clash | None:
    """The worst, but for an overlap, which is costed apart."""
    if one.leader and _meets(one.leader, other):
        return "strikes"
    if other.leader and _meets(other.leader, one):
        return "is struck"
    if one.leader and other.leader and _cross(one.leader, other.leader):
        return "crosses"
    is_level = abs(one.y - other.y) < one.half_height + other.half_height
    is_close = abs(one.x - other.x) < one.half_width + other.half_width + _WORD_GAP
    return "overlaps" if is_level and is_close else None


def _cross(one: tuple[Pair, Pair], other: tuple[Pair, Pair]) -> bool:
    return _straddles(one, other) and _straddles(other, one)


def _meets(leader: tuple[Pair, Pair], box: Position) -> bool:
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
    first = (x1 - x0) * (ya - y0) - (y1 - y0) * (xa - x0)
    second = (x1 - x0) * (yb - y0) - (y1 - y0) * (xb - x0)
    touching = _LEADER_GAP * (abs(x1 - x0) + abs(y1 - y0))
    return (first < touching or second < touching) and (first > -touching or second > -touching)
