"""What the report calls the groups, the variables and the axes."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..analysis.analysis import Analysis
from ..common.text import clean, match_name, name_and_unit, with_unit, words_of
from ..document.inline import Text, UserLatex, joined, plain, text
from ..errors import InputError
from ..options import Markup, ReportOptions
from ..prepare.variables import Variable
from .language import Language
from .scale import find_scale
from .sentence_names import in_italics, in_sentence
from .typeset_names import typeset, typeset_unit

# A longer name cannot stand between an article and its noun.
_MOST_WORDS = 3
# Several words, of which a later one is no name, code or number.
_PHRASE = re.compile(r"\S+ (?:.* )?[a-zà-ÿ]{2,}")
# A Roman numeral, or anything without three letters in a row.
_CODE = re.compile(r"[IVX]+|(?!.*[^\W\d_]{3}).*")


class VariableName(Struct, frozen=True):
    """Prose and arrows show the name, and tables the unit too."""

    name: Text
    unit: Text = ()
    # In mid-sentence, after a word such as "variable"; and the author's words for it, with any article.
    lowered: Text = ()
    worded: Text = ()

    @property
    def bare(self) -> Text:
        return self.lowered or self.name

    @property
    def spoken(self) -> Text:
        return self.worded or self.bare

    @property
    def with_unit(self) -> Text:
        return text(self.name, " (", self.unit, ")") if self.unit else self.name


def display(name: str | Markup) -> Text:
    return (UserLatex(name.latex),) if isinstance(name, Markup) else text(clean(name))


class DisplayNames:
    def __init__(self, analysis: Analysis, options: ReportOptions, say: Language) -> None:
        self._analysis, self._say, self._typesets = analysis, say, options.typeset_names
        dataset = analysis.dataset
        # Settings may well name a group or a column that this run leaves out.
        in_file = [*dataset.table.group_names, *(analysis.factor.levels if analysis.factor else ())]
        groups = _matched(options.group_names, [*analysis.dataset.groups, *in_file], "--group-names", "group")
        variables = (*dataset.variables, *dataset.supplementary_variables)
        known = [*(variable.name for variable in variables), *dataset.table.columns]
        self._worded = _matched(
            options.sentence_names, [*known, *dataset.groups, *in_file], "--sentence-names", "column or group"
        )
        self.groups = [_group(groups.get(name, name), options.italic_groups) for name in dataset.groups]
        self.group_style = _group_style([plain(name, say.notation) for name in self.groups], say)
        # Such names stand in a sentence with no noun beside them.
        is_taxon = (
            options.italic_groups or say.plain("head.group").lower() in say.plain("format.taxa").split()
        )
        if (is_taxon and self.group_style == "worded") or self._worded.keys() & set(dataset.groups):
            self.group_style = "whole"
        self.spoken_groups = self._spoken(dataset.groups, self.groups, may_quote=self.group_style != "whole")
        self._chosen = _matched(options.variable_names, known, "--variable-names", "variable")
        self._units = _matched(options.units, known, "--units", "variable")
        measured = _told_apart([self._variable(variable) for variable in variables])
        self.scale = find_scale(analysis, is_declared=options.scale is not None)
        self.scale_title, self._scale_unit = self._scale_words(options.scale)
        if self.scale and self._scale_unit:
            for j, variable in enumerate(dataset.variables):
                if variable.name not in self._chosen:
                    measured[j] = VariableName(self.band(j, j))
        named = [_transformed(name, variable) for name, variable in zip(measured, variables, strict=True)]
        # As analysed. Descriptive tables, which stay in the original units, take measured instead.
        self.variables = named[: len(dataset.variables)]
        self.measured = measured[: len(dataset.variables)]
        self.supplementary_variables = [
            replace(name, name=text("[", name.name, "]")) for name in named[len(dataset.variables) :]
        ]
        self.covariates = [
            _transformed(self._variable(variable), variable) for variable in dataset.covariates
        ]
        factor = analysis.factor
        self.factor = self.column(factor.column) if factor else VariableName(())
        levels = factor.levels if factor else ()
        self.levels = [display(groups.get(level, level)) for level in levels]
        self.spoken_levels = self._spoken(levels, self.levels)
        self._axes = _axis_names(options.axis_names, len(analysis.geometry.eigenvalues))

    def _spoken(self, names: Sequence[str], shown: Sequence[Text], *, may_quote: bool = True) -> list[Text]:
        """A phrase such as Never attended would run into the sentence, so then they are all quoted."""
        unworded = (own for name, own in zip(names, shown, strict=True) if name not in self._worded)
        if may_quote and any(_PHRASE.fullmatch(plain(own, self._say.notation)) for own in unworded):
            shown = [self._say("format.quoted", name=own) for own in shown]
        return [display(self._worded.get(name, "")) or own for name, own in zip(names, shown, strict=True)]

    @cached_property
    def prepared(self) -> list[VariableName]:
        """The variables, with those that a selection did not choose."""
        if not self._analysis.selection:
            return self.variables
        candidates = self._analysis.description.prepared.dataset.variables
        return [_transformed(self._variable(variable), variable) for variable in candidates]

    def _scale_words(self, given: str | Markup | None) -> tuple[Text, Text]:
        """The title of the scale, and its unit."""
        unit = text(self.scale.unit if self.scale else "")
        named = _with_unit_apart(given) if given else VariableName(self._say("head.variable"))
        return replace(named, unit=named.unit or unit).with_unit, named.unit or unit

    def band(self, first: int, last: int) -> Text:
        """From one variable of the scale to another: "1450–1520 nm"."""
        assert self.scale
        ends = (re.sub("[.,]", self._say.notation.decimal, self.scale.written[j]) for j in (first, last))
        return joined("\u00a0", ["–".join(dict.fromkeys(ends)), self._scale_unit])

    def component(self, k: int) -> Text:
        return self._say("format.component", number=str(k + 1))

    def column(self, column: str) -> VariableName:
        """Any column of the file, analysed or not."""
        own = self._own_name(column)
        shown = self._chosen.get(column) or own
        name = _with_unit_apart(shown)
        if column in self._units:
            # An empty unit says that the brackets belong to the name.
            unit = display(self._units[column])
            is_twin = shown == own and self._uses[name_and_unit(own)[0]] > 1
            name = replace(name, unit=unit) if unit and not is_twin else VariableName(display(shown), unit)
        elif not name.unit and shown != own:
            unit = _with_unit_apart(own).unit
            # A new name may already hold what stood in the brackets, as "Left wing" does of "Wing (left)".
            is_held = unit and isinstance(shown, str) and set(words_of(str(unit[0]))) <= set(words_of(shown))
            name = name if is_held and words_of(str(unit[0])) else replace(name, unit=unit)
        return replace(name, worded=display(self._worded.get(column, "")))

    def _own_name(self, column: str) -> str:
        """As the file has it, with any unit that the file gives elsewhere."""
        table = self._analysis.dataset.table
        name, unit = table.display_names.get(column, column), table.units.get(column, "")
        if self._typesets:
            name, unit = typeset(name), typeset_unit(unit)
        return with_unit(name, unit)

    @cached_property
    def _uses(self) -> Counter[str]:
        """How many columns have each name, but for its brackets."""
        columns = self._analysis.dataset.table.columns
        return Counter(name_and_unit(self._own_name(column))[0] for column in columns)

    def axis(self, axis: int) -> str:
        """After the word for an axis, in prose: "1" or "LD1". Axes are counted from 0."""
        return self._axes[axis] if self._axes else str(axis + 1)

    def axis_head(self, axis: int) -> Text:
        """Over a column or along a figure: "Axis 1" or "LD1"."""
        return text(self._axes[axis]) if self._axes else self._say("format.axis", axis=str(axis + 1))

    def _variable(self, variable: Variable) -> VariableName:
        if variable.category is None or variable.name in self._chosen:
            return self.column(variable.name)
        category = self._say("format.category", category=variable.category)
        column = self.column(variable.column)
        return VariableName(
            text(column.with_unit, category),
            lowered=self._say("format.valued", name=column.bare, value=variable.category),
        )


def _with_unit_apart(shown: str | Markup) -> VariableName:
    if isinstance(shown, Markup):
        return VariableName(display(shown))
    name, unit = name_and_unit(clean(shown))
    return VariableName(text(name), text(unit), text(in_sentence(name)))


def _group(shown: str | Markup, is_italic: bool) -> Text:
    return in_italics(clean(shown)) if is_italic and isinstance(shown, str) else display(shown)


def _group_style(names: Sequence[str], say: Language) -> Literal["coded", "worded", "whole"]:
    """How names sit in a sentence: "site 3", "the Control site", or "Site 3" with no noun added."""
    noun = re.compile(rf"(?i)\b{re.escape(say.plain('head.group'))}(?![^\W\d])")
    if all(noun.search(name) for name in names):
        return "whole"
    codes = [name for name in names if _CODE.fullmatch(name)]
    if len(codes) == len(names):
        return "coded"
    are_phrases = not codes and any(len(name.split()) > _MOST_WORDS for name in names)
    return "whole" if are_phrases else "worded"


def _matched(
    chosen: Mapping[str, str | Markup], known: Sequence[str], option: str, kind: str
) -> dict[str, str | Markup]:
    return {match_name(name, known, option, kind): shown for name, shown in chosen.items()}


def _transformed(measured: VariableName, variable: Variable) -> VariableName:
    """The unit stays: the coefficients of log₁₀ Rb (ppm) hold for no other."""
    before, after = variable.transformed("\0").split("\0")
    name = text(before.replace(" ", "\u00a0"), measured.name, after)
    # A logarithm or a root rises with its variable, and the prose need not repeat it. A log-ratio does not.
    return replace(measured, name=name, lowered=name if variable.transform == "clr" else measured.bare)


def _told_apart(names: Sequence[VariableName]) -> list[VariableName]:
    """In "Length (left)" and "Length (right)" the brackets are no unit."""
    uses = Counter(name.name for name in names)
    return [
        name if uses[name.name] == 1 else VariableName(name.with_unit, worded=name.worded) for name in names
    ]


def _axis_names(given: Sequence[str], count: int) -> list[str]:
    """Axes past the last name go on from it, if it is a prefix or ends in its own number."""
    names = [clean(name) for name in given]
    if not names or len(names) >= count > 1:
        return names
    prefix = names[-1].removesuffix(str(len(names)))
    if len(names) > 1 and prefix == names[-1]:
        raise InputError(f"--axis-names: there are {count} axes. Name them all, or give a prefix such as LD.")
    return [*names[:-1], *(f"{prefix}{axis}" for axis in range(len(names), count + 1))]
