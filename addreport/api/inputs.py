"""The data of one call, which is opened and tidied again only if other options require it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..common.text import names_meant
from ..errors import InputError
from ..options import DataOptions
from ..prepare.load import Plan, layout_of, opened, paths_of
from ..read.pipes import readable_again
from ..read.source import Block, Hint, Source
from ..tidy import Kept, Store, TidyTable, Wanted, tidy

# These name a column, or are one. The first two may also list several columns.
_COLUMN_OPTIONS = ("group", "average", "id", "weights", "counts", "cluster", "serial", "block", "factor")


class Inputs:
    def __init__(self, data: Any, names: Sequence[str], options: Mapping[str, Any], files: ExitStack) -> None:
        """files closes whatever is opened."""
        self._names, self._files = names, files
        # The options without any data in them.
        self.options = dict(options)
        self._columns = _columns_given_apart(data, self.options)
        self._data = [self._lasting(path) for path in paths_of(data)] or data
        self._second = self._lasting(self.options.pop("supplementary", None))
        if self.options.get("join"):
            self.options["join"] = self._lasting(self.options["join"])
        self._source: Source | None = None
        self._layout: object = None
        self._keeps_rows = False
        self._table: tuple[DataOptions, Wanted, TidyTable] | None = None

    def second_table(self, reading: DataOptions) -> Any:
        """The table of new samples, if there is one."""
        return paths_of(self._data)[0] if self._has_sheet_of_samples(reading) else self._second

    def source(self, reading: DataOptions) -> Source:
        if not self._has_sheet_of_samples(reading):
            # A sheet of another workbook says nothing of which sheet holds the data.
            reading = replace(reading, supplementary_sheet=None)
        if self._source is None or self._layout != layout_of(reading):
            self._source = self._files.enter_context(opened(self._data, reading, self._names, self._columns))
            self._layout, self._keeps_rows = layout_of(reading), False
        return self._source

    def keep_rows(self, plans: Iterable[Plan]) -> None:
        """The next pass over the source is the last one that parses its file."""
        if self._source and not self._keeps_rows and not self._source.in_memory:
            self._source, self._keeps_rows = _with_rows_kept(self._source, plans), True

    def table(self, reading: DataOptions, wanted: Wanted, plan: Plan) -> TidyTable:
        """The last one is remembered, since most answers and variants leave every column its part."""
        if not self._table or self._table[:2] != (reading, wanted):
            self._table = None
            self._table = reading, wanted, tidy(self.source(reading), reading, wanted, plan.options)
        return self._table[2]

    def _lasting(self, data: Any) -> Any:
        is_path = isinstance(data, str | os.PathLike)
        return self._files.enter_context(readable_again(Path(data))) if is_path else data

    def _has_sheet_of_samples(self, reading: DataOptions) -> bool:
        """Whether the new samples are on a sheet of the data's own workbook."""
        if not reading.supplementary_sheet:
            return False
        own = [path.resolve() for path in paths_of(self._data)]
        if self._second is None and len(own) != 1:
            raise InputError("--supplementary-sheet needs a workbook. Name its file with --supplementary.")
        if self._second is not None and own != [path.resolve() for path in paths_of(self._second)]:
            return False
        if own and reading.supplementary_sheet.casefold() in map(str.casefold, reading.sheet or ()):
            raise InputError("--supplementary-sheet names the sheet of the data. Name that of the samples.")
        return bool(own)


@contextmanager
def inputs_of(data: Any, names: Sequence[str], options: Mapping[str, Any]) -> Iterator[Inputs]:
    with ExitStack() as files:
        yield Inputs(data, names, options, files)


def _with_rows_kept(source: Source, plans: Iterable[Plan]) -> Source:
    # 01 and 1.50 must keep their spelling where a plan takes them for names.
    names = {name for plan in plans for name in (plan.reading.group, plan.reading.id, *plan.wanted.factors)}
    parts = [part for name in filter(None, names) for part in (name, *name.split(","))]
    spelt = names_meant(parts, source.head.cells.columns)
    store, kept = Store(in_memory=False), list[Kept[Block]]()

    def rest(hint: Hint) -> Iterator[Block]:
        if kept:
            yield from (block.get() for block in kept)
        elif hint.is_preview:
            yield from source.rest(hint)
        else:
            numeric = hint.numeric - spelt
            blocks = []
            for block in source.rest(Hint(numeric, hint.whole & numeric, hint.decimal_comma)):
                blocks.append(store.keep(block, int(block.cells.estimated_size())))
                yield block
            kept.extend(blocks)

    return replace(source, rest=rest)


def _columns_given_apart(data: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Takes sequences out of the options, and leaves the names that they will go by."""
    for key in _COLUMN_OPTIONS[:2]:
        if _are_column_names(options.get(key), data):
            options[key] = ",".join(options[key]) or None
    columns = {}
    for key in _COLUMN_OPTIONS:
        if _is_column_of(data, options.get(key)):
            options[key] = options[key].name
        elif options.get(key) is not None and not isinstance(options[key], str):
            columns[f"({key})"], options[key] = options[key], f"({key})"
    return columns


def _are_column_names(given: Any, data: Any) -> bool:
    """Groups and units repeat a value, and a list of columns does not."""
    is_text = isinstance(given, list | tuple) and all(isinstance(name, str) for name in given)
    is_array = isinstance(data, np.ndarray | list | tuple) and not paths_of(data)
    return is_text and len(set(given)) == len(given) and not is_array


def _is_column_of(frame: Any, series: Any) -> bool:
    """Such a series must not also be analysed as a variable under its own name."""
    name = getattr(series, "name", None)
    return (
        isinstance(name, str) and name in getattr(frame, "columns", ()) and bool(frame[name].equals(series))
    )
