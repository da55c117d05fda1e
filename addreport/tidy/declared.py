"""The columns, lines and missing codes that the options declare."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints, Mask
from ..common.text import clean, match_columns, match_name, match_names
from ..errors import InputError
from ..options import DataOptions
from ..read.source import Source
from .table import Wanted

_CODE = re.compile(r"((?P<column>.+)=)?(?P<code>-?([0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?|[Ii]nf))")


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
        if coded := _CODE.fullmatch(spelling.strip()):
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


class LineSet(Struct, frozen=True):
    flag: str
    ranges: tuple[tuple[int, float], ...]

    @classmethod
    def parse(cls, items: Sequence[str], flag: str) -> "LineSet":
        """Each item is a line, a range such as 30:32, or 30: for all from there on."""
        ranges = []
        for item in items:
            match = re.fullmatch(r"([0-9]+)(:([0-9]*))?", item.strip())
            if not match or int(match[3] or match[1]) < int(match[1]):
                raise InputError(
                    f'{flag}: "{item}" is not a line. Write 7, 30:32, or 30: for all from there on.'
                )
            last = float(match[3] or "inf") if match[2] else int(match[1])
            ranges.append((int(match[1]), last))
        return cls(flag, tuple(ranges))

    def holds(self, lines: Ints) -> Mask:
        held = np.zeros(len(lines), dtype=bool)
        for first, last in self.ranges:
            held |= (lines >= first) & (lines <= last)
        return held

    def refuse_unmatched(self, matched: Ints, source: Source) -> None:
        """In a long table, the line of a single measurement would match no individual."""
        for first, last in self.ranges:
            if not ((matched >= first) & (matched <= last)).any():
                raise InputError(
                    f"{self.flag}: with --long, it leaves out whole individuals, by their first "
                    f"{source.line_word}, and none starts on {source.line_word} {first}. To leave out one "
                    "measurement, empty its cell."
                )

    def refuse_past(self, end: int, source: Source) -> None:
        """A line that is not there was mistyped, or the file has changed since it was named."""
        if past := [line for bounds in self.ranges for line in bounds if end < line < np.inf]:
            word = source.line_word
            raise InputError(
                f"{self.flag} names {word} {past[0]:.0f}, but {source.name} has no individual after "
                f"{word} {end}. Check the number, which changes when the file is edited."
            )


def blank_out(values: Floats, columns: Sequence[str], missing: Sequence[str]) -> None:
    """Makes gaps of the numbers among --missing. COLUMN=99 holds for that column only."""
    for coded in filter(None, (_CODE.fullmatch(spelling.strip()) for spelling in missing)):
        for name, row in zip(columns, values, strict=True):
            if clean(coded["column"] or name).casefold() == name.casefold():
                row[row == float(coded["code"])] = np.nan
