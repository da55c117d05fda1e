"""From a Source to a Table. What is proved is done and recorded, and every doubt is asked at once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import polars as pl
from msgspec import structs

from ..common import limits
from ..common.text import match_name
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Block, Hint, Source
from .account import doubt_columns, record_columns, record_reading
from .bookkeeping import Guess
from .decisions import Decision, about, about_lines
from .declared import LineSet
from .faults import doubt_cells
from .guesses import Doubt, ask
from .head import Head, Kind
from .layouts import doubt_long, doubt_side_by_side, doubt_transposed
from .review import (
    constant_columns,
    doubt_categories,
    doubt_second_table,
    guess_late_columns,
    remove_summaries,
)
from .roles import Roles, assign_roles, find_label, no_group, set_aside
from .scan import Scan, rows_of
from .table import Table, Wanted

# Each possible cluster or block is kept for every row, so a wide table keeps only its first ones.
_MOST_FACTORS = 20


def tidy(source: Source, options: DataOptions, wanted: Wanted = Wanted()) -> Table:  # noqa: B008 (frozen)
    head = _head(source, options)
    if source.origin != "array":
        ask(doubt_transposed(head, options))
    roles = assign_roles(head, options, wanted)
    _check_width(source, len(roles.variables), wanted.reduced)
    if source.origin != "array" and not options.long and roles.by_default == set(roles.variables):
        texts = [name for name, guess in roles.aside.items() if guess.reason == "text"]
        free = [name for name in (*texts, *roles.rivals) if name not in wanted.consulted]
        ask(doubt_long(head, roles.variables, roles.groups, free))

    measured = [*roles.variables, *roles.supplementary, *wanted.measured, roles.weights, roles.counts]
    numeric = [name for name in dict.fromkeys(measured) if name and name not in roles.qualitative]
    compared = [n for n in wanted.consulted if head.columns[n].kind is not Kind.TEXT and n not in measured]
    factors = _factors(head, roles, wanted)
    scan = Scan(
        head, roles, options, [*numeric, *compared], list(dict.fromkeys([*factors, *wanted.consulted]))
    )
    scan.run()

    summaries, doubts = remove_summaries(scan, head)
    late = guess_late_columns(scan, head)
    aside = {**roles.aside, **constant_columns(scan, head), **late}
    if not roles.groups:
        doubts.insert(0, Doubt(source.name, *no_group(head, roles)))
    doubts += doubt_second_table(scan)
    doubts += doubt_side_by_side(
        head, roles.groups, [n for n in aside if aside[n].reason not in ("dropped", "unchosen")]
    )
    doubts += doubt_columns(scan, head, aside)
    doubts += doubt_cells(scan, [name for name in numeric if name not in late], options)
    doubts += doubt_categories(scan, options)
    ask(doubts)

    for name in [name for name, guess in late.items() if guess.reason == "design"]:
        scan.carry(name)
        factors.append(name)
    # A filter on codes such as 101 and 103b compares their text.
    for name in [name for name in compared if scan.strays.get(name) or name in scan.reader.doubts]:
        del scan.position[name]
    roles = _with_file_weight(
        scan, structs.replace(roles, variables=[n for n in roles.variables if n not in late])
    )
    # Blank columns around a table are no part of it.
    margins = {name for name in source.unnamed & aside.keys() if _is_margin(head, name, aside[name])}
    decisions = [
        *record_columns(head, {name: guess for name, guess in aside.items() if name not in margins}),
        *_skipped_rows(scan),
        *summaries,
        *record_reading(scan, roles, options),
    ]
    columns = [name for name in (*head.columns, *source.unusable) if name not in margins]
    return _table(scan, roles, wanted, columns, factors, decisions)


def tidy_samples(
    source: Source, options: DataOptions, first: Table, columns: Sequence[str], factors: Sequence[str] = ()
) -> Table:
    """New samples, with these columns of the first table and, if they have them, its groups and factors."""
    assert first.groups
    options = structs.replace(options, drop_rows=(), keep_rows=())
    source = _renamed(source, columns, [*first.columns])
    head = _head(source, options)
    groups = [name for name in first.group_columns if name in head.columns]
    groups = groups if len(groups) == len(first.group_columns) else []
    taken = {*columns, *groups}
    free = [name for name in head.columns if name not in taken]
    guesses = set_aside(head, free, [])
    label = first.label if first.label in head.columns else find_label(head, list(guesses), guesses)
    if options.group_from_label:
        groups = list(filter(None, [label]))
    qualitative = frozenset(name for name in columns if name in first.categories)
    roles = Roles(groups, label, columns, qualitative)
    numeric, factors = [n for n in columns if n not in qualitative], [n for n in factors if n in head.columns]
    scan = Scan(head, roles, options, numeric, factors, first.decimal, keeps_labelled=True)
    scan.run()
    ask([*doubt_second_table(scan), *doubt_cells(scan, numeric, options), *_doubt_units(scan, first)])
    decisions = [
        *about("unchosen", [n for n in free if n != label and n not in factors]),
        *_skipped_rows(scan),
    ]
    return _table(scan, roles, Wanted(factors=tuple(factors)), list(head.columns), factors, decisions)


def _head(source: Source, options: DataOptions) -> Head:
    dropped = LineSet.parse(options.drop_rows, "--drop-rows").holds(source.head.lines)
    if dropped.all():
        raise InputError(f"{source.name} has no rows of data. It needs a row for each individual.")
    return Head(source, rows_of(source.head, ~dropped) if dropped.any() else source.head, options)


def _check_width(source: Source, p: int, reduced: bool) -> None:
    limit = limits.VARIABLES_WITH_COMPONENTS if reduced else limits.VARIABLES
    if p > limit:
        remedy = "Choose fewer" if reduced else "Analyse their principal components with --components K"
        raise InputError(f"{source.name} has {p} variables, and the limit is {limit}. {remedy}.")


def _factors(head: Head, roles: Roles, wanted: Wanted) -> list[str]:
    def may_repeat(name: str) -> bool:
        if head.columns[name].kind in (Kind.TEXT, Kind.WHOLE):
            return True
        return head.repeats(name)

    unanalysed = (name for name in head.columns if name in roles.aside or name == roles.label)
    found = [*islice(filter(may_repeat, unanalysed), _MOST_FACTORS), *wanted.factors]
    return [name for name in head.columns if name in found]


def _with_file_weight(scan: Scan, roles: Roles) -> Roles:
    """SPSS counts a row as often as its weight says, which whole numbers allow."""
    if roles.weights and roles.has_file_weight and not (scan.values([roles.weights]) % 1 > 0).any():
        return structs.replace(roles, weights=None, counts=roles.weights)
    return roles


def _is_margin(head: Head, name: str, guess: Guess) -> bool:
    return guess.reason == "empty" or (guess.reason == "unchosen" and head.columns[name].kind is Kind.EMPTY)


def _skipped_rows(scan: Scan) -> list[Decision]:
    return about_lines("skipped", scan.skipped) + about_lines("note", list(scan.notes), "--keep-rows")


def _doubt_units(scan: Scan, first: Table) -> Iterator[Doubt]:
    for name, unit in scan.reader.units.items():
        if unit and first.units.get(name, unit) != unit:
            cause = f"the values are in {unit}, and those of {first.name} in {first.units[name]}"
            yield Doubt(f'{scan.source.name}, column "{name}"', cause, "Convert them")


def _renamed(source: Source, needed: Sequence[str], others: Sequence[str]) -> Source:
    """The source, with the first table's spelling of the names that differ only in case."""
    own = source.head.cells.columns
    present = set(own)
    new = {match_name(name, own, source.name, "column"): name for name in needed if name not in present}
    folded = {name.casefold(): name for name in others if name not in present}
    new |= {
        name: folded[name.casefold()]
        for name in present - {*others, *new}
        if folded.get(name.casefold(), "") not in ("", *new.values())
    }
    if not new:
        return source
    old = {name: own_name for own_name, name in new.items()}

    def rename(block: Block) -> Block:
        return Block(block.lines, block.cells.rename(new, strict=False))

    def rest(hint: Hint) -> Iterator[Block]:
        numeric, whole = (
            frozenset(old.get(name, name) for name in names) for names in (hint.numeric, hint.whole)
        )
        return map(rename, source.rest(Hint(numeric, whole, hint.decimal_comma)))

    labels = {new.get(name, name): labels for name, labels in source.value_labels.items()}
    return replace(source, head=rename(source.head), rest=rest, value_labels=labels)


