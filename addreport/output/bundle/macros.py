"""Cutting addreport's definitions down to those that the paper uses.

The definitions come in paragraphs. One that defines macros stays if one of them is used, by the paper
or by another paragraph that stays.
"""

import re
from collections.abc import Iterable

from .flatten import DEFINITIONS_END, DEFINITIONS_START

_BLOCK = re.compile(f"(?s){re.escape(DEFINITIONS_START)}(.*?){re.escape(DEFINITIONS_END)}")
_NAME = r"add(?:report[A-Za-z@]*|(?:raw)?value)"
_DEFINED = re.compile(
    r"\\(?:[gex]?def|let|new[a-z]+|providecommand|(?:New|Provide|Declare)[A-Za-z]+)\*?\s*\{?\\?(?:end)?"
    rf"({_NAME})"
)
_DRAWING = re.compile(r"pgf|tikz|pict2e")
_AUTHOR_DRAWS = re.compile(r"\\(?:pgf|tikz|use(?:pgf|tikz))|\\begin\{(?:tikz)?picture\}")
_EMPTY_GUARD = re.compile(r"(?m)^\\begingroup\\makeatletter\n(?:\\catcode.*\n)*\\endgroup\n")


def outside_definitions(text: str) -> str:
    return _BLOCK.sub("", text)


def prune(text: str, other_sources: Iterable[str]) -> str:
    """other_sources are files that stay apart from the paper, and may use the macros too."""
    # The papers that addreport init writes set this for our figures alone.
    without_compat = re.sub(r"(?m)^\\pgfplotsset\{compat=[\w.]+\}\n", "", text)
    others = "".join(other_sources)
    draws = bool(_AUTHOR_DRAWS.search(outside_definitions(without_compat) + others))
    text = text if draws else without_compat
    paragraphs = [paragraph for block in _BLOCK.findall(text) for paragraph in _paragraphs(block)]
    needed = _needed(paragraphs, outside_definitions(text) + others, draws)
    written: set[str] = set()

    def keep(block: re.Match[str]) -> str:
        kept = []
        for paragraph in _paragraphs(block[1]):
            # A second analysis brings the same definitions again.
            is_repeated = paragraph in written and re.search(rf"{_DEFINED.pattern}|\\usepackage", paragraph)
            if paragraph in needed and not is_repeated:
                kept.append(paragraph)
                written.add(paragraph)
        return _EMPTY_GUARD.sub("", "".join(f"{paragraph}\n" for paragraph in kept))

    return _BLOCK.sub(keep, text)


def _paragraphs(block: str) -> list[str]:
    """A line that loads packages stands alone, since the author may rely on them too."""
    pieces = re.split(r"(?m)\n\s*\n|^(\\usepackage\b.*)", block)
    return [piece.strip() for piece in pieces if piece and piece.strip()]


def _needed(paragraphs: list[str], paper: str, draws: bool) -> set[str]:
    def is_needed(paragraph: str, used: set[str]) -> bool:
        defined = set(_DEFINED.findall(paragraph))
        if _DRAWING.search(paragraph) and (draws or "addreportfigure" in used):
            return True
        return bool(defined & used) if defined else not _DRAWING.search(paragraph)

    needed: set[str] = set()
    while True:
        used = set(re.findall(_NAME, "\n".join([paper, *needed])))
        more = {paragraph for paragraph in paragraphs if is_needed(paragraph, used)}
        if more == needed:
            return needed
        needed = more
