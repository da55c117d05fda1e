"""What the report may say differs, each claim on a test that holds its level for the data at hand."""

from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Mask, ReadOnly
from . import welch
from .comparison import Comparison
from .flips import DRAWS, are_too_many, flip_p
from .inference import LEVEL, Inference, as_matrix, holm
from .joint_welch import JointWelch
from .normality import lopsided
from .study import Study

Method = Literal["sign_flip", "welch", "candidates", "untested"]
Cause = Literal["selection", "weights", "spread", "skew", "borderline"]

# Variances in this ratio are enough to move a classical p across the level.
_UNEQUAL_SPREAD = 1.5


class Evidence(ReadOnly, frozen=True):
    """The valid tests of one kind of claim, as arrays of one shape. NaN marks what was not tested."""

    method: Method
    p: Floats
    f: Floats
    df1: Floats
    df2: Floats
    classical_p: Floats
    # Why the classical test comes to another verdict, if it does anywhere.
    reason: Cause | None = None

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
    # The sign flips drawn, if any.
    draws: int
    # If the variables outnumber the degrees of freedom, the principal components tested in their place.
    # The groups and the pairs then also differ if one variable does, with Bonferroni's adjustment.
    components: int | None

    @property
    def differ(self) -> bool:
        return self.axes > 0

    @property
    def p(self) -> float:
        return float(self.axis_tests.p[0])


def leading_rejections(p: Floats) -> int:
    """An axis is significant only if all those before it are."""
    return sum(all(p[: axis + 1] < LEVEL) for axis in range(len(p)))


