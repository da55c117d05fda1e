"""A finished scan as a TidyTable."""

from collections.abc import Sequence

from .decisions import Decision
from .roles import Roles
from .scan import Scan
from .table import TidyTable, Wanted


def assemble(
    scan: Scan,
    roles: Roles,
    wanted: Wanted,
    columns: Sequence[str],
    factors: Sequence[str],
    decisions: Sequence[Decision],
) -> TidyTable:
    source = scan.source
    parts = [*roles.groups, roles.label, roles.weights, roles.counts, *roles.variables, *roles.supplementary]
    return TidyTable(
        name=source.name,
        files=source.files,
        line_word=source.line_word,
        place=source.place,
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
