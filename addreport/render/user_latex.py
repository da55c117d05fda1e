"""A name that its author wrote in LaTeX, as styled runs."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from pylatexenc import latex2text, latexwalker, macrospec

from ..errors import InputError
from .styled_text import Run, as_maths

_STYLES: dict[str, dict[str, Any]] = {
    **{name: {"italic": True} for name in ("emph", "textit", "textsl", "mathit")},
    **{name: {"bold": True} for name in ("textbf", "mathbf")},
    **{name: {"italic": False} for name in ("mathrm", "text", "textrm", "textnormal", "textup", "mbox")},
    "textsuperscript": {"position": "raised"},
    "textsubscript": {"position": "lowered"},
}
_SCRIPTS: dict[str, dict[str, Any]] = {"^": {"position": "raised"}, "_": {"position": "lowered"}}
# A script without braces takes one character or one command.
_BARE_SCRIPT = re.compile(r"(?<!\\)([_^])\s*(\\[A-Za-z]+|[^{\s])")


def latex_runs(source: str, style: Run) -> list[Run]:
    source = re.sub(r"[ \t\r\n]+", " ", source)
    if control := re.search(r"[\x00-\x1f]", source):
        raise InputError(
            f"The name {source!r} holds the control character U+{ord(control[0]):04X}. Write LaTeX between "
            "single quotes in the settings, or as a raw string in Python."
        )
    commands = latexwalker.get_default_latex_context_db()
    commands.add_context_category(
        "styles", [macrospec.MacroSpec(name, "{") for name in _STYLES], prepend=True
    )
    try:
        walker = latexwalker.LatexWalker(
            _BARE_SCRIPT.sub(r"\1{\2}", source), commands, tolerant_parsing=False
        )
        return list(_runs(walker.get_latex_nodes()[0], style, in_maths=False))
    except (latexwalker.LatexWalkerError, LookupError):
        raise InputError(
            f'The name "{source}" cannot be set without TeX. Keep its LaTeX to symbols, scripts and '
            "italics, or write it as plain text."
        ) from None


def _runs(nodes: list[Any], style: Run, in_maths: bool) -> Iterator[Run]:
    script: dict[str, Any] = {}
    for node in nodes:
        own, script = replace(style, **script), {}
        if isinstance(node, latexwalker.LatexGroupNode | latexwalker.LatexMathNode):
            yield from _runs(node.nodelist, own, in_maths or isinstance(node, latexwalker.LatexMathNode))
        elif getattr(node, "macroname", "") in _STYLES:
            yield from _runs(node.nodeargd.argnlist, replace(own, **_STYLES[node.macroname]), in_maths=False)
        else:
            text = _characters(node)
            if text[-1:] in _SCRIPTS and isinstance(node, latexwalker.LatexCharsNode):
                text, script = text[:-1], _SCRIPTS[text[-1]]
            if in_maths:
                yield from as_maths(replace(own, text=text.replace("-", "−").replace(" ", "")))
            else:
                yield replace(own, text=text)


def _characters(node: Any) -> str:
    text: str = latex2text.LatexNodes2Text(strict_latex_spaces=True).node_to_text(node)
    # The library passes over a command that it does not know, which would drop part of the name.
    if isinstance(node, latexwalker.LatexMacroNode) and not text:
        raise LookupError(node.macroname)
    return text
