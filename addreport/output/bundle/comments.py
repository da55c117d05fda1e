"""What TeX does not read at all: comments, and whatever follows the end of a document or a file."""

import re
from collections.abc import Callable, Container, Iterator
from itertools import groupby, takewhile
from pathlib import Path

from .cuts import Cut
from .original import PACKAGE_ENDINGS
from .syntax import calls, starts_line, with_its_line
from .tokens import Token, Tokens, source_of

_LICENCE = re.compile(r"(?i)\blicen[cs]e|\bLPPL\b")
_COPYRIGHT = re.compile(r"(?i)copyright")


def comment_cuts(
    tokens: Tokens, is_generated: Callable[[Path], bool], tried: Container[Token]
) -> Iterator[Cut]:
    notice, end = set(licence_notice(tokens)), 0
    for index, token in enumerate(tokens):
        if token.kind != "percent" or index < end or token in notice or token in tried:
            continue
        end = index + 1
        while end < len(tokens) and tokens[end].kind in ("percent", "comment"):
            end += 1
        text = tokens[index + 1 : end]
        if starts_line(tokens, index):
            unwanted = tokens[slice(*with_its_line(tokens, index, end))]
        else:
            # A per cent sign stays where it joins two lines.
            unwanted = tokens[index - 1 : end] if tokens[index - 1].kind == "space" else text
        # One that starts with an exclamation mark only names the engine, which the bundle does afresh.
        is_authors = text and not is_generated(token.file) and not text[0].text.lstrip().startswith("!")
        if unwanted:
            yield Cut("comments" if is_authors else "", frozenset(unwanted), [token])


def ending_cuts(tokens: Tokens) -> Iterator[Cut]:
    """Each may be the true end, or stand in a branch that is not taken."""
    ends = [(call.end, "\\end{document}") for call in calls(tokens, ("end",)) if call.first == "document"]
    ends += [(call.end, "\\endinput") for call in calls(tokens, ("endinput",), 0)]
    for end, name in sorted(ends):
        if name == "\\endinput":
            # TeX still reads the rest of that line.
            end += len(list(takewhile(lambda token: token.kind != "newline", tokens[end:])))
        # The last token ends the last line.
        if said := [token for token in tokens[end:-1] if not token.is_blank]:
            yield Cut(f"what follows {name}", frozenset(tokens[end:-1]), said[:1])


def licence_notice(tokens: Tokens) -> Tokens:
    """The opening comments of a class or a package that state its licence, which may forbid removing them."""
    opening = list(takewhile(lambda token: token.is_blank, tokens))
    if not (opening and opening[0].file.suffix in PACKAGE_ENDINGS and _LICENCE.search(source_of(opening))):
        return []
    lines = [list(line) for _, line in groupby(opening, lambda token: token.line)]
    paragraphs = (
        [token for line in some for token in line]
        for _, some in groupby(lines, lambda line: any(map(str.isalpha, source_of(line))))
    )
    stating = (
        each for each in paragraphs if _LICENCE.search(text := source_of(each)) or _COPYRIGHT.search(text)
    )
    return [token for paragraph in stating for token in paragraph]
