"""The ways in which a cell says that it has no value."""

import re
from collections.abc import Sequence

import numpy as np

from ...common.arrays import Floats
from ...common.text import names_meant, word_set

_ERROR_CELLS = word_set(
    "#N/A #N/D #NA #DIV/0! #¡DIV/0! #VALUE! #¡VALOR! #VALOR! #VALEUR! #REF! #¡REF! #NAME? #¿NOMBRE? "
    "#NOME? #NOM? #NUM! #¡NUM! #NÚM! #NOMBRE! #NULL! #¡NULO! #NULO! #NUL! #SPILL! #CALC! Err:502 Err:503"
)
# What numpy and pandas make of a gap.
GAPS = frozenset({"", "nan", "<NA>"})
# Matched exactly, because Na, None and - can be groups.
MISSING_TEXT = GAPS | _ERROR_CELLS | word_set(r"NA N/A n/a NaN NULL null \N . ?")
# Matched in lower case. ND is absent on purpose: to a chemist it is a value below detection.
MISSING_NUMBERS = {word.casefold() for word in MISSING_TEXT} | word_set(
    "n.a. n.a none missing - -- --- – — − .. ... … * s/d"
)
BELOW_DETECTION = re.compile(
    r"(?i)[<≤].*|n\.?[dq]\.?|n/d|b\.?d\.?l?\.?|l\.?o?\.?[dq]\.?|tr\.?|tra[cz][eao]s?"
)
MISSING_CODE = re.compile(r"((?P<column>.+)=)?(?P<code>-?([0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?|[Ii]nf))")


def missing_codes(missing: Sequence[str], columns: Sequence[str]) -> list[tuple[float, set[str]]]:
    """Each number among --missing, with the columns in which it is a gap. COLUMN=99 holds for one."""
    codes = filter(None, (MISSING_CODE.fullmatch(spelling.strip()) for spelling in missing))
    return [
        (float(coded["code"]), names_meant([coded["column"]], columns) if coded["column"] else set(columns))
        for coded in codes
    ]


def blank_out(values: Floats, columns: Sequence[str], codes: Sequence[tuple[float, set[str]]]) -> None:
    for code, coded_columns in codes:
        for name, row in zip(columns, values, strict=True):
            if name in coded_columns:
                row[row == code] = np.nan
