"""A paper made flat: one source, its figures as files, and the other files that it needs."""

import re
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from ...options.commands import BundleOptions
from ...render.latex.templates import Templates
from ..figure_files import figure_pages, in_formats
from ..typesetting import Compiled
from . import figures, files, macros, references, values
from .flatten import Flattener
from .source import encode, read, substitute

# Files that may name other files.
_SOURCE_ENDINGS = (".tex", ".cls", ".sty", ".clo", ".cfg", ".def", ".tikz", ".pdf_tex")
_BIBLIOGRAPHY = r"\\(?:bibliography|addbibresource)\s*(?:\[[^\]]*\])?\{(?P<names>[^{}]*)\}"


class Manuscript(Struct, frozen=True):
    name: str
    engine: str
    # Its values are still live, and it has all of addreport's definitions.
    text: str
    other_files: dict[str, bytes]

    def contents(self, *, exact_values: bool) -> dict[str, bytes]:
        apart = [data.decode(errors="replace") for name, data in self.other_files.items() if ".tex" in name]
        text = values.write_in(self.text, exact=exact_values)
        if not any(map(values.is_asked_for, [macros.outside_definitions(text), *apart])):
            text = values.without_definitions(text)
        text = f"% !TeX program = {self.engine}\n{macros.prune(text, apart)}"
        return {self.name: encode(text), **self.other_files}


def make_draft(paper: Path, original: Compiled, options: BundleOptions, scratch: Path) -> Manuscript:
    own = files.own_files(paper, original.files_read)
    files.refuse_data(own, outputs={paper.parent / file.parent for file in own})
    flattener = Flattener(paper, own)
    text = re.sub(r"(?s)(.*\\end\{document\}).*", r"\1\n", flattener.flatten(Path(paper.name)), count=1)
    text = references.write_in(text, references.labels_in(original.pdf.parent))
    apart = [file for file in own if file not in flattener.written_in]
    apart += files.fonts_named(text, paper.parent)

    carried, bibliography = {}, original.pdf.with_suffix(".bbl")
    if bibliography.exists() and any(file.name == "biblatex.sty" for file in original.files_read):
        # biblatex reads its list only from a file, and another version of it has to make that afresh.
        carried[bibliography.name] = bibliography.read_bytes()
        named = [name for found in re.finditer(_BIBLIOGRAPHY, text) for name in found["names"].split(",")]
        apart += files.databases(named, paper.parent)
    elif bibliography.exists():
        text = substitute(_BIBLIOGRAPHY, lambda _: read(bibliography), text)

    kinds = list(dict.fromkeys(["pdf", *options.figure_files]))
    figure_files = [f"{name}.{kind}" for name in figures.figure_names(text) for kind in kinds]
    names = files.flat_names(list(dict.fromkeys(apart)), taken=[paper.name, *figure_files])
    text = files.with_flat_names(text, names)
    carried |= {name: _flat_copy(file, paper, flattener, names) for file, name in names.items()}

    pages = _typeset_figures(text, paper.name, carried, original.engine, scratch) if figure_files else {}
    drawn, text = text, figures.as_files(text, pages)
    # An image that only a figure named, such as a crowd of points, is now inside that figure's file.
    absorbed = {name for name in carried if f"{{{name}}}" in drawn and f"{{{name}}}" not in text}
    carried = {name: data for name, data in carried.items() if name not in absorbed}
    return Manuscript(
        paper.name, original.engine, text, in_formats(pages, kinds, options.resolution) | carried
    )


def _flat_copy(file: Path, paper: Path, flattener: Flattener, names: Mapping[Path, str]) -> bytes:
    if file.suffix not in _SOURCE_ENDINGS:
        return (paper.parent / file).read_bytes()
    text = flattener.flatten(file) if file.suffix == ".tex" else read(paper.parent / file)
    return encode(files.with_flat_names(text, names))


def _typeset_figures(
    text: str, name: str, carried: Mapping[str, bytes], engine: str, scratch: Path
) -> dict[str, bytes]:
    """In their places in the paper, so that they have its line width, its macros and its changes of style."""
    folder = scratch / "figures"
    folder.mkdir()
    marked = Templates(None).render("project/figure-pages.tex") + figures.as_pages(text)
    for file, content in {**carried, name: encode(marked)}.items():
        (folder / file).write_bytes(content)
    return figure_pages(folder / name, engine, scratch / "pages")