def _table(
    scan: Scan,
    roles: Roles,
    wanted: Wanted,
    columns: list[str],
    factors: Sequence[str],
    decisions: list[Decision],
) -> Table:
    source = scan.source
    parts = [*roles.groups, roles.label, roles.weights, roles.counts, *roles.variables, *roles.supplementary]
    # A Table outlives its source, so it takes only what names a cell.
    naming = Source(
        source.name,
        Block(np.zeros(0, int), pl.DataFrame()),
        _no_rows,
        line_word=source.line_word,
        locate=source.locate,
    )
    return Table(
        name=source.name,
        files=source.files,
        line_word=source.line_word,
        place=naming.place,
        columns=tuple(columns),
        used=frozenset(filter(None, [*parts, *wanted.measured, *wanted.factors])),
        rows_read=scan.rows_read,
        chunks=scan.chunks,
        position=scan.position,
        gaps=scan.extent.gaps,
        groups=scan.groups,
        group_columns=tuple(roles.groups),
        categories=scan.categories,
        variables=tuple(roles.variables),
        supplementary=tuple(roles.supplementary),
        weights=roles.weights,
        counts=roles.counts,
        label=roles.label,
        factors=tuple(factors),
        display_names=dict(source.variable_labels),
        decimal=scan.reader.decimal,
        units={name: unit for name, unit in scan.reader.units.items() if unit},
        value_labels=dict(source.value_labels),
        decisions=tuple(decisions),
    )


def _no_rows(_: Hint) -> tuple[Block, ...]:
    return ()
