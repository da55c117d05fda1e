"""What values.tex holds."""

import math
from collections.abc import Mapping

from msgspec import Struct

from ...document.inline import Text, values_in
from ...document.model import Document
from ...document.numbers import Number
from .escape import Latex
from .spelling import Speller


class Quotable(Struct, frozen=True):
    key: Latex
    printed: Latex
    # On the printed scale, so a share is in per cent. Empty for text and for an undefined number.
    unrounded: Latex


def quotables(document: Document, captions: Mapping[str, Text], spell: Speller) -> list[Quotable]:
    paragraphs = (paragraph for paragraphs in document.texts.values() for paragraph in paragraphs)
    sentences = (sentence for paragraph in paragraphs for sentence in paragraph.sentences)
    contents = {
        **{value.key: value.content for sentence in sentences for value in values_in(sentence.text)},
        **document.values,
        **captions,
    }
    in_order = dict.fromkeys([*document.values, *contents])
    return [_quotable(key, contents[key], spell) for key in in_order]


def _quotable(key: str, content: Number | Text, spell: Speller) -> Quotable:
    match content:
        case (Number() as number) | (Number() as number,):
            return Quotable(Latex(key), spell.number(number), _unrounded(number))
        case _:
            return Quotable(Latex(key), spell(content), Latex())


def _unrounded(number: Number) -> Latex:
    value = 100 * number.value if number.format.kind in ("percent", "hundredths") else number.value
    return Latex(f"{value:z.15g}" if math.isfinite(value) else "")
