"""All that is inferred from the rows about the groups."""

from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats, Mask
from ...options import AnalysisOptions
from ..f_tests import LEVEL
from ..study.study import Study
from ..validation.permutation import Chance, against_chance
from .claims import SECOND_SHARE, Claims, GroupTests, make_claims, tests_of
from .intervals import Distances, Intervals, distance_intervals, eigenvalue_intervals
from .letters import letters_of
from .manova import Manova, manova
from .spread import Spread
from .terms import Terms, TermTests, tests_of_terms


class Inference(Struct, frozen=True, eq=False, dict=True):
    # The study of the analysed variables, and the tests that the claims rest on.
    analysed: Study
    group_tests: GroupTests
    tests: Manova
    claims: Claims
    chance: Chance | None
    # With a second factor.
    term_tests: TermTests | None
    terms: Terms | None

    @property
    def spread(self) -> Spread:
        return self.group_tests.spread

    @property
    def overfits(self) -> bool:
        """With variables past half the degrees of freedom, the fitted axes separate even noise."""
        tested = self.group_tests.study
        return self.analysed.model.basis.is_shrunk or tested.model.basis.k > tested.effective.joint.df / 2

    @property
    def is_repeated(self) -> bool:
        """Whether the tests allow for a departure from sphericity."""
        return self.group_tests.sphericity is not None or self.lacks_sphericity

    @property
    def lacks_sphericity(self) -> bool:
        """Whether that changes them."""
        every = self.term_tests.of_terms if self.term_tests else [self.group_tests]
        return any(tests and tests.sphericity and tests.sphericity.epsilon < 1 for tests in every)

    @cached_property
    def intervals(self) -> Intervals:
        if self.group_tests.study.basis_uses_groups:
            # Choosing the basis raises λ by more than the interval allows for.
            return Intervals.undefined(len(self.claims.axis_tests.p))
        return eigenvalue_intervals(self.analysed, self.claims.axes)

    @cached_property
    def differ_plainly(self) -> Mask:
        """The variables whose own test, or one pair's, passes Bonferroni's adjustment with room to spare."""
        tests, p = self.group_tests, self.group_tests.plain_p
        return np.asarray(p * len(p) < SECOND_SHARE * LEVEL)[tests.positions(self.analysed.dataset.names)]

    @cached_property
    def letters(self) -> tuple[tuple[str, ...], ...]:
        """For each variable and group. Groups that share no letter differ on that variable."""
        tests, means = self.group_tests, self.analysed.model.moments.barycentres
        p: Floats = tests.pairs_on_each_variable[:, tests.positions(self.analysed.dataset.names)]
        return letters_of(p, self.claims.variable_tests.rejects | self.differ_plainly, means)

    @cached_property
    def distances(self) -> Distances:
        return distance_intervals(self.analysed, self.group_tests)

    def letters_within(self, level: int, means: Floats) -> tuple[tuple[str, ...], ...]:
        """The same for the groups that have this level, given their means there."""
        assert self.term_tests
        if not (tests := self.term_tests.of_levels[level]):
            return (("",) * len(means),) * len(means.T)
        chosen = tests.positions(self.analysed.dataset.names)
        return letters_of(tests.pairs_on_each_variable[:, chosen], tests.alone(chosen).rejects, means)


def infer(analysed: Study, tested: Study, options: AnalysisOptions) -> Inference:
    t = len(analysed.model.axes.eigenvalues)
    # Other packages would print the tests of the chosen variables, though these are not valid.
    is_shrunk, is_selected = analysed.model.basis.is_shrunk, analysed.dataset.is_selected
    tests = manova(replace(analysed, factor=tested.factor) if is_selected else tested, analysed.model)
    group_tests = tests_of(tested, t, options.spread)
    claims = make_claims(group_tests, tests, analysed.dataset.names)
    chance = term_tests = terms = None
    # Shrunken axes part any groups, and with a second factor the eigenvalues are not what is tested.
    if options.permutations and not is_shrunk and not tested.factor:
        chance = against_chance(tested, t, options.permutations, options.seed)
    if tested.factor:
        term_tests = tests_of_terms(group_tests)
        terms = term_tests.summary(analysed.dataset.names)
        claims = replace(claims, factor=bool(terms.p[1] < LEVEL), interaction=bool(terms.p[2] < LEVEL))
    return Inference(analysed, group_tests, tests, claims, chance, term_tests, terms)
