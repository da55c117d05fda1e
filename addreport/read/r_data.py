"""R's .rds and .RData files, through the optional package rdata.

Its own conversion to pandas drops labels and turns dates into numbers, so the parsed objects are read here.
"""

import dataclasses
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from ..errors import InputError, listing
from ..options import DataOptions
from .cell_text import name_columns
from .in_memory import read_columns
from .sheet_choice import candidate_sheets
from .source import Source
from .typed import with_categories, with_labels

# A node of rdata's parse tree.
RObject = Any


def read_r_data(path: Path, name: str, options: DataOptions) -> Source:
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
    walker = _Walker(options.encoding or parsed.extra.encoding or "utf-8")
    # An .RData file holds named objects, and an .rds file a single one.
    objects = walker.pairs(parsed.object) or {path.stem: parsed.object}
    frames = [key for key, node in objects.items() if "data.frame" in walker.attribute(node, "class")]
    if not frames:
        raise InputError(f"{name} holds no data frame. Convert the table with as.data.frame, and save it.")
    chosen, *others = candidate_sheets(frames, options, "data frame")
    if others:
        raise InputError(f"{name} holds the data frames {listing([chosen, *others])}. Choose with --sheet.")
    source = walker.source(f"{name} ({chosen})" if len(frames) > 1 else name, objects[chosen])
    return replace(source, files=(path,), origin="file", sheet=chosen)


class _Walker:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding

    def source(self, name: str, frame: RObject) -> Source:
        row_names = self.attribute(frame, "row.names")
        has_row_names = any(isinstance(cell, str) and not cell.isdecimal() for cell in row_names)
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
        if "Date" in classes or "POSIXct" in classes:
            return pl.from_epoch(cells.cast(pl.Int64, strict=False), "d" if "Date" in classes else "s")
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
