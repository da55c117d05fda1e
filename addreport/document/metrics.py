"""How wide text is set, and breaking it into lines that fit."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

from .inline import Emphasis, Inline, Maths, Text, UserLatex, joined, plain, text
from .numbers import Notation

Typeface = Literal["latin-modern", "times", "sans"]

_SET_LIKE = {"\u00a0": " ", "\u202f": "."}
_SCRIPTS, _SCRIPT_SIGNS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₍₎", "⁺⁻⁼₊₋₌"
# Widths in ems of what comes from other fonts, which vary, so these err on the wide side.
_SCRIPT, _SCRIPT_SIGN, _MINUS, _SEX_SIGN = 0.56, 0.85, 0.9, 0.8
_SMALL_LETTER, _WIDE_SMALL_LETTER, _CAPITAL, _WIDE_CAPITAL = 0.76, 1.0, 1.05, 1.25
# Italics and the spaces around operators make a formula wider than its characters.
_MATHS_STRETCH = 1.1
# A hyphen that follows no word is a minus sign.
_AFTER_A_BREAK = re.compile(r"(?:(?<=[ _/])|(?<=[^ (]-))(?! )")
_POINT = Notation()


@cache
def _tables() -> dict[str, dict[str, dict[str, str]]]:
    """Characters by typeface, weight and advance width in thousandths of an em, from TeX's metrics.

    Latin Modern is measured at 7 points, the widest optical size in use. Sans is Helvetica.
    """
    return dict(json.loads(Path(__file__).with_name("character_widths.json").read_text(encoding="utf-8")))


@cache
def _widths(font: Typeface, bold: bool) -> dict[str, float]:
    thousandths = _tables()[font]["bold" if bold else "regular"]
    return {char: int(width) / 1000 for width, chars in thousandths.items() for char in chars}


@cache
def _character_width(char: str, font: Typeface, bold: bool) -> float:
    for chars, width in (
        (_SCRIPTS, _SCRIPT),
        (_SCRIPT_SIGNS, _SCRIPT_SIGN),
        ("−", _MINUS),
        ("♀♂", _SEX_SIGN),
    ):
        if char in chars:
            return width
    base = unicodedata.normalize("NFKD", _SET_LIKE.get(char, char))[0]
    if known := _widths(font, bold).get(char) or _widths(font, bold).get(base):
        return known
    if unicodedata.category(char) == "Mn":
        return 0
    if char.islower():
        return _WIDE_SMALL_LETTER if char in "жмфшщыюљњω" else _SMALL_LETTER
    return _WIDE_CAPITAL if char in "ЖШЩЮЉЊМ" else _CAPITAL


def _string_width(string: str, font: Typeface, bold: bool) -> float:
    return sum([_character_width(char, font, bold) for char in string])


def _ems(part: Inline, font: Typeface, bold: bool, notation: Notation) -> float:
    match part:
        case str():
            return _string_width(part, font, bold)
        case Emphasis():
            return sum(_ems(inner, font, bold, notation) for inner in part.parts)
        case Maths():
            # Formulas are set in the document's own maths font, whatever the typeface.
            return _MATHS_STRETCH * _string_width(plain(part.parts, notation), "latin-modern", False)
        case UserLatex():
            # A command without arguments is taken for one wide letter.
            letters = re.sub(r"\\[A-Za-z]+", "M", re.sub(r"\\[A-Za-z]+(?=\{)", "", part.source))
            return _string_width(re.sub(r"[${}^_]", "", letters), "latin-modern", bold)
    return _string_width(plain((part,), notation), font, bold)


@lru_cache(maxsize=1 << 14)
def text_width(
    content: Text | str,
    size: float,
    bold: bool = False,
    font: Typeface = "latin-modern",
    notation: Notation = _POINT,
) -> float:
    """In points, at a type size in points."""
    if isinstance(content, str):
        return size * _string_width(content, font, bold)
    return size * sum([_ems(part, font, bold, notation) for part in content])


@lru_cache(maxsize=1 << 12)
def wrap(
    content: Text | str, width: float, size: float, bold: bool = False, font: Typeface = "latin-modern"
) -> tuple[Text, ...]:
    """Lines no wider than width, broken between words where possible. Only strings and italics break."""
    whole = (content,) if isinstance(content, str) else content
    if text_width(whole, size, bold, font) <= width:
        return (whole,)

    def fits(line: Text) -> bool:
        return text_width(_trimmed(line), size, bold, font) <= width

    lines: list[Text] = [()]
    for word in _words(whole):
        for piece in [word] if fits(word) else _letters(word):
            if lines[-1] and piece != (" ",) and not fits(text(lines[-1], piece)):
                lines.append(())
            lines[-1] = text(lines[-1], piece)
    return tuple(map(_trimmed, lines))


def word_by_word(content: Text) -> Text:
    """With each word of a name in italics on its own, so that a line may end between them."""

    def apart(part: Inline) -> Text:
        match part:
            case Emphasis((str(words),)):
                return joined(" ", (Emphasis((word,)) for word in words.split(" ")))
        return (part,)

    return text(*map(apart, content))


def _words(content: Text) -> list[Text]:
    """Each with the space or hyphen that ends it."""
    words: list[Text] = [()]
    for part in word_by_word(content):
        first, *others = _AFTER_A_BREAK.split(part) if isinstance(part, str) else [part]
        words[-1] = text(words[-1], first)
        words += map(text, others)
    return [word for word in words if word]


def _letters(word: Text) -> list[Text]:
    return [(letter,) for part in word for letter in (part if isinstance(part, str) else [part])]


def _trimmed(line: Text) -> Text:
    return text(line[:-1], line[-1].rstrip(" ")) if line and isinstance(line[-1], str) else line
