"""From a Source to a TidyTable. What is proved is done and recorded, and every doubt is asked at once."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from ..common import limits
from ..common.questions import Question, ask
from ..errors import InputError
from ..options import DataOptions, PreparingOptions
from ..read.source import Source
from .cells.faults import doubt_blank_counts, doubt_cells
from .columns.derived import doubt_added_columns
from .columns.group_column import doubt_group
from .columns.group_names import doubt_categories
from .columns.review import doubt_columns, doubt_scales, review_roles
from .columns.roles import Roles, assign_roles, set_aside
from .decisions import Guess
from .first_rows import Head, Kind
from .layout.long_format import doubt_long
from .layout.samples_in_columns import doubt_transposed
from .layout.several_tables import (
    doubt_lacking_columns,
    doubt_second_table,
    doubt_sections,
    doubt_side_by_side,
)
from .records import record_columns, record_reading, record_skipped_rows
from .rows.added_rows import remove_added_rows
from .rows.unit_rows import doubt_unit_rows
from .scan import Scan, Scanner
from .tidy_table import TidyTable, Wanted

# Each possible cluster or block is kept for every row, so a wide table keeps only its first ones.
_MOST_FACTORS = 20


def tidy(source: Source, options: DataOptions, wanted: Wanted, steps: PreparingOptions) -> TidyTable:
    """The steps that will follow change nothing in the table, but they answer some questions."""
    head = Head(source, options)
    # In the wrong layout, every other question would be beside the point.
    ask(doubt_transposed(head, options))
    roles = assign_roles(head, options, wanted)
    _check_width(source, len(roles.variables))
    ask(() if options.long else doubt_long(head, roles, wanted))

    scan = Scanner(head, roles, options, _possible_factors(head, roles), consulted=wanted.consulted).run()
    scan, added_rows, row_doubts = remove_added_rows(scan, options, wanted)
    roles = review_roles(scan)
    questions = [
        *_doubt_groups(scan, options),
        *row_doubts,
        *doubt_second_table(scan),
        *doubt_unit_rows(scan.unit_rows, source, roles.numeric),
        *doubt_side_by_side(head, scan.roles),
        *doubt_lacking_columns(source, roles),
        *doubt_added_columns(head, scan.roles, roles.variables),
        *doubt_columns(scan, roles),
        *doubt_scales(scan),
        *doubt_cells(scan, roles.numeric, options),
        *doubt_blank_counts(scan, options),
        *doubt_categories(scan, options, wanted, steps),
    ]
    ask(questions)

    table = _with_roles(scan, roles)
    decisions = (
        *record_columns({name: roles.aside[name] for name in table.columns if name in roles.aside}),
        *record_skipped_rows(scan),
        *added_rows,
        *record_reading(scan, roles, options),
    )
    return replace(table, decisions=decisions)


def _doubt_groups(scan: Scan, options: DataOptions) -> list[Question]:
    if headings := list(doubt_sections(scan, options)):
        return headings
    return [] if scan.roles.groups else [doubt_group(scan.head, scan.roles.rivals, scan.roles.label)]


def _check_width(source: Source, p: int) -> None:
    if p > (limit := limits.VARIABLES_WITH_COMPONENTS):
        raise InputError(f"{source.name} has {p} variables, and the limit is {limit}. Choose fewer.")


def _possible_factors(head: Head, roles: Roles) -> dict[str, Guess | None]:
    unanalysed = (
        column for name, column in head.columns.items() if name in roles.aside or name == roles.label
    )
    possible = (c.name for c in unanalysed if c.kind in (Kind.TEXT, Kind.WHOLE) or head.repeats(c.name))
    found = {*islice(possible, _MOST_FACTORS), *roles.units}
    names = [name for name in head.columns if name in found]
    # An option that leaves a column out does not say what it holds.
    guesses = set_aside(head, names, list(roles.groups))
    return {name: guesses.get(name) for name in names}


def _with_roles(scan: Scan, roles: Roles) -> TidyTable:
    """The table under the roles that the review left."""
    table = scan.table
    for name in table.variables:
        if roles.aside.get(name) == Guess("design"):
            table = table.with_factor(name, roles.aside[name])
    # A filter on codes such as 101 and 103b compares their text.
    unread = {name for name in table.position if scan.strays.get(name) or name in scan.doubtful_marks}
    margins = set(_margins(scan.head, roles.aside))
    return replace(
        table,
        columns=tuple(name for name in table.columns if name not in margins),
        used=roles.used,
        position={name: j for name, j in table.position.items() if name not in unread},
        variables=tuple(roles.variables),
        weights=roles.weights,
        counts=roles.counts,
    )


def _margins(head: Head, aside: Mapping[str, Guess]) -> Iterator[str]:
    """Blank columns without a name, which are no part of the table."""
    for name in head.source.unnamed & aside.keys() & head.columns.keys():
        if aside[name].reason in ("empty", "unchosen") and head.columns[name].kind is Kind.EMPTY:
            yield name
