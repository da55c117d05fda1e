"""A second table, read in the columns and conventions of the first."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ..common.questions import Question, ask, by_hand, likewise
from ..common.text import match_name
from ..errors import InputError
from ..options import DataOptions
from ..read.reshape.renaming import renamed, spelt_like
from ..read.source import Source
from .cells.faults import doubt_cells
from .columns.roles import Roles, find_label, set_aside
from .decisions import about
from .first_rows import Head
from .layout.several_tables import doubt_second_table
from .records import record_skipped_rows
from .rows.added_rows import remove_proved_rows
from .scan import Scan, Scanner
from .tidy_table import TidyTable


def tidy_samples(
    source: Source,
    options: DataOptions,
    first: TidyTable,
    columns: Sequence[str],
    factors: Sequence[str],
    keeps_added_rows: bool,
) -> TidyTable:
    """New samples, with these columns of the first table and, if they have them, its groups and factors."""
    options = replace(options, drop_rows=(), keep_rows=())
    head = Head(_renamed(source, columns, first.columns), options)
    groups = first.group_columns if set(first.group_columns) <= head.columns.keys() else ()
    taken = {*columns, *groups}
    free = [name for name in head.columns if name not in taken]
    guesses = set_aside(head, free, [])
    label = first.label if first.label in head.columns else find_label(head, list(guesses), guesses)
    if options.group_from_label and label:
        groups = (label,)
    times = {name: format_ for name, format_ in first.times.items() if name in columns}
    factors = tuple(name for name in factors if name in head.columns)
    roles = Roles(groups, label, columns, frozenset(first.categories.keys() & columns), times, units=factors)
    scan = Scanner(
        head, roles, options, dict.fromkeys(factors), usual_mark=first.decimal, keeps_labelled=True
    ).run()
    scan, added_rows = (scan, []) if keeps_added_rows else remove_proved_rows(scan, options)
    ask(
        [
            *doubt_second_table(scan, takes_lines=False),
            *doubt_cells(scan, roles.numeric, options),
            *_doubt_units(scan, first),
        ]
    )
    unused = [name for name in scan.table.columns if name not in roles.used]
    # --keep-rows names the lines of the first table.
    rows = [replace(decision, undo="") for decision in (*record_skipped_rows(scan), *added_rows)]
    return replace(scan.table, decisions=(*about("unchosen", unused), *rows))


def _doubt_units(scan: Scan, first: TidyTable) -> Iterator[Question]:
    units = scan.table.units
    if names := [name for name, unit in units.items() if first.units.get(name, unit) != unit]:
        seen = f"the values are in {units[names[0]]}, and those of {first.name} in {first.units[names[0]]}"
        answers = [by_hand("convert them"), by_hand("write the unit alike", "it is the same")]
        yield Question(scan.source.column_place(names[0]), seen + likewise(names), answers)


def _renamed(source: Source, needed: Sequence[str], first_columns: Sequence[str]) -> Source:
    """The source, with the first table's spelling of the names that differ only in case."""
    own = source.head.cells.columns
    new_names = spelt_like(own, first_columns)
    present = {new_names.get(name, name) for name in own}
    for name in needed:
        if name not in present:
            other = match_name(name, own, source.name, "column")
            if other in needed or other in new_names:
                raise InputError(f'{source.name}: spell the column "{name}" as in the first table.')
            new_names[other] = name
    return renamed(source, new_names)
