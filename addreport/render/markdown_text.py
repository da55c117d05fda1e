"""Runs in Pandoc's Markdown, where users' text stays text."""

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from ..document.inline import Citation
from .styled_text import Run

# What Pandoc or Quarto reads as markup anywhere, or would turn into a curly quote, a dash or an ellipsis.
_SPECIAL = re.compile(r"""[\\`*_{}\[\]<>#|~^$@&"']|(?<=-)-|(?<=\.)\.|(?<=:):""")
# What would open a list, a definition or a title at the start of a paragraph.
_OPENING = re.compile(r"^(?:[-+:%]|\(?\w+[.)](?= |$))")
_MARKS = {"raised": "^", "lowered": "~"}


def escaped(text: str) -> str:
    # R Markdown takes a bracket after a backslash for the start of a formula.
    return _SPECIAL.sub(r"\\\g<0>", text).replace("\\[", "&#91;")


def paragraph(markdown: str) -> str:
    return _OPENING.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", markdown)


def inline(runs: Iterable[Run], refer: Callable[[Run], str] = lambda run: run.text) -> str:
    """refer spells the number of an exhibit."""

    def spelt(run: Run) -> str:
        if run.citation:
            return _citation(run.citation)
        if run.target:
            return refer(run)
        if mark := _MARKS.get(run.position):
            return mark + escaped(run.text).replace(" ", "\u00a0") + mark
        return escaped(run.text)

    def italics(some: Iterable[Run]) -> str:
        by_slant = groupby(some, lambda run: run.italic)
        return "".join(_between("*" * italic, "".join(map(spelt, same))) for italic, same in by_slant)

    return "".join(_between("**" * bold, italics(same)) for bold, same in groupby(runs, lambda run: run.bold))


def _between(mark: str, markdown: str) -> str:
    """Spaces stay outside, since emphasis cannot begin or end with one."""
    return re.sub(r"\S(?:.*\S)?", lambda found: mark + found[0] + mark, markdown) if mark else markdown


def _citation(citation: Citation) -> str:
    prefix = "-@" if citation.year_only else "@"
    return f" [{'; '.join(prefix + key for key in citation.keys)}]"
