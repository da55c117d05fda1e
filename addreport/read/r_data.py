"""R's .rds and .RData files, through the optional package rdata.

Its own conversion to pandas drops labels and turns dates into numbers, so the parsed objects are read here.
"""

import dataclasses
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from ..common.questions import stop
from ..errors import InputError
from .cell_text import name_columns
from .in_memory import read_columns
from .sheet_choice import SheetChoice
from .source import Source
from .typed import with_categories, with_labels

# A node of rdata's parse tree.
RObject = Any


def read_r_data(path: Path, encoding: str | None, choice: SheetChoice) -> dict[str, Source]:
    name = path.name
    try:
        import rdata
    except ImportError:
        raise InputError(
            f"{name} is an R data file, which needs the extra r. Install addreport[r], or export the "
            "table from R with write.csv."
        ) from None
    try:
        parsed = rdata.parser.parse_data(path.read_bytes(), extension=path.suffix.lower())
    except Exception as error:  # rdata has no exception of its own
        raise InputError(
            f"{name} does not open as R data ({error}). Save the data frame alone, or use write.csv."
        ) from None
    walker = _Walker(encoding or parsed.extra.encoding or "utf-8")
    # An .RData file holds named objects, and an .rds file a single one.
    objects = walker.pairs(parsed.object) or {"": parsed.object}
    frames = {
        key: frame for name_in_r, node in objects.items() for key, frame in walker.frames(name_in_r, node)
    }
    if not frames:
        raise InputError(f"{name} holds no data frame. Convert the table with as.data.frame, and save it.")
    chosen = choice.candidates(list(frames), "data frame")
    if len(chosen) > 1 and not choice.asked:
        are_pieces = len({frozenset(walker.attribute(frames[key], "names")) for key in chosen}) == 1
        raise stop([choice.question(name, chosen, "data frame", are_pieces=are_pieces)])
    sources = {
        key: walker.source(f"{name} ({key})" if len(frames) > 1 else name, frames[key]) for key in chosen
    }
    sheets = {key: key in sources for key in frames}
    return {
        key: replace(source, files=(path,), origin="file", sheets=sheets) for key, source in sources.items()
    }


class _Walker:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding

    def frames(self, name: str, node: RObject) -> Iterator[tuple[str, RObject]]:
        """The object if it is a data frame, or else those in its lists, named as in study$plots."""
        if "data.frame" in self.attribute(node, "class"):
            yield name, node
        elif node.info.type.name == "VEC":
            names = self.attribute(node, "names")
            for k, member in enumerate(node.value):
                own = names[k] if names and names[k] and names.count(names[k]) == 1 else str(k + 1)
                yield from self.frames(f"{name}${own}" if name else own, member)

    def source(self, name: str, frame: RObject) -> Source:
        row_names = self.attribute(frame, "row.names")
        has_row_names = any(isinstance(cell, str) and cell != str(i) for i, cell in enumerate(row_names, 1))
        rows = abs(row_names[1]) if row_names[:1] == [None] else len(row_names)
        written = self.attribute(frame, "names")
        columns: list[tuple[str, Any]] = [("", row_names)] if has_row_names else []
        columns += [
            (key or "", self._cells(node, rows)) for key, node in zip(written, frame.value, strict=True)
        ]
        source = read_columns(name, columns)
        names = name_columns([key for key, _ in columns])[int(has_row_names) :]
        variable_labels, value_labels = {}, {}
        for column, node in zip(names, frame.value, strict=True):
            if levels := [level for level in self.attribute(node, "levels") if level is not None]:
                ordered = "ordered" in self.attribute(node, "class")
                source = with_categories(source, column, levels, ordered=ordered)
            # The attributes that the package haven gives to what it imports.
            variable_labels[column] = " ".join(map(str, self.attribute(node, "label")))
            if labels := self.pairs(node.attributes).get("labels"):
                pairs = zip(self._values(labels).tolist(), self.attribute(labels, "names"), strict=False)
                value_labels[column] = {code: label for code, label in pairs if code is not None}
        return with_labels(source, variable_labels, value_labels)

    def pairs(self, node: RObject) -> dict[str, RObject]:
        """The named members of a pair list."""
        members = {}
        while node is not None and node.info.type.name == "LIST":
            members[self._convert(node.tag)], node = node.value
        return members

    def attribute(self, node: RObject, name: str) -> list[Any]:
        found = self.pairs(node.attributes).get(name)
        return [] if found is None else list(self._values(found).tolist())

    def _cells(self, node: RObject, rows: int) -> Any:
        classes = self.attribute(node, "class")
        if node.info.type.name not in ("LGL", "INT", "REAL", "STR") or len(node.value) != rows:
            return pl.Series([None] * rows, dtype=pl.List(pl.Null))
        if "difftime" in classes:
            return pl.Series([None] * rows, dtype=pl.Duration)
        values = self._values(node)
        if node.info.type.name == "STR":
            return values
        if "integer64" in classes:
            # The bits of whole numbers, kept in the place of reals.
            return np.ma.masked_equal(np.asarray(values, float).view(np.int64), np.iinfo(np.int64).min)
        cells = pl.Series(values.tolist(), dtype=pl.Boolean if node.info.type.name == "LGL" else pl.Float64)
        if "factor" in classes:
            return pl.Series(self.attribute(node, "levels"), dtype=pl.String).gather(cells.cast(pl.Int32) - 1)
        if "Date" in classes:
            return pl.from_epoch(cells.cast(pl.Int64, strict=False), "d")
        if "POSIXct" in classes:
            zone = next(iter(self.attribute(node, "tzone")), None)
            return _on_the_clock(pl.from_epoch(cells.cast(pl.Int64, strict=False), "s"), zone or "UTC")
        # The missing values of SPSS, where haven was asked to keep them.
        for code in self.attribute(node, "na_values"):
            cells = cells.replace(code, None)
        if ends := self.attribute(node, "na_range"):
            cells = cells.set(cells.is_between(*ends), None)
        return cells

    def _values(self, node: RObject) -> Any:
        """A vector as a flat array, whatever its class."""
        return np.ma.atleast_1d(self._convert(dataclasses.replace(node, attributes=None)))

    def _convert(self, node: RObject) -> Any:
        from rdata.conversion import convert

        return convert(node, {}, default_encoding=self._encoding)


def _on_the_clock(moments: pl.Series, zone: str) -> pl.Series:
    """As R prints them. Like R, it takes a zone that it does not know for UTC."""
    with suppress(pl.exceptions.ComputeError):
        return moments.dt.replace_time_zone("UTC").dt.convert_time_zone(zone).dt.replace_time_zone(None)
    return moments
