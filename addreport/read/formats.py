"""Choosing the reader for a path."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ..errors import InputError
from ..options import DataOptions
from .delimited import read_delimited
from .file_types import identify
from .four_files import companions, read_four_files
from .sheet_choice import sheet_option
from .source import Source
from .top_rows import HeaderFinder, first_full_row

STANDARD_INPUT = "-"


@contextmanager
def open_source(path: Path, options: DataOptions, find_header: HeaderFinder) -> Iterator[Source]:
    if options.transpose:
        find_header = first_full_row
    piped = str(path) == STANDARD_INPUT
    if not piped and (path.is_dir() or not path.exists()):
        raise InputError(f"{path} is not a file. Check its name and the current folder.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if not piped and path.is_file():
            yield _read(path, path.name, options, find_header, scratch)
            return
        # A pipe can be read only once.
        with (scratch / "data").open("wb") as copy, sys.stdin.buffer if piped else path.open("rb") as stream:
            shutil.copyfileobj(stream, copy)
        yield replace(_read(scratch / "data", "standard input", options, find_header, scratch), files=())


def _read(path: Path, name: str, options: DataOptions, find_header: HeaderFinder, scratch: Path) -> Source:
    """Each reader is imported only when it is needed, to keep the start of a run short."""
    format_ = identify(path, name)
    match format_:
        case "xlsx" | "xlsb" | "xls" | "ods":
            from .workbook import read_workbook

            return read_workbook(path, name, format_, options, find_header)
        case "r":
            from .r_data import read_r_data

            return read_r_data(path, name, options)
        case _ if options.sheet:
            raise InputError(f"{sheet_option(options)}: {name} is not a workbook. Leave the option out.")
        case "parquet":
            from .parquet import read_parquet

            return read_parquet(path, name)
        case "sav" | "por" | "dta" | "sas7bdat" | "xpt":
            from .labelled import read_labelled

            return read_labelled(path, name, format_, options.encoding)
        case "arff":
            from .arff import read_arff

            return read_arff(path, name, options.encoding, scratch)
        case _ if beside := companions(path):
            return read_four_files(path, beside, options.encoding, scratch)
        case _:
            return read_delimited(path, name, options, find_header, scratch)
