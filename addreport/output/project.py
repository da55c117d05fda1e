"""Files that are handed to the user to edit: a new project, and copies of the templates."""

from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from ..analysis.analysis import Analysis
from ..common.text import match_names
from ..document.model import Document
from ..errors import InputError
from ..options import ReportOptions, validate
from ..options.settings import FILE_NAME, Settings
from ..render.captions import figure_title_and_note
from ..render.latex.prose import label_of
from ..render.latex.renderer import Renderer
from ..render.latex.templates import BUILT_IN, SUFFIX
from ..report.compose import compose
from ..report.placing import LONGEST_IN_BODY
from ..report.typeset_names import typeset
from .document_classes import DocumentClass
from .staging import write_all
from .supplement import labels_file, labels_text

# What such papers carry, in the order in which the results cite them.
_USUAL_TABLES = ("descriptives", "terms", "eigenvalues", "correlations", "confusion", "supplementary")
# The supplement keeps a place for these, which new data or a variant may call for.
_LATER_TABLES = ("outliers", "robustness", "supplementary", "supplementary-confusion")
# More names would bury the rest of the settings.
_MOST_PROPOSED = 100
# In points. Tables that were laid out for a narrow column do not make a page that narrow.
_NARROWEST_SUPPLEMENT = 420
PAPER, SUPPLEMENT = Path("paper.tex"), Path("supplement.tex")


class Starter:
    """The settings that suit an analysis to a class, and the documents that show it."""

    def __init__(self, analysis: Analysis, settings: Settings, host: DocumentClass) -> None:
        if not analysis.dataset.files:
            raise InputError("A project is rebuilt from a file. Save the data, and give its name.")
        asked = validate(ReportOptions, settings.report)
        if not all(char.isascii() and (char.isalnum() or char in "-_./") for char in asked.out):
            raise InputError(
                f'--out: TeX and make cannot share "{asked.out}". Use letters, digits and hyphens.'
            )
        overview = _overview(draft := compose(analysis, asked))
        suited: dict[str, Any] = host.options(asked.paper, wide=[overview, "descriptives"])
        if host.page_width:
            # The supplement has one column, whatever the paper has.
            in_supplement = _left_out_tables(draft, _usual_tables(draft))
            suited["widths"] = dict.fromkeys(in_supplement, f"{_NARROWEST_SUPPLEMENT}pt") | suited["widths"]
        names = _proposed_names(analysis, asked) | settings.report.get("variable_names", {})
        self.settings = settings.overridden_by(
            suited | settings.report | ({"variable_names": names} if names else {})
        )
        options = validate(ReportOptions, self.settings.report)
        document = compose(analysis, options)
        self._renderer = Renderer(document, options)
        self._renderer.report()

        tables = _usual_tables(document)
        left_out = _left_out_tables(document, tables)
        widths = [options.width_of(name) or 0 for name in left_out]
        self.labels = [label_of(document.tables[name], options.name) for name in left_out]
        self._context = {
            "document": document,
            "options": options,
            "host": host,
            "heading": document.title,
            "is_further": False,
            "overview": overview,
            "has_note": bool(
                figure_title_and_note(document.figures[overview].caption, document.convention)[1]
            ),
            "slides": _for_slides(document, overview),
            "tables": tables,
            "left_out": left_out,
            "later": [name for name in _LATER_TABLES if name not in document.tables],
            "supplement_width": max([_NARROWEST_SUPPLEMENT, *widths]),
        }

    def render(self, template: str, **values: object) -> str:
        renderer = self._renderer
        return renderer.templates.render(
            f"project/{template}", engine=renderer.engine, **self._context | values
        )


def start_project(analysis: Analysis, settings: Settings, host: DocumentClass) -> list[Path]:
    starter = Starter(analysis, settings, host)
    contents = {
        Path(FILE_NAME): starter.settings.as_toml(),
        Path("Makefile"): starter.render("Makefile"),
        PAPER: starter.render(f"classes/{host.name}.tex"),
    }
    if host.name == "thesis":
        contents[Path("chapter.tex")] = starter.render("chapter.tex")
    if not host.slides:
        contents[SUPPLEMENT] = starter.render("supplement.tex")
        # With these, the paper is right even if the supplement has yet to be compiled.
        numbered = [(label, f"S{number}", "") for number, label in enumerate(starter.labels, 1)]
        contents[labels_file(SUPPLEMENT)] = labels_text(SUPPLEMENT, numbered)
    return save({path: text.encode() for path, text in contents.items()})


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
    """Without those too long for a float, or of one row, which the text repeats unless it is a new sample."""
    tables = (document.tables[name] for name in _USUAL_TABLES if name in document.tables)
    return [
        table.name
        for table in tables
        if table.rows <= LONGEST_IN_BODY and (table.rows > 1 or table.name == "supplementary")
    ]


def _left_out_tables(document: Document, in_paper: list[str]) -> list[str]:
    """The other tables of the report. Those that the text of the paper cites come first, in its order."""
    paragraphs = [*document.texts["methods"], *document.texts["results"]]
    cited = [
        name for paragraph in paragraphs for sentence in paragraph.sentences for name in sentence.exhibits
    ]
    printed = [exhibit.name for exhibit in document.printed]
    names = dict.fromkeys(name for name in (*cited, *printed) if name in printed)
    return [name for name in names if name in document.tables and name not in in_paper]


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
    return save({folder / source.relative_to(BUILT_IN): source.read_bytes() for source in sources})


def save(contents: Mapping[Path, bytes], extended: Container[Path] = ()) -> list[Path]:
    """All or none. No file is replaced but the extended ones, whose new content holds all of the old."""
    for path in contents:
        if path not in extended and (path.exists() or path.is_symlink()):
            raise InputError(f"{path} exists, and would be overwritten. Move it, or use another folder.")
    write_all(contents)
    return list(contents)
