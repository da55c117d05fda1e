"""What values.tex holds."""

import math
from collections.abc import Mapping

from msgspec import Struct

from ...document.inline import Text
from ...document.numbers import Number
from .escape import Latex
from .inline_text import Speller


class LiveValue(Struct, frozen=True):
    key: Latex
    printed: Latex
    # On the printed scale, so a share is in per cent. Empty for text and for an undefined number.
    unrounded: Latex


def live_values(contents: Mapping[str, Number | Text], spell: Speller) -> list[LiveValue]:
    return [_live_value(key, content, spell) for key, content in contents.items()]


def _live_value(key: str, content: Number | Text, spell: Speller) -> LiveValue:
    match content:
        case (Number() as number) | (Number() as number,):
            return LiveValue(Latex(key), spell.number(number), _unrounded(number))
        case _:
            return LiveValue(Latex(key), spell(content), Latex())


def _unrounded(number: Number) -> Latex:
    value = 100 * number.value if number.format.kind in ("percent", "hundredths") else number.value
    return Latex(f"{value:z.15g}" if math.isfinite(value) else "")
