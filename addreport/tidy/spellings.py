"""The words that people and programs put in cells."""

import numpy as np
import polars as pl

from ..common.arrays import Ints

_ERROR_CELLS = (
    "#N/A #N/D #NA #DIV/0! #¡DIV/0! #VALUE! #¡VALOR! #VALOR! #VALEUR! #REF! #¡REF! #NAME? #¿NOMBRE? "
    "#NOME? #NOM? #NUM! #¡NUM! #NÚM! #NOMBRE! #NULL! #¡NULO! #NULO! #NUL! #SPILL! #CALC! Err:502 Err:503"
)

# Matched exactly, because Na, None and - can be groups.
MISSING_TEXT = frozenset(
    {"", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "\\N", ".", "?", *_ERROR_CELLS.split()}
)
# Matched in lower case. ND is absent on purpose: to a chemist it is a value below detection.
MISSING_NUMBERS = frozenset(
    {word.casefold() for word in MISSING_TEXT}
    | {"n.a.", "n.a", "none", "missing", "-", "--", "---", "–", "—", "−", "..", "...", "…", "*", "s/d"}
)

_SUMMARY_WORDS = (
    r"(grand |sub-?|sous-)?tota(l|ls|les|le|ux|is)|sums?|sumas?|somas?|sommes?|overall|"
    r"means?|averages?|avg|m[eé]dias?|promedios?|moy(ennes?)?|median|mediana|m[eé]diane|"
    r"sd|s\.d|std|std?\.? ?dev|standard (deviation|error)|desv|desviaci[oó]n|desvio|[eé]cart|"
    r"varian(ce|za)|variância|min|max|m[ií]nimo|m[aá]ximo|minimum|maximum"
)
_SUMMARY = rf"(?i)^\s*(({_SUMMARY_WORDS})([ .:\-][^0-9(]*)?(\(.*\))?|.* (sub)?total|total [0-9]{{4}})\s*$"
# These are also the names of countries and compass points.
_SHORT_SUMMARY = r"(?i)^\s*(d\.?[ep]|s\.?e\.?m?|e\.?[ept]|c\.?v|rsd|var|n|count|range)\.?\s*(\(.*\)|%)?\s*$"
MAYBE, SURELY = 1, 2


def names_a_summary(cells: pl.Series) -> Ints:
    """SURELY for cells such as "Total" or "Mean (n = 12)", MAYBE for "SE" or "n", and otherwise 0."""
    surely, maybe = (
        cells.str.contains(words).fill_null(False).to_numpy() for words in (_SUMMARY, _SHORT_SUMMARY)
    )
    return np.where(surely, SURELY, maybe * MAYBE).astype(np.int8)


def as_text(cells: pl.Series) -> pl.Series:
    """A column as labels: a group coded 1 is "1", not "1.0"."""
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return cells.cast(pl.String)
