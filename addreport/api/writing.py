"""From a Result to the output folder."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from msgspec import structs

from ..errors import InputError
from ..options import ReportOptions
from ..output.analyses import Prepared
from ..output.exports import export_writer, prepared_frames, score_frames, step_files
from ..output.folder import OutputFolder, Writer
from ..output.make import DEPENDENCY_FILE, MAKE_TARGETS, dependency_file
from ..output.report_pdf import Tex, tex_session
from ..output.results import results_json
from ..render.latex.renderer import Renderer
from ..render.other_formats import other_formats
from ..report.compose import as_reported, compose
from .keywords import ReportKeywords
from .result import Result, report_options


def write_report(
    result: Result, out: str | os.PathLike[str] = "out", **options: Unpack[ReportKeywords]
) -> list[Path]:
    """Writes the report and its fragments, and returns their paths.

    The keywords are the report's options.
    Raises InputError for a fault in the options and TexError if TeX fails; nothing is written then.
    """
    settings = structs.replace(report_options(options), out=os.fspath(out))
    with tex_session(settings) as tex:
        return prepare_files(result, settings, tex).write()


def prepare_files(
    result: Result, settings: ReportOptions, tex: Tex | None, depends_on: Sequence[Path] = ()
) -> Prepared:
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
            if (name := folder.name_of(Path(target))) in contents:
                raise InputError(f"{flag}: {target} is written for another option too. Give another name.")
            contents[name] = export_writer(frames(analysis), Path(target), flag)
    if tex:
        contents["report.pdf"] = tex.finish
    sources = [*analysis.dataset.files, *renderer.templates.sources()]
    targets = [folder.path / name for name in MAKE_TARGETS if name in contents or name == "results.json"]
    contents[DEPENDENCY_FILE] = dependency_file(targets, [*depends_on, *sources])
    contents["results.json"] = results_json(analysis)
    return Prepared(folder, contents, sources, renderer.contribution)
