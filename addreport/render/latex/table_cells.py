"""The cells of a table, spelt and measured once for all its layouts. Widths are per point of type size."""

import re
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...document.inline import Text, plain, text
from ...document.metrics import text_width
from ...document.numbers import UNDEFINED, Format, Notation
from ...document.table import Column, CompoundColumn, Field, NumberColumn, TextColumn
from . import symbols
from .escape import Latex
from .inline_text import Speller

_AS_ZEROS = str.maketrans("123456789", "000000000")
_IN_NUMBER_COLUMN = str.maketrans(symbols.IN_NUMBER_COLUMN)
_OPENING, _CLOSING = "[(", "])"
_RAISED_SIZE = 0.8


class Strip(Struct, frozen=True):
    """One column of a tabular. A compound column has one for each of its numbers."""

    # "decimal" aligns on the decimal mark, within the room that the model takes.
    alignment: Literal["left", "right", "decimal"]
    cells: Sequence[Latex]
    width: float
    model: Latex
    # What stands between it and the strip before, in place of a gap.
    separator: str = ""


class _Numbers(Struct, frozen=True):
    """A field, with the raised marks that follow it."""

    column: NumberColumn
    opening: str = ""
    closing: str = ""
    raised: Sequence[Text] = ()


def strips_of(column: Column, spell: Speller) -> list[Strip]:
    match column:
        case TextColumn():
            return [_texts(column.cells, spell)]
        case NumberColumn():
            return [_aligned(_Numbers(column), spell)]
        case CompoundColumn():
            strips = _compound([field for field in column.fields if not field.is_aside], spell)
            asides = (field for field in column.fields if field.is_aside)
            return reduce(lambda strips, aside: _with_aside(strips, aside, spell), asides, strips)


def _with_aside(strips: Sequence[Strip], aside: Field, spell: Speller) -> list[Strip]:
    """Where there is one, the whole cell stands in the first strip, and so is centred over them all."""
    assert isinstance(aside.column, NumberColumn)
    asides = _digits(_Numbers(aside.column, aside.before, aside.after), spell)
    cells = [list(strip.cells) for strip in strips]
    for row in (row for row, digits in enumerate(asides) if digits):
        first, *marks = (own[row] for own in cells)
        for own in cells:
            own[row] = Latex()
        cells[0][row] = Latex(first + spell.escape(asides[row]) + "".join(marks))
    return [replace(strip, cells=own) for strip, own in zip(strips, cells, strict=True)]


def _texts(cells: Sequence[Text], spell: Speller) -> Strip:
    width = max(text_width(cell, 1, notation=spell.notation) for cell in cells)
    return Strip("left", [spell(cell) for cell in cells], width, Latex())


def _compound(fields: Sequence[Field], spell: Speller) -> list[Strip]:
    """Brackets and raised letters go into the cell of their number, and other marks between the cells."""
    parts: list[_Numbers] = []
    for field in fields:
        if isinstance(field.column, TextColumn):
            parts[-1] = replace(parts[-1], raised=field.column.cells)
        else:
            opening = field.before.removeprefix(field.before.rstrip(_OPENING))
            closing = field.after.removesuffix(field.after.lstrip(_CLOSING))
            parts.append(_Numbers(field.column, opening, closing))
    if len(parts) == 1 or all(_has_one_precision(part.column) for part in parts):
        first, *others = [_aligned(part, spell) for part in parts]
    else:
        # Aligned decimal marks would tear 3701 ± 459 apart to make room for 5.01 ± 0.35.
        first, *others = [_flush(part, spell) for part in parts]
    numeric = [field for field in fields if isinstance(field.column, NumberColumn)]
    marks = [left.after.lstrip(_CLOSING) + right.before.rstrip(_OPENING) for left, right in pairwise(numeric)]
    others = [replace(strip, separator=mark or " ") for strip, mark in zip(others, marks, strict=True)]
    return [first, *others] if first.alignment == "decimal" else [first, _as_one(others, spell)]


def _as_one(strips: Sequence[Strip], spell: Speller) -> Strip:
    """What follows the first number, such as [85, 108], stands flush left in one piece."""
    first, *others = strips
    cells, width = first.cells, first.width
    for strip in others:
        mark = spell.escape(strip.separator)
        cells = [Latex(a + mark + b if a and b else a + b) for a, b in zip(cells, strip.cells, strict=True)]
        width += text_width(strip.separator, 1) + strip.width
    return replace(first, alignment="left", cells=cells, width=width)


def _has_one_precision(column: NumberColumn) -> bool:
    return isinstance(column.format, Format) or len({form.decimals for form in column.format}) == 1


def _digits(field: _Numbers, spell: Speller) -> list[str]:
    column = field.column
    forms = [column.format] * len(column.numbers) if isinstance(column.format, Format) else column.format
    return [
        "" if value is None else field.opening + spell.notation.spell(value, form) + field.closing
        for value, form in zip(column.numbers, forms, strict=True)
    ]


def _finished(cells: list[str], field: _Numbers, spell: Speller) -> list[Latex]:
    for row in field.column.bold_rows:
        cells[row] = cells[row] and symbols.BOLD % cells[row]
    for row, mark in enumerate(field.raised):
        if mark:
            cells[row] += _raised(mark, spell)
    return [Latex(cell) for cell in cells]


def _raised(mark: Text, spell: Speller) -> str:
    """Asterisks are raised as they are."""
    letters = plain(mark, spell.notation)
    return symbols.SUPERSCRIPT % spell(mark) if letters.strip("*") else letters


def _mark_width(mark: Text) -> float:
    return text_width(mark, 1 if "*" in plain(mark, Notation()) else _RAISED_SIZE)


def _widest_mark(field: _Numbers) -> Text:
    return max(field.raised, key=_mark_width, default=text())


def _flush(field: _Numbers, spell: Speller) -> Strip:
    digits = _digits(field, spell)
    width = max(text_width(cell, 1) for cell in digits) + _mark_width(_widest_mark(field))
    return Strip("right", _finished([spell.escape(cell) for cell in digits], field, spell), width, Latex())


def _aligned(field: _Numbers, spell: Speller) -> Strip:
    # Signs, digits and thousands marks; then the decimal mark and whatever follows.
    thousands = re.escape(spell.notation.thousands)
    whole_and_rest = re.compile(rf"([\[(<−\u00a0]*(?:[0-9]+(?:{thousands}[0-9]{{3}})*)?)(.*)")

    def halves(number: str) -> tuple[str, str]:
        match = whole_and_rest.fullmatch(number)
        assert match
        return match[1], match[2]

    def cell(whole: str, rest: str) -> str:
        bare = whole.replace("<\u00a0", "<")
        return bare.translate(_IN_NUMBER_COLUMN) + (rest if rest[1:].isdecimal() else spell.escape(rest))

    digits = _digits(field, spell)
    shapes = [halves(shape) for shape in sorted({number.translate(_AS_ZEROS) for number in digits})]
    whole, rest = (max(half, key=lambda piece: text_width(piece, 1)) for half in zip(*shapes, strict=True))
    mark = _widest_mark(field)
    cells = [
        symbols.GROUP % spell.escape(number) if UNDEFINED in number else cell(*halves(number))
        for number in digits
    ]
    model = cell(whole, rest) + (_raised(mark, spell) if mark else "")
    width = text_width(whole + rest, 1) + _mark_width(mark)
    return Strip("decimal", _finished(cells, field, spell), width, Latex(model))
