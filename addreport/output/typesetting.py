"""Compiling any document until its references settle, with nothing written beside its source."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from pathlib import Path

from msgspec import Struct

from ..errors import TexError
from .engine import FLAGS, environment, failure, read_log, require
from .install_advice import missing_file

# A contents page, a bibliography and the citations to it settle in four.
MOST_PASSES = 6
# What one pass leaves for the next. Starting from the author's own copies saves passes.
NOTES = (".aux", ".bbl", ".toc", ".lof", ".lot", ".out", ".nav")
_ENGINES = {"pdfTeX": "pdflatex", "XeTeX": "xelatex", "LuaTeX": "lualatex", "LuaHBTeX": "lualatex"}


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

    def once(self, source: Path, scratch: Path, first: str = "") -> Compiled:
        """first is LaTeX to read before the source."""
        require(self.engine)
        scratch.mkdir(parents=True, exist_ok=True)
        pdf, log, record = (scratch / f"{source.stem}{ending}" for ending in (".pdf", ".log", ".fls"))
        start = " ".join(first.split()) + reading(f"./{source.name}") if first else f"./{source.name}"
        places = [f"-output-directory={scratch}", f"-jobname={source.stem}"]
        records = ["-recorder", "-synctex=1", *["-file-line-error"] * self.names_lines]
        command = [self.engine, *FLAGS, *records, *places, start]
        while (done := _run(command, source.parent, self._environment())).returncode or not pdf.exists():
            if not log.exists():
                log.write_bytes(done.stdout)
            if not _made_missing_folder(read_log(log), scratch):
                raise failure(self.engine, log)
        return Compiled(pdf, read_log(log), _files_read(record, scratch))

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


def citations(source: Path, scratch: Path) -> tuple[bytes, list[str]]:
    """All that the last pass asks of biber or BibTeX, and the databases and styles that it names."""
    control = scratch / f"{source.stem}.bcf"
    if control.exists():
        asked = control.read_bytes()
        return asked, re.findall(r"<bcf:datasource[^>]*>(.*?)</bcf:datasource>", os.fsdecode(asked))
    notes = with_chapters(control.with_suffix(".aux"))
    asked = b"".join(dict.fromkeys(re.findall(rb"\\(?:citation|bibdata|bibstyle)\{.*", notes)))
    named = re.findall(r"\\bib(data|style)\{(.*?)\}", os.fsdecode(asked))
    endings = {"data": ".bib", "style": ".bst"}
    return asked, [
        name.removesuffix(endings[kind]) + endings[kind] for kind, names in named for name in names.split(",")
    ]


def make_bibliography(source: Path, scratch: Path) -> None:
    """The programs run in the source's folder, from which its paths to databases and styles start."""
    control = scratch / f"{source.stem}.bcf"
    if control.exists():
        require("biber")
        done = _run(["biber", "--output-directory", str(scratch), control.name], source.parent, environment())
        if done.returncode:
            said = done.stdout.decode(errors="replace")
            raise TexError(f"biber failed: {said.partition('ERROR - ')[2].strip() or said}".splitlines()[0])
    elif rb"\bibdata" in (notes := with_chapters(scratch / f"{source.stem}.aux")):
        _run_bibtex(source, scratch, notes)


def with_chapters(aux: Path) -> bytes:
    """BibTeX would take the chapters' files from the source's folder, where they may be stale."""

    def chapter(reference: re.Match[bytes]) -> bytes:
        path = aux.parent / os.fsdecode(reference[1])
        return path.read_bytes() if path.exists() else b""

    return re.sub(rb"\\@input\{(.+?)\}", chapter, aux.read_bytes()) if aux.exists() else b""


def _run_bibtex(source: Path, scratch: Path, notes: bytes) -> None:
    require("bibtex")
    aux = scratch / "addreport-citations.aux"
    aux.write_bytes(notes)
    search = os.pathsep.join([str(scratch), ".", os.environ.get("BIBINPUTS", "")])
    variables = environment() | {"TEXMFOUTPUT": str(scratch), "BIBINPUTS": search}
    # Its status says little: it also fails on an entry that two analyses both supply.
    said = _run(["bibtex", str(aux)], source.parent, variables).stdout.decode(errors="replace")
    if absent := re.search(r"I couldn't open .*?(\S+)\s*$", said, re.MULTILINE):
        raise TexError(f"bibtex failed: {absent[0]}\n{missing_file(absent[1]) or ''}".strip())
    aux.with_suffix(".bbl").replace(scratch / f"{source.stem}.bbl")
    aux.with_suffix(".blg").replace(scratch / f"{source.stem}.blg")
    aux.unlink()
