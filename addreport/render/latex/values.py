"""What values.tex holds."""

import math
from collections.abc import Mapping

from msgspec import Struct

from ...document.inline import Text
from ...document.numbers import Number
from .escape import Latex
from .spelling import Speller


class Quotable(Struct, frozen=True):
    key: Latex
    printed: Latex
    # On the printed scale, so a share is in per cent. Empty for text and for an undefined number.
    unrounded: Latex


def quotables(contents: Mapping[str, Number | Text], spell: Speller) -> list[Quotable]:
    return [_quotable(key, content, spell) for key, content in contents.items()]


def _quotable(key: str, content: Number | Text, spell: Speller) -> Quotable:
    match content:
        case (Number() as number) | (Number() as number,):
            return Quotable(Latex(key), spell.number(number), _unrounded(number))
        case _:
            return Quotable(Latex(key), spell(content), Latex())


def _unrounded(number: Number) -> Latex:
    value = 100 * number.value if number.format.kind in ("percent", "hundredths") else number.value
    return Latex(f"{value:z.15g}" if math.isfinite(value) else "")
