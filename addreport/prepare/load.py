"""Opening the data, and matching the columns that the later steps name."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ..common.text import match_columns, match_name, match_names
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, validate
from ..read.formats import open_source, open_sources
from ..read.in_memory import read_object
from ..read.reshape import rearrange
from ..read.reshape.joining import join
from ..read.source import Source
from ..tidy import TidyTable, Wanted, find_header, is_control
from .conditions import parse_condition
from .record import Condition


@contextmanager
def opened(
    data: Any, options: DataOptions, names: Sequence[str], extra: Mapping[str, Any]
) -> Iterator[Source]:
    """names are those of an array's columns, and extra holds columns that were given apart."""
    paths = paths_of(data)
    if paths and extra:
        raise InputError(f"With a file, {next(iter(extra)).strip('()')} must be the name of a column.")
    with ExitStack() as files:
        if paths:
            source = files.enter_context(open_sources(paths, options, find_header))
        else:
            source = rearrange(read_object(data, names, extra), options)
        if options.join or options.join_sheet:
            source = join(source, files.enter_context(opened_to_join(options, paths)), options.drop)
        yield source


def opened_to_join(options: DataOptions, paths: Sequence[Path]) -> AbstractContextManager[Source]:
    """How cells are spelt carries over from the data, and where they stand does not."""
    plain = replace(options, header=None, separator=None, transpose=False, long=())
    return open_source(_file_to_join(options, paths), plain, find_header, "join_sheet")


def layout_of(options: DataOptions) -> tuple[object, ...]:
    """What must change for the data to be worth opening again."""
    sheets = options.sheet, options.supplementary_sheet, options.join, options.join_sheet
    cells = options.encoding, options.separator, options.header, options.transpose, options.long
    # These say which rows are brought together.
    keys = (
        (options.group, options.id, options.drop)
        if options.long or options.join or options.join_sheet
        else ()
    )
    return *sheets, *cells, *keys


@contextmanager
def opened_samples(data: Any, options: DataOptions, names: Sequence[str]) -> Iterator[Source]:
    """New samples are one table, on --supplementary-sheet, and nothing is joined to them."""
    if isinstance(data, str | os.PathLike):
        with open_source(Path(data), options, find_header, "supplementary_sheet") as source:
            yield source
    else:
        yield rearrange(read_object(data, names, {}), options)


def paths_of(data: Any) -> list[Path]:
    """Empty for a table in memory."""
    items = data if isinstance(data, list | tuple) else [data]
    return (
        [Path(item) for item in items] if all(isinstance(item, str | os.PathLike) for item in items) else []
    )


def _file_to_join(options: DataOptions, paths: Sequence[Path]) -> Path:
    if options.join:
        return Path(options.join)
    if len(paths) != 1 or not paths[0].is_file():
        raise InputError("--join-sheet needs a workbook. Name its file with --join.")
    return paths[0]


class Plan(Struct, frozen=True):
    """What the user asked for, with every column spelt as in the file."""

    reading: DataOptions
    options: PreparingOptions
    design: AnalysisOptions
    where: tuple[Condition, ...]
    averaged_by: tuple[str, ...]
    adjust: tuple[str, ...]
    cluster: str | None
    serial: str | None
    block: str | None
    factor: str | None
    counts: str | None

    @property
    def average(self) -> str | None:
        """The name of the units that are averaged, such as well × season."""
        return " × ".join(self.averaged_by) or None

    def can_fill(self, column: str, table: TidyTable) -> bool:
        """A row with a substitute for its covariate would be left unadjusted."""
        return column not in table.categories and column not in self.adjust

    @property
    def imputes(self) -> bool:
        return self.options.impute == "median"

    @property
    def reduces(self) -> bool:
        """Whether the author has provided for more variables than the rows support."""
        return bool(self.design.components or self.design.select or self.design.shrink)

    @property
    def ties(self) -> dict[str, str]:
        """The columns that tie rows together, by their flags."""
        named = {
            "--cluster": self.cluster,
            "--serial": self.serial,
            "--block": self.block,
            "--factor": self.factor,
        }
        return {flag: column for flag, column in named.items() if column}

    @property
    def wanted(self) -> Wanted:
        named = [*self.options.exclude, *(value for condition in self.where for value in condition.values)]
        return Wanted(
            consulted=tuple(dict.fromkeys(condition.column for condition in self.where)),
            measured=self.adjust,
            factors=tuple(dict.fromkeys([*self.averaged_by, *self.ties.values()])),
            counts=self.counts,
            controls=frozenset(name.strip().lower() for name in named if is_control(name)),
        )


def make_plan(source: Source, given: Mapping[str, Any]) -> Plan:
    reading, options = validate(DataOptions, given), validate(PreparingOptions, given)
    design = validate(AnalysisOptions, given)
    columns = source.head.cells.columns
    averaged = [piece for name in options.average or () for piece in name.split(",")]

    def one(name: str | None, option: str) -> str | None:
        return None if name is None else match_name(name, columns, f"{source.name}, {option}", "column")

    return Plan(
        reading,
        options,
        design,
        where=tuple(parse_condition(text, columns, source.name) for text in options.where),
        averaged_by=tuple(match_names(averaged, columns, f"{source.name}, --average", "column")),
        adjust=tuple(match_columns(design.adjust, columns, f"{source.name}, --adjust")),
        cluster=one(design.cluster, "--cluster"),
        serial=one(design.serial, "--serial"),
        block=one(design.block, "--block"),
        factor=one(design.factor, "--factor"),
        counts=one(design.counts, "--counts"),
    )
