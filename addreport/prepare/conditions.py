"""--where and --exclude: which rows of a table are wanted."""

import operator
import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Mask
from ..common.questions import ask
from ..common.text import clean, match_name
from ..errors import InputError
from ..tidy import BLANK, MISSING_TEXT, Chunk, Decision, TidyTable, about_rows, doubt_spellings
from .factors import combined
from .matching import ColumnReader, find_values, in_same_case
from .pieces import labels_of
from .record import Condition

_OPERATOR = re.compile(r"<=|>=|=<|=>|!=|==|<>|[=<>≤≥≠]")
_SYNONYMS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_NUMBER = re.compile(r"[+\-−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+\-]?[0-9]+)?")
# In doubt if that mark is not the table's decimal one, and the column runs into those thousands.
_MAY_BE_THOUSANDS = re.compile(r"([+\-−]?[1-9][0-9]{0,2})[.,]([0-9]{3})")
_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"


class WantedRows(Struct, frozen=True):
    # For each chunk, its rows that pass.
    masks: list[Mask]
    where: tuple[Condition, ...]
    excluded: tuple[str, ...]
    decisions: list[Decision]


def parse_condition(text: str, columns: Sequence[str], source: str) -> Condition:
    """The operator is the first that follows a column's name, since names and values may hold < or =."""
    cuts = [(_unquoted(text[: m.start()]), m[0], text[m.end() :].strip()) for m in _OPERATOR.finditer(text)]
    known = {column.casefold() for column in columns}
    cuts = [cut for cut in cuts if cut[0].casefold() in known] or cuts
    if not cuts or not all(cuts[0]):
        raise InputError(
            f'--where: "{text}" is not a condition. Write a column, one of = != < <= > >= and a value, '
            'all within quotes, as in --where "depth >= 10".'
        )
    name, sign, value = cuts[0]
    sign = _SYNONYMS.get(sign, sign)
    values = [value] if sign in _COMPARISONS else value.split(",")
    column = match_name(name, columns, f"{source}, --where", "column")
    return Condition(column, sign, tuple(_unquoted(value) for value in values))


def wanted_rows(
    table: TidyTable,
    where: Sequence[Condition],
    exclude: Sequence[str],
    units: Sequence[str],
    case: str | None,
) -> WantedRows:
    """units are the columns that are averaged over, whose values are labels too. case is --group-case."""
    everything = [np.ones(len(chunk.lines), dtype=bool) for chunk in table.chunks]
    masks, conditions = everything, []
    for given in where:
        condition, passing = _apply(given, table, case)
        removed = _count(_but_not(masks, passing))
        masks = [rows & passes for rows, passes in zip(masks, passing, strict=True)]
        conditions.append(replace(condition, removed=removed))
        if not _count(masks):
            stated = " and ".join(f'"{each}"' for each in conditions)
            raise InputError(f"{table.name}, --where: no row has {stated}. Correct or loosen the condition.")
    consulted = tuple(dict.fromkeys(condition.column for condition in conditions if condition.removed))
    filtered = about_rows("filtered", table.chunks, _but_not(everything, masks)) if consulted else []
    decisions = [replace(decision, columns=consulted) for decision in filtered]
    if not exclude:
        return WantedRows(masks, tuple(conditions), (), decisions)
    names, excluded = _excluded(table, exclude, units, masks)
    decisions += about_rows("excluded", table.chunks, excluded)
    return WantedRows(_but_not(masks, excluded), tuple(conditions), names, decisions)


def _apply(condition: Condition, table: TidyTable, case: str | None) -> tuple[Condition, list[Mask]]:
    """The condition as the file spells it, and the rows that meet it."""
    place = f'{table.name}, --where, column "{condition.column}"'
    has_numbers = condition.column in table.position and condition.column not in table.categories
    if condition.operator in _COMPARISONS:
        passing = _compared(condition, table, place, has_numbers)
    else:
        by_number = has_numbers and all(map(_NUMBER.fullmatch, condition.values))
        values, passing = (
            _equal_numbers(condition, table, place)
            if by_number
            else _equal_text(condition, table, place, case)
        )
        condition = replace(condition, values=values)
        if condition.operator == "!=":
            passing = [~rows for rows in passing]
    if (condition.column,) == table.group_columns != (table.label,) and condition.operator != "!=":
        # Choosing among the groups says nothing of the new samples, which have none.
        passing = [rows | (chunk.groups == BLANK) for chunk, rows in zip(table.chunks, passing, strict=True)]
    return condition, passing


def _compared(condition: Condition, table: TidyTable, place: str, has_numbers: bool) -> list[Mask]:
    compare, (value,) = _COMPARISONS[condition.operator], condition.values
    if re.fullmatch(_DATE, value):
        return [
            np.array(compare(_dates(table, chunk, condition.column), value).fill_null(False))
            for chunk in table.chunks
        ]
    if not _NUMBER.fullmatch(value):
        raise InputError(
            f'{place}: {condition.operator} needs a number or a date such as 2024-05-31, not "{value}". '
            "Use = or != for text, and one --where for each condition."
        )
    numbers = partial(_numbers, table, column=condition.column, has_numbers=has_numbers)
    mark = "," if table.decimal == "comma" else "."
    if (parts := _MAY_BE_THOUSANDS.fullmatch(value)) and mark not in value:
        whole, fraction = "".join(parts.groups()), mark.join(parts.groups())
        if any((np.abs(numbers(chunk)) >= abs(_number(whole))).any() for chunk in table.chunks):
            raise InputError(f"{place}: the mark in {value} may part thousands. Write {whole} or {fraction}.")
    return [compare(numbers(chunk), _number(value)) for chunk in table.chunks]


