"""Our figures in a flattened paper: naming them, and putting files in their place."""

import re
from collections import Counter
from collections.abc import Callable, Container
from string import ascii_lowercase

from .source import substitute

_FIGURE = r"\\begin\{addreportfigure\}[\s\S]*?\\end\{addreportfigure\}"
_INCLUDE = r"\noindent\includegraphics{{{}.pdf}}"
_FLOAT = r"\\(?P<edge>begin|end)\{(?:sideways|wrap|SC)?figure\*?\}"


def figure_names(text: str) -> list[str]:
    """Fig2 for the paper's second figure, counting the author's too; Fig2a and Fig2b if it holds two."""
    numbers: list[int] = []
    count, in_float = 0, False

    def note(found: re.Match[str]) -> str:
        nonlocal count, in_float
        if found["edge"] == "begin" or not (found["edge"] or in_float):
            count += 1
        if found["edge"]:
            in_float = found["edge"] == "begin"
        else:
            numbers.append(count)
        return found[0]

    substitute(f"{_FLOAT}|{_FIGURE}", note, text[max(0, text.find("\\begin{document}")) :])
    letters = {number: iter(ascii_lowercase) for number, parts in Counter(numbers).items() if parts > 1}
    return [f"Fig{number}{next(letters[number]) if number in letters else ''}" for number in numbers]


def as_pages(text: str) -> str:
    """Each figure marked for the template project/figure-pages.tex."""
    return _replace(
        text, lambda name, figure: f"\\begin{{addreportpage}}{{{name}}}{figure}\\end{{addreportpage}}"
    )


def as_files(text: str, typeset: Container[str]) -> str:
    """A figure that TeX did not reach, as in a branch not taken, has no file and is left out."""
    return _replace(text, lambda name, _: _INCLUDE.format(name) if name in typeset else "")


def _replace(text: str, change: Callable[[str, str], str]) -> str:
    names, start = iter(figure_names(text)), max(0, text.find("\\begin{document}"))
    return text[:start] + substitute(_FIGURE, lambda found: change(next(names), found[0]), text[start:])
