"""Figures as files of their own, typeset by TeX so that they match the page."""

import re
from collections.abc import Mapping, Sequence

from ..options import ReportOptions
from ..render.latex.templates import Templates
from ..render.resolution import check_resolution
from .engine import scratch_folder, write_files
from .pdf import convert, page_size, single_pages
from .typesetting import Compiled, Compiler

# Wider and taller than any figure, so that none is shrunk to fit.
_SHEET_SIZE = 4000


def figure_pages(compiled: Compiled) -> dict[str, bytes]:
    """A PDF for each name, from a source that starts with the template project/figure-pages.tex."""
    names = re.findall(r"(?m)^addreport page: (.+)$", compiled.log)
    # LaTeX may add a page of its own at the end.
    return dict(zip(names, single_pages(compiled.pdf), strict=False))


def in_formats(pages: Mapping[str, bytes], kinds: Sequence[str], resolution: int) -> dict[str, bytes]:
    if {"png", "tiff"} & set(kinds):
        check_resolution(map(page_size, pages.values()), resolution)
    return {f"{name}.{kind}": convert(pages[name], kind, resolution) for name in pages for kind in kinds}


def figure_files(
    fragments: Mapping[str, bytes], engine: str, options: ReportOptions, templates: Templates
) -> dict[str, bytes]:
    """Each figure among the fragments, in the formats that the options ask for."""
    names = [name.removesuffix(".tex") for name in fragments if re.fullmatch(r"figures/.+\.tex", name)]
    if options.figures == "matplotlib":
        pages = {name: fragments[f"{name}.pdf"] for name in names}
        return in_formats(pages, options.figure_files, options.resolution)
    if not names:
        return {}
    sheet = templates.render("project/figure-sheet.tex", names=names, size=_SHEET_SIZE)
    with scratch_folder() as scratch:
        write_files(scratch, {**fragments, "sheet.tex": sheet.encode()})
        pages = figure_pages(
            Compiler(engine, options.templates).once(scratch / "sheet.tex", scratch / "pages")
        )
    return in_formats(pages, options.figure_files, options.resolution)
