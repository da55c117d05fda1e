"""What every section needs: the analysis, the language, display names and the axes to show."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np

from ..analysis.inference import FTests
from ..analysis.result import Analysis
from ..common.arrays import Floats, Ints, largest
from ..common.parallel import in_parallel
from ..common.text import clean, mark_latex, match_name
from ..errors import InputError
from ..figures.cloud import MOST_VECTOR
from ..figures.style import Look
from ..options import Markup, ReportOptions
from ..prepare.selection import check_length
from .document import Column, Illustration, Sentence, Table
from .language import language

T = TypeVar("T")
MOST_AXES = 6
# Past this many groups, no table has a column for each.
FEW_GROUPS = 12
_ALL_VARIABLES, _SOME_VARIABLES = 100, 50


def display(name: str | Markup) -> str:
    return mark_latex(name.latex) if isinstance(name, Markup) else clean(name)


class Context:
    def __init__(self, analysis: Analysis, options: ReportOptions) -> None:
        self.analysis, self.options = analysis, options
        self.say = language(options.language)
        self.t = len(analysis.eigenvalues)
        dataset = analysis.dataset
        self.groups = self._renamed(analysis.groups, options.group_names, "--group-names", "group")
        variables = (*dataset.variables, *dataset.supplementary_variables)
        columns = list(dict.fromkeys(name for v in variables for name in (v.column, v.name)))
        shown = dict(
            zip(columns, self._renamed(columns, options.variable_names, "--variable-names"), strict=True)
        )
        self.column_names = shown
        names = [
            shown[v.name] if shown[v.name] != v.name else v.name.replace(v.column, shown[v.column], 1)
            for v in variables
        ]
        self.variables = names[: len(dataset.variables)]
        self.supplementary_variables = [f"[{name}]" for name in names[len(dataset.variables) :]]
        colours = {
            match_name(name, analysis.groups, "--colours", "group"): colour.lstrip("#").upper()
            for name, colour in options.colours.items()
        }
        self.look = Look(
            options.line_width,
            options.style,
            [colours.get(name) for name in analysis.groups],
            self.say.number,
            # Floats that wait for a page share TeX's memory.
            min(MOST_VECTOR, 5 * MOST_VECTOR // (len(self.planes) + 2)),
        )

    def _renamed(
        self, names: Sequence[str], chosen: Mapping[str, str | Markup], option: str, kind: str = "variable"
    ) -> list[str]:
        # Settings may well name a column or a group that this run leaves out.
        absent = [name for omission in self.analysis.left_out for name in omission.names]
        known = [*names, *absent]
        shown = {match_name(name, known, option, kind): display(text) for name, text in chosen.items()}
        return [shown.get(name, name) for name in names]

    @cached_property
    def leading_axes(self) -> int:
        """The axes that matter: those that are significant, until they hold 90% of the inertia."""
        enough = int(np.searchsorted(self.analysis.inertia_shares.cumsum(), 0.9)) + 1
        return min(self.analysis.significant_axes, max(enough, 2), MOST_AXES)

    @cached_property
    def planes(self) -> Sequence[tuple[int, ...]]:
        """Pairs of axes, counted from 0."""
        if not self.options.planes:
            count = min(self.t, max(2, self.leading_axes))
            return [(k, k + 1) if k + 1 < count else (0, k) for k in range(0, count, 2)] if count > 1 else []
        planes = [(int(a) - 1, int(b) - 1) for a, b in (plane.split("-") for plane in self.options.planes)]
        for text, plane in zip(self.options.planes, planes, strict=True):
            if max(plane) >= self.t or plane[0] == plane[1]:
                raise InputError(
                    f"--planes: there is no plane {text}. Give two different axes up to {self.t}."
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
        if len(self.variables) <= _ALL_VARIABLES:
            return np.arange(len(self.variables))
        return np.sort(largest((self.analysis.correlations**2) @ self.analysis.eigenvalues, _SOME_VARIABLES))

    def draw_each(self, draw: Callable[[T], Illustration], items: Sequence[T]) -> list[Illustration]:
        """Threads pay only when the points are very many."""
        return list(in_parallel(draw, items, few=1) if self.analysis.n > 100_000 else map(draw, items))

    def sentence(self, key: str, *see: str, **values: str | int) -> Sentence:
        return Sentence(self.say(key, **values), see)

    def pointer(self, key: str, *see: str, **values: str | int) -> Sentence:
        return Sentence(self.say(key, **values), see, points=True)

    def checked(self, labels: Sequence[str]) -> Sequence[str]:
        for label in labels:
            check_length(label, self.analysis.dataset.name)
        return labels

    def intervals(self, ends: Floats) -> list[str]:
        return [
            self.say("format.interval", low=self.number(low), high=self.number(high)) for low, high in ends
        ]

    def number(self, value: float) -> str:
        return self.say.number(value, self.options.digits)

    def group_phrase(self, groups: Sequence[int]) -> str:
        return self.say(
            "phrase.groups", count=len(groups), names=self.say.join([self.groups[g] for g in groups], 6)
        )

    def priors_phrase(self) -> str:
        choice = self.analysis.options.priors
        if isinstance(choice, str):
            return self.say(f"method.{choice}")
        pairs = zip(self.groups, self.analysis.rule.priors, strict=True)
        listed = [self.say("format.valued", name=self.number(prior), value=name) for name, prior in pairs]
        return self.say("method.given", priors=self.say.join(listed))

    def text_column(self, word: str, cells: Sequence[str]) -> Column:
        return Column(self.say(f"word.{word}"), cells, is_text=True)

    def column(self, head: str, values: Floats, decimals: int | None = None, spanner: str = "") -> Column:
        return Column(
            head, self.say.numbers(values, self.options.digits if decimals is None else decimals), spanner
        )

    def df_column(self, word: str, values: Floats, spanner: str = "") -> Column:
        return Column(self.say(f"word.{word}"), self.say.aligned([self.say.df(df) for df in values]), spanner)

    def p_column(self, values: Floats, spanner: str = "", head: str = "𝑝") -> Column:
        return Column(head, self.say.aligned([self.say.p(p) for p in values]), spanner)

    def f_columns(self, tests: FTests, spanner: str = "") -> list[Column]:
        return [
            self.column("𝐹", tests.f, 2, spanner),
            self.df_column("df1", tests.df1, spanner),
            self.df_column("df2", tests.df2, spanner),
            self.p_column(tests.p, spanner),
        ]

    def axis_columns(self, spanner: str, matrix: Floats, decimals: int | None = None) -> list[Column]:
        if self.t == 1:
            return [self.column(spanner, matrix[:, 0], decimals)]
        return [self.column(self.axis_head(k), matrix[:, k], decimals, spanner) for k in self.table_axes]

    def axis_head(self, axis: int) -> str:
        return self.say("word.axis_number", axis=axis + 1)

    def part_note(self, key: str, count: int, total: int) -> str:
        return self.say(key, count=count, total=total) if count < total else ""

    @property
    def axes_note(self) -> str:
        return self.part_note("note.some_axes", len(self.table_axes), self.t)

    @property
    def scaling_note(self) -> str:
        return self.say(f"note.{self.analysis.options.scaling}")

    def table(
        self,
        name: str,
        stub: Sequence[Column],
        columns: Sequence[Column],
        *notes: str,
        rules: tuple[int, ...] = (),
    ) -> Table:
        return Table(name, self.say(f"caption.{name}"), stub, columns, " ".join(filter(None, notes)), rules)