def _equal_numbers(condition: Condition, table: TidyTable, place: str) -> tuple[tuple[str, ...], list[Mask]]:
    whole = ",".join(condition.values)
    # Beside decimal commas, "0,5" is one number if the column has it, and otherwise a list of two.
    may_be_one = table.decimal == "comma" and len(condition.values) == 2 and _NUMBER.fullmatch(whole)
    for values in [(whole,), condition.values] if may_be_one else [condition.values]:
        unseen, passing = {_number(value): value for value in values}, []
        for chunk in table.chunks:
            numbers = _numbers(table, chunk, condition.column, has_numbers=True)
            passing.append(np.isin(numbers, [_number(value) for value in values]))
            for number in np.unique(numbers[passing[-1]]).tolist():
                unseen.pop(number, None)
        if not unseen:
            return values, passing
    raise InputError(
        f"{place}: no row has the value {next(iter(unseen.values()))}. Correct it, or give a range with "
        ">= and <=."
    )


def _equal_text(
    condition: Condition, table: TidyTable, place: str, case: str | None
) -> tuple[tuple[str, ...], list[Mask]]:
    def column() -> Iterator[pl.Series]:
        return (table.cells(chunk, condition.column) for chunk in table.chunks)

    values, matching = [], []
    for value, cells in find_values(condition.values, column, place, "value").items():
        exact = in_same_case(value, cells)
        if case is None:
            ask(doubt_spellings(map(clean, cells), place))
        values.append(clean((exact or cells)[0]))
        matching += exact if case == "keep" and exact else cells
    return tuple(values), [_among(cells, matching) for cells in column()]


def _excluded(
    table: TidyTable, labels: Sequence[str], units: Sequence[str], remaining: list[Mask]
) -> tuple[tuple[str, ...], list[Mask]]:
    """The labels that remove some remaining row, and those rows."""

    def row_labels() -> Iterator[pl.Series]:
        first_row = 1
        for chunk in table.chunks:
            yield labels_of(table, chunk, np.ones(len(chunk.lines), dtype=bool), first_row).cast(pl.String)
            first_row += len(chunk.lines)

    def unit_labels() -> Iterator[pl.Series]:
        for chunk in table.chunks if units else ():
            yield combined([table.cells(chunk, column) for column in units])

    # Rows without labels go by their numbers, unless the units give them better names.
    columns: list[ColumnReader] = [unit_labels] if units and not table.label else [row_labels, unit_labels]
    place = f"{table.name}, --exclude" + ("" if table.label or units else " (by row number, without --id)")
    found = find_values(labels, lambda: (cells for column in columns for cells in column()), place, "label")
    matching = [cell for label, cells in found.items() for cell in in_same_case(label, cells) or cells]
    excluded = [np.zeros_like(rows) for rows in remaining]
    removing: set[str] = set()
    for column in columns:
        for k, cells in enumerate(column()):
            rows = _among(cells, matching) & remaining[k]
            removing.update(cells.filter(rows).unique())
            excluded[k] |= rows
    return tuple(dict.fromkeys(clean(cell) for cell in matching if cell in removing)), excluded


def _numbers(table: TidyTable, chunk: Chunk, column: str, has_numbers: bool) -> Floats:
    """NaN for an empty cell. A cell "<L" counts as just under L."""
    if has_numbers:
        numbers: Floats = chunk.values.get()[table.position[column]]
        if chunk.below:
            numbers = np.where(
                chunk.below.get()[table.position[column]], np.nextafter(numbers, -np.inf), numbers
            )
        return numbers
    # Such as groups that are doses, which were read as names.
    cells = _written(table, chunk, column, _NUMBER.pattern, "a number")
    return cells.str.replace(",", ".").str.replace("−", "-").cast(pl.Float64).to_numpy()


def _dates(table: TidyTable, chunk: Chunk, column: str) -> pl.Series:
    """Days, written so that their alphabetical order is their order in time."""
    return _written(table, chunk, column, f"{_DATE}([ T].*)?", "a date such as 2024-05-31").str.slice(0, 10)


def _written(table: TidyTable, chunk: Chunk, column: str, pattern: str, kind: str) -> pl.Series:
    cells = table.cells(chunk, column).str.strip_chars().replace(list(MISSING_TEXT), None)
    if (others := ~cells.str.contains(f"^(?:{pattern})$")).any():
        row = others.arg_true()[0]
        raise InputError(
            f'{table.place(chunk.lines[row], column)}: --where cannot compare "{cells[row]}", which is not '
            f"{kind}. List the values to keep with =, or those to leave out with !=."
        )
    return cells


def _among(cells: pl.Series, values: Sequence[str]) -> Mask:
    return np.array(cells.is_in(values).fill_null(False))


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _unquoted(text: str) -> str:
    text = clean(text)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'`"
    return text[1:-1] if is_quoted else text


def _but_not(masks: Sequence[Mask], others: Sequence[Mask]) -> list[Mask]:
    return [rows & ~other for rows, other in zip(masks, others, strict=True)]


def _count(masks: Sequence[Mask]) -> int:
    return sum(int(np.count_nonzero(rows)) for rows in masks)
