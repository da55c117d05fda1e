"""Which claims rest on a choice of design."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats
from ...errors import InputError
from ..f_tests import LEVEL
from ..inference.claims import tests_of
from ..study.design import Design
from ..study.study import Study

# Among many claims, some p always lies so near the level that any change takes it across.
_CLEAR_RISE = 2


class _Tested(NamedTuple):
    """The p of each claim, which is no less than those of the claims that it needs."""

    axes: Floats
    pairs: Floats
    variables: Floats


class Lost(Struct, frozen=True):
    """The claims that a study makes, and that another design would not."""

    # Whether they void its verdict: that the groups differ, or half of the variables in which they do.
    is_grave: bool = False
    # The first such axis, counted from 1.
    axis: int | None = None
    pairs: tuple[tuple[str, str], ...] = ()
    variables: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.axis or self.pairs or self.variables)


class Stakes(Struct, frozen=True, dict=True):
    """Of a study with t axes, whose analysed variables have these names."""

    study: Study
    t: int
    names: tuple[str, ...]
    spread: Literal["equal", "unequal"] | None

    def lost_under(self, design: Design) -> Lost:
        try:
            now, then = self._tested, replace(self, study=replace(self.study, design=design))._tested
        except InputError:
            # The groups cannot be compared under it, so it is no design to offer.
            return Lost()
        axes, pairs, variables = (
            (old < LEVEL) & ~(new <= np.maximum(LEVEL, _CLEAR_RISE * old))
            for old, new in zip(now, then, strict=True)
        )
        # Rows that are not independent void the chief claim, however narrowly it is lost.
        axes[0] |= not design.category and now.axes[0] < LEVEL <= then.axes[0]
        groups = self.study.dataset.groups
        return Lost(
            bool(axes[0] or 2 * variables.sum() >= max((now.variables < LEVEL).sum(), 1)),
            int(axes.argmax()) + 1 if axes.any() else None,
            tuple((groups[first], groups[second]) for first, second in np.argwhere(np.triu(pairs))),
            tuple(name for name, is_lost in zip(self.names, variables, strict=True) if is_lost),
        )

    @cached_property
    def _tested(self) -> _Tested:
        tests = tests_of(self.study, self.t, self.spread)
        axes = np.maximum.accumulate(tests.axes().p)
        return _Tested(axes, np.maximum(tests.pairs().p, axes[0]), tests.alone(tests.positions(self.names)).p)
