"""Finding, in a column of text, the values that an option lists."""

from collections.abc import Callable, Iterable, Sequence

import polars as pl

from ..common.text import clean
from ..errors import InputError, suggestion

# A value may hold commas, and then arrives cut into at most this many pieces.
_MOST_PIECES = 5
# How many of a column's values are searched for one that resembles a misspelt value.
_MOST_COMPARED = 5_000

# The column, chunk by chunk, as often as it is asked for.
ColumnReader = Callable[[], Iterable[pl.Series]]


def find_values(pieces: Sequence[str], column: ColumnReader, place: str, kind: str) -> dict[str, list[str]]:
    """For each listed value, the cells that spell it, whatever their case and spacing."""
    pieces = [clean(piece) for piece in pieces]
    readings = {text for start in range(len(pieces)) for text in _joined(pieces[start:])}
    wanted = _keys(pl.Series(sorted(readings))).implode()
    spellings: dict[str, set[str]] = {}
    for cells in column():
        distinct = cells.drop_nulls().unique()
        found = distinct.filter(_keys(distinct).is_in(wanted))
        for key, cell in zip(_keys(found), found, strict=True):
            spellings.setdefault(key, set()).add(cell)
    values: dict[str, list[str]] = {}
    while pieces:
        texts = _joined(pieces)
        keys = _keys(pl.Series(texts))
        present = [k for k, key in enumerate(keys) if key in spellings]
        if not present:
            hint = suggestion(pieces[0], _some_values(column))
            raise InputError(f'{place}: there is no {kind} "{pieces[0]}". {hint}')
        longest = present[-1]
        values[texts[longest]] = sorted(spellings[keys[longest]])
        del pieces[: longest + 1]
    return values


def in_same_case(value: str, cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if clean(cell).replace(", ", ",") == value.replace(", ", ",")]


def _joined(pieces: Sequence[str]) -> list[str]:
    return [",".join(pieces[:count]) for count in range(1, min(len(pieces), _MOST_PIECES) + 1)]


def _keys(cells: pl.Series) -> pl.Series:
    spaced = cells.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    return spaced.str.replace_all(", ", ",", literal=True).str.to_lowercase()


def _some_values(column: ColumnReader) -> list[str]:
    values: dict[str, None] = {}
    for cells in column():
        distinct = cells.drop_nulls().unique(maintain_order=True).head(_MOST_COMPARED)
        values |= dict.fromkeys(filter(None, map(clean, distinct)))
        if len(values) >= _MOST_COMPARED:
            break
    return list(values)
