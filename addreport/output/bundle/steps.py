"""From a paper to a checked archive."""

import io
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError, TexError, listing
from ...options.commands import BundleOptions
from ...render.latex.environment import Templates
from ..engine import read_log, scratch_folder
from ..figure_files import figure_pages, in_formats
from ..typesetting import Compiled, compile_fully
from . import archive, figures, files, macros, references, values
from .comparing import first_difference
from .flatten import Flattener
from .source import encode, read, substitute, without_comments

_ENGINES = {"pdfTeX": "pdflatex", "XeTeX": "xelatex", "LuaTeX": "lualatex", "LuaHBTeX": "lualatex"}
# Files that may name other files, or use our macros.
_SOURCE_ENDINGS = (".tex", ".cls", ".sty", ".clo", ".cfg", ".def", ".tikz", ".pdf_tex")
_BIBLIOGRAPHY = r"\\(?:bibliography|addbibresource)\s*(?:\[[^\]]*\])?\{(?P<names>[^{}]*)\}"


@dataclass(frozen=True)
class Bundle:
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
        engine, original = _compile_original(paper, options, scratch)
        contents = _contents(paper, original, engine, options, scratch)
        zipped = archive.zipped(contents)
        _check(zipped, paper, original, engine, scratch)
    archive.save(zipped, target)
    return Bundle(target, list(contents), engine, _notes(paper, original, list(contents), engine))


def _compile_original(paper: Path, options: BundleOptions, scratch: Path) -> tuple[str, Compiled]:
    named = options.engine or _engine_of(paper)
    try:
        return named or "pdflatex", compile_fully(paper, named or "pdflatex", scratch / "paper")
    except TexError as error:
        if named or not re.search(r"(?i)xe(la)?tex", str(error).partition("\n")[0]):
            raise
    return "xelatex", compile_fully(paper, "xelatex", scratch / "paper-xelatex")


def _engine_of(paper: Path) -> str | None:
    """The one in the comment that editors obey, or else the one that wrote the paper's log."""
    if named := re.search(r"(?im)^% *! *TeX +(?:TS-)?program *= *((?:pdf|xe|lua)latex)", read(paper)):
        return named[1].lower()
    log = paper.with_suffix(".log")
    last = re.match(r"This is (\w+)", read_log(log)) if log.is_file() else None
    return _ENGINES.get(last[1]) if last else None


def _contents(
    paper: Path, original: Compiled, engine: str, options: BundleOptions, scratch: Path
) -> dict[str, bytes]:
    own = files.own_files(paper, original.files_read)
    files.refuse_data(own, outputs={paper.parent / file.parent for file in own})
    flattener = Flattener(paper, own)
    text = "".join(flattener.flatten(Path(paper.name)).rpartition("\\end{document}")[:2]) + "\n"
    apart = [file for file in own if file not in flattener.written_in]
    text, bibliography, databases = _with_bibliography(text, paper, original)
    apart += [*databases, *files.fonts_named(text, paper.parent), *files.eps_originals(apart, paper.parent)]

    figure_names = figures.figure_names(text)
    kinds = list(dict.fromkeys(["pdf", *options.figure_files]))
    taken = [paper.name, *(f"{name}.{kind}" for name in figure_names for kind in kinds)]
    names = files.flat_names(list(dict.fromkeys(apart)), taken)
    text = files.with_flat_names(text, names)
    carried = bibliography | {name: _flat_copy(file, paper, flattener, names) for file, name in names.items()}

    pages = _typeset_figures(text, paper, carried, engine, scratch) if figure_names else {}
    with_figures, text = text, figures.as_files(text, pages)
    # An image of a crowd of points is now inside its figure's file.
    carried = {name: data for name, data in carried.items() if name in text or name not in with_figures}
    sources = [data.decode(errors="replace") for name, data in carried.items() if name.endswith(".tex")]
    text = _with_values(text, sources, engine)
    text = references.write_in(text, references.labels_in(original.pdf.parent))
    text = f"% !TeX program = {engine}\n{macros.prune(text, sources)}"
    return {paper.name: encode(text), **in_formats(pages, kinds, options.resolution), **carried}


def _with_bibliography(
    text: str, paper: Path, original: Compiled
) -> tuple[str, dict[str, bytes], list[Path]]:
    """The text, the made list if it must be a file, and the databases to carry."""
    made = original.pdf.with_suffix(".bbl")
    if not made.exists():
        return text, {}, []
    if not any(file.name == "biblatex.sty" for file in original.files_read):
        return substitute(_BIBLIOGRAPHY, lambda _: read(made).strip(), text), {}, []
    # biblatex reads its list only from a file, and another version of it has to make that afresh.
    named = [name for found in re.finditer(_BIBLIOGRAPHY, text) for name in found["names"].split(",")]
    return text, {made.name: made.read_bytes()}, files.databases(named, paper.parent)


def _flat_copy(file: Path, paper: Path, flattener: Flattener, names: Mapping[Path, str]) -> bytes:
    if file.suffix not in _SOURCE_ENDINGS:
        return (paper.parent / file).read_bytes()
    text = flattener.flatten(file) if file.suffix == ".tex" else read(paper.parent / file)
    return encode(files.with_flat_names(text, names))


def _typeset_figures(
    text: str, paper: Path, carried: Mapping[str, bytes], engine: str, scratch: Path
) -> dict[str, bytes]:
    """In their places in the paper, so that they have its line width, its macros and its changes of style."""
    folder = scratch / "figures"
    folder.mkdir()
    marked = Templates(None).render("project/figure-pages.tex") + figures.as_pages(text)
    for name, content in {**carried, paper.name: encode(marked)}.items():
        (folder / name).write_bytes(content)
    return figure_pages(folder / paper.name, engine, scratch / "pages")


def _with_values(text: str, other_sources: list[str], engine: str) -> str:
    has_accented_letters = engine != "pdflatex" or bool(re.search(r"T1\]\{fontenc\}", text))
    text = values.write_in(text, has_accented_letters=has_accented_letters)
    if any(map(values.is_asked_for, [macros.outside_definitions(text), *other_sources])):
        return text
    return values.without_definitions(text)


def _check(zipped: bytes, paper: Path, original: Compiled, engine: str, scratch: Path) -> None:
    """Compiles the archive as its receiver would, in an empty folder and with TeX alone."""
    source = scratch / "unpacked" / paper.name
    zipfile.ZipFile(io.BytesIO(zipped)).extractall(source.parent)
    refusal = "No archive was written, because it"
    try:
        alone = compile_fully(source, engine, scratch / "alone", bibliography=False)
    except TexError as error:
        raise TexError(f"{refusal} does not compile by itself. Its source is {source}\n{error}") from None
    if outside := [str(file) for file in files.own_files(source, alone.files_read) if file.parent != Path()]:
        raise TexError(f"{refusal} still reads {listing(outside)}. Put such files in the paper's folder.")
    if difference := first_difference(original.pdf, alone.pdf):
        raise TexError(f"{refusal} prints differently: {difference}. Compare {original.pdf} and {alone.pdf}")


def _notes(paper: Path, original: Compiled, names: list[str], engine: str) -> list[str]:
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
    if engine == "lualatex":
        notes.append("Not every publisher runs lualatex. If yours does not, try --engine xelatex.")
    return notes
