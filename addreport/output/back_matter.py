"""The lists that other programs make between two passes of TeX: references, index and nomenclature."""

import os
import re
import subprocess
from pathlib import Path

from ..errors import TexError
from .engine import environment, require
from .install_advice import missing_file

# By the ending of what TeX writes: the ending of the sorted list, and makeindex's options.
_INDEXES = {".idx": (".ind", []), ".nlo": (".nls", ["-s", "nomencl.ist"])}
# In the control file that biblatex writes for biber.
DATABASE = re.compile(r"<bcf:datasource[^>]*>(.*?)</bcf:datasource>")
_CHAPTER = re.compile(rb"\\@input\{(.+?)\}")


def citations(source: Path, scratch: Path) -> tuple[bytes, list[str]]:
    """All that the last pass asks of biber or BibTeX, and the databases and styles that it names."""
    control = scratch / f"{source.stem}.bcf"
    if control.exists():
        asked = control.read_bytes()
        return asked, DATABASE.findall(os.fsdecode(asked))
    asked = b""
    for aux in (control.with_suffix(".aux"), *_further_lists(source, scratch)):
        asked += b"".join(
            dict.fromkeys(re.findall(rb"\\(?:citation|bibdata|bibstyle)\{.*", with_chapters(aux)))
        )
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
    elif rb"\bibdata" in with_chapters(aux := control.with_suffix(".aux")):
        _run_bibtex(source, aux)


def make_further_bibliographies(source: Path, scratch: Path) -> None:
    for aux in _further_lists(source, scratch):
        _run_bibtex(source, aux)


def make_indexes(scratch: Path) -> None:
    for entries in sorted(scratch.glob("*")):
        if entries.suffix in _INDEXES:
            require("makeindex")
            ending, options = _INDEXES[entries.suffix]
            files = ["-o", f"./{entries.stem}{ending}", f"./{entries.name}"]
            if (done := _run(["makeindex", "-q", *options, *files], scratch, environment())).returncode:
                raise TexError(f"makeindex failed: {done.stdout.decode(errors='replace')}".splitlines()[0])


def _further_lists(source: Path, scratch: Path) -> list[Path]:
    """Packages such as multibib and bibunits give each list of references an .aux file of its own."""
    main = scratch / f"{source.stem}.aux"
    chapters = _CHAPTER.findall(main.read_bytes()) if main.exists() else []
    parts = {main, *(scratch / os.fsdecode(name) for name in chapters)}
    return [
        aux for aux in sorted(scratch.glob("*.aux")) if aux not in parts and rb"\bibdata" in aux.read_bytes()
    ]


def with_chapters(aux: Path) -> bytes:
    """BibTeX would take the chapters' files from the source's folder, where they may be stale."""

    def chapter(reference: re.Match[bytes]) -> bytes:
        path = aux.parent / os.fsdecode(reference[1])
        return path.read_bytes() if path.exists() else b""

    return _CHAPTER.sub(chapter, aux.read_bytes()) if aux.exists() else b""


def _run_bibtex(source: Path, notes: Path) -> None:
    require("bibtex")
    scratch, aux = notes.parent, notes.with_name("addreport-citations.aux")
    aux.write_bytes(with_chapters(notes))
    search = os.pathsep.join([str(scratch), ".", os.environ.get("BIBINPUTS", "")])
    variables = environment() | {"TEXMFOUTPUT": str(scratch), "BIBINPUTS": search}
    # Its status says little: it also fails on an entry that two analyses both supply.
    said = _run(["bibtex", str(aux)], source.parent, variables).stdout.decode(errors="replace")
    if absent := re.search(r"I couldn't open .*?(\S+)\s*$", said, re.MULTILINE):
        raise TexError(f"bibtex failed: {absent[0]}\n{missing_file(absent[1]) or ''}".strip())
    for ending in (".bbl", ".blg"):
        aux.with_suffix(ending).replace(notes.with_suffix(ending))
    aux.unlink()


def _run(command: list[str], folder: Path, variables: dict[str, str]) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run(
        command,
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
