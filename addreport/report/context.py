"""What every part of the report needs: the analysis, the language, names, formats and the axes to show."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..analysis.analysis import Analysis
from ..common.arrays import Floats, Ints, Mask, largest
from ..document.convention import CONVENTIONS
from ..document.inline import Text
from ..errors import InputError
from ..options import ReportOptions
from ..prepare.rows import check_length, clean_labels
from . import findings
from .language import Language, nouns_of
from .names import DisplayNames, VariableName
from .nouns import noun_of_column
from .values import LiveValues

MOST_AXES = 6
# The axes that are described hold this share of the separation.
_ENOUGH = 0.9
# Up to the first number, tables list every variable; past it, the second number of them.
_ALL_VARIABLES, _SOME_VARIABLES = 100, 50
_ALL_OF_WIDE, _SOME_OF_WIDE = 40, 20
# A sentence names at most this many individuals.
_MOST_MENTIONED = 5


class Context:
    """every_column is for a caller that wants the numbers, even in columns that a page leaves out."""

    def __init__(self, analysis: Analysis, options: ReportOptions, *, every_column: bool = False) -> None:
        self.analysis, self.options, self._every_column = analysis, options, every_column
        self.dataset = analysis.dataset
        self.geometry = analysis.geometry
        self.claims = analysis.inference.claims
        self.convention = CONVENTIONS[options.convention]
        self.say = Language(options.language, self.convention, **_nouns(analysis, options))
        self.names = DisplayNames(analysis, options, self.say)
        self.t = len(analysis.geometry.eigenvalues)
        self.is_shrunk = analysis.model.basis.is_shrunk
        # Filled as the sections are written, so that the figures can show what the prose names.
        self.named_variables: dict[int, None] = {}
        self.live = LiveValues(analysis, options)
        formats = self.live.formats
        self.fixed, self.bounded, self.small = formats["fixed"], formats["bounded"], formats["small"]

    @property
    def loadings(self) -> tuple[Floats, str]:
        """The correlations that the prose reads the axes by, and their live key."""
        if self.convention.reads_within and not self.is_shrunk:
            return self.geometry.coefficients.within_correlations, "structure"
        return self.geometry.correlations, "correlation"

    def meaning(self, axis: int) -> findings.Meaning:
        return findings.meaning(self.analysis, self.loadings[0], axis, self.convention.salient)

    def strong_correlates(self, axis: int) -> findings.Meaning:
        return findings.strong_correlates(self.loadings[0], axis, self.convention.salient)

    @cached_property
    def leading_axes(self) -> int:
        """The axes that matter: those that are significant, until they hold most of the separation."""
        enough = int(np.searchsorted(self.analysis.geometry.shares.cumsum(), _ENOUGH)) + 1
        return min(self.analysis.inference.claims.axes, max(enough, 2), MOST_AXES)

    @cached_property
    def planes(self) -> Sequence[tuple[int, ...]]:
        """Pairs of axes, counted from 0."""
        if not self.options.planes:
            count = min(self.t, max(2, self.leading_axes))
            return [(k, k + 1) if k + 1 < count else (0, k) for k in range(0, count, 2)] if count > 1 else []
        planes = [(int(a) - 1, int(b) - 1) for a, b in (plane.split("-") for plane in self.options.planes)]
        for given, plane in zip(self.options.planes, planes, strict=True):
            if max(plane) >= self.t or plane[0] == plane[1]:
                raise InputError(
                    f"--planes: there is no plane {given}. Give two different axes up to {self.t}."
                )
        return list(dict.fromkeys(planes))

    @property
    def views(self) -> Sequence[tuple[int, ...]]:
        """The planes, or else the single axis."""
        return self.planes or [(0,)]

    @cached_property
    def table_axes(self) -> list[int]:
        first = range(self.t if self.t <= 4 else max(3, self.leading_axes))
        return sorted({*first, *(axis for plane in self.planes for axis in plane)})

    @cached_property
    def table_variables(self) -> Ints:
        return self.leading_variables(self.geometry.correlations**2 @ self.geometry.eigenvalues)

    def leading_variables(self, merits: Floats) -> Ints:
        """Those that a table lists, in their own order."""
        is_wide = self.is_shrunk or self.names.scale
        most, count = (_ALL_OF_WIDE, _SOME_OF_WIDE) if is_wide else (_ALL_VARIABLES, _SOME_VARIABLES)
        return np.arange(len(merits)) if len(merits) <= most else np.sort(self.best_variables(merits, count))

    def best_variables(self, merits: Floats, count: int) -> Ints:
        return self.names.scale.spread_out(merits, count) if self.names.scale else largest(merits, count)

    def variable(self, j: int) -> VariableName:
        """Its name, for a sentence that says what the axes or the groups owe to it."""
        self.named_variables[j] = None
        return self.names.variables[j]

    def chooses_columns(self, table: str) -> bool:
        return any(name.lower() == table for name in self.options.columns)

    def offers_every_column(self, table: str) -> bool:
        return self._every_column or self.chooses_columns(table)

    @cached_property
    def printed_intervals(self) -> Mask:
        """For each axis. An interval that reaches zero would contradict the test, the better judge."""
        lows = self.analysis.inference.intervals.ends[:, 0]
        return np.asarray(
            (np.arange(self.t) < self.claims.axes) & (lows > 0) & self.convention.discusses_lambda
        )

    @property
    def row_kind(self) -> str:
        """What a row of the file is. With counts or averages, it is not one individual."""
        dataset = self.analysis.dataset
        return "records" if dataset.counts or dataset.steps.averaged else "individuals"

    @property
    def named_outliers(self) -> Sequence[str]:
        return self.analysis.validation.outliers.labels[:_MOST_MENTIONED]

    @property
    def named_far(self) -> Sequence[str]:
        """The first of the new samples that resemble no group."""
        samples = self.analysis.supplementary
        return clean_labels(samples.names.gather(np.flatnonzero(samples.far)[:_MOST_MENTIONED]))

    @cached_property
    def mentioned(self) -> frozenset[str]:
        """The labels of the individuals that the prose names."""
        influential = (
            [self.analysis.diagnostics.influential.label] if self.analysis.diagnostics.influential else []
        )
        return frozenset([*self.named_outliers, *influential, *self.named_far])

    def labels(self, labels: Sequence[str]) -> list[Text]:
        """Individuals' labels that are about to be printed."""
        for label in labels:
            check_length(label, self.analysis.dataset.name)
        return [(label,) for label in labels]

    def priors_phrase(self) -> Text:
        choice, say = self.analysis.options.priors, self.say
        if choice == "proportional" and self.analysis.dataset.weights:
            return say("method.by_weight")
        if isinstance(choice, str):
            return say(f"method.{choice}")
        listed = [
            say("format.valued", name=self.live["prior.GROUP", g], value=name)
            for g, name in enumerate(self.names.groups)
        ]
        return say("method.given", priors=say.join(listed, len(listed)))


def _nouns(analysis: Analysis, options: ReportOptions) -> dict[str, Sequence[str]]:
    """The author's own; or else those that the columns are named after, each used for one thing only."""
    dataset, design, language = analysis.dataset, analysis.design, nouns_of(options.language)
    cluster, block = (units.column if units else None for units in (design.cluster, design.block))
    averaged = dataset.plan.average
    columns = {
        "group": dataset.group_column,
        "block": block,
        "cluster": cluster,
        "individual": averaged or dataset.table.label,
    }
    nouns = {"individual": options.individual_noun, "group": options.group_noun}
    nouns["cluster" if design.cluster else "block"] = options.unit_noun
    if design.cluster and design.cluster.option == "serial":
        columns["cluster"], nouns["cluster"] = None, options.unit_noun or language["run"]
    for name, column in columns.items():
        noun = noun_of_column(column, language)
        is_taken = any(set(noun[:2]) & set(other[:2]) for other in nouns.values())
        nouns[name] = nouns.get(name) or (() if is_taken else tuple(noun))
    individual = nouns["individual"] or language["individual"]
    nouns["sample"] = options.supplementary_noun or individual
    nouns["record"] = language["record"] if dataset.counts or averaged else individual
    return dict(nouns)
