"""Formats for numbers in the user's own units, which may be of any size."""

import math

from ..document.inline import Text, text
from ..document.numbers import Format, power_of_ten
from .names import VariableName

# A spread of more decimals or digits than this is shown in units of a power of ten.
_MOST_DECIMALS, _MOST_DIGITS = 5, 7
# Spreads are known to about two figures, and more would be noise.
_FIGURES = 2
# The most that a coefficient and a measurement are given to.
_MOST_FIGURES, _MEASURED_FIGURES = 12, 6


def for_spread(spread: float, digits: int | None) -> Format:
    """For means and deviations: enough decimals to show the spread, unless the user fixed them."""
    magnitude = math.floor(math.log10(spread)) if spread > 0 else 0
    would_vanish = -magnitude > (_MOST_DECIMALS if digits is None else digits)
    power = magnitude // 3 * 3 if would_vanish or magnitude >= _MOST_DIGITS else 0
    decimals = max(0, _FIGURES - 1 - magnitude + power) if digits is None else digits
    return Format("fixed", decimals, unit_power=power)


def with_unit(name: VariableName, form: Format) -> Text:
    if not form.unit_power:
        return name.with_unit
    factor = power_of_ten(form.unit_power)
    return VariableName(name.name, text(factor, " ", name.unit) if name.unit else text(factor)).with_unit


def for_coefficients(largest: float, digits: int | None, typical: float = 1) -> Format:
    """For a row of coefficients, which are tiny where a variable's unit is small.

    Readers multiply them by values of the typical size, and rounding moves that product by 0.005 at most.
    """
    magnitude = math.floor(math.log10(largest)) if largest > 0 else 0
    for_product = 2 + math.ceil(math.log10(typical)) if largest > 0 and typical > 0 else 0
    for_product = min(for_product, _MOST_FIGURES - magnitude)
    decimals = max(max(3, 1 - magnitude) if digits is None else digits, for_product)
    if magnitude >= _MOST_DIGITS or -magnitude > min(decimals, _MOST_DECIMALS):
        return Format("scientific", max(2 if digits is None else digits, for_product + magnitude))
    return Format("fixed", decimals)


def as_printed(value: float, form: Format) -> float:
    """What a reader gets from a coefficient in this format."""
    return float(f"{value:.{form.decimals}{'e' if form.kind == 'scientific' else 'f'}}")


def as_measured(value: float) -> Format:
    """For a cell of the data: as many decimals as it was written with, up to a few figures."""
    mantissa, exponent = f"{value:.{_MEASURED_FIGURES - 1}e}".split("e")
    decimals = len(mantissa.partition(".")[2].rstrip("0"))
    if not -_MOST_DECIMALS <= int(exponent) < _MOST_FIGURES:
        return Format("scientific", decimals)
    return Format("fixed", max(decimals - int(exponent), 0))
