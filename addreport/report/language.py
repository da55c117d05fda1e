"""Sentences, lists and numbers in the report's language."""

import math
import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from ..common.text import DIGIT_SPACE, MARK_SPACE

UNDEFINED = "–"
_PLACEHOLDER = re.compile(r"\{(\w+)(:words)?\}")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Spanish writes "e" for "y" before this sound.
_STARTS_WITH_I = re.compile(r"(?i)h?[ií](?![aeou])")


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._texts: dict[str, Any] = {}
        for path in sorted((Path(__file__).with_name("languages") / code).glob("*.toml")):
            self._texts |= tomllib.loads(path.read_text(encoding="utf-8"))
        marks = self._texts["format"]
        self._marks = str.maketrans({".": marks["decimal"], ",": marks["thousands"], "-": "−"})

    def __call__(self, key: str, **values: str | int) -> str:
        table, name = key.split(".")
        text = self._texts[table][name]
        if isinstance(text, dict):
            text = text["one" if values["count"] == 1 else "other"]
        return _PLACEHOLDER.sub(
            lambda match: self._fill(values[match[1]], bool(match[2])), text.replace("~", "\u00a0")
        )

    def _fill(self, value: str | int, in_words: bool) -> str:
        if isinstance(value, str):
            return value
        numerals: list[str] = self._texts["format"]["numerals"].split()
        return numerals[value - 2] if in_words and 2 <= value < 10 else self.count(value)

    def count(self, value: int) -> str:
        return (f"{value:,}" if value >= 10_000 else str(value)).translate(self._marks)

    def number(self, value: float, decimals: int) -> str:
        if not math.isfinite(value):
            return UNDEFINED
        if abs(value) >= 1e15:
            return self.scientific(value)
        return f"{value:z.{decimals}f}".translate(self._marks)

    def scientific(self, value: float, figures: int = 3) -> str:
        mantissa, exponent = f"{value:z.{figures - 1}e}".split("e")
        return mantissa.translate(self._marks) + power_of_ten(int(exponent))

    def numbers(self, values: Iterable[float], decimals: int) -> list[str]:
        return [self.number(value, decimals) for value in values]

    def percent(self, share: float) -> str:
        return self("format.percent", value=self.number(100 * share, 1))

    def df(self, value: float) -> str:
        return self.number(value, int(value < 1000 and abs(value - round(value)) > 1e-9))

    def p(self, value: float) -> str:
        if value < 0.001:
            return "<\u00a0" + self.number(0.001, 3)
        # A significant 0.0497 must not read as 0.050.
        return self.number(min(value, 0.0499), 4) if 0.0495 <= value < 0.05 else self.number(value, 3)

    def p_relation(self, value: float) -> str:
        return self.p(value) if value < 0.001 else "=\u00a0" + self.p(value)

    def join(self, items: Sequence[str], most: int = 12, total: int | None = None) -> str:
        shown = list(items[:most])
        if rest := (total or len(items)) - len(shown):
            shown.append(self("format.more", count=rest))
        if len(shown) < 2:
            return "".join(shown)
        key = "format.and_before_i" if _STARTS_WITH_I.match(shown[-1]) else "format.and"
        return self(key, first=", ".join(shown[:-1]), last=shown[-1])

    def aligned(self, cells: Sequence[str]) -> list[str]:
        """Pads numbers with unequal decimals, so that flush right they align on the decimal mark."""
        mark = self._texts["format"]["decimal"]
        decimals = [len(cell.partition(mark)[2]) for cell in cells]
        most = max(decimals, default=0)
        return [
            cell + MARK_SPACE * (most > 0 == own) + DIGIT_SPACE * (most - own) if cell else cell
            for cell, own in zip(cells, decimals, strict=True)
        ]


def power_of_ten(exponent: int) -> str:
    return "×10" + str(exponent).translate(_RAISED)


language = cache(Language)
