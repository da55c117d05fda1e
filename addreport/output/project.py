"""Files that are handed to the user to edit: a new project, and copies of the templates."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..analysis.analysis import Analysis
from ..common.text import match_names
from ..document.model import Document
from ..errors import InputError
from ..options import ReportOptions, validate
from ..options.settings import FILE_NAME, Settings
from ..render.captions import figure_title_and_note
from ..render.latex.renderer import Renderer
from ..render.latex.templates import BUILT_IN, SUFFIX
from ..report.compose import compose
from ..report.placing import LONGEST_IN_BODY
from ..report.typeset_names import typeset
from .document_classes import DocumentClass
from .staging import Change, commit, stage_in

# What such papers carry, in the order in which the results cite them.
_USUAL_TABLES = ("descriptives", "terms", "eigenvalues", "correlations", "confusion")
# More names would bury the rest of the settings.
_MOST_PROPOSED = 100


def start_project(analysis: Analysis, settings: Settings, host: DocumentClass) -> list[Path]:
    if not analysis.dataset.files:
        raise InputError("A project is rebuilt from a file. Save the data, and give its name.")
    asked = validate(ReportOptions, settings.report)
    if not all(char.isascii() and (char.isalnum() or char in "-_./") for char in asked.out):
        raise InputError(f'--out: TeX and make cannot share "{asked.out}". Use letters, digits and hyphens.')
    overview = _overview(compose(analysis, asked))
    suited: dict[str, Any] = host.options(asked.paper, wide=[overview, "descriptives"])
    names = _proposed_names(analysis, asked) | settings.report.get("variable_names", {})
    settings = settings.overridden_by(suited | settings.report | ({"variable_names": names} if names else {}))
    options = validate(ReportOptions, settings.report)
    document = compose(analysis, options)
    renderer = Renderer(document, options)
    renderer.report()

    templates = {"Makefile": "Makefile", "paper.tex": f"classes/{host.name}.tex"}
    if host.name == "thesis":
        templates["chapter.tex"] = "chapter.tex"
    context = {"document": document, "options": options, "host": host, "overview": overview}
    context["tables"] = _usual_tables(document)
    context["slides"] = _for_slides(document, overview)
    context["has_note"] = bool(
        figure_title_and_note(document.figures[overview].caption, document.convention)[1]
    )
    contents = {FILE_NAME: settings.as_toml()} | {
        name: renderer.templates.render(f"project/{template}", engine=renderer.engine, **context)
        for name, template in templates.items()
    }
    return _create({Path(name): text.encode() for name, text in contents.items()})


def _proposed_names(analysis: Analysis, asked: ReportOptions) -> dict[str, str]:
    """Those that a journal would set otherwise, for the author to correct."""
    dataset = analysis.dataset
    if len(dataset.columns) > _MOST_PROPOSED:
        return {}
    named = match_names(
        asked.variable_names, [*dataset.table.columns, *dataset.names], "--variable-names", "variable"
    )
    columns = [
        *dataset.columns,
        *dataset.covariate_columns,
        *(v.column for v in dataset.supplementary_variables),
    ]
    shown = {
        column: dataset.table.display_names.get(column, column) for column in columns if column not in named
    }
    return {column: typeset(name) for column, name in shown.items() if typeset(name) != name}


def _usual_tables(document: Document) -> list[str]:
    """Without those of one row, which the text repeats, or too long for a float."""
    tables = (document.tables[name] for name in _USUAL_TABLES if name in document.tables)
    return [table.name for table in tables if 1 < table.rows <= LONGEST_IN_BODY]


def _for_slides(document: Document, overview: str) -> list[str]:
    """Three panels would be too small on one slide, so they get one each."""
    if len(document.figures[overview].panels) < 3:
        return [overview]
    parts = (
        overview.replace("overview", kind) for kind in ("plane", "axis", "cross-validated", "circle", "bars")
    )
    return [name for name in parts if name in document.figures]


def _overview(document: Document) -> str:
    return next((name for name in document.figures if name.startswith("overview")), document.main_figure.name)


def copy_templates(folder: Path) -> list[Path]:
    sources = sorted(BUILT_IN.rglob(f"*{SUFFIX}"))
    return _create({folder / source.relative_to(BUILT_IN): source.read_bytes() for source in sources})


def _create(contents: Mapping[Path, bytes]) -> list[Path]:
    for path in contents:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} exists, and would be overwritten. Move it, or use another folder.")
    with ExitStack() as stack:
        folders = sorted({path.parent for path in contents})
        stages = {folder: stack.enter_context(stage_in(folder)) for folder in folders}
        staged = {path: stages[path.parent] / path.name for path in contents}
        for path, content in contents.items():
            staged[path].write_bytes(content)
        commit([Change(path, new, backup=new.with_name(".old")) for path, new in staged.items()])
    return list(contents)
