"""Where each label could go if it were the only one, and how well it would sit there. Lengths are points.

Arrays run over labels (L), the positions around each (S), directions (D), markers (K) and arrows (A).
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints, Mask
from .ink import Ink

# The first ring of positions touches the point. The others need a leader, which is never too short to see.
_LEADERS = (0, 4.5, 7.5, 11, 15, 19, 24, 31, 39, 48, 58, 72, 90, 115)
LONGEST_LEADER = _LEADERS[-1]
_COARSE, _FINE = 16, 32
_TOUCHING = 0.9
# A label without a leader is this much nearer to its own point than to any other.
_PLAIN_MARGIN = 1.5
# A label with a leader stands this far from other points, or it would seem to name them.
_ALOOF = 1.6
# A leader that passes a marker nearer than this seems to start there.
_GRAZING = 0.4

# Costs, in points of leader: a label would rather move this much farther out than...
_LEADER_COST = 4.0  # have a leader at all,
_OFF_LINE_COST = 0.8  # stand over or under its point, and not on a line with it,
_LEFTWARD_COST = 0.3  # stand to the left, where it is read before its point,
_OUTLINE_COST = 6.0  # interrupt an ellipse or another outline,
_TURNING_COST = 3.0  # turn at a right angle from its arrow,
_RIVAL_COST, _RIVAL_RANGE = 24.0, 6.0  # touch another point, which costs less and less out to this range,
_ARROW_COST = 25.0  # lead across another arrow,
_CROWD_COST = 50.0  # or hide part of a crowd that is only a backdrop.
# What is forbidden to other labels only costs one that must be placed. It would rather move so far than...
_ASTRAY_COST = 14.0  # stand near another point or group, or lead over a marker,
_ACROSS_COST = 25.0  # leave its side of an axis, or lead back along its arrow,
_HIDING_COST = 150.0  # hide a marker or an arrow,
_OUTSIDE_COST = 1e5  # or leave the frame.


# In place of a group's number, for marks that belong to none.
VARIABLES, SUPPLEMENTARY = -1, -2


class Role(IntEnum):
    """What a marker is to the labels around it."""

    # A label near it would seem to name it.
    POINT = 0
    # A label near it would seem to be of its group. An individual can lie on it and still be seen.
    BARYCENTRE = 1
    # No label could be meant for it, so it only must not be covered.
    BYSTANDER = 2


class LabelNeeds(NamedTuple):
    """What one label asks for."""

    x: float
    y: float
    # Of the point's marker.
    radius: float
    half_width: float
    half_height: float
    # Markers with another number here belong to the wrong group.
    group: int
    longest_leader: float
    # Whether its point stands out, so that a leader may pass over others of its group.
    stands_out: bool
    # The direction of the arrow that it names, or zeros.
    outward_x: float
    outward_y: float
    # The label stays inside this box.
    left: float
    bottom: float
    right: float
    top: float


class Obstacles(Struct, frozen=True):
    markers: Floats
    radii: Floats
    groups: Ints
    roles: Ints
    # A × 2 × 2: lines that labels must not cover.
    arrows: Floats
    # Lines that they had better not cover.
    outlines: Ink
    # Strokes over a crowd that they may hide as a last resort.
    backdrop: Ink
    # The left, bottom, right and top of all the room there is.
    bounds: Floats


class Candidates:
    """costs is L × S, and infinite where a label may not go. If they are lenient, it may go anywhere.

    Fine candidates lie in twice as many directions, and a leader may also end at a corner of its label.
    """

    def __init__(
        self, needs: Sequence[LabelNeeds], obstacles: Obstacles, fine: bool, lenient: bool = False
    ) -> None:
        # Single precision halves the time, and is still far finer than print.
        self._need = need = LabelNeeds(*np.array(needs, dtype=np.float32).T[:, :, None])
        angles = np.linspace(0, 2 * np.pi, _FINE if fine else _COARSE, endpoint=False, dtype=np.float32)
        # The positions run through so many directions, ring after ring.
        self.directions = len(angles)
        self._bearings = across, up = np.cos(angles), np.sin(angles)
        # Which point of the label's edge faces its point, from −1 to 1 each way.
        facing = np.array([across, up]) / np.maximum(np.abs(across), np.abs(up))
        longest = np.max(need.longest_leader)
        rings = [(length, facing) for length in _LEADERS if length <= longest]
        if fine and not lenient:
            corner = np.array([np.copysign(1, across), np.sign(up.round(3))])
            rings += [(length, corner) for length, _ in rings]
        self.leaders = np.repeat([length for length, _ in rings], len(angles)).astype(np.float32)
        self.across, self.up = np.tile(across, len(rings)), np.tile(up, len(rings))
        self.side, vertical_side = np.hstack([sides for _, sides in rings]).astype(np.float32)
        self._rings, self._is_led = len(rings), self.leaders > 0
        # The foot is where a leader would end, on the edge of the label.
        self._to_foot = need.radius + _TOUCHING + self.leaders
        self.x = need.x + self.across * self._to_foot + self.side * need.half_width
        self.y = need.y + self.up * self._to_foot + vertical_side * need.half_height

        breaches, to_rival = self._among_markers(obstacles)
        breaches += _ACROSS_COST * self._outside(need.left, need.bottom, need.right, need.top)
        breaches += _OUTSIDE_COST * (self._outside(*obstacles.bounds) | (self.leaders > need.longest_leader))
        boxes = self.x, self.y, need.half_width, need.half_height
        on_outline, on_crowd = obstacles.outlines.is_under(*boxes), obstacles.backdrop.is_under(*boxes)
        self.on_ink = on_outline | on_crowd
        onward = self.across * need.outward_x + self.up * need.outward_y
        costs = self.leaders + _OFF_LINE_COST * np.abs(self.up) - _LEFTWARD_COST * self.across
        costs = costs + np.where(self._is_led, _LEADER_COST, 0) - _TURNING_COST * onward
        costs += np.where(on_outline, _OUTLINE_COST, 0) + np.where(on_crowd, _CROWD_COST, 0)
        costs += _RIVAL_COST * np.maximum(1 - to_rival / _RIVAL_RANGE, 0)
        if len(obstacles.arrows):
            # A leader that doubles back along its arrow would be lost beside it.
            breaches += _ACROSS_COST * ((onward <= -0.75) & self._is_led)
            breaches += _HIDING_COST * self._on_arrow(obstacles.arrows)
            costs += _ARROW_COST * self._arrows_crossed(obstacles.arrows)
        self.costs = costs + breaches if lenient else np.where(breaches, np.inf, costs)

    def _outside(self, left: float, bottom: float, right: float, top: float) -> Mask:
        need = self._need
        return np.asarray(
            (self.x < left + need.half_width)
            | (self.x > right - need.half_width)
            | (self.y < bottom + need.half_height)
            | (self.y > top - need.half_height)
        )

    def _among_markers(self, obstacles: Obstacles) -> tuple[Floats, Floats]:
        """What the label breaches by covering a marker, seeming to name another point or straying from its
        group; and how far it is from the nearest point that it could be taken to name.
        """
        need = self._need
        near = self._markers_in_reach(obstacles)
        # K × L × 1, so that the least over the markers is taken along the first axis, which is fastest.
        x, y = obstacles.markers.astype(np.float32).T[:, near, None]
        radii = obstacles.radii.astype(np.float32)[near, None]
        is_kin, roles = obstacles.groups[near, None] == need.group, obstacles.roles[near, None]
        apart = np.hypot(x - need.x, y - need.y)
        is_own = is_kin & (apart < 0.3) & (radii < need.radius + 0.01)
        # Nobody takes an arrow's name for a group's, or the reverse.
        is_alike = (obstacles.groups[near, None] == VARIABLES) == (need.group == VARIABLES)
        is_stranger = ~is_kin & is_alike & (roles != Role.BYSTANDER)
        # K × L × S: from the label's box to each marker's edge.
        gaps = _squared_excess(self.x - x, need.half_width)
        gaps += _squared_excess(self.y - y, need.half_height)
        np.sqrt(gaps, out=gaps)
        gaps -= radii

        def nearest(among: Mask) -> Floats:
            return np.asarray((gaps + np.where(among, np.float32(0), np.float32(np.inf))).min(0))

        least = np.where(self._is_led, _ALOOF, _TOUCHING + _PLAIN_MARGIN)
        to_rival = nearest(~is_own & (is_stranger | (roles == Role.POINT)))
        is_astray = to_rival < least
        if is_stranger.any():
            is_astray |= nearest(is_stranger) <= nearest(is_kin)

        lies_on_it = (roles == Role.BARYCENTRE) & (apart < radii + need.radius)
        may_pass = is_own | is_kin & (lies_on_it | (need.stands_out > 0)) | (roles == Role.BYSTANDER)
        # K × L × D: each marker's place along and beside each direction.
        across, up = self._bearings
        along, beside = (x - need.x) * across + (y - need.y) * up, (x - need.x) * up - (y - need.y) * across
        from_leader = np.hypot(beside, np.maximum(need.radius + _GRAZING - along, 0))
        in_the_way = (from_leader < radii + _GRAZING) & (along > 0) & ~may_pass
        free_run = np.where(in_the_way, along - radii, np.inf).min(0, initial=np.inf)
        is_blocked = self._is_led & (self._to_foot >= np.tile(free_run, self._rings))
        # With no leader to settle the doubt, a label that is astray is as bad as one that hides a point.
        breaches = np.where(self._is_led, _ASTRAY_COST, _HIDING_COST) * is_astray + _ASTRAY_COST * is_blocked
        return breaches + _HIDING_COST * (gaps.min(0) < _GRAZING), to_rival

    def _markers_in_reach(self, obstacles: Obstacles) -> Ints:
        """K × L: the markers nearest to each label's point, as many as any label could come near."""
        need, (x, y) = self._need, obstacles.markers.T
        reach = need.radius + 1.5 * need.longest_leader
        away = np.maximum(
            np.abs(x - need.x) / (reach + 2 * need.half_width),
            np.abs(y - need.y) / (reach + 2 * need.half_height),
        )
        count = max(1, (away < 1).sum(1).max())
        return np.argpartition(away, count - 1, axis=1)[:, :count].T

    def _on_arrow(self, arrows: Floats) -> Mask:
        """A box meets a segment unless x, y or the segment's normal separates them."""
        need = self._need
        x, y = arrows.mean(1).T.astype(np.float32)[:, :, None, None]
        half_x, half_y = (arrows[:, 1] - arrows[:, 0]).T.astype(np.float32)[:, :, None, None] / 2
        width, height = need.half_width + _GRAZING, need.half_height + _GRAZING
        right, above = self.x - x, self.y - y
        meets = (np.abs(right) < width + np.abs(half_x)) & (np.abs(above) < height + np.abs(half_y))
        meets &= np.abs(right * half_y - above * half_x) <= width * np.abs(half_y) + height * np.abs(half_x)
        return np.asarray(meets.any(0))

    def _arrows_crossed(self, arrows: Floats) -> Ints:
        """By each leader: point + run × direction = tail + share × arrow, solved by Cramer's rule."""
        need, (across, up) = self._need, self._bearings
        tail_x, tail_y = arrows[:, 0].T[:, :, None, None]
        arrow_x, arrow_y = (arrows[:, 1] - arrows[:, 0]).T[:, :, None, None]
        with np.errstate(divide="ignore", invalid="ignore"):
            determinant = across * arrow_y - up * arrow_x
            run = ((tail_x - need.x) * arrow_y - (tail_y - need.y) * arrow_x) / determinant
            share = ((tail_x - need.x) * up - (tail_y - need.y) * across) / determinant
        run = np.where((share >= 0) & (share <= 1) & (run > need.radius), run, np.inf)
        crosses = np.tile(run.astype(np.float32), self._rings) < self._to_foot
        return np.asarray(crosses.sum(0, dtype=np.int16))


def _squared_excess(offset: Floats, half: float) -> Floats:
    """The square of what an offset exceeds half a side by. It is worked out in the array given."""
    np.abs(offset, out=offset)
    offset -= half
    np.maximum(offset, 0, out=offset)
    offset *= offset
    return offset
