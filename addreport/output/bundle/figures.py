"""addreport's figures as files, numbered as the paper numbers them."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from .markup import markup
from .syntax import Edit, edited, environments
from .tokens import Token, Tokens, typed

FIGURE = "addreportfigure"


class Drawing(NamedTuple):
    pdf: bytes
    # How many figure environments the paper had ended by then.
    floats: int
    in_float: bool


def figure_names(drawings: Mapping[Token, Drawing], paper: str, taken: Collection[str]) -> dict[Token, str]:
    """Fig2 for the paper's second figure, counting the author's too; Fig2a and Fig2b if it holds two.

    If a file has the name already, the paper's goes before it.
    """
    parts: dict[int, list[Token]] = defaultdict(list)
    loose = 0
    for token, drawing in drawings.items():
        parts[drawing.floats + loose + 1].append(token)
        loose += not drawing.in_float
    used, names = {Path(name).stem.casefold() for name in taken}, {}
    for number, tokens in parts.items():
        for place, token in enumerate(tokens):
            letter = ascii_lowercase[place] if place < len(ascii_lowercase) else f"-{place + 1}"
            names[token] = f"Fig{number}{letter if len(tokens) > 1 else ''}"
            while names[token].casefold() in used:
                names[token] = f"{paper}-{names[token]}"
    return names


def with_figure_files(tokens: Tokens, names: Mapping[Token, str]) -> Tokens:
    """A figure that TeX did not reach, as in a branch not taken, has no file and is left out."""
    edits = []
    for figure in environments(tokens, FIGURE):
        place = figure.opening.token
        source = markup("figure_file", names[place]) if place in names else markup("nothing")
        edits.append(Edit(figure.start, figure.end, typed(source, place)))
    return edited(tokens, edits)
