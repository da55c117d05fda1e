"""What every part of the report needs: the analysis, the language, names, formats and the axes to show."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..analysis.result import Analysis
from ..common.arrays import Ints, largest
from ..document.inline import Text
from ..document.numbers import Format, Number
from ..errors import InputError
from ..options import ReportOptions
from ..prepare.selection import check_length
from .language import Language
from .names import DisplayNames

MOST_AXES = 6
# The axes that are described hold this share of the separation.
_ENOUGH = 0.9
# Up to the first number, tables list every variable; past it, the second number of them.
_ALL_VARIABLES, _SOME_VARIABLES = 100, 50


class Context:
    def __init__(self, analysis: Analysis, options: ReportOptions) -> None:
        self.analysis, self.options = analysis, options
        self.say = Language(options.language, options.convention, options.individual_noun, options.group_noun)
        self.names = DisplayNames(analysis, options, self.say)
        self.t = len(analysis.eigenvalues)
        # For any estimate; for one that cannot pass 1, such as λ or a correlation; and for Wilks' Λ.
        self.fixed = Format("fixed", options.digits)
        self.bounded = Format("fixed", options.digits, bounded=True)
        self.small = Format("small", options.digits, bounded=True)

    @cached_property
    def leading_axes(self) -> int:
        """The axes that matter: those that are significant, until they hold most of the inertia."""
        enough = int(np.searchsorted(self.analysis.inertia_shares.cumsum(), _ENOUGH)) + 1
        return min(self.analysis.significant_axes, max(enough, 2), MOST_AXES)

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
        count = len(self.analysis.variables)
        if count <= _ALL_VARIABLES:
            return np.arange(count)
        return np.sort(largest((self.analysis.correlations**2) @ self.analysis.eigenvalues, _SOME_VARIABLES))

    def labels(self, labels: Sequence[str]) -> list[Text]:
        """Individuals' labels that are about to be printed."""
        for label in labels:
            check_length(label, self.analysis.dataset.name)
        return [(label,) for label in labels]

    def priors_phrase(self) -> Text:
        choice, say = self.analysis.options.priors, self.say
        if isinstance(choice, str):
            return say(f"method.{choice}")
        pairs = zip(self.names.groups, self.analysis.rule.priors, strict=True)
        listed = [say("format.valued", name=Number(prior, self.bounded), value=name) for name, prior in pairs]
        return say("method.given", priors=say.join(listed))
