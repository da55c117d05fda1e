"""The tests of a second factor and of its interaction with the groups, by the design and spread in force."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Mask, ReadOnly, distinct
from ...errors import InputError
from ..f_tests import LEVEL, FTests, holm
from ..study.cells import Term
from ..study.design import Design, Units
from ..study.study import Study
from ..study.units import lies_within
from .claims import GroupTests

TERMS: tuple[Term, ...] = ("groups", "factor", "interaction")


class Terms(ReadOnly, frozen=True):
    """Arrays have an entry for the groups, the factor and their interaction. NaN marks one with no test."""

    # Wilks' test with Rao's F, as other packages print it; and the partial η² = 1 − Λ^(1/s).
    classical: FTests
    effect_sizes: Floats
    # What the claims rest on; and the same for each variable alone, 3 × p.
    p: Floats
    variable_p: Floats
    # For each level: the p of the groups within it, after Holm's adjustment.
    level_p: Floats

    @property
    def wilks(self) -> Floats:
        return self.classical.statistic

    @property
    def differ_within(self) -> Mask:
        return np.asarray(self.level_p < LEVEL)


class TermTests(Struct, frozen=True):
    """Of the groups' tests, and those of the other terms and of each level that there are."""

    of_terms: tuple[GroupTests | None, ...]
    of_levels: tuple[GroupTests | None, ...]

    @property
    def is_split(self) -> bool:
        """Whether the terms are tested against different errors."""
        return len({id(tests.study.design) for tests in self.of_terms if tests}) > 1

    def summary(self, names: tuple[str, ...]) -> Terms:
        classical, sizes = np.full((4, len(TERMS)), np.nan), np.full(len(TERMS), np.nan)
        variable_p = np.full((len(TERMS), len(names)), np.nan)
        for i, tests in enumerate(self.of_terms):
            if tests:
                wilks, s = tests.wilks(), max(min(len(tests.joint.error), tests.joint.q), 1)
                classical[:, i], sizes[i] = np.ravel(wilks.parts), 1 - wilks.statistic[0] ** (1 / s)
                variable_p[i] = tests.alone(tests.positions(names)).p
        p, level_p = ([_p(tests) for tests in some] for some in (self.of_terms, self.of_levels))
        return Terms(FTests(*classical), sizes, np.array(p), variable_p, holm(np.array(level_p)))


def tests_of_terms(groups: GroupTests) -> TermTests:
    study = groups.study
    assert study.factor

    def tested(term: Term) -> GroupTests | None:
        design = _stratum(study, term)
        # The same units at other levels would add no independent error.
        has_own_error = isinstance(term, int) and design.cluster is not study.design.cluster
        of_term = replace(study, design=design, term=term, has_own_error=has_own_error)
        # Each term fills the gaps in its own way.
        has_same_cells = design is study.design and not study.dataset.recipe.has_expected_values
        try:
            return groups.alike(replace(of_term, same_cells=study if has_same_cells else None))
        except InputError:
            # Too few units, or too many empty cells, leave the term no test.
            return None

    levels = range(len(study.factor.levels))
    return TermTests((groups, *map(tested, TERMS[1:])), tuple(map(tested, levels)))


def _p(tests: GroupTests | None) -> float:
    return float(tests.axes().p[0]) if tests else np.nan


def _stratum(study: Study, term: Term) -> Design:
    """A term is tested among the smallest units within which it does not vary, as in a split plot."""
    design, factor = study.design, study.factor
    assert factor
    if design.cluster and not lies_within(design.cluster, factor.units):
        parts, codes = distinct(design.cluster.codes * len(factor.levels) + factor.codes)
        block = design.block if isinstance(term, int) else design.cluster
        return replace(
            design, cluster=Units(design.cluster.column, "cluster", len(parts), codes), block=block
        )
    if design.block and term == "factor" and lies_within(design.block, factor.units):
        return replace(design, cluster=design.block, block=None)
    return design
