"""Cutting addreport's definitions down to those that the paper still uses.

They come in paragraphs. One that defines macros stays if one of them is used, by the paper or by another
paragraph that stays.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from .cuts import Cut
from .figures import FIGURE
from .syntax import Edit, call_at, calls, definitions, edited, starts_line, with_its_line
from .tokens import Token, Tokens, source_of
from .values import VALUE_COMMANDS

_DRAWING_PACKAGES = ("pgfplots", "pict2e")
_DRAWING_SETTINGS = ("usetikzlibrary", "tikzset", "pgfplotsset")
_DRAWS = re.compile(r"pgf\w*|tikz\w*|use(pgf|tikz)\w*|picture|axis")
_VALUE_LINES = ("addreportanalysis", "addreportvalue")
_WORD = re.compile(r"[^\W_]+")
_OWN_NAME = re.compile(r"add(report|(raw)?value)|cite")
_IsOurs = Callable[[Path], bool]


def draws(tokens: Tokens, is_ours: _IsOurs) -> bool:
    """Whether the author may rely on the packages that addreport loads for its figures."""
    paper = edited(tokens, _compatibility_lines(tokens))
    names = _names([token for token in paper if not is_ours(token.file)])
    return FIGURE in names or any(map(_DRAWS.fullmatch, names))


def without_drawing_packages(tokens: Tokens, is_ours: _IsOurs) -> Tokens:
    loading = [call for call in calls(tokens, ("usepackage",)) if call.first in _DRAWING_PACKAGES]
    ours = [call for call in (*loading, *calls(tokens, _DRAWING_SETTINGS)) if is_ours(call.token.file)]
    edits = [Edit(*with_its_line(tokens, call.start, call.end), []) for call in ours]
    return edited(
        tokens, [*edits, *(_compatibility_lines(tokens) if any(call in loading for call in ours) else ())]
    )


def _compatibility_lines(tokens: Tokens) -> Iterator[Edit]:
    """The papers that addreport init writes set this for its figures alone."""
    for call in calls(tokens, ("pgfplotsset",)):
        if re.fullmatch(r"compat *= *[\w.]+", call.first):
            yield Edit(*with_its_line(tokens, call.start, call.end), [])


class _Paragraph(NamedTuple):
    tokens: Tokens
    defines: set[str]
    uses: set[str]
    # The key, if it is the line of one value.
    key: str | None = None


class OwnMacros:
    def __init__(self, sources: Iterable[Tokens], is_ours: _IsOurs) -> None:
        self._is_ours = is_ours
        ours = [token for tokens in sources for token in tokens if is_ours(token.file)]
        self._blank_lines = [
            token for index, token in enumerate(ours) if token.kind == "newline" and starts_line(ours, index)
        ]
        self._paragraphs = list(map(_paragraph, _paragraphs(ours, set(self._blank_lines))))

    def cuts(self, sources: Iterable[Tokens], tried: Container[Token]) -> Iterator[Cut]:
        paper = [token for tokens in sources for token in tokens if not self._is_ours(token.file)]
        needed = self._needed(paper)
        unneeded = [each for each in self._paragraphs if each not in needed and each.tokens[-1] not in tried]
        if unneeded:
            tokens = frozenset(token for each in unneeded for token in each.tokens).union(self._blank_lines)
            yield Cut("", tokens, [each.tokens[-1] for each in unneeded])

    def _needed(self, paper: Tokens) -> list[_Paragraph]:
        used, is_asked_for = _names(paper), _keys_asked_for(paper)

        def is_needed(paragraph: _Paragraph) -> bool:
            if paragraph.key is not None:
                return is_asked_for(paragraph.key)
            return not paragraph.defines or bool(paragraph.defines & used)

        while True:
            needed = list(filter(is_needed, self._paragraphs))
            if (more := used.union(*(each.uses for each in needed))) == used:
                return _without_empty_groups(_without_repeats(needed))
            used = more


def _paragraphs(tokens: Tokens, blank_lines: Container[Token]) -> Iterator[Tokens]:
    """A line that loads packages or holds a value stands alone."""
    paragraph: Tokens = []
    for index, token in enumerate(tokens):
        if paragraph and starts_line(tokens, index):
            is_alone = paragraph[0].name in ("usepackage", *_VALUE_LINES) and token.name
            if token in blank_lines or token.name == "usepackage" or is_alone:
                yield paragraph
                paragraph = []
        if token not in blank_lines:
            paragraph.append(token)
    if paragraph:
        yield paragraph


def _paragraph(tokens: Tokens) -> _Paragraph:
    if tokens[0].name in _VALUE_LINES:
        key = call_at(tokens, 0, 1).first if tokens[0].name == "addreportvalue" else ""
        return _Paragraph(tokens, set(), _names(tokens), key.lower())
    defines = {found.name.removeprefix("end") for found in definitions(tokens)}
    defines |= {tokens[index + 1].name for index, token in enumerate(tokens) if token.name == "newsavebox"}
    # Styles and hooks serve the figures, though no figure names them.
    is_hook = any(FIGURE in call.first for call in calls(tokens, ("AddToHook",)))
    if is_hook or any(calls(tokens, ("tikzset",))):
        defines = {FIGURE}
    return _Paragraph(tokens, set(filter(_OWN_NAME.match, defines)), _names(tokens))


def _names(tokens: Tokens) -> set[str]:
    return {token.name for token in tokens} | {call.first for call in calls(tokens, ("begin",))}


def _keys_asked_for(paper: Tokens) -> Callable[[str], bool]:
    """By the uses that could not be written out. The line that names an analysis has the empty key."""
    keys = {call.first.lower() for call in calls(paper, VALUE_COMMANDS)}
    if not any("#" in key for key in keys):
        return lambda key: key in keys or (bool(keys) and not key)
    # A macro puts its keys together, and can do so only from the paper's own words.
    words = set(_WORD.findall(source_of(paper).lower()))
    return lambda key: all(part in words or part.isdecimal() for part in _WORD.findall(key))


def _without_repeats(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    """A second analysis brings the same definitions and packages again."""
    firsts: dict[str | Token, _Paragraph] = {}
    for each in paragraphs:
        may_repeat = each.defines or each.tokens[0].name == "usepackage"
        firsts.setdefault(source_of(each.tokens) if may_repeat else each.tokens[0], each)
    return list(firsts.values())


def _without_empty_groups(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    kept: list[_Paragraph] = []
    for each in paragraphs:
        if (
            "endgroup" in each.uses
            and not each.defines
            and kept
            and "begingroup" in kept[-1].uses
            and not kept[-1].defines
        ):
            kept.pop()
        elif each.uses != {""}:
            kept.append(each)
    return kept
