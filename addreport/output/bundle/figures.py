"""addreport's figures as files, numbered as the paper numbers them."""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from .markup import markup
from .syntax import Edit, edited, environments
from .tokens import Token, Tokens, typed

FIGURE = "addreportfigure"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Drawing(NamedTuple):
    pdf: bytes
    # How many figure environments the paper had begun by then.
    floats: int
    in_float: bool


def figure_names(drawings: Mapping[Token, Drawing], taken: Collection[str]) -> dict[Token, str]:
    """Fig2 for the paper's second figure, counting the author's too; Fig2a and Fig2b if it holds two."""
    numbers, loose = {}, 0
    for token, drawing in drawings.items():
        loose += not drawing.in_float
        numbers[token] = drawing.floats + loose
    parts, used = Counter(numbers.values()), {name.casefold().rpartition(".")[0] for name in taken}
    names = {}
    for token, number in numbers.items():
        name = f"Fig{number}"
        while name.casefold() in used or (parts[number] > 1 and name == f"Fig{number}"):
            name = next(
                (name + letter for letter in _LETTERS if (name + letter).casefold() not in used), name + "z"
            )
        names[token] = name
        used.add(name.casefold())
    return names


def with_figure_files(tokens: Tokens, names: Mapping[Token, str]) -> Tokens:
    """A figure that TeX did not reach, as in a branch not taken, has no file and is left out."""
    edits = []
    for figure in environments(tokens, FIGURE):
        place = figure.opening.token
        source = markup("figure_file", names[place]) if place in names else markup("nothing")
        edits.append(Edit(figure.start, figure.end, typed(source, place)))
    return edited(tokens, edits)
