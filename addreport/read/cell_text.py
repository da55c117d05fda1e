"""Single cells and column names, as every reader needs to see them."""

import re
from collections.abc import Sequence

import polars as pl

from ..common import limits
from ..common.text import clean

# The most variables that can be analysed, and room for other columns.
MOST_COLUMNS = limits.VARIABLES_WITH_COMPONENTS + 1000
_NUMBER = re.compile(r"[<>≤≥$€£]?\s*[-+−–]?[.,]?\d+(?:[.,]\d+|[\s'’]\d{3})*\.?(?:[eE][-+−]?\d+)?\s*[%‰°€]?")
# Units that may follow a number. Lone capitals need a space, since 1A and 2L are usually labels.
_BASE_UNIT = (
    r"[kcdmµμunp]?(?:g|m|s|l|mol|eq)|[kcdmµμunp](?:L|M|V|S|W|J|N|Pa|Hz)|Kg|Pa|hPa|MPa|Hz|dB|mmHg|bar|atm|"
    r"ppm|ppb|ppt|psu|PSU|NTU|ha|h|hrs?|min|sec|seg|d|days?|d[ií]as?|jours?|yrs?|years?|años?|anos?|ans?|"
    r"months?|meses|mois|weeks?|semanas?|semaines?|in|ft|lbs?|oz|gr|kcal|cal|bpm|rpm|Da|kDa|bp|kb|USD|EUR"
)
UNIT = rf"(?:[%‰$€£]|[°º] ?[CF]|°|(?:{_BASE_UNIT}| [LMVWJNKUt]|IU|UI)[²³23]?)(?:[/·][\pL0-9²³⁻¹/.-]+)?"


def are_units(words: Sequence[str]) -> bool:
    """Whether most of them start with a usual unit."""
    return 2 * pl.Series(words, dtype=pl.String).str.contains(f"^{UNIT}( |$)").sum() > len(words)


def looks_numeric(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def name_columns(cells: Sequence[str]) -> list[str]:
    """Clean and distinct names: V3 for a blank third one, "x (2)" for a second x."""
    given = [clean(cell) for cell in cells]
    # A name that is made up never displaces one that the file gives, such as R's own V1.
    taken = set(given)
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    for position, own in enumerate(given, 1):
        name = base = own or f"V{position}"
        while name in names or (name != own and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return list(names)


def as_text(cells: pl.Series) -> pl.Series:
    """A column as labels: a group coded 1 is "1", not "1.0"."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)


def as_digits(numbers: pl.Series) -> pl.Series:
    """Stored numbers, to stand among text. A fourth decimal shows that 1.234 is not a thousand."""
    return as_text(numbers).str.replace(r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", "${1}0")
