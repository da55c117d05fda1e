"""A run of characters in one style, which is how every writer but LaTeX takes text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..document.inline import Citation

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
_SCRIPTS = re.compile(f"([{_RAISED}]+|[{_LOWERED}]+)")
# As in TeX, Latin letters and small Greek ones are italic in maths.
_SYMBOLS = re.compile("([A-Za-zα-ω]+)")


class Run(Struct, frozen=True):
    text: str = ""
    italic: bool = False
    bold: bool = False
    position: Literal["normal", "raised", "lowered"] = "normal"
    # The exhibit whose number this is.
    target: str = ""
    # What it spells out, for a writer that leaves that to another program.
    citation: Citation | None = None


Runs = tuple[Run, ...]


def merged(runs: Iterable[Run]) -> Runs:
    """Neighbours of one style become one."""
    by_style = groupby((run for run in runs if run.text), lambda run: replace(run, text=""))
    return tuple(replace(style, text="".join(run.text for run in same)) for style, same in by_style)


def with_scripts(text: str, style: Run) -> Iterator[Run]:
    """Unicode's raised and lowered characters become real ones, which every font has."""
    for position, piece in enumerate(_SCRIPTS.split(text)):
        if position % 2:
            ordinary = unicodedata.normalize("NFKC", piece)
            yield replace(style, text=ordinary, position="raised" if piece[0] in _RAISED else "lowered")
        elif piece:
            yield replace(style, text=piece)


def as_maths(run: Run) -> Iterator[Run]:
    for position, piece in enumerate(_SYMBOLS.split(run.text.replace(" ", "\u00a0"))):
        if piece:
            yield replace(run, text=piece, italic=position % 2 == 1)
