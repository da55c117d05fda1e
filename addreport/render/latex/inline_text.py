"""A Text as LaTeX."""

from collections.abc import Iterable

from ...document.inline import Citation, Emphasis, Inline, Maths, Reference, UserLatex, Value, plain
from ...document.numbers import Notation, Number
from . import maths, symbols
from .escape import Escaper, Latex


class Speller:
    """Values print as they stand. References and citations are left to the spellers of prose."""

    def __init__(self, escape: Escaper, notation: Notation) -> None:
        self.escape, self.notation = escape, notation

    def __call__(self, parts: Iterable[Inline]) -> Latex:
        return Latex("".join([self._part(part) for part in parts]))

    def number(self, number: Number) -> Latex:
        return self.escape(self.notation.spell(number.value, number.format))

    def _part(self, part: Inline) -> str:
        match part:
            case str():
                return self.escape(part)
            case Number():
                return self.number(part)
            case Value():
                return self._value(part)
            case Maths():
                return symbols.FORMULA % "".join(map(self._in_maths, part.parts))
            case Emphasis():
                return symbols.EMPHASIS % self(part.parts)
            case UserLatex():
                return symbols.GROUP % part.source
            case Reference():
                return self._reference(part)
            case Citation():
                return self._citation(part)

    def _in_maths(self, part: str | Number | Value) -> str:
        match part:
            case str():
                return maths.formula(part, self.escape)
            case Number():
                return maths.number(plain([part], self.notation), self.escape)
            case Value():
                return self._value_in_maths(part)

    def _value(self, value: Value) -> str:
        return self(value.content if isinstance(value.content, tuple) else [value.content])

    def _value_in_maths(self, value: Value) -> str:
        if isinstance(value.content, Number):
            return self._in_maths(value.content)
        return symbols.MATHS_TEXT % self(value.content)

    def _reference(self, reference: Reference) -> str:
        return ""

    def _citation(self, citation: Citation) -> str:
        return ""
