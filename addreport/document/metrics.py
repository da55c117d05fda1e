"""How wide text is set, and breaking it into lines that fit."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from ..common.text import DIGIT_SPACE, MARK_SPACE, split_latex

_SET_LIKE = {DIGIT_SPACE: "0", MARK_SPACE: ".", "\u00a0": " ", "\u202f": ".", "−": "+"}
_SCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"


@cache
def _widths(bold: bool) -> dict[str, float]:
    """Advance widths of Latin Modern Roman 7, the widest optical size in use, in ems."""
    table = json.loads(Path(__file__).with_name("character_widths.json").read_text(encoding="utf-8"))
    thousandths: dict[str, str] = table["bold" if bold else "regular"]
    return {char: int(width) / 1000 for width, chars in thousandths.items() for char in chars}


@cache
def _width(char: str, bold: bool) -> float:
    if char in _SCRIPTS:
        return 0.85 if char in "⁺⁻⁼₊₋₌" else 0.56
    base = unicodedata.normalize("NFKD", _SET_LIKE.get(char, char))[0]
    if known := _widths(bold).get(char) or _widths(bold).get(base):
        return known
    # Other characters come from fonts that vary, so these err on the wide side.
    if unicodedata.category(char) == "Mn":
        return 0
    if char.islower():
        return 1.0 if char in "жмфшщыюљњω" else 0.76
    return 1.25 if char in "ЖШЩЮЉЊМ" else 1.05


@lru_cache(maxsize=1 << 14)
def text_width(text: str, size: float, bold: bool = False) -> float:
    pieces = split_latex(text)
    # In LaTeX, a command without arguments is taken for one wide letter.
    pieces[1::2] = [
        re.sub(r"[${}^_]", "", re.sub(r"\\[A-Za-z]+", "M", re.sub(r"\\[A-Za-z]+(?=\{)", "", source)))
        for source in pieces[1::2]
    ]
    return size * sum(_width(char, bold) for char in "".join(pieces))


def wrap(text: str, width: float, size: float, bold: bool = False) -> tuple[str, ...]:
    """Lines no wider than width, broken at spaces where possible. Marked LaTeX stays whole."""
    if text_width(text, size, bold) <= width or len(split_latex(text)) > 1:
        return (text,)
    lines, line = [], ""
    for char in text:
        if line and char != " " and text_width(line + char, size, bold) > width:
            cut = max(line.rfind(mark) for mark in " _-/") + 1 or len(line)
            lines.append(line[:cut].rstrip())
            line = line[cut:]
        line += char
    return (*lines, line)
