"""What the report may say differs, each claim on a test that holds its level for the data at hand."""

from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, ReadOnly
from ..diagnostics.skewness import lopsided
from ..f_tests import LEVEL, FTests, as_matrix, holm
from ..study.comparison import Comparison
from ..study.study import Study
from .classical import ClassicalTests
from .corrected import FEW_DF
from .corrected_joint import CorrectedTests
from .imputed_pairs import overstatement
from .manova import Manova
from .pairs import Pairs
from .sphericity import sphericity_of
from .spread import decide_spread

Method = Literal["classical", "corrected", "candidates", "untested"]
_NO_P = np.array(np.nan)
# A second test overrules one that finds nothing only at this share of the level, and so adds little to it.
SECOND_SHARE = 0.1


class Evidence(ReadOnly, frozen=True):
    """The valid tests of one kind of claim, as arrays of one shape. NaN marks what was not tested."""

    method: Method
    p: Floats
    f: Floats
    df1: Floats
    df2: Floats
    classical_p: Floats

    @property
    def rejects(self) -> Mask:
        return self.p < LEVEL

    @property
    def disagrees(self) -> Mask:
        return np.asarray((self.rejects != (self.classical_p < LEVEL)) & ~np.isnan(self.p + self.classical_p))


class Claims(Struct, frozen=True):
    axes: int
    pairs: tuple[tuple[str, str], ...]
    variables: tuple[str, ...]
    # For axes k onwards; for each pair, r × r, after Holm's adjustment; for each variable, alone and last.
    axis_tests: Evidence
    pair_tests: Evidence
    variable_tests: Evidence
    removal_tests: Evidence
    # Wilks' test, uncorrected, of what was tested together: the variables, the candidates or the components.
    wilks: FTests
    # If the variables outnumber the degrees of freedom, the principal components tested in their place.
    # The groups and the pairs then also differ if one variable does, with Bonferroni's adjustment.
    components: int | None
    # Whether a second factor has an effect, and whether that of the groups depends on it.
    factor: bool | None = None
    interaction: bool | None = None

    @property
    def differ(self) -> bool:
        return self.axes > 0

    @property
    def p(self) -> float:
        return float(self.axis_tests.p[0])

    @property
    def stand_in(self) -> FTests | None:
        """That test, if it is not of the analysed variables."""
        return self.wilks if self.components or self.axis_tests.method == "candidates" else None


def leading_rejections(p: Floats) -> int:
    """An axis is significant only if all those before it are."""
    return sum(all(p[: axis + 1] < LEVEL) for axis in range(len(p)))