def _reduction(study: Study, *, after_selection: bool) -> tuple[Floats | None, int | None]:
    """The projection from the basis to the variables that are tested together, if they are others; and
    their number, if they are principal components that stand in for too many variables."""
    joint, k, repeated = study.effective.joint, study.space.dimension, study.repeated_measures
    df = int(joint.df * repeated.epsilon) if repeated else joint.df
    if study.is_one_way and not after_selection and k <= df:
        return None, None
    rank = joint.components.shape[1]
    if rank > df:
        # As many components as degrees of freedom would leave the test no power.
        count = max(1, df // 3)
        return joint.components[:, :count], count
    # Clusters or blocks may leave some directions no variation.
    return joint.components if rank < k else None, None


class Trial:
    """The valid tests of a study. After a selection that is the study of all the candidates."""

    def __init__(self, study: Study, t: int, seed: int, *, after_selection: bool) -> None:
        self.study, self._t, self._seed, self._after_selection = study, t, seed, after_selection
        joint = study.effective.joint
        self.skewed = lopsided(study.sample.rows, study.space.dataset)
        self.reduction, self.components = _reduction(study, after_selection=after_selection)
        # Components, or a test of very many candidates, can miss a difference in just a few variables.
        self._looks_at_each = after_selection or self.components is not None
        self.joint: Comparison = joint if self.reduction is None else joint.projected(self.reduction)

    def on(self, study: Study) -> "Trial":
        """The same tests of other rows."""
        return Trial(study, self._t, self._seed, after_selection=self._after_selection)

    def positions(self, names: tuple[str, ...]) -> list[int]:
        position = {name: j for j, name in enumerate(self.study.space.dataset.names)}
        return [position[name] for name in names]

    @cached_property
    def _together(self) -> JointWelch:
        return JointWelch(self.joint, self.study.repeated_measures, skewed=bool(self.skewed.any()))

    @cached_property
    def variables(self) -> welch.WelchF:
        test = welch.each_variable(self.study.effective.single, self.skewed)
        repeated = self.study.repeated_measures
        return self._cautious(repeated.each_variable(test) if repeated else test)

    @cached_property
    def pairs_on_each_variable(self) -> Floats:
        test = welch.pairs_on_each_variable(self.study.effective.single, self.skewed)
        repeated = self.study.repeated_measures
        return self._cautious(repeated.pairs_on_each_variable(test) if repeated else test).p

    def _cautious(self, test: welch.WelchF) -> welch.WelchF:
        """The best of many candidates lies far out in the tail, where Welch's df flatter a small group."""
        df = self.study.effective.single.weighted_df
        most = 2 * df[df >= 1].min(initial=np.inf)
        return test.at_most(np.inf, most) if self._after_selection else test

    def axes(self, classical_p: Floats) -> Evidence:
        count = min(self._t, len(self.joint.error))
        if not count:
            return _only_p("untested", np.full(self._t, np.nan), classical_p)

        def padded(values: Floats) -> Floats:
            return np.append(values, np.full(self._t - count, np.nan))

        if (flipped := self._flipped(count)) is not None:
            evidence = _only_p("sign_flip", padded(flipped), classical_p)
        else:
            test = self._together.axes_onwards(count)
            p, f, df1, df2 = map(padded, (test.p, test.f, test.df1, test.df2))
            evidence = Evidence("welch", p, f, df1, df2, classical_p)
        if not self._looks_at_each:
            return evidence
        first = _either(evidence.p[0], self.variables.p)
        method = "candidates" if self._after_selection else evidence.method
        return _only_p(method, np.append(first, evidence.p[1:]), classical_p)

    def _flipped(self, count: int) -> Floats | None:
        study, projection = self.study, self.study.space.projection
        if not study.observations or are_too_many(len(study.observations), study.r, len(self.joint.error)):
            return None
        projection = projection if self.reduction is None else projection @ self.reduction
        rows = study.rescaled(study.observations).projected(projection)
        return flip_p(rows, study.r, count, self._seed, repeated=study.repeated_measures is not None)

    def pairs(self, classical_p: Floats) -> Evidence:
        r = self.study.r
        if not len(self.joint.error):
            return _only_p("untested", np.full((r, r), np.nan), classical_p)
        test = self._together.each_pair()
        if self._looks_at_each:
            p = holm(_either(test.p, self.pairs_on_each_variable))
            return _only_p("candidates" if self._after_selection else "welch", as_matrix(p, r), classical_p)
        p, f, df1, df2 = (as_matrix(values, r) for values in (holm(test.p), test.f, test.df1, test.df2))
        return Evidence("welch", p, f, df1, df2, classical_p)

    def alone(self, chosen: list[int], classical_p: Floats) -> Evidence:
        test = self.variables
        if self._after_selection:
            return _only_p("candidates", holm(test.p)[chosen], classical_p)
        return Evidence("welch", test.p, test.f, test.df1, test.df2, classical_p)

    def removal(self, classical_p: Floats) -> Evidence:
        basis, columns = self.study.space.basis, np.full((4, len(classical_p)), np.nan)
        if basis is None or self.reduction is not None:
            return _only_p("untested", columns[0], classical_p)
        test = self._together.each_removal(self.skewed[basis])
        columns[:, basis] = test.p, test.f, test.df1, test.df2
        p, f, df1, df2 = columns
        return Evidence("welch", p, f, df1, df2, classical_p)

    def cause(self, variables: Mask | None = None) -> Cause:
        """The likeliest reason why a classical test misleads, on these variables or on all together."""
        if self._after_selection:
            return "selection"
        single = self.study.effective.single
        shown = single.group_df >= 1
        if not np.allclose(single.weighted_df, single.group_df) or not np.allclose(
            single.sizes, self.study.classical.single.sizes
        ):
            return "weights"
        variables = np.ones(len(self.skewed), bool) if variables is None else variables
        variances = single.covariances[shown][:, variables]
        if shown.any() and (variances.max(0) > _UNEQUAL_SPREAD * variances.min(0)).any():
            return "spread"
        return "skew" if self.skewed[variables].any() else "borderline"


def _only_p(method: Method, p: Floats, classical_p: Floats) -> Evidence:
    undefined = np.full(p.shape, np.nan)
    return Evidence(method, p, undefined, undefined, undefined, classical_p)


def _either(together: Floats, alone: Floats) -> Floats:
    """Bonferroni's p for "the variables differ together, or one of them does alone" (the last dimension).

    The first finds a difference that is spread over many, and the second one that is confined to a few.
    """
    best_alone = np.nan_to_num(alone, nan=1).min(-1) * alone.shape[-1]
    return np.asarray(np.minimum(2 * np.minimum(together, best_alone), 1))


def make_claims(trial: Trial, tests: Inference, names: tuple[str, ...]) -> Claims:
    """names are those of the analysed variables."""
    dataset = trial.study.space.dataset

    def explained(evidence: Evidence, *, by_variable: bool = False) -> Evidence:
        if not evidence.disagrees.any():
            return evidence
        return replace(evidence, reason=trial.cause(evidence.disagrees if by_variable else None))

    axis_tests, pair_tests = explained(trial.axes(tests.wilks.p)), explained(trial.pairs(tests.adjusted_p))
    variable_tests = explained(trial.alone(trial.positions(names), tests.univariate.p), by_variable=True)
    axes = leading_rejections(axis_tests.p)
    differing = np.argwhere(np.triu(pair_tests.rejects)).tolist() if axes else []
    return Claims(
        axes,
        tuple((dataset.groups[first], dataset.groups[second]) for first, second in differing),
        tuple(name for name, differs in zip(names, variable_tests.rejects, strict=True) if differs),
        axis_tests,
        pair_tests,
        variable_tests,
        explained(trial.removal(tests.to_remove.p), by_variable=True),
        DRAWS if axis_tests.method == "sign_flip" else 0,
        trial.components,
    )
