"""Cells of the used columns that cannot be analysed as they stand."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace

from ...common import limits
from ...common.questions import Answer, Question, by_hand, give, likewise
from ...errors import listing
from ...options import DataOptions
from ...read.source import Source
from ..first_rows import Kind
from ..scan import Scan
from ..tidy_table import TidyTable
from .missing import BELOW_DETECTION
from .number_reader import MOST_FAULTS

_NINES = (99, 99.9, 99.99, 998, 999, 999.9, 999.99, 9998, 9999, 9999.9, 9999.99, 99999, 999999, 9999999)
_USUAL_CODES = np.array([*_NINES, *(-code for code in _NINES), 888, 8888, -88, -888, -9, -1])
# With fewer other values than this, any of them may lie far from the rest.
_FEWEST_OTHERS = 5
# Few measurements are missed on this share of the rows, but many species are absent from it.
_OFTEN_BLANK = 0.2
# More different words than this are no marks of a missing value.
_MOST_MARKS = 12
_LONGEST_SHOWN = 80
# For each column, the lines and text of its cells that are not numbers.
_Strays = Mapping[str, Mapping[int, str]]
_StrayKind = Literal["misspelt", "limits", "marks", "remarks"]
_BRACKETED = re.compile(r"\(.*[0-9]\).*")


def doubt_cells(scan: Scan, columns: Sequence[str], options: DataOptions) -> Iterator[Question]:
    """One question for each kind of fault, however many columns have it."""
    source, table = scan.source, scan.table
    if names := [name for name in columns if name in scan.doubtful_marks]:
        first = scan.doubtful_marks[names[0]]
        yield replace(first, seen=first.seen + likewise(names))
    if names := [name for name in columns if source.uncomputed.get(name)]:
        place = source.place(source.uncomputed[names[0]][0], names[0])
        answers = [by_hand("open the file in a spreadsheet and save it", drop=names), give(drop=names)]
        yield Question(place, f"the formula was saved without its value{likewise(names)}", answers)
    huge = {name: cells for name in columns if (cells := _huge_cells(table, name))}
    strays = {name: {**scan.strays.get(name, {}), **huge.get(name, {})} for name in columns}
    yield from _doubt_brackets(source, _matching(strays, _BRACKETED.fullmatch))
    yield from _doubt_words(scan, _matching(strays, lambda cell: not _BRACKETED.fullmatch(cell)))
    if "NA" not in options.missing and source.origin != "array":
        yield from _doubt_missing_codes(scan, [name for name in columns if name not in huge])


def _huge_cells(table: TidyTable, name: str) -> dict[int, str]:
    j, extent = table.position[name], table.extent
    if not max(extent.highs[j], -extent.lows[j]) > limits.MAGNITUDE:
        return {}
    values = table.values([name])[0]
    rows = np.flatnonzero(np.abs(values) > limits.MAGNITUDE)[:MOST_FAULTS]
    return {line: f"{value:g}" for line, value in zip(table.lines[rows].tolist(), values[rows], strict=True)}


def _matching(strays: _Strays, test: Callable[[str], object]) -> _Strays:
    found = {
        name: {line: cell for line, cell in cells.items() if test(cell)} for name, cells in strays.items()
    }
    return {name: cells for name, cells in found.items() if cells}


def _first(source: Source, strays: _Strays) -> tuple[str, str]:
    """The place and text of the first cell."""
    name, cells = next(iter(strays.items()))
    line, cell = next(iter(cells.items()))
    return source.place(line, name), cell[:_LONGEST_SHOWN]


def _doubt_brackets(source: Source, strays: _Strays) -> Iterator[Question]:
    if strays:
        place, cell = _first(source, strays)
        seen = f'"{cell}" may be negative, or only an estimate{likewise(list(strays))}'
        yield Question(place, seen, [give(brackets="negative"), give(brackets="plain")])


def _doubt_words(scan: Scan, strays: _Strays) -> Iterator[Question]:
    by_kind: dict[_StrayKind, dict[str, Mapping[int, str]]] = {}
    for name, cells in strays.items():
        by_kind.setdefault(_kind_of(set(cells.values())), {})[name] = cells
    for kind, alike in by_kind.items():
        names, (place, cell) = list(alike), _first(scan.source, alike)
        words = list(dict.fromkeys(word for cells in alike.values() for word in cells.values()))
        seen = f'"{cell}" is not a number like the others'
        if unit := scan.table.units.get(names[0]):
            seen += f", which are in {unit}"
        if others := [word[:_LONGEST_SHOWN] for word in words[1:]]:
            seen += f", nor {'is' if len(others) == 1 else 'are'} {listing(others)}"
        answers = _answers_to_words(kind, words, names)
        if scan.source.header and not scan.source.header.line:
            answers.append(by_hand("give its line with --header", "that is the row of column names"))
        yield Question(place, seen + likewise(names), answers)


def _kind_of(words: set[str]) -> _StrayKind:
    if any(re.search(r"\d", word) for word in words):
        return "misspelt"
    if any(map(BELOW_DETECTION.fullmatch, words)):
        return "limits"
    return "marks" if len(words) <= _MOST_MARKS else "remarks"


def _answers_to_words(kind: _StrayKind, words: list[str], columns: list[str]) -> list[Answer]:
    missing, drop = give("nothing was measured there", missing=words), give(drop=columns)
    if kind == "misspelt":
        return [by_hand("write such cells as the others are written", drop=columns), drop]
    if kind == "limits":
        # Declaring these missing would delete the cleanest samples.
        return [
            by_hand(
                "write the limit, as in <0.05, and give --below-limit", "they are below one", drop=columns
            ),
            missing,
            drop,
        ]
    return [missing, by_hand("correct such cells"), drop] if kind == "marks" else [drop, missing]


def _doubt_missing_codes(scan: Scan, columns: Sequence[str]) -> Iterator[Question]:
    table, extent = scan.table, scan.table.extent
    is_coded = np.isin(extent.lows, _USUAL_CODES) | np.isin(extent.highs, _USUAL_CODES)
    by_code: dict[float, list[str]] = {}
    for name in columns:
        for code in _far_codes(scan, name) if is_coded[table.position[name]] else ():
            by_code.setdefault(code, []).append(name)
    if items := _items_with_nine(scan, columns):
        by_code[9] = items
    for code, names in by_code.items():
        place = scan.source.place(table.lines[(table.values(names[:1])[0] == code).argmax()], names[0])
        written, may_be_real_elsewhere = f"{code:.10g}", ((extent.lows < code) & (code < extent.highs)).any()
        declared = [f"{name}={written}" for name in names] if may_be_real_elsewhere else [written]
        answers = [give("it is", missing=declared), give("it is not", missing=["NA"])]
        yield Question(place, f"{written} looks like a code for a missing value{likewise(names)}", answers)


def doubt_blank_counts(scan: Scan, options: DataOptions) -> Iterator[Question]:
    """A census is often kept with blanks for zeros. Read as gaps, they would cost the poorest samples."""
    if scan.source.header is None or "NA" in options.missing:
        return
    head, table = scan.head, scan.table
    whole = [head.columns[name] for name in scan.roles.variables if head.columns[name].kind is Kind.WHOLE]
    lows = {column.name: table.extent.lows[table.position[column.name]] for column in whole}
    from_one = [name for name, low in lows.items() if low == 1 and table.gaps[table.position[name]]]
    blank = [name for name in from_one if head.text(name).count("") >= _OFTEN_BLANK * len(head.text(name))]
    if len(blank) > 1 and 0 not in lows.values():
        yield Question(
            scan.source.name,
            f"{listing(blank, 5)} have many empty cells and no 0, as counts do when zeros are left blank",
            [by_hand("write 0 in those cells"), give("they were not measured", missing=["NA"])],
        )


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
