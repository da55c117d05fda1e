"""From a Source to a TidyTable. What is proved is done and recorded, and every doubt is asked at once."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import structs

from ..common import limits
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Source
from .cells.faults import doubt_blank_counts, doubt_cells
from .columns.derived import doubt_added_columns
from .columns.group_names import doubt_categories
from .columns.review import doubt_columns, doubt_scales, guess_late_columns
from .columns.roles import Roles, assign_roles, doubt_group
from .decisions import Guess
from .doubts import ask
from .first_rows import Head, Kind
from .layout.long_format import doubt_long
from .layout.samples_in_columns import doubt_transposed
from .layout.several_tables import doubt_second_table, doubt_sections, doubt_side_by_side
from .records import record_columns, record_reading, record_skipped_rows
from .rows.added_rows import remove_added_rows
from .scan import Scan
from .tidy_table import TidyTable, Wanted

# Each possible cluster or block is kept for every row, so a wide table keeps only its first ones.
_MOST_FACTORS = 20


def tidy(source: Source, options: DataOptions, wanted: Wanted = Wanted()) -> TidyTable:  # noqa: B008 (frozen)
    head = Head(source, options)
    # In the wrong layout, every other question would be beside the point.
    ask(doubt_transposed(head, options))
    roles = assign_roles(head, options, wanted)
    _check_width(source, len(roles.variables), wanted.reduced)
    ask(() if options.long else doubt_long(head, roles, wanted))

    factors = _possible_factors(head, roles, wanted)
    measured = _measured(roles, wanted)
    compared = [
        name
        for name in wanted.consulted
        if head.columns[name].kind is not Kind.TEXT and name not in {*measured, *roles.qualitative}
    ]
    scan = Scan(head, roles, options, [*measured, *compared], [*factors, *wanted.consulted])
    scan.run()

    added_rows, row_doubts = remove_added_rows(scan, head, wanted)
    aside = {**roles.aside, **guess_late_columns(scan, head)}
    settled = structs.replace(roles, variables=[name for name in roles.variables if name not in aside])
    ask(
        [
            *(list(doubt_sections(scan, options)) or doubt_group(head, roles)),
            *row_doubts,
            *doubt_second_table(scan),
            *doubt_side_by_side(head, roles),
            *doubt_added_columns(head, roles, settled.variables),
            *doubt_columns(scan, head, aside),
            *doubt_scales(scan, head, wanted),
            *doubt_cells(scan, [name for name in measured if name not in aside], options),
            *doubt_blank_counts(scan, head, options),
            *doubt_categories(scan, options),
        ]
    )

    for name in roles.variables:
        if aside.get(name) == Guess("design"):
            scan.carry(name)
            factors.append(name)
    # A filter on codes such as 101 and 103b compares their text.
    for name in compared:
        if scan.strays.get(name) or name in scan.reader.doubts:
            del scan.position[name]
    roles = _with_file_weight(scan, settled)
    margins = set(_margins(head, aside))
    columns = [name for name in (*head.columns, *source.unusable) if name not in margins]
    decisions = [
        *record_columns({name: aside[name] for name in columns if name in aside}),
        *record_skipped_rows(scan),
        *added_rows,
        *record_reading(scan, head, roles, options),
    ]
    return scan.as_table(roles, wanted, columns, factors, decisions)


def _check_width(source: Source, p: int, reduced: bool) -> None:
    limit = limits.VARIABLES_WITH_COMPONENTS if reduced else limits.VARIABLES
    if p > limit:
        remedy = "Choose fewer" if reduced else "Analyse their principal components with --components K"
        raise InputError(f"{source.name} has {p} variables, and the limit is {limit}. {remedy}.")


def _measured(roles: Roles, wanted: Wanted) -> list[str]:
    """The columns in which every cell must be a number or missing."""
    names = [*roles.variables, *roles.supplementary, *wanted.measured, roles.weights, roles.counts]
    return [name for name in dict.fromkeys(names) if name and name not in roles.qualitative]


def _possible_factors(head: Head, roles: Roles, wanted: Wanted) -> list[str]:
    unanalysed = (
        column for name, column in head.columns.items() if name in roles.aside or name == roles.label
    )
    possible = (c.name for c in unanalysed if c.kind in (Kind.TEXT, Kind.WHOLE) or head.repeats(c.name))
    found = {*islice(possible, _MOST_FACTORS), *wanted.factors}
    return [name for name in head.columns if name in found]


def _with_file_weight(scan: Scan, roles: Roles) -> Roles:
    """SPSS counts a row as often as its weight says, which whole numbers allow."""
    if roles.weights and roles.has_file_weight and not (scan.values([roles.weights]) % 1 > 0).any():
        return structs.replace(roles, weights=None, counts=roles.weights)
    return roles


def _margins(head: Head, aside: Mapping[str, Guess]) -> Iterator[str]:
    """Blank columns without a name, which are no part of the table."""
    for name in head.source.unnamed & aside.keys() & head.columns.keys():
        if aside[name].reason in ("empty", "unchosen") and head.columns[name].kind is Kind.EMPTY:
            yield name