class GroupTests:
    """The valid tests of a study with t axes. After a selection, that is the study of all the candidates."""

    def __init__(
        self, study: Study, t: int, declared: Literal["equal", "unequal"] | None, *, is_second: bool = False
    ) -> None:
        """A second test is of principal components from half as many variables as degrees of freedom."""
        self.study, self._t, self._declared, self.is_second = study, t, declared, is_second
        self.sphericity = sphericity_of(study)
        df = int(study.effective.joint.df * (self.sphericity.epsilon if self.sphericity else 1))
        self.joint, self.components = _testable(study, df, df / 2 if is_second else df)
        self.spread = decide_spread(
            self.joint,
            study.effective.single,
            study.observation_counts,
            has_equal_weights=study.has_equal_weights,
            declared=declared,
        )
        # Components, or a test of very many candidates, can miss a difference in just a few variables.
        self._looks_at_each = study.basis_uses_groups or self.components is not None

    def on(self, study: Study) -> "GroupTests":
        """The same for other rows."""
        return tests_of(study, self._t, self._declared)

    def alike(self, study: Study) -> "GroupTests":
        """For another hypothesis or other variables, with the decision on the spread kept."""
        return GroupTests(study, 1, self.spread.verdict, is_second=self.is_second)

    def positions(self, names: tuple[str, ...]) -> list[int]:
        position = {name: j for j, name in enumerate(self.study.dataset.names)}
        return [position[name] for name in names]

    @cached_property
    def _classical_joint(self) -> Comparison:
        """What joint is, with the weights as given."""
        study, count = self.study, len(self.joint.error)
        if not study.is_weighted:
            return self.joint
        joint = study.classical.joint
        is_whole = count == len(joint.error)
        return joint if is_whole else joint.projected(study.effective.joint.components[:, :count])

    @cached_property
    def _tests(self) -> ClassicalTests | CorrectedTests:
        study = self.study
        if self.spread.is_equal:
            return ClassicalTests(self._classical_joint, study.classical.single, self.sphericity)
        skewed, variables = self._skewed, study.model.basis.variables
        in_basis = skewed if variables is None else skewed[variables]
        return CorrectedTests(self.joint, study.effective.single, self.sphericity, skewed, in_basis)

    @cached_property
    def _skewed(self) -> Mask:
        return lopsided(self.study.rows)

    @property
    def has_floor(self) -> bool:
        """Whether the corrected tests put the pooled variance in the place of any that is smaller."""
        return bool(self._skewed.any() or (self.study.effective.single.weighted_df < FEW_DF).any())

    @property
    def _method(self) -> Method:
        return "classical" if self.spread.is_equal else "corrected"

    @property
    def _joint_method(self) -> Method:
        if not len(self.joint.error):
            return "untested"
        return "candidates" if self.study.basis_uses_groups else self._method

    @cached_property
    def variables(self) -> FTests:
        test = self._tests.each_variable()
        return self._cautious(test) if self.study.basis_uses_groups else test

    @cached_property
    def pairs_on_each_variable(self) -> Floats:
        # Under equal spread the two agree, and the cautious ones are computed anyway.
        is_cautious = self.study.basis_uses_groups or self.spread.is_equal
        return self._cautious_pairs if is_cautious else self._pair_tests.p

    @cached_property
    def plain_p(self) -> Floats:
        """For each variable, the lesser of its own p and its best pair's, both fit for the far tail."""
        return np.fmin(self._cautious(self.variables).p, self._best_pairs)

    @cached_property
    def _candidates_p(self) -> Floats:
        """Where a small group makes a variable's test cautious, two large ones may still differ plainly."""
        if self.spread.is_equal or not self.study.basis_uses_groups:
            return self.variables.p
        return np.asarray(np.fmin(self.variables.p, self._best_pairs / SECOND_SHARE))

    @property
    def _best_pairs(self) -> Floats:
        """With Bonferroni's adjustment."""
        return np.asarray(np.fmin.reduce(self._cautious_pairs) * len(self._cautious_pairs))

    @cached_property
    def _cautious_pairs(self) -> Floats:
        return self._cautious(self._pair_tests, Pairs(self.study.effective.single).groups).p

    @cached_property
    def _pair_tests(self) -> FTests:
        tests, excess = self._for_pairs
        test = tests._tests.pairs_on_each_variable()
        return replace(test, f=test.f / excess)

    @cached_property
    def _for_pairs(self) -> tuple["GroupTests", Floats]:
        """The tests that pairs rest on, and h × p, by how much those overstate each F."""
        study = self.study
        if study.r == 2 or not study.dataset.recipe.has_expected_values:
            return self, np.ones((1, 1))
        tests = self.alike(replace(study, fills_by_group=True))
        # In blocks, a pair may be tested by its own differences.
        return tests, overstatement(tests.study, is_pooled=self.spread.is_equal and not study.design.block)

    def _cautious(self, test: FTests, groups: Ints | None = None) -> FTests:
        """The best of many tests lies far out in the tail, where Welch's df flatter a small group.

        groups has those that each row of tests compares, if not all.
        """
        if self.spread.is_equal:
            return test
        df = self.study.effective.single.weighted_df
        most = np.where(df >= 1, 2 * df, np.inf)
        return test.at_most(np.inf, most.min() if groups is None else most[groups].min(1, keepdims=True))

    def wilks(self) -> FTests:
        if not len(self.joint.error):
            return FTests.undefined(1)
        return ClassicalTests(self._classical_joint, self.study.classical.single).axes_onwards(1)

    @property
    def together(self) -> float:
        """The p of the variables or the components, without that of any alone."""
        return float(self._tests.axes_onwards(1).p[0])

    def axes(self, classical_p: Floats = _NO_P) -> Evidence:
        count, test = min(self._t, len(self.joint.error)), FTests.undefined(self._t)
        if count:
            test = self._tests.axes_onwards(count).placed(range(count), self._t)
        if not count or not self._looks_at_each:
            return Evidence(self._joint_method, test.p, test.f, test.df1, test.df2, classical_p)
        return _only_p(
            self._joint_method, np.append(either(test.p[0], self._candidates_p), test.p[1:]), classical_p
        )

    def pairs(self, classical_p: Floats = _NO_P) -> Evidence:
        r = self.study.r
        if not len(self.joint.error):
            return _only_p("untested", np.full((r, r), np.nan), classical_p)
        tests, excess = self._for_pairs
        test = tests._tests.each_pair()
        test = replace(test, f=test.f / excess.mean(1))
        if self._looks_at_each:
            p = holm(either(test.p, self.pairs_on_each_variable))
            return _only_p(self._joint_method, as_matrix(p, r), classical_p)
        p, f, df1, df2 = (as_matrix(values, r) for values in (holm(test.p), test.f, test.df1, test.df2))
        return Evidence(self._method, p, f, df1, df2, classical_p)

    def alone(self, chosen: list[int], classical_p: Floats = _NO_P) -> Evidence:
        test = self.variables
        if self.study.basis_uses_groups:
            return _only_p("candidates", holm(self._candidates_p)[chosen], classical_p)
        return Evidence(self._method, test.p, test.f, test.df1, test.df2, classical_p)

    def removal(self, classical_p: Floats) -> Evidence:
        basis = self.study.model.basis
        if basis.variables is None or len(self.joint.error) < basis.k:
            return _only_p("untested", np.full(len(classical_p), np.nan), classical_p)
        test = self._tests.each_removal().placed(basis.variables, basis.p)
        return Evidence(self._method, test.p, test.f, test.df1, test.df2, classical_p)


