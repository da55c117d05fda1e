"""From a Result to the output folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from msgspec import structs

from ..options import ReportOptions
from ..output.exports import export_writer, prepared_frames, score_frames, step_files
from ..output.folder import OutputFolder, Writer
from ..output.make import DEPENDENCY_FILE, dependency_file
from ..output.report_pdf import Tex, tex_session
from ..output.results import results_json
from ..render.latex.renderer import Renderer
from ..render.other_formats import other_formats
from ..report.compose import as_reported, compose
from .keywords import ReportKeywords
from .result import Result, report_options

# What a Makefile's rule may name as its target.
_MAKE_TARGETS = (
    "results.json", "report.tex", "report.pdf", "report.docx", "report.html", "report.md", "manuscript.docx",
    "preamble.tex", "values.tex",
)  # fmt: skip


def write_report(
    result: Result, out: str | os.PathLike[str] = "out", **options: Unpack[ReportKeywords]
) -> list[Path]:
    """Writes the report and its fragments, and returns their paths.

    The keywords are the report's options.
    Raises InputError for a fault in the options and TexError if TeX fails; nothing is written then.
    """
    settings = structs.replace(report_options(options), out=os.fspath(out))
    with tex_session(settings) as tex:
        return write_files(result, settings, tex)


def write_files(
    result: Result, settings: ReportOptions, tex: Tex | None, depends_on: Sequence[Path] = ()
) -> list[Path]:
    analysis = as_reported(result.analysis, settings)
    folder = OutputFolder(Path(settings.out), inputs=[*analysis.dataset.files, *depends_on])
    document = compose(analysis, settings)
    renderer = Renderer(document, settings)
    report = renderer.report()
    if tex:
        tex.begin(report, renderer.engine)
    fragments = renderer.fragments()
    contents: dict[str, bytes | Writer] = {**fragments, **report}
    contents |= other_formats(document, settings, renderer.lay_out)
    # This loads libraries that most runs do without.
    if settings.figure_files:
        from ..output.figure_files import figure_files

        contents |= figure_files(fragments, renderer.engine, settings, renderer.templates)
    if settings.steps:
        contents |= step_files(analysis)
    exports = {
        "--scores": (settings.scores, score_frames),
        "--prepared": (settings.prepared, prepared_frames),
    }
    for flag, (target, frames) in exports.items():
        if target:
            contents[folder.name_of(Path(target))] = export_writer(frames(analysis), Path(target), flag)
    if tex:
        contents["report.pdf"] = tex.finish
    targets = [folder.path / name for name in _MAKE_TARGETS if name in contents or name == "results.json"]
    contents[DEPENDENCY_FILE] = dependency_file(
        targets, [*analysis.dataset.files, *depends_on, *renderer.templates.sources()]
    )
    # Last, so that make takes an unfinished run for a stale one.
    contents["results.json"] = results_json(analysis)
    folder.replace(contents, renewed=_MAKE_TARGETS)
    return [Path(os.path.normpath(folder.path / name)) for name in contents]
