"""Figures as files of their own, typeset by TeX so that they match the page."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..options import ReportOptions
from ..render.latex.templates import Templates
from ..render.resolution import check_resolution
from .engine import scratch_folder
from .pdf import convert, page_size, single_pages
from .typesetting import compile_once

# Wider and taller than any figure, so that none is shrunk to fit.
_SHEET_SIZE = 4000


def figure_pages(source: Path, engine: str, scratch: Path, templates: str | None = None) -> dict[str, bytes]:
    """A PDF for each name, from a source that starts with the template project/figure-pages.tex."""
    compiled = compile_once(source, engine, scratch, templates=templates)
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
        for name, content in {**fragments, "sheet.tex": sheet.encode()}.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_bytes(content)
        pages = figure_pages(scratch / "sheet.tex", engine, scratch / "pages", options.templates)
    return in_formats(pages, options.figure_files, options.resolution)
