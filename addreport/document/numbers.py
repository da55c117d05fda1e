"""Numbers with their formats, and how a language spells them."""

import math
from typing import Literal

from msgspec import Struct

UNDEFINED = "–"
LEVEL = 0.05
SMALLEST_P = 0.001
# Degrees of freedom lose their decimal from here on.
WHOLE_DF_FROM = 1000
# Counts get a thousands mark from here on, and any number a power of ten from there.
_GROUPED_FROM, _SCIENTIFIC_FROM = 10_000, 1e15
# Past this many decimals, a small number is easier to read with a power of ten.
_MOST_DECIMALS = 6
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Format(Struct, frozen=True):
    """How a number is shown.

    fixed       so many decimals
    small       as fixed, but with two figures at least, however tiny it is
    scientific  so many decimals, times a power of ten
    count       a whole number with thousands marked
    percent     a share, times 100, with the sign; hundredths is the same without the sign
    df          whole, or with one decimal if that is not zero
    p           0.049 or < 0.001; relation is the same with = before an exact value
    """

    kind: Literal["fixed", "small", "scientific", "count", "percent", "hundredths", "df", "p", "relation"]
    decimals: int = 0
    # The quantity cannot pass 1, so APA style drops its leading zero.
    bounded: bool = False
    # The number is shown in units of this power of ten, which its row or column names.
    unit_power: int = 0


COUNT, DF = Format("count"), Format("df", 1)
PERCENT = Format("percent", 1)
P, P_RELATION = Format("p", 3, bounded=True), Format("relation", 3, bounded=True)


class Number(Struct, frozen=True):
    """NaN is undefined, and prints as a dash."""

    value: float
    format: Format


class Notation(Struct, frozen=True):
    """The marks of a language and convention."""

    decimal: str = "."
    thousands: str = ","
    # With any space before it.
    percent: str = "%"
    drops_leading_zero: bool = False

    def spell(self, value: float, form: Format) -> str:
        """In Unicode, with a true minus sign and raised exponents."""
        if not math.isfinite(value):
            return UNDEFINED
        value /= 10.0**form.unit_power
        match form.kind:
            case "count":
                whole = round(value)
                return self._marked(f"{whole:,}" if abs(whole) >= _GROUPED_FROM else str(whole))
            case "percent":
                return self._fixed(100 * value, form.decimals) + self.percent
            case "hundredths":
                return self._fixed(100 * value, form.decimals)
            case "df":
                is_fractional = value < WHOLE_DF_FROM and round(value, form.decimals) != round(value)
                return self._fixed(value, form.decimals if is_fractional else 0)
            case "p" | "relation":
                return self._p(value, form)
            case "scientific":
                return self._scientific(value, form.decimals)
            case "small":
                return self._small(value, form)
            case "fixed":
                return self._fixed(value, form.decimals, form.bounded)

    def _marked(self, digits: str) -> str:
        """Python's own digits, of which only whole numbers have commas."""
        marked = digits.replace(",", self.thousands) if "," in digits else digits.replace(".", self.decimal)
        return marked.replace("-", "−")

    def _fixed(self, value: float, decimals: int, bounded: bool = False) -> str:
        if abs(value) >= _SCIENTIFIC_FROM:
            return self._scientific(value, 2)
        digits = f"{value:z.{decimals}f}"
        if bounded and self.drops_leading_zero and digits.startswith(("0.", "-0.")):
            digits = digits.replace("0.", ".", 1)
        return self._marked(digits)

    def _scientific(self, value: float, decimals: int) -> str:
        mantissa, exponent = f"{value:z.{decimals}e}".split("e")
        return self._marked(mantissa) + power_of_ten(int(exponent))

    def _small(self, value: float, form: Format) -> str:
        for_two_figures = 1 - math.floor(math.log10(abs(value))) if value else 0
        if for_two_figures > max(_MOST_DECIMALS, form.decimals):
            return self._scientific(value, 2)
        return self._fixed(value, max(form.decimals, for_two_figures), form.bounded)

    def _p(self, value: float, form: Format) -> str:
        if value < SMALLEST_P:
            return "<\u00a0" + self._fixed(SMALLEST_P, 3, form.bounded)
        # A significant 0.0497 must not read as 0.050.
        if value < LEVEL <= round(value, form.decimals):
            digits = self._fixed(min(value, 0.0499), 4, form.bounded)
        else:
            digits = self._fixed(value, form.decimals, form.bounded)
        return "=\u00a0" + digits if form.kind == "relation" else digits


def power_of_ten(exponent: int) -> str:
    return "×10" + str(exponent).translate(_RAISED)
