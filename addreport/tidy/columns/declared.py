"""The parts that the options give to columns."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from ...common.text import match_columns, match_name, match_names
from ...errors import InputError
from ...options import DataOptions
from ...read.source import Source
from ..cells.missing import MISSING_CODE
from ..tidy_table import Wanted


class NamedParts(Struct, frozen=True):
    groups: list[str]
    label: str | None
    weights: str | None
    supplementary: list[str]
    # Those of --variables and then of --keep. Without --variables, also those of --qualitative.
    variables: list[str]
    kept: list[str]
    qualitative: list[str]
    dropped: list[str]
    everything: frozenset[str]


def name_parts(source: Source, options: DataOptions, wanted: Wanted) -> NamedParts:
    columns = [*source.head.cells.columns, *source.unusable]

    def one(name: str | None, flag: str) -> str | None:
        return name and match_name(name, columns, f"{source.name}, {flag}", "column")

    def several(names: Sequence[str], flag: str) -> list[str]:
        return match_columns(names, columns, f"{source.name}, {flag}")

    groups = _group_columns(options.group or source.group, columns, f"{source.name}, --group")
    label, weights = one(options.id or source.label, "--id"), one(options.weights, "--weights")
    supplementary = several(options.supplementary_variables, "--supplementary-variables")
    dropped, kept = several(options.drop, "--drop"), several(options.keep, "--keep")
    qualitative = several(options.qualitative, "--qualitative")
    for spelling in options.missing:
        if coded := MISSING_CODE.fullmatch(spelling.strip()):
            one(coded["column"], "--missing")
    parts = [name for name in (*groups, weights, wanted.counts, *supplementary) if name]
    not_variables = {*dropped, *wanted.measured, *wanted.factors, wanted.counts}
    # A range may run over columns that have another part.
    if any(":" in name for name in options.variables):
        not_variables |= {*parts, label, *source.unusable}
    without_part = [] if options.variables else [name for name in qualitative if name not in {*parts, label}]
    chosen = dict.fromkeys([*several(options.variables, "--variables"), *kept, *without_part])
    variables = [name for name in chosen if name not in not_variables]
    for name, count in Counter([*parts, *variables]).items():
        if count > 1:
            raise InputError(f'{source.name}: the options give column "{name}" two parts. Give it one.')
    used = frozenset(filter(None, [*parts, label, *variables, *wanted.measured, *wanted.factors]))
    for name in sorted(used & source.unusable.keys()):
        raise InputError(
            f'{source.name}: column "{name}" holds {source.unusable[name]} values. '
            "Give it one number or text for each individual."
        )
    dropped = [name for name in dropped if name not in used]
    everything = used.union(dropped)
    return NamedParts(
        groups, label, weights, supplementary, variables, kept, qualitative, dropped, everything
    )


def _group_columns(option: str | None, columns: list[str], origin: str) -> list[str]:
    """A column that is really called "A,B" wins."""
    if option is None:
        return []
    is_one = option.strip().casefold() in {column.casefold() for column in columns}
    return match_names([option] if is_one else option.split(","), columns, origin, "column")
