"""Cells of the used columns that cannot be analysed as they stand."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ...common import limits
from ...errors import listing
from ...options import DataOptions
from ..doubts import Doubt, typed
from ..first_rows import Kind
from ..scan import Scan
from .missing import BELOW_DETECTION

_NINES = (99, 99.9, 99.99, 998, 999, 999.9, 999.99, 9998, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_USUAL_CODES = np.array([*_NINES, *(-code for code in _NINES), 888, 8888, -88, -888, -9, -1])
# With fewer other values than this, any of them may lie far from the rest.
_FEWEST_OTHERS = 5
# Few measurements are missed on this share of the rows, but many species are absent from it.
_OFTEN_BLANK = 0.2


def doubt_cells(scan: Scan, columns: Sequence[str], options: DataOptions) -> Iterator[Doubt]:
    extent = scan.table.extent
    is_huge = np.maximum(extent.highs, -extent.lows) > limits.MAGNITUDE
    is_coded = np.isin(extent.lows, _USUAL_CODES) | np.isin(extent.highs, _USUAL_CODES)
    trusts_codes = "NA" in options.missing or scan.source.origin == "array"
    for name in columns:
        if name in scan.doubtful_marks:
            yield scan.doubtful_marks[name]
        if strays := scan.strays.get(name):
            yield _stray(scan, name, *next(iter(strays.items())))
        if lines := scan.source.uncomputed.get(name):
            cause = "the formula was saved without its value"
            yield Doubt(
                scan.source.place(lines[0], name), cause, "Open the file in a spreadsheet and save it"
            )
        if is_huge[scan.table.position[name]]:
            values = scan.table.values([name])[0]
            row = int((np.abs(values) > limits.MAGNITUDE).argmax())
            yield _stray(scan, name, int(scan.table.lines[row]), f"{values[row]:g}")
        elif is_coded[scan.table.position[name]] and not trusts_codes:
            yield from (_missing_code(scan, name, code) for code in _far_codes(scan, name))
    if not trusts_codes:
        yield from (_missing_code(scan, name, 9) for name in _items_with_nine(scan, columns))


def doubt_blank_counts(scan: Scan, options: DataOptions) -> Iterator[Doubt]:
    """A census is often kept with blanks for zeros. Read as gaps, they would cost the poorest samples."""
    if scan.source.header is None or "NA" in options.missing:
        return
    head, table = scan.head, scan.table
    whole = [head.columns[name] for name in scan.roles.variables if head.columns[name].kind is Kind.WHOLE]
    lows = {column.name: table.extent.lows[table.position[column.name]] for column in whole}
    from_one = [name for name, low in lows.items() if low == 1 and table.gaps[table.position[name]]]
    blank = [name for name in from_one if head.text(name).count("") >= _OFTEN_BLANK * len(head.text(name))]
    if len(blank) > 1 and 0 not in lows.values():
        yield Doubt(
            scan.source.name,
            f"{listing(blank, 5)} have many empty cells and no 0, as counts do when zeros are left blank",
            "Write 0 in those cells, or give --missing NA if they were not measured",
        )


def _stray(scan: Scan, name: str, line: int, cell: str) -> Doubt:
    cell, unit = cell[:80], scan.table.units.get(name)
    cause, as_missing = f'"{cell}" is not a number like the others', typed("--missing", [cell])
    if re.fullmatch(r"\(.*[0-9]\).*", cell):
        cause = f'"{cell}" may be negative, or only an estimate'
        remedy = "Give --brackets negative or --brackets plain"
    elif re.search("[0-9]", cell):
        cause += f", which are in {unit}" if unit else ""
        remedy = f"Write it as they are written, or leave the column out with {typed('--drop', [name])}"
    elif BELOW_DETECTION.fullmatch(cell):
        # Declaring these missing would delete the cleanest samples.
        remedy = (
            "If it is below a limit, write that limit, as in <0.05, and give --below-limit; "
            f"if it was not measured, give {as_missing}"
        )
    else:
        remedy = f"Correct it, declare it with {as_missing}, or leave the column out with --drop"
    if scan.source.header and not scan.source.header.line:
        remedy += ". If that is the row of column names, give it with --header"
    return Doubt(scan.source.place(line, name), cause, remedy)


def _far_codes(scan: Scan, name: str) -> list[float]:
    """Usual codes that lie further from the column's other values than those do from each other."""
    j, extent = scan.table.position[name], scan.table.extent
    codes = [float(code) for code in (extent.lows[j], extent.highs[j]) if code in _USUAL_CODES]
    low, high, count = np.inf, -np.inf, 0
    for chunk in scan.table.chunks:
        values = chunk.values.get()[j]
        others = values[~np.isnan(values) & ~np.isin(values, [*_NINES, *codes])]
        low, high, count = others.min(initial=low), others.max(initial=high), count + len(others)
        # A lone -99 is out of place among positive values, however widely they spread.
        codes = [
            c
            for c in codes
            if max(low - c, c - high) > max(high - low, abs(c) / 4) or (c <= -99 and low >= 0)
        ]
        if not codes:
            break
    # Beside a single value, -1 is only the other side of a contrast.
    return [code for code in codes if count >= _FEWEST_OTHERS and (high > low or abs(code) > 9)]


def _items_with_nine(scan: Scan, columns: Sequence[str]) -> list[str]:
    """A count may jump from 5 to 9, but not all the items of a questionnaire."""
    extent = scan.table.extent
    ends_in_nine = (extent.lows >= 1) & (extent.highs == 9)
    items = [name for name in columns if ends_in_nine[scan.table.position[name]]]
    positions = [scan.table.position[name] for name in items]
    values = (chunk.values.get()[positions] for chunk in scan.table.chunks)
    return items if len(items) > 2 and not any(((part > 5) & (part < 9)).any() for part in values) else []


def _missing_code(scan: Scan, name: str, code: float) -> Doubt:
    extent = scan.table.extent
    may_be_real_elsewhere = ((extent.lows < code) & (code < extent.highs)).any()
    declare = typed("--missing", [f"{name}={code:.10g}" if may_be_real_elsewhere else f"{code:.10g}"])
    return Doubt(
        scan.source.place(scan.table.lines[(scan.table.values([name])[0] == code).argmax()], name),
        f"{code:.10g} looks like a code for a missing value",
        f"Give {declare} if it is, or --missing NA if it is not",
    )
