"""Compiling any document until its references settle, with nothing written beside its source."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, date, datetime, time
from pathlib import Path

from msgspec import Struct

from .back_matter import make_bibliography
from .engine import FLAGS, environment, failure, read_log, require

# A contents page, a bibliography and the citations to it settle in four.
MOST_PASSES = 6
# What one pass leaves for the next. Starting from the author's own copies saves passes.
NOTES = (".aux", ".bbl", ".toc", ".lof", ".lot", ".out", ".nav")
_ENGINES = {"pdfTeX": "pdflatex", "XeTeX": "xelatex", "LuaTeX": "lualatex", "LuaHBTeX": "lualatex"}
Process = subprocess.Popen[bytes]


class Compiled(Struct, frozen=True):
    pdf: Path
    log: str
    # By TeX's own record, without what it wrote itself. Relative paths start from the source's folder.
    files_read: list[Path]

    @property
    def notes(self) -> dict[str, bytes]:
        """What it left for the next pass, by their paths in its scratch folder."""
        return _notes(self.pdf.parent)


class Compiler(Struct, frozen=True):
    engine: str
    templates: str | None = None
    # If given, TeX takes it to be noon of this day.
    day: date | None = None
    # Whether an error is to name its file and line.
    names_lines: bool = False

    def once(self, source: Path, scratch: Path, first: str = "", begun: Process | None = None) -> Compiled:
        """first is LaTeX to read before the source. begun is a run that waits for a line to go on."""
        pdf, log, record = (scratch / f"{source.stem}{ending}" for ending in (".pdf", ".log", ".fls"))
        while True:
            with stopping(begun or self.begin(source, scratch, first)) as process:
                said, _ = process.communicate(b"\n" if begun else b"")
            if not process.returncode and pdf.exists():
                break
            if not log.exists():
                log.write_bytes(said)
            if begun or not _made_missing_folder(read_log(log), scratch):
                raise failure(self.engine, log)
        return Compiled(pdf, read_log(log), _files_read(record, scratch))

    def begin(self, source: Path, scratch: Path, first: str) -> Process:
        require(self.engine)
        scratch.mkdir(parents=True, exist_ok=True)
        start = " ".join(first.split()) + reading(f"./{source.name}") if first else f"./{source.name}"
        places = [f"-output-directory={scratch}", f"-jobname={source.stem}"]
        records = ["-recorder", "-synctex=1", *["-file-line-error"] * self.names_lines]
        return subprocess.Popen(
            [self.engine, *FLAGS, *records, *places, start],
            cwd=source.parent,
            env=self._environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def fully(self, source: Path, scratch: Path, *, bibliography: bool = True, first: str = "") -> Compiled:
        scratch.mkdir(parents=True, exist_ok=True)
        for ending in NOTES:
            if source.with_suffix(ending).is_file():
                shutil.copy(source.with_suffix(ending), scratch)
        for number in range(MOST_PASSES):
            before = _notes(scratch)
            compiled = self.once(source, scratch, first)
            if bibliography and number == 0:
                make_bibliography(source, scratch)
            if _notes(scratch) == before:
                break
        return compiled

    def _environment(self) -> dict[str, str]:
        if self.day is None:
            return environment(self.templates)
        noon = datetime.combine(self.day, time(12), UTC).timestamp()
        return environment(self.templates) | {"SOURCE_DATE_EPOCH": f"{noon:.0f}", "FORCE_SOURCE_DATE": "1"}


@contextmanager
def stopping(process: Process) -> Iterator[Process]:
    """It does not outlive the block."""
    with process:
        try:
            yield process
        finally:
            process.kill()


def reading(name: str) -> str:
    """For TeX's command line."""
    return f"\\input{{{name}}}"


def main_files(names: Sequence[str]) -> list[Path]:
    """Those named, with or without their ending; or else those that addreport init writes."""
    usual = ["paper", *["supplement"] * Path("supplement.tex").is_file()]
    return list(
        dict.fromkeys(Path(name if name.endswith(".tex") else f"{name}.tex") for name in names or usual)
    )


def engine_of(paper: Path) -> str | None:
    """The one in the comment that editors obey, or else the one that wrote the paper's log."""
    if named := re.search(
        r"(?im)^\ufeff?% *! *TeX +(?:TS-)?program *= *((?:pdf|xe|lua)latex)", read_log(paper)
    ):
        return named[1].lower()
    log = paper.with_suffix(".log")
    last = re.match(r"This is (\w+)", read_log(log)) if log.is_file() else None
    return _ENGINES.get(last[1]) if last else None


def _notes(scratch: Path) -> dict[str, bytes]:
    notes = (path for path in scratch.rglob("*") if path.suffix in NOTES)
    return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in notes}


def _made_missing_folder(log: str, scratch: Path) -> bool:
    """An included chapter writes its .aux into a folder like its own, which TeX cannot make."""
    refused = re.search(r"I can't write on file `\"?(.+?)\"?'\.", log)
    folder = (scratch / refused[1]).parent.resolve() if refused else scratch
    if folder.exists() or not folder.is_relative_to(scratch.resolve()):
        return False
    folder.mkdir(parents=True)
    return True


def recorded(record: Path, kind: str) -> list[Path]:
    """The files of one kind, INPUT or OUTPUT, each time that TeX opened them."""
    lines = (line.partition(" ") for line in os.fsdecode(record.read_bytes()).splitlines())
    return [Path(name) for own, _, name in lines if own == kind]


def _files_read(record: Path, scratch: Path) -> list[Path]:
    read, written = dict.fromkeys(recorded(record, "INPUT")), set(recorded(record, "OUTPUT"))
    return [path for path in read if not path.is_relative_to(scratch) and scratch / path not in written]
