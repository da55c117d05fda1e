"""From a paper to a checked archive."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from ...errors import InputError, TexError, listing
from ...options.commands import BundleOptions
from ...render.latex.templates import Templates
from ..engine import read_log, scratch_folder
from ..typesetting import Compiled, compile_fully
from . import archive, files
from .comparing import first_difference
from .draft import make_draft
from .source import read, without_comments

_ENGINES = {"pdfTeX": "pdflatex", "XeTeX": "xelatex", "LuaTeX": "lualatex", "LuaHBTeX": "lualatex"}


class Bundle(Struct, frozen=True):
    """What was written, and what the author should know about it."""

    path: Path
    names: list[str]
    engine: str
    notes: list[str]


def bundle(paper: Path, options: BundleOptions) -> Bundle:
    paper, target = paper if paper.suffix == ".tex" else Path(f"{paper}.tex"), Path(options.out)
    if not paper.is_file():
        raise InputError(f"{paper} does not exist. Give the paper's main .tex file.")
    if not re.search(r"\\(documentclass|input)\b", without_comments(read(paper))):
        raise InputError(f"{paper} has no \\documentclass. Give the paper's main .tex file.")
    archive.check_may_write(target)
    with scratch_folder() as scratch:
        original = _compile_original(paper, options, scratch)
        draft = make_draft(paper, original, options, scratch)
        try:
            zipped = _checked(draft.contents(exact_values=False), paper, original, scratch / "plain")
        except TexError:
            # Plain numbers may move a page break, or be changed by babel.
            zipped = _checked(draft.contents(exact_values=True), paper, original, scratch / "exact")
    archive.save(zipped, target)
    names = [paper.name, *draft.other_files]
    return Bundle(target, names, original.engine, _notes(paper, original, names))


def _compile_original(paper: Path, options: BundleOptions, scratch: Path) -> Compiled:
    named = options.engine or _engine_of(paper)
    first = Templates(None).render("project/converted-eps.tex")
    try:
        return compile_fully(paper, named or "pdflatex", scratch / "paper", first=first)
    except TexError as error:
        cause = str(error).partition("\n")[0]
        if files.CONVERTED in cause:
            advice = f"Run pdflatex {paper.name} once, without options, which converts its EPS figures."
            raise TexError(f"{error}\n{advice}") from None
        if named or not re.search(r"(?i)xe(la)?tex", cause):
            raise
    return compile_fully(paper, "xelatex", scratch / "paper-xelatex")


def _engine_of(paper: Path) -> str | None:
    """The one in the comment that editors obey, or else the one that wrote the paper's log."""
    if named := re.search(r"(?im)^% *! *TeX +(?:TS-)?program *= *((?:pdf|xe|lua)latex)", read(paper)):
        return named[1].lower()
    log = paper.with_suffix(".log")
    last = re.match(r"This is (\w+)", read_log(log)) if log.is_file() else None
    return _ENGINES.get(last[1]) if last else None


def _checked(contents: Mapping[str, bytes], paper: Path, original: Compiled, scratch: Path) -> bytes:
    """The archive, once it has compiled as it would for its receiver: in an empty folder, by TeX alone."""
    zipped = archive.zipped(contents)
    source = scratch / "unpacked" / paper.name
    zipfile.ZipFile(io.BytesIO(zipped)).extractall(source.parent)
    refusal = "No archive was written, because it"
    try:
        alone = compile_fully(source, original.engine, scratch / "alone", bibliography=False)
    except TexError as error:
        raise TexError(f"{refusal} does not compile by itself. Its source is {source}\n{error}") from None
    if outside := [str(file) for file in files.own_files(source, alone.files_read) if file.parent != Path()]:
        raise TexError(f"{refusal} still reads {listing(outside)}. Put such files in the paper's folder.")
    if difference := first_difference(original.pdf, alone.pdf):
        raise TexError(f"{refusal} prints differently: {difference}. Compare {original.pdf} and {alone.pdf}")
    return zipped


def _notes(paper: Path, original: Compiled, names: list[str]) -> list[str]:
    notes = []
    undefined = re.findall(r"(?:Reference|Citation) [`'](.+?)' on page \S+ undefined", original.log)
    if undefined:
        notes.append(f"The paper refers to {listing(list(dict.fromkeys(undefined)))}, which it lacks.")
    if apart := [name for name in names if name.endswith(".tex") and name != paper.name]:
        notes.append(
            f"The paper reads {listing(apart)} through a macro, so the archive has more than one .tex. "
            "For a single one, write \\input with each file's name."
        )
    if fonts := [name for name in names if name.lower().endswith(files.FONT_ENDINGS)]:
        notes.append(f"Check that the licence of {listing(fonts)} lets you pass it on.")
    if original.engine == "lualatex":
        notes.append("Not every publisher runs lualatex. If yours does not, try --engine xelatex.")
    return notes
