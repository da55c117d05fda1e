"""Choosing the reader for a path."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from ..errors import InputError
from ..options import DataOptions
from ..options.declaring import flag_of
from .delimited import read_delimited
from .file_types import identify
from .four_files import companions, read_four_files
from .pipes import is_copy_of_pipe, readable_again
from .reshape import rearrange
from .reshape.stacking import stack
from .sheet_choice import SheetChoice, SheetOption
from .source import Source
from .top_rows import HeaderFinder, first_full_row

# The name of a stack lists so many of its tables.
_MOST_NAMED = 4


@contextmanager
def open_source(
    path: Path, options: DataOptions, find_header: HeaderFinder, sheet_option: SheetOption = "sheet"
) -> Iterator[Source]:
    """The file's table with a row for each individual, or the stack of the sheets that were asked for."""
    if options.transpose:
        find_header = first_full_row
    with readable_again(path) as file, tempfile.TemporaryDirectory() as scratch:
        if not file.is_file():
            raise InputError(f"{path} is not a file. Check its name and the current folder.")
        choice = SheetChoice.of(options, sheet_option)
        tables = _read(file, options, find_header, choice, Path(scratch))
        tables = {sheet: rearrange(table, options) for sheet, table in tables.items()}
        source, *others = tables.values()
        if others:
            source = stack(tables, "sheet", f"{file.name} ({_few_of(list(tables))})")
        yield replace(source, files=()) if is_copy_of_pipe(file) else source


@contextmanager
def open_sources(paths: Sequence[Path], options: DataOptions, find_header: HeaderFinder) -> Iterator[Source]:
    """One file, or the stack of several."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("A file is given twice, which would double its rows. Give each once.")
    with ExitStack() as files:
        sources = [files.enter_context(open_source(path, options, find_header)) for path in paths]
        if len(sources) == 1:
            yield sources[0]
            return
        titles = [path.stem for path in paths]
        if len(set(titles)) < len(titles):
            titles = from_common_folder(paths)
        yield stack(dict(zip(titles, sources, strict=True)), "file", _few_of([path.name for path in paths]))


def from_common_folder(paths: Sequence[Path]) -> list[str]:
    """Names that tell these files apart, and are the same wherever the project stands."""
    whole = [Path(os.path.normpath(path.absolute())).parts for path in paths]
    levels = zip(*(parts[:-1] for parts in whole), strict=False)
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    # Files on two drives of Windows share no folder.
    return ["/".join(parts[shared:]).replace(":\\", "", not shared) for parts in whole]


def _few_of(names: list[str]) -> str:
    return ", ".join(names) if len(names) <= _MOST_NAMED else f"{names[0]} … {names[-1]}"


def _read(
    path: Path, options: DataOptions, find_header: HeaderFinder, choice: SheetChoice, scratch: Path
) -> dict[str, Source]:
    """The tables by their sheet. A reader is imported only when needed, to keep a run's start short."""
    format_ = identify(path)
    match format_:
        case "xlsx" | "xlsb" | "xls" | "ods":
            from .workbook import read_workbook

            return read_workbook(path, format_, options, find_header, choice)
        case "r":
            from .r_data import read_r_data

            return read_r_data(path, options.encoding, choice)
        case _ if choice.asked:
            raise InputError(
                f"{flag_of(choice.option)}: {path.name} is not a workbook. Leave the option out."
            )
        case "parquet":
            from .parquet import read_parquet

            return {"": read_parquet(path)}
        case "sav" | "por" | "dta" | "sas7bdat" | "xpt":
            from .labelled import read_labelled

            return {"": read_labelled(path, format_, options.encoding)}
        case "arff":
            from .arff import read_arff

            return {"": read_arff(path, options.encoding, scratch)}
        case _ if beside := companions(path):
            return {"": read_four_files(path, beside, options.encoding, scratch)}
        case _:
            return {"": read_delimited(path, options, find_header, scratch)}
