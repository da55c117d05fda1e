"""The LaTeX that a bundle writes into a paper, from the macros of templates/bundle/markup.tex.j2."""

from functools import cache

from ...render.latex.escape import Latex
from ...render.latex.templates import Templates


@cache
def templates() -> Templates:
    return Templates(None)


def markup(name: str, *arguments: str | int) -> str:
    """The arguments are LaTeX already."""
    macro = templates().macro("bundle/markup.tex", name)
    return str(macro(*(Latex(value) if isinstance(value, str) else value for value in arguments)))
