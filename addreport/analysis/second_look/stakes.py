"""Which claims rest on a choice of design."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats
from ...errors import InputError, listing
from ..f_tests import LEVEL
from ..inference.claims import GroupTests
from ..study.design import Design
from ..study.study import Study

# Among many claims, some p always lies so near the level that any change takes it across.
_CLEAR_RISE = 2


class _Tested(NamedTuple):
    """The p of each claim, which is no less than those of the claims that it needs."""

    axes: Floats
    pairs: Floats
    variables: Floats


class Stakes(Struct, frozen=True, dict=True):
    """Of a study with t axes, whose analysed variables have these names."""

    study: Study
    t: int
    names: tuple[str, ...]
    spread: Literal["equal", "unequal"] | None

    def lost_under(self, design: Design) -> str:
        """In words, the chief claim that the study makes and that this design would not; or nothing."""
        try:
            now, then = self._tested, replace(self, study=replace(self.study, design=design))._tested
        except InputError:
            # The groups cannot be compared under it, so it is no design to offer.
            return ""
        axes, pairs, variables = (
            (old < LEVEL) & ~(new <= np.maximum(LEVEL, _CLEAR_RISE * old))
            for old, new in zip(now, then, strict=True)
        )
        # Rows that are not independent void the chief claim, however narrowly it is lost.
        if axes[0] or (not design.category and now.axes[0] < LEVEL <= then.axes[0]):
            return "the groups are not shown to differ"
        if axes.any():
            return f"axis {axes.argmax() + 1} is no longer significant"
        if pairs.any():
            first, second = (self.study.dataset.groups[g] for g in np.argwhere(pairs)[0])
            return f'"{first}" and "{second}" are not shown to differ'
        names = [name for name, is_lost in zip(self.names, variables, strict=True) if is_lost]
        return f"the groups are not shown to differ in {listing(names, 3)}" if names else ""

    @cached_property
    def _tested(self) -> _Tested:
        tests = GroupTests(self.study, self.t, self.spread)
        axes = np.maximum.accumulate(tests.axes().p)
        return _Tested(axes, np.maximum(tests.pairs().p, axes[0]), tests.alone(tests.positions(self.names)).p)
