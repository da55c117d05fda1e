"""From a Source to a Table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ..common import limits
from ..common.arrays import Mask
from ..common.text import match_columns, match_name
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Hint, Source
from .bookkeeping import counts_rows, summary_rows
from .columns import Kind, column_kinds
from .decisions import Decision, about
from .model import Chunk, Table, Wanted
from .roles import Roles, assign_roles, find_label
from .spellings import as_text
from .store import Kept
from .table import Table as Scan
from .table import read_table


def tidy(source: Source, options: DataOptions, wanted: Wanted = Wanted()) -> Table:  # noqa: B008
    if not source.head.cells.height:
        raise InputError(f"{source.name} has no rows of data. It needs a row for each individual.")
    columns = source.head.cells.columns
    dropped = match_columns(options.drop, columns, "--drop")
    named = [*wanted.measured, *wanted.factors, *filter(None, [wanted.counts])]
    chosen = tuple(match_columns(options.variables, columns, "--variables"))
    roles = assign_roles(source, structs.replace(options, variables=chosen, drop=(*dropped, *named)))
    limit = limits.VARIABLES_WITH_COMPONENTS if wanted.reduced else limits.VARIABLES
    if (p := len(roles.variables)) > limit:
        remedy = (
            "Choose fewer" if wanted.reduced else "Analyse their principal components with --components K"
        )
        raise InputError(f"{source.name} has {p} variables, and the limit is {limit}. {remedy}.")
    texts = {name for name in wanted.measured if roles.kinds[name] is Kind.TEXT}
    extra = [
        n for n in (*wanted.measured, *wanted.consulted, wanted.counts) if n and n not in roles.variables
    ]
    extra = [name for name in extra if roles.kinds[name] is not Kind.TEXT and name != roles.group]
    more = replace(roles, supplementary=[*roles.supplementary, *extra], qualitative=roles.qualitative | texts)
    scan = read_table(source, more, options)
    assert scan.groups
    for column in (scan.groups, *scan.categories.values()):
        column.check_case()
    numeric = [name for name in roles.variables if name not in roles.qualitative]
    summaries = summary_rows(scan, [scan.position[name] for name in numeric])
    kept = [~rows for rows in summaries]
    blank = [name for name in roles.variables if scan.gaps[scan.position[name]] == scan.rows]
    counters = [
        name
        for name in ([] if roles.chosen or len(numeric) > limits.VARIABLES else numeric)
        if roles.kinds[name] is Kind.INTEGER and counts_rows(scan, scan.position[name], kept)
    ]
    lines = [int(n) for chunk, rows in zip(scan.chunks, summaries, strict=True) for n in chunk.lines[rows]]
    decisions = [
        *about("dropped", [name for name in dropped if name not in named]),
        *about("text", [*roles.unused_text, *scan.late_text]),
        *about("empty", [name for name in blank if name not in scan.late_text]),
        *about("counter", [n for n in (*roles.identifiers, *counters) if n != roles.label]),
        *about(
            "respelt", sorted(" = ".join(sorted(seen)) for seen in scan.groups.spellings if len(seen) > 1)
        ),
    ]
    for rows, reason in ((scan.skipped_lines, "note"), (lines, "summary")):
        if rows:
            decisions.append(Decision(reason, (), len(rows), tuple(rows[:20])))  # type: ignore[arg-type]
    roles = replace(roles, variables=[name for name in roles.variables if name not in {*blank, *counters}])
    return _table(source, roles, wanted, scan, kept, decisions)


def tidy_samples(source: Source, options: DataOptions, first: Table, columns: Sequence[str]) -> Table:
    kinds = column_kinds(source, options)
    own = {match_name(name, list(kinds), source.name, "column"): name for name in columns}
    assert first.groups
    group = first.groups.column if first.groups.column in kinds else None
    label = find_label(source, [name for name in kinds if name not in own and name != group], kinds)
    roles = Roles(group, label, list(own), frozenset(n for n in own if own[n] in first.categories), kinds)
    scan = read_table(source, roles, options)
    table = _table(source, roles, Wanted(), scan, [np.ones(len(c.lines), bool) for c in scan.chunks], [])
    return replace(
        table,
        position={own[name]: j for name, j in table.position.items()},
        categories={own[name]: column for name, column in table.categories.items()},
    )


def _table(
    source: Source, roles: Roles, wanted: Wanted, scan: Scan, kept: list[Mask], decisions: list[Decision]
) -> Table:
    columns = source.head.cells.columns
    parts = [roles.group, roles.label, roles.weights, wanted.counts, *roles.variables, *roles.supplementary]
    used = frozenset(filter(None, [*parts, *wanted.measured, *wanted.factors]))
    told = {name for decision in decisions for name in decision.names}
    decisions += about("unchosen", [name for name in columns if name not in used | told])
    factors = [
        n for n in columns if n not in scan.position and n != roles.group and roles.kinds[n] != Kind.REAL
    ]
    chunks = []
    for block, old, rows in zip(source.blocks(Hint()), scan.chunks, kept, strict=False):
        here = np.isin(block.lines, old.lines[rows])
        names = [*factors, *wanted.factors, *wanted.consulted]
        others = {name: Kept(as_text(block.cells[name]).filter(here), None) for name in names}
        labels = Kept(old.labels.get().filter(rows), None) if old.labels else None
        values = old.values if rows.all() else Kept(old.values.get()[:, rows], None)
        chunks.append(Chunk(old.lines[rows], old.groups[rows], values, labels, None, others))
    return Table(
        source.name, source.files, source.line_word, source.place, tuple(columns), used,
        scan.rows + len(scan.skipped_lines), chunks, scan.position, scan.gaps, scan.groups, scan.categories,
        tuple(roles.variables), tuple(roles.supplementary), roles.weights, wanted.counts, roles.label,
        tuple(factors), {}, None, tuple(decisions),
    )  # fmt: skip
