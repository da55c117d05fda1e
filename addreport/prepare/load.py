"""Opening the data, and matching the columns that the later steps name."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..common.text import match_columns, match_name
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, validate
from ..read.formats import open_source
from ..read.in_memory import read_object
from ..read.reshape import rearrange
from ..read.source import Source
from ..tidy import Wanted, find_header, is_control
from .conditions import parse_condition
from .steps import Condition


@contextmanager
def opened(
    data: Any, options: DataOptions, names: Sequence[str], extra: Mapping[str, Any]
) -> Iterator[Source]:
    """names are those of an array's columns, and extra holds columns that were given apart."""
    if not isinstance(data, str | os.PathLike):
        yield rearrange(read_object(data, names, extra), options)
    elif extra:
        raise InputError(f"With a file, {next(iter(extra)).strip('()')} must be the name of a column.")
    else:
        with open_source(Path(data), options, find_header) as source:
            yield rearrange(source, options)


class Plan(Struct, frozen=True):
    """What the user asked for, with every column spelt as in the file."""

    reading: DataOptions
    options: PreparingOptions
    design: AnalysisOptions
    where: tuple[Condition, ...]
    average: str | None
    adjust: tuple[str, ...]
    cluster: str | None
    block: str | None
    counts: str | None

    @property
    def wanted(self) -> Wanted:
        named = [*self.options.exclude, *(value for condition in self.where for value in condition.values)]
        return Wanted(
            consulted=tuple(dict.fromkeys(condition.column for condition in self.where)),
            measured=self.adjust,
            factors=tuple(dict.fromkeys(filter(None, [self.average, self.cluster, self.block]))),
            counts=self.counts,
            reduced=self.design.components is not None,
            controls=frozenset(name.strip().lower() for name in named if is_control(name)),
        )


def make_plan(source: Source, given: Mapping[str, Any]) -> Plan:
    reading, options = validate(DataOptions, given), validate(PreparingOptions, given)
    design = validate(AnalysisOptions, given)
    columns = source.head.cells.columns

    def one(name: str | None, option: str) -> str | None:
        return None if name is None else match_name(name, columns, f"{source.name}, {option}", "column")

    return Plan(
        reading,
        options,
        design,
        where=tuple(parse_condition(text, columns, source.name) for text in options.where),
        average=one(options.average, "--average"),
        adjust=tuple(match_columns(design.adjust, columns, f"{source.name}, --adjust")),
        cluster=one(design.cluster, "--cluster"),
        block=one(design.block, "--block"),
        counts=one(design.counts, "--counts"),
    )
