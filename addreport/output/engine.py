"""What every run of TeX shares: its flags, and the reading of its failures."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..errors import TexError
from .install_advice import missing_file, missing_program

FLAGS = ("-no-shell-escape", "-interaction=batchmode", "-halt-on-error")
_PERSONAL = re.compile(re.escape(Path("~").expanduser().as_posix()) + "/(Library/)?texmf/")
_NOT_FOUND = re.compile(
    r"File `(\S+)' not found|I can't find file `(\S+)'|=([\w-]+)(?: at \S+)? not loadable"
)


def environment(templates: str | None = None) -> dict[str, str]:
    """Unbroken log lines, a fixed date for the engines that cannot leave it out, and the user's templates."""
    variables = {"SOURCE_DATE_EPOCH": "0", **os.environ, "max_print_line": "10000"}
    if templates:
        folders = [".", str(Path(templates).resolve()), os.environ.get("TEXINPUTS", "")]
        variables["TEXINPUTS"] = os.pathsep.join(folders)
    return variables


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """It stays if TeX fails, because the message points to the log in it."""
    folder = Path(tempfile.mkdtemp(prefix="addreport-"))
    has_failed = False
    try:
        yield folder
    except TexError as error:
        has_failed = str(folder) in str(error)
        raise
    finally:
        if not has_failed:
            shutil.rmtree(folder, ignore_errors=True)


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def require(program: str, otherwise: str = "") -> None:
    if not shutil.which(program):
        raise TexError(f"{missing_program(program)}\n{otherwise}".strip())


def ask(program: str, *question: str) -> str:
    """What a program that may be missing prints."""
    if not shutil.which(program):
        return ""
    return os.fsdecode(subprocess.run([program, *question], capture_output=True).stdout).strip()


def is_installed(path: Path) -> bool:
    """Whether a file that TeX read is of its installation. A texmf in the home folder is the author's."""
    if not path.is_absolute() or _PERSONAL.match(path.as_posix()):
        return False
    return bool(re.search(r"(?i)/\.?(texmf|texlive|miktex|tinytex|fonts/)|\.fmt$", path.as_posix()))


def read_log(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace")


def failure(engine: str, log: Path) -> TexError:
    """TeX's first error, with its line or, if a package is missing, the way to install it."""
    text = read_log(log)
    error = re.search(r"(?m)^(?:! ?|(?:\./)?(?P<file>.+\.\w+):(?P<line>\d+): )(?P<cause>.+)", text)
    cause = error["cause"] if error else "it wrote no pages"
    place = f" in {error['file']}, line {error['line']}" if error and error["file"] else ""
    line = re.search(r"(?m)^l\.\d+.*", text)
    advice = None
    if absent := _NOT_FOUND.search(cause):
        package_file, input_file, font = absent.groups()
        advice = missing_file(package_file or input_file or f"{font}.tfm")
    lines = [f"{engine} failed{place}: {cause}", advice or (line and line[0]), f"The log is {log}"]
    return TexError("\n".join(filter(None, lines)))
