"""The files of SPSS, Stata and SAS, which label their variables and codes."""

import re
import struct
from pathlib import Path

import polars as pl
import pyreadstat
from msgspec.structs import replace

from ..errors import InputError
from .cell_text import name_columns
from .source import Source
from .typed import frame_source, with_labels

_READERS = {
    "sav": pyreadstat.read_sav,
    "por": pyreadstat.read_por,
    "dta": pyreadstat.read_dta,
    "sas7bdat": pyreadstat.read_sas7bdat,
    "xpt": pyreadstat.read_xport,
}
# SPSS gives this name to the variable that Select Cases makes.
_FILTER = "filter_$"


def read_labelled(path: Path, format_: str, encoding: str | None) -> Source:
    name = path.name
    more = {"encoding": encoding} if encoding and format_ != "por" else {}
    try:
        frame, meta = _READERS[format_](str(path), output_format="polars", **more)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        raise InputError(
            f"{name} does not open ({error}). Save it again or export it as CSV; if its text is at fault, "
            "give --encoding."
        ) from None
    # Stata keeps 1.4 in single precision, as 1.39999998, which --where "x >= 1.4" would leave out.
    singles = [column for column, kind in meta.readstat_variable_types.items() if kind == "float"]
    frame = frame.with_columns(pl.col(singles).cast(pl.Float32).cast(pl.String).cast(pl.Float64))
    names = name_columns(frame.columns)
    renamed = dict(zip(frame.columns, names, strict=True))
    source = with_labels(
        frame_source(name, frame),
        dict(zip(names, meta.column_labels, strict=True)),
        {renamed[column]: labels for column, labels in meta.variable_value_labels.items()},
    )
    weight = _weight_column(path, meta.original_variable_types) if format_ == "sav" else None
    return replace(
        source,
        files=(path,),
        levels={
            renamed[column]: level for column, level in meta.variable_measure.items() if level != "unknown"
        },
        weight_column=renamed.get(weight or ""),
        filter_column=next((column for column in names if column.lower() == _FILTER), None),
    )


def _weight_column(path: Path, formats: dict[str, str | None]) -> str | None:
    """The header of a .sav gives the weight's place in a case, from 1, in cells of 8 bytes."""
    with path.open("rb") as file:
        header = file.read(80)
    # The layout code, 2 or 3, shows the order of the bytes.
    byte_order = "<" if header[64] else ">"
    (weight_index,) = struct.unpack_from(f"{byte_order}i", header, 76)
    index = 1
    for column, format_ in formats.items():
        if index == weight_index:
            return column
        text = re.fullmatch("A([0-9]+)", format_ or "")
        index += _cells_taken(int(text[1])) if text else 1
    return None


def _cells_taken(width: int) -> int:
    """Text longer than 255 bytes is stored in segments of 252, each of which takes 32 cells."""
    full_segments = (width - 1) // 252 if width > 255 else 0
    return 32 * full_segments + -(-(width - 252 * full_segments) // 8)
