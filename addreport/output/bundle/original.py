"""The paper as its author has it: compiled, with TeX's own record of the files that it used."""

import os
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ...errors import InputError, TexError
from ..engine import ask, is_installed
from ..typesetting import Compiled, Compiler, engine_of
from .markup import templates
from .syntax import calls
from .tokens import VERBATIM_ENVIRONMENTS, Tokens, read_text, tokenize

CONVERTED = "-eps-converted-to.pdf"
PACKAGE_ENDINGS = (".cls", ".sty", ".clo", ".cfg", ".def", ".fd", ".ldf", ".bbx", ".cbx", ".lbx", ".dbx")
_LATEX_ENDINGS = (
    ".tex",
    ".tikz",
    ".pgf",
    ".pdf_tex",
    ".aux",
    ".ind",
    ".gls",
    ".acr",
    ".nls",
    *PACKAGE_ENDINGS,
)
_DECLARE_VERBATIM = (
    "lstnewenvironment", "DefineVerbatimEnvironment", "newtcblisting", "NewTCBListing", "DeclareTCBListing",
)  # fmt: skip
# What templates/bundle/recording.tex.j2 writes in the log.
_EVENT = re.compile(
    r"(?m)^addreport (?P<event>opens|closes|shows): (?P<line>\d+)\|(?P<page>\d*)\|(?P<name>.*)$"
)


class Use(NamedTuple):
    """TeX had come to this line of the holder when it opened the file, or showed this page of it."""

    holder: Path
    line: int
    file: Path
    page: int | None


class Original(Struct, frozen=True):
    """Paths start from the paper's folder."""

    folder: Path
    main: Path
    compiler: Compiler
    compiled: Compiled
    # What TeX read from outside its installation, but for the main file.
    files: Sequence[Path]
    uses: Sequence[Use]
    # Of those files and the main one, the LaTeX.
    sources: Mapping[Path, str]
    verbatim_environments: frozenset[str]

    def tokens_of(self, file: Path) -> Tokens:
        """TeX ends a last line that has no end."""
        source = self.sources[file].removesuffix("\n") + "\n"
        return tokenize(source, file, self.verbatim_environments)

    def written(self, ending: str) -> Path:
        """A file that compiling the paper may have left, such as its .bbl."""
        return self.compiled.pdf.with_suffix(ending)

    def pages_shown(self, picture: Path) -> set[int]:
        return {use.page for use in self.uses if use.file == picture and use.page}

    def is_definitions(self, file: Path) -> bool:
        """Whether it holds addreport's macros and values."""
        first_line = self.sources.get(file, "").partition("\n")[0]
        return file.name in ("preamble.tex", "values.tex") and "addreport" in first_line


def compile_original(paper: Path, engine: str | None, scratch: Path) -> Original:
    if not paper.is_file():
        raise InputError(f"{paper} does not exist. Give the paper's main .tex file.")
    if not {"documentclass", "input"} & {token.name for token in tokenize(read_text(paper), paper)}:
        raise InputError(f"{paper} has no \\documentclass. Give the paper's main .tex file.")
    compiler, compiled = _compiled(paper, engine or engine_of(paper), scratch)
    main, files = Path(paper.name), own_files(paper, compiled.files_read)
    uses = list(_uses(compiled.log, main, files))
    sources = {main: read_text(paper)}
    sources |= {file: read_text(paper.parent / file) for file in files if file.suffix in _LATEX_ENDINGS}
    for use in uses:
        # Listings are opened in the same way, and are no LaTeX.
        line = "".join(sources.get(use.holder, "").split("\n")[use.line - 1 : use.line])
        if use.file in files and use.page is None and re.search(r"\\(input|\w*import)\b", line):
            sources[use.file] = read_text(paper.parent / use.file)
    verbatim = VERBATIM_ENVIRONMENTS.union(*map(_declared_verbatim, sources.values()))
    return Original(paper.parent, main, compiler, compiled, files, uses, sources, verbatim)


def _compiled(paper: Path, engine: str | None, scratch: Path) -> tuple[Compiler, Compiled]:
    # A paper that prints the time must print the same one in every run.
    compiler = Compiler(engine or "pdflatex", day=date.today())
    first = templates().render("bundle/recording.tex")
    try:
        return compiler, compiler.fully(paper, scratch / compiler.engine, first=first)
    except TexError as error:
        cause = str(error).partition("\n")[0]
        if CONVERTED in cause:
            advice = f"Run pdflatex {paper.name} once, without options, which converts its EPS figures."
            raise TexError(f"{error}\n{advice}") from None
        if engine or not re.search(r"(?i)xe(la)?tex", cause):
            raise
    return _compiled(paper, "xelatex", scratch)


def _uses(log: str, main: Path, files: Container[Path]) -> Iterator[Use]:
    holders = [main]
    for found in _EVENT.finditer(log):
        file = Path(os.path.normpath(found["name"].strip().replace('"', "")))
        if found["event"] == "opens" and Path(f"{file}.tex") in files:
            file = Path(f"{file}.tex")
        if found["event"] == "closes":
            holders = holders[:-1] or holders
        elif found["event"] == "shows":
            yield Use(holders[-1], int(found["line"]), file, int(found["page"] or 1))
        else:
            yield Use(holders[-1], int(found["line"]), file, None)
            holders.append(file)


def _declared_verbatim(source: str) -> set[str]:
    if not any(name in source for name in _DECLARE_VERBATIM):
        return set()
    return {call.first for call in calls(tokenize(source, Path()), _DECLARE_VERBATIM)}


def own_files(paper: Path, files_read: Sequence[Path]) -> list[Path]:
    """All but those of the TeX installation, by their paths from the paper's folder where TeX used those."""
    absolute = [path for path in files_read if path.is_absolute()]
    # Wherever the kernel's classes lie is an installation too, whatever it is called.
    kernel = {path.parent for path in absolute if path.with_name("latex.ltx").exists()}
    personal = [
        Path(folder) for folder in ask("kpsewhich", "-var-value=TEXMFHOME").split(os.pathsep) if folder
    ]

    def is_own(path: Path) -> bool:
        if not path.is_absolute() or any(map(path.is_relative_to, personal)):
            return True
        return not (is_installed(path) or path.parent in kernel)

    own = normalised(path for path in files_read if is_own(path))
    return [path for path in own if (paper.parent / path).is_file() and path != Path(paper.name)]


def normalised(paths: Iterable[Path | str]) -> list[Path]:
    return list(dict.fromkeys(Path(os.path.normpath(path)) for path in paths))
