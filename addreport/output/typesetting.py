"""Compiling any document until its references settle, with nothing written beside its source."""

import os
import re
import shutil
import subprocess
from datetime import UTC, date, datetime, time
from pathlib import Path

from msgspec import Struct

from ..errors import TexError
from .engine import FLAGS, environment, failure, read_log, require
from .install_advice import missing_file

# A contents page, a bibliography and the citations to it settle in four.
_MOST_PASSES = 6
# What one pass leaves for the next. Starting from the author's own copies saves passes.
_NOTES = (".aux", ".bbl", ".toc", ".lof", ".lot", ".out", ".nav")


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

    def once(self, source: Path, scratch: Path, first: str = "") -> Compiled:
        """first is LaTeX to read before the source."""
        require(self.engine)
        scratch.mkdir(parents=True, exist_ok=True)
        pdf, log, record = (scratch / f"{source.stem}{ending}" for ending in (".pdf", ".log", ".fls"))
        start = " ".join(first.split()) + f"\\input{{./{source.name}}}" if first else f"./{source.name}"
        places = [f"-output-directory={scratch}", f"-jobname={source.stem}"]
        command = [self.engine, *FLAGS, "-recorder", "-synctex=1", *places, start]
        while (done := _run(command, source.parent, self._environment())).returncode or not pdf.exists():
            if not log.exists():
                log.write_bytes(done.stdout)
            if not _made_missing_folder(read_log(log), scratch):
                raise failure(self.engine, log)
        return Compiled(pdf, read_log(log), _files_read(record, scratch))

    def fully(self, source: Path, scratch: Path, *, bibliography: bool = True, first: str = "") -> Compiled:
        scratch.mkdir(parents=True, exist_ok=True)
        for ending in _NOTES:
            if source.with_suffix(ending).is_file():
                shutil.copy(source.with_suffix(ending), scratch)
        for number in range(_MOST_PASSES):
            before = _notes(scratch)
            compiled = self.once(source, scratch, first)
            if bibliography and number == 0:
                _make_bibliography(source, scratch)
            if _notes(scratch) == before:
                break
        return compiled

    def _environment(self) -> dict[str, str]:
        if self.day is None:
            return environment(self.templates)
        noon = datetime.combine(self.day, time(12), UTC).timestamp()
        return environment(self.templates) | {"SOURCE_DATE_EPOCH": f"{noon:.0f}", "FORCE_SOURCE_DATE": "1"}


def _run(command: list[str], folder: Path, variables: dict[str, str]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def _notes(scratch: Path) -> dict[str, bytes]:
    notes = (path for path in scratch.rglob("*") if path.suffix in _NOTES)
    return {path.relative_to(scratch).as_posix(): path.read_bytes() for path in notes}


def _made_missing_folder(log: str, scratch: Path) -> bool:
    """An included chapter writes its .aux into a folder like its own, which TeX cannot make."""
    refused = re.search(r"I can't write on file `\"?(.+?)\"?'\.", log)
    folder = (scratch / refused[1]).parent.resolve() if refused else scratch
    if folder.exists() or not folder.is_relative_to(scratch.resolve()):
        return False
    folder.mkdir(parents=True)
    return True


def _files_read(record: Path, scratch: Path) -> list[Path]:
    lines = [line.partition(" ") for line in os.fsdecode(record.read_bytes()).splitlines()]
    read = dict.fromkeys(Path(name) for kind, _, name in lines if kind == "INPUT")
    written = {Path(name) for kind, _, name in lines if kind == "OUTPUT"}
    return [path for path in read if not path.is_relative_to(scratch) and scratch / path not in written]


def _make_bibliography(source: Path, scratch: Path) -> None:
    """The programs run in the source's folder, from which its paths to databases and styles start."""
    control = scratch / f"{source.stem}.bcf"
    if control.exists():
        require("biber")
        done = _run(["biber", "--output-directory", str(scratch), control.name], source.parent, environment())
        if done.returncode:
            said = done.stdout.decode(errors="replace")
            raise TexError(f"biber failed: {said.partition('ERROR - ')[2].strip() or said}".splitlines()[0])
    elif rb"\bibdata" in (citations := _with_chapters(scratch / f"{source.stem}.aux")):
        _run_bibtex(source, scratch, citations)


def _with_chapters(aux: Path) -> bytes:
    """BibTeX would take the chapters' files from the source's folder, where they may be stale."""

    def chapter(reference: re.Match[bytes]) -> bytes:
        path = aux.parent / os.fsdecode(reference[1])
        return path.read_bytes() if path.exists() else b""

    return re.sub(rb"\\@input\{(.+?)\}", chapter, aux.read_bytes())


def _run_bibtex(source: Path, scratch: Path, citations: bytes) -> None:
    require("bibtex")
    aux = scratch / "addreport-citations.aux"
    aux.write_bytes(citations)
    search = os.pathsep.join([".", str(scratch), os.environ.get("BIBINPUTS", "")])
    variables = environment() | {"TEXMFOUTPUT": str(scratch), "BIBINPUTS": search}
    # Its status says little: it also fails on an entry that two analyses both supply.
    said = _run(["bibtex", str(aux)], source.parent, variables).stdout.decode(errors="replace")
    if absent := re.search(r"I couldn't open .*?(\S+)\s*$", said, re.MULTILINE):
        raise TexError(f"bibtex failed: {absent[0]}\n{missing_file(absent[1]) or ''}".strip())
    aux.with_suffix(".bbl").replace(scratch / f"{source.stem}.bbl")
    aux.unlink()