def tests_of(study: Study, t: int, declared: Literal["equal", "unequal"] | None) -> GroupTests:
    """With nearly as many variables as degrees of freedom, a test of them all misses even a plain effect."""
    tests = GroupTests(study, t, declared)
    if tests.components or len(tests.joint.error) <= tests.joint.df / 2 or tests.axes().rejects[0]:
        return tests
    second = GroupTests(study, t, declared, is_second=True)
    # The p that is printed is up to twice that of the components.
    return second if second.components and 2 * second.together < SECOND_SHARE * LEVEL else tests


def _testable(study: Study, df: int, most: float) -> tuple[Comparison, int | None]:
    """The variables that are tested together; and their number, if components stand in for over the most."""
    joint = study.effective.joint
    k = len(joint.error)
    if study.is_one_way and k <= most:
        return joint, None
    rank = joint.components.shape[1]
    if rank > most:
        # As many components as degrees of freedom would leave the test no power.
        count = max(1, df // 3)
        return joint.projected(joint.components[:, :count]), count
    # Clusters or blocks may leave some directions no variation.
    return joint.projected(joint.components) if rank < k else joint, None


def _only_p(method: Method, p: Floats, classical_p: Floats) -> Evidence:
    undefined = np.full(p.shape, np.nan)
    return Evidence(method, p, undefined, undefined, undefined, classical_p)


def either(together: Floats, alone: Floats) -> Floats:
    """Bonferroni's p for "the variables differ together, or one of them does alone" (the last dimension).

    The first finds a difference that is spread over many, and the second one that is confined to a few.
    """
    best_alone = np.nan_to_num(alone, nan=1).min(-1) * alone.shape[-1]
    return np.asarray(np.minimum(2 * np.minimum(together, best_alone), 1))


def make_claims(tests: GroupTests, classical: Manova, names: tuple[str, ...]) -> Claims:
    """names are those of the analysed variables."""
    groups = tests.study.dataset.groups
    axis_tests, pair_tests = tests.axes(classical.wilks.p), tests.pairs(classical.adjusted_p)
    variable_tests = tests.alone(tests.positions(names), classical.univariate.p)
    axes = leading_rejections(axis_tests.p)
    differing = np.argwhere(np.triu(pair_tests.rejects)).tolist() if axes else []
    return Claims(
        axes,
        tuple((groups[first], groups[second]) for first, second in differing),
        tuple(name for name, differs in zip(names, variable_tests.rejects, strict=True) if differs),
        axis_tests,
        pair_tests,
        variable_tests,
        tests.removal(classical.to_remove.p),
        tests.wilks(),
        tests.components,
    )
