"""Cells of the used columns that cannot be analysed as they stand."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..options import DataOptions
from .guesses import Doubt, typed
from .scan import Scan
from .words import BELOW_DETECTION

# Squares of larger values overflow.
_LARGEST = 1e140
_NINES = (99, 99.9, 99.99, 998, 999, 999.9, 999.99, 9998, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_USUAL_CODES = np.array([*_NINES, *(-code for code in _NINES), 888, 8888, -88, -888, -9, -1])
# With fewer other values than this, any of them may lie far from the rest.
_FEWEST_OTHERS = 5


def doubt_cells(scan: Scan, columns: Sequence[str], options: DataOptions) -> Iterator[Doubt]:
    extent = scan.extent
    is_huge = np.maximum(extent.highs, -extent.lows) > _LARGEST
    is_coded = np.isin(extent.lows, _USUAL_CODES) | np.isin(extent.highs, _USUAL_CODES)
    trusts_codes = "NA" in options.missing or scan.source.origin == "array"
    for name in columns:
        if name in scan.reader.doubts:
            yield scan.reader.doubts[name]
        if strays := scan.strays.get(name):
            yield _stray(scan, name, *next(iter(strays.items())))
        if lines := scan.source.uncomputed.get(name):
            cause = "the formula was saved without its value"
            yield Doubt(
                scan.source.place(lines[0], name), cause, "Open the file in a spreadsheet and save it"
            )
        if is_huge[scan.position[name]]:
            values = scan.values([name])[0]
            row = int((np.abs(values) > _LARGEST).argmax())
            yield _stray(scan, name, int(scan.lines[row]), f"{values[row]:g}")
        elif is_coded[scan.position[name]] and not trusts_codes:
            yield from _missing_code(scan, name)


def _stray(scan: Scan, name: str, line: int, cell: str) -> Doubt:
    cause, unit = f'"{cell[:80]}" is not a number like the others', scan.reader.units.get(name)
    remedy = (
        f"Correct it, declare it with {typed('--missing', [cell[:80]])}, or leave the column out with --drop"
    )
    if re.fullmatch(r"\(.*[0-9]\).*", cell):
        cause = f'"{cell}" may be negative, or only an estimate'
        remedy = "Give --brackets negative or --brackets plain"
    elif BELOW_DETECTION.fullmatch(cell) and not re.match(r"[<≤] ?[0-9.,]", cell):
        # Declaring these missing would delete the cleanest samples.
        remedy = f'If "{cell}" means below a limit, write that limit, as in <0.05, and give --below-limit'
        remedy += f"; if it means not measured, give {typed('--missing', [cell])}"
    elif unit:
        cause += f", which are in {unit}"
    elif scan.source.header and not scan.source.header.line:
        remedy += ". If that is the row of column names, give it with --header"
    return Doubt(scan.source.place(line, name), cause, remedy)


def _missing_code(scan: Scan, name: str) -> Iterator[Doubt]:
    """A usual code that lies further from the column's other values than they do from each other."""
    j, extent = scan.position[name], scan.extent
    codes = [code for code in (extent.lows[j], extent.highs[j]) if code in _USUAL_CODES]
    low, high, count = np.inf, -np.inf, 0
    for chunk in scan.chunks:
        values = chunk.values.get()[j]
        others = values[
            ~np.isnan(values)
            & ~np.isin(values, _USUAL_CODES[np.abs(_USUAL_CODES) > 9])
            & ~np.isin(values, codes)
        ]
        low, high, count = others.min(initial=low), others.max(initial=high), count + len(others)
        # The only negative value is out of place even beside widely spread ones.
        codes = [c for c in codes if max(low - c, c - high) > high - low or (c <= -99 and low >= 0)]
        if not codes:
            return
    for code in codes if count >= _FEWEST_OTHERS and (high > low or min(map(abs, codes)) > 9) else ():
        elsewhere = np.delete((extent.lows < code) & (code < extent.highs), j).any()
        declare = typed("--missing", [f"{name}={code:.10g}" if elsewhere else f"{code:.10g}"])
        yield Doubt(
            scan.source.place(scan.lines[(scan.values([name])[0] == code).argmax()], name),
            f"{code:.10g} looks like a code for a missing value",
            f"Give {declare} if it is, or --missing NA if it is not",
        )
