"""Which claims rest on a choice of design."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Mask
from ...errors import InputError, listing
from ..f_tests import LEVEL
from ..inference.claims import GroupTests, leading_rejections
from ..study.design import Design
from ..study.study import Study

# Among many variables, some p always lies so near the level that any change takes it across.
_CLEAR_RISE = 2


class _Claimed(NamedTuple):
    axes: int
    pairs: Mask
    variable_p: Floats


class Stakes(Struct, frozen=True, dict=True):
    """Of a study with t axes, whose analysed variables have these names."""

    study: Study
    t: int
    names: tuple[str, ...]
    spread: Literal["equal", "unequal"] | None

    def lost_under(self, design: Design) -> str:
        """In words, the chief claim that the study makes and that this design would not; or nothing."""
        now = self._claimed
        try:
            then = replace(self, study=replace(self.study, design=design))._claimed
        except InputError:
            # The groups cannot be compared under it, so it is no design to offer.
            return ""
        if then.axes < now.axes:
            return (
                f"axis {then.axes + 1} is no longer significant"
                if then.axes
                else "the groups are not shown to differ"
            )
        if len(pairs := np.argwhere(np.triu(now.pairs & ~then.pairs))):
            first, second = (self.study.dataset.groups[g] for g in pairs[0])
            return f'"{first}" and "{second}" are not shown to differ'
        is_lost = (now.variable_p < LEVEL) & (
            then.variable_p > np.maximum(LEVEL, _CLEAR_RISE * now.variable_p)
        )
        names = [name for name, lost in zip(self.names, is_lost, strict=True) if lost]
        return f"the groups are not shown to differ in {listing(names, 3)}" if names else ""

    @cached_property
    def _claimed(self) -> _Claimed:
        tests = GroupTests(self.study, self.t, self.spread)
        axes = leading_rejections(tests.axes().p)
        pairs = tests.pairs().rejects & (axes > 0)
        return _Claimed(axes, pairs, tests.alone(tests.positions(self.names)).p)
