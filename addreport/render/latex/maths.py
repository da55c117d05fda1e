"""A formula in Unicode, as an author would type it between dollar signs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from . import symbols
from .escape import Escaper

_WORD_OR_CHARACTER = re.compile(r"[A-Za-z]+|.")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_SCRIPT_SIGNS = {"<super>": symbols.MATHS_RAISED, "<sub>": symbols.MATHS_LOWERED}


def formula(symbols_in_unicode: str, escape: Escaper) -> str:
    return _joined(_tokens(symbols_in_unicode, escape))


def number(digits: str, escape: Escaper) -> str:
    """TeX puts a space after a comma, unless it stands in braces."""
    return symbols.MATHS_COMMA.join(formula(piece, escape) for piece in digits.split(","))


def _tokens(source: str, escape: Escaper) -> Iterator[str]:
    for sign, characters in groupby(source, _script_sign):
        run = "".join(characters)
        if sign:
            script = formula(unicodedata.normalize("NFKC", run), escape)
            yield sign + (script if len(script) == 1 else symbols.GROUP % script)
        else:
            yield from (_token(token, escape) for token in _WORD_OR_CHARACTER.findall(run))


def _script_sign(character: str) -> str:
    return _SCRIPT_SIGNS.get(unicodedata.decomposition(character).partition(" ")[0], "")


def _token(token: str, escape: Escaper) -> str:
    if token in symbols.MATHS_FUNCTIONS:
        return symbols.MATHS_FUNCTION % token
    if token.isascii() and token.isalpha():
        return token if len(token) == 1 else symbols.MATHS_WORD % token
    return symbols.MATHS_SPELLINGS.get(token) or symbols.MATHS_TEXT % escape(token)


def _joined(tokens: Iterable[str]) -> str:
    """A space ends a command's name before a letter."""
    pieces = [""]
    for token in tokens:
        pieces.append(" " + token if token[0].isalpha() and _COMMAND.fullmatch(pieces[-1].strip()) else token)
    return "".join(pieces)
