"""A second table's columns beside the first's, with rows matched by the columns that both have."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common.arrays import Ints
from ...common.text import clean, names_meant
from ...errors import InputError, listing
from ..source import Block, Source, Unmatched
from .renaming import renamed, spelt_like

T = TypeVar("T")
_NO_ROW = -1
# Joins the cells of a key, in which it cannot stand.
_BETWEEN = "\x1f"


def join(source: Source, other: Source, dropped: Collection[str]) -> Source:
    """The second table is held in memory. Columns that are dropped are no keys."""
    own = source.head.cells.columns
    other = renamed(other, spelt_like(other.head.cells.columns, own))
    keys, added = _keys_and_added(source, other, names_meant(dropped, own))
    table, data = other.whole(), source.whole(keys)
    stored = [key for key in keys if table.cells[key].dtype.is_float() or data.cells[key].dtype.is_float()]
    their_keys, our_keys = _spelt(other, table.cells[keys], stored), _spelt(source, data.cells[keys], stored)
    _refuse_repeats(other, table.lines, their_keys, keys)
    rows = pl.DataFrame({"key": their_keys}).with_row_index("row")
    matches = pl.DataFrame({"key": our_keys}).join(rows, "key", "left", maintain_order="left")["row"]
    if not matches.count():
        raise InputError(
            f"--join: no row of {source.name} matches one of {other.name} in {listing(keys)}. Spell their "
            "cells alike, or leave out with --drop a column that is not meant to match."
        )
    columns = table.cells[added]

    def widened(block: Block) -> Block:
        its_matches = matches.gather(np.searchsorted(data.lines, block.lines))
        return Block(block.lines, block.cells.hstack(columns.select(pl.all().gather(its_matches))))

    # For each row of the data, the line of its match.
    their_lines = pl.Series(table.lines).gather(matches).fill_null(_NO_ROW).to_numpy()

    def our_lines(lines: Sequence[int]) -> tuple[int, ...]:
        return tuple(data.lines[np.isin(their_lines, lines)].tolist())

    is_alone, is_unused = matches.is_null(), ~their_keys.is_in(our_keys.drop_nulls().implode())
    unmatched = Unmatched(
        tuple(keys),
        dict(
            zip(
                data.lines[is_alone.to_numpy()].tolist(),
                _shown(source, data.cells.filter(is_alone)),
                strict=True,
            )
        ),
        _shown(other, table.cells[keys].filter(is_unused)),
    )
    return replace(
        source,
        head=widened(source.head),
        rest=lambda hint: map(widened, source.rest(hint.under({name: name for name in own}))),
        files=tuple(dict.fromkeys((*source.files, *other.files))),
        unnamed=source.unnamed | (other.unnamed & set(added)),
        joined=dict.fromkeys(added, other.point_is_decimal),
        variable_labels={**other.variable_labels, **source.variable_labels},
        value_labels={**_only(other.value_labels, added), **source.value_labels},
        category_orders={**other.category_orders, **source.category_orders},
        levels={**other.levels, **source.levels},
        hidden_columns=(*source.hidden_columns, *(name for name in other.hidden_columns if name in added)),
        uncomputed={
            **source.uncomputed,
            **{name: our_lines(lines) for name, lines in _only(other.uncomputed, added).items()},
        },
        unusable={
            **{name: kind for name, kind in other.unusable.items() if name not in own},
            **source.unusable,
        },
        column_numbers=(),
        locate=partial(_place, source.place, other.place, frozenset(added), data.lines, their_lines),
        unmatched=unmatched,
    )


def _keys_and_added(source: Source, other: Source, dropped: set[str]) -> tuple[list[str], list[str]]:
    own, theirs = source.head.cells.columns, other.head.cells.columns
    # Columns without a name share one only by chance, unless both are the row names.
    nameless = (source.unnamed | other.unnamed) - ({*own[:1]} & {*theirs[:1]})
    shared = set(own) & set(theirs)
    keys = [name for name in own if name in shared and name not in nameless and name not in dropped]
    added = [name for name in theirs if name not in shared and name not in source.unusable]
    if not keys:
        raise InputError(
            f"--join: {source.name} has {listing(own, 5)}, and {other.name} has {listing(theirs, 5)}. "
            "Give the column that identifies the rows one name in both, or give --transpose if the "
            "individuals are in columns."
        )
    if not added:
        raise InputError(
            f"--join: {other.name} has no column that {source.name} lacks. To add rows, stack the tables; in "
            "one workbook, name the two sheets with --sheet and --join-sheet."
        )
    return keys, added


def _spelt(source: Source, keys: pl.DataFrame, stored: Sequence[str]) -> pl.Series:
    """One text for each row, in which 7, 007 and 7.0 agree. Null if all its keys are blank.

    Where either table has stored a key as a number, so do 0.5 and 0,50.
    """
    cells = pl.DataFrame([source.categories(column) for column in keys])
    plain = pl.all().fill_null("").str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    as_number = pl.col(stored).str.replace(r"^(-?[0-9]+)[.,]([0-9]*?)0*$", "$1.$2").str.strip_suffix(".")
    cells = cells.select(plain).with_columns(as_number)
    cells = cells.select(pl.all().str.replace(r"^0*([0-9]+)(?:[.,]0)?$", "$1"))
    joined = cells.select(pl.concat_str(pl.all(), separator=_BETWEEN)).to_series()
    return joined.set(joined.str.strip_chars(_BETWEEN) == "", None)


def _shown(source: Source, keys: pl.DataFrame) -> list[str]:
    columns = [source.categories(column).fill_null("") for column in keys]
    return [" / ".join(map(clean, row)) for row in zip(*columns, strict=True)]


def _refuse_repeats(other: Source, lines: Ints, spelt: pl.Series, keys: Sequence[str]) -> None:
    repeats = (spelt.is_duplicated() & spelt.is_not_null()).arg_true()
    if len(repeats):
        first, second = (spelt == spelt[repeats[0]]).arg_true()[:2]
        repeated = [key.replace(_BETWEEN, " / ") for key in spelt.gather(repeats).unique(maintain_order=True)]
        raise InputError(
            f"--join: in {other.name}, several rows have {listing(repeated, 5)} under {listing(keys)}, as "
            f"{other.line_word}s {lines[first]} and {lines[second]} do. Leave one row for each, or give this "
            "table as the data and join the other."
        )


def _only(facts: Mapping[str, T], columns: Collection[str]) -> dict[str, T]:
    return {name: fact for name, fact in facts.items() if name in columns}


def _place(
    own: Callable[[int, str], str],
    theirs: Callable[[int, str], str],
    added: frozenset[str],
    lines: Ints,
    their_lines: Ints,
    line: int,
    column: str,
) -> str:
    their_line = their_lines[np.searchsorted(lines, line)] if column in added else _NO_ROW
    return own(line, column) if their_line == _NO_ROW else theirs(their_line, column)
