"""Standard input and other pipes, which can be read only once."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

_STANDARD_INPUT = "-"
_FOLDER_OF_A_COPY = "addreport-pipe-"


def is_pipe(path: Path) -> bool:
    return str(path) == _STANDARD_INPUT or (path.exists() and not path.is_file() and not path.is_dir())


def is_copy_of_pipe(path: Path) -> bool:
    return path.parent.name.startswith(_FOLDER_OF_A_COPY)


@contextmanager
def readable_again(path: Path) -> Iterator[Path]:
    """The path itself, or that of a temporary copy of the pipe."""
    if not is_pipe(path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix=_FOLDER_OF_A_COPY) as folder:
        copy = Path(folder, "standard input")
        with (
            copy.open("wb") as file,
            nullcontext(sys.stdin.buffer) if str(path) == _STANDARD_INPUT else path.open("rb") as stream,
        ):
            shutil.copyfileobj(stream, file)
        yield copy
