"""Choosing the reader for a path."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ..errors import InputError
from ..options import DataOptions
from .cells import HeaderFinder
from .delimited import read_delimited
from .four_files import companions, read_four_files
from .frames import read_labelled, read_parquet
from .source import Source

STANDARD_INPUT = "-"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_source(
    path: Path, options: DataOptions, find_header: HeaderFinder | None = None
) -> Iterator[Source]:
    if find_header is None:
        # Until every caller passes it.
        find_header = import_module("addreport.tidy.header").find_header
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
    with path.open("rb") as file:
        signature = file.read(4)
    if signature in _WORKBOOK_SIGNATURES:
        from .workbook import read_workbook

        return read_workbook(path, name, options, find_header)
    if options.sheet:
        raise InputError(f"--sheet: {name} is not a workbook. Leave the option out.")
    if signature == b"PAR1":
        return read_parquet(path, name, options)
    if signature in (b"$FL2", b"$FL3") or path.suffix.lower() == ".dta":
        return read_labelled(path, name, options)
    if beside := companions(path):
        return read_four_files(path, beside)
    return read_delimited(path, name, options, find_header, scratch)
