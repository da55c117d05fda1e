"""All that is inferred from the rows about the groups."""

from functools import cached_property

from msgspec import Struct

from ...common.arrays import Floats
from ...options import AnalysisOptions
from ..study.study import Study
from ..validation.permutation import Chance, against_chance
from .claims import Claims, GroupTests, make_claims
from .intervals import Intervals, eigenvalue_intervals
from .letters import letters_of
from .manova import Manova, manova
from .spread import Spread


class Inference(Struct, frozen=True, eq=False, dict=True):
    # The study of the analysed variables, and the tests that the claims rest on.
    analysed: Study
    group_tests: GroupTests
    tests: Manova
    claims: Claims
    chance: Chance | None

    @property
    def spread(self) -> Spread:
        return self.group_tests.spread

    @property
    def overfits(self) -> bool:
        """With variables past half the degrees of freedom, the fitted axes separate even noise."""
        tested = self.group_tests.study
        return tested.model.basis.k > tested.effective.joint.df / 2

    @property
    def is_repeated(self) -> bool:
        """Whether the tests allow for a departure from sphericity."""
        return self.group_tests.sphericity is not None

    @property
    def lacks_sphericity(self) -> bool:
        """Whether that changes them."""
        sphericity = self.group_tests.sphericity
        return sphericity is not None and sphericity.epsilon < 1

    @cached_property
    def intervals(self) -> Intervals:
        if self.group_tests.study.basis_uses_groups:
            # Choosing the basis raises λ by more than the interval allows for.
            return Intervals.undefined(len(self.claims.axis_tests.p))
        return eigenvalue_intervals(self.analysed, self.claims.axes)

    @cached_property
    def letters(self) -> tuple[tuple[str, ...], ...]:
        """For each variable and group. Groups that share no letter differ on that variable."""
        tests, means = self.group_tests, self.analysed.model.moments.barycentres
        p: Floats = tests.pairs_on_each_variable[:, tests.positions(self.analysed.dataset.names)]
        return letters_of(p, self.claims.variable_tests.rejects, means)


def infer(analysed: Study, tested: Study, options: AnalysisOptions) -> Inference:
    t = len(analysed.model.axes.eigenvalues)
    # Other packages would print the tests of the chosen variables, though these are not valid.
    tests = manova(analysed if tested.basis_uses_groups else tested, analysed.model)
    group_tests = GroupTests(tested, t, options.spread)
    claims = make_claims(group_tests, tests, analysed.dataset.names)
    chance = against_chance(tested, t, options.permutations, options.seed) if options.permutations else None
    return Inference(analysed, group_tests, tests, claims, chance)
