"""Options of the report and its fragments."""

import re
from typing import Annotated, Literal, get_args

from msgspec import Meta

from ..errors import InputError
from .commands import Engine, FigureFormat
from .declaring import Markup, Names, Options, option

Section = Literal[
    "summary", "data", "axes", "groups", "variables", "allocation", "supplementary", "robustness", "method",
    "appendix",
]  # fmt: skip
Wording = dict[str, str | Markup]
_POINTS_PER_UNIT = {"pt": 1.0, "bp": 72.27 / 72, "mm": 72.27 / 25.4, "cm": 72.27 / 2.54, "in": 72.27}
_NARROWEST, _WIDEST = 160, 900
_ARTICLE_WIDTH = 345.0


class ReportOptions(Options, frozen=True):
    """Output: formats, exports and sections"""

    out: Annotated[str, option("FOLDER", "Output folder.", path=True, first=True)] = "out"
    pdf: Annotated[bool, option("", "Also compile the report, which needs TeX.", first=True)] = False
    docx: Annotated[bool, option("", "Also write the report for Word.", first=True)] = False
    manuscript: Annotated[
        Names, option("A,B", "Also write a manuscript for Word, with only these tables and figures.")
    ] = ()
    html: Annotated[
        bool, option("", "Also write the report as one web page, which opens offline.", first=True)
    ] = False
    markdown: Annotated[bool, option("", "Also write the report in Pandoc's Markdown.")] = False
    figure_files: Annotated[tuple[FigureFormat, ...], option("", "Also typeset each figure as a file.")] = ()
    resolution: Annotated[int, Meta(ge=72, le=2400), option("DPI", "Of TIFF and PNG figure files.")] = 600
    scores: Annotated[
        str | None,
        option("FILE", "Export coordinates and allocations. The file is a .csv or .parquet.", path=True),
    ] = None
    prepared: Annotated[
        str | None, option("FILE", "Export the analysed table, as a .csv or .parquet.", path=True)
    ] = None
    steps: Annotated[bool, option("", "Also write the 1999 paper's step files.")] = False
    sections: Annotated[
        tuple[Section, ...],
        option("A,B", f"Sections to include. Default: all, which are {', '.join(get_args(Section))}."),
    ] = get_args(Section)

    language: Annotated[
        Literal["en", "es", "pt", "fr"],
        option(
            "", "Language of the report.", heading="Words: language, house style, names and nouns", first=True
        ),
    ] = "en"
    convention: Annotated[
        Literal["plain", "apa"],
        option("", "House style. The choice apa gives the wording, numbers, scaling and tables of APA 7."),
    ] = "plain"
    title: Annotated[str | Markup | None, option("TEXT", "Title of the report.")] = None
    author: Annotated[str | Markup | None, option("TEXT", "Its author.")] = None
    variable_names: Annotated[Wording, option("A=NAME,B=NAME", "Display names of variables.")] = {}
    units: Annotated[
        Wording,
        option("A=UNIT,B=UNIT", "Their units. Default: what a name such as Mass (g) has in brackets."),
    ] = {}
    typeset_names: Annotated[
        bool, option("", "Set names such as SO42-, d18O and bill_length_mm as a journal would.")
    ] = False
    sentence_names: Annotated[
        Wording, option("A=WORDS,B=WORDS", "What columns and groups are called inside a sentence.")
    ] = {}
    italic_groups: Annotated[bool, option("", "Set the names of groups in italics, as for species.")] = False
    group_names: Annotated[Wording, option("A=NAME,B=NAME", "Display names of groups and levels.")] = {}
    scale: Annotated[
        str | Markup | None,
        option("TEXT", "What the numbers in the variables' names measure, such as Wavelength (nm)."),
    ] = None
    axis_names: Annotated[Names, option("LD1,LD2", "Names of the axes, or one prefix such as LD.")] = ()
    individual_noun: Annotated[
        Names,
        option(
            "NOUN",
            "What to call the individuals, such as samples. An unusual noun needs its singular, its plural "
            "and, outside English, m or f.",
        ),
    ] = ()
    group_noun: Annotated[Names, option("NOUN", "What to call the groups, such as sites.")] = ()
    supplementary_noun: Annotated[Names, option("NOUN", "What to call the new samples, such as types.")] = ()
    unit_noun: Annotated[
        Names, option("NOUN", "What to call the clusters or the blocks, such as wells.")
    ] = ()

    digits: Annotated[
        Annotated[int, Meta(ge=1, le=8)] | None,
        option(
            "N",
            "Decimals in every table. Default: 3, but 2 for test statistics and 1 for percentages.",
            heading="Tables: decimals and columns",
        ),
    ] = None
    descriptives: Annotated[
        Literal["mean", "median", "range"],
        option("", "Mean and SD; median and quartiles; or mean, SD and range."),
    ] = "mean"
    columns: Annotated[
        dict[str, str | Names],
        option("TABLE=A+B", "Columns of a table, by key. --help columns lists the keys."),
    ] = {}

    figures: Annotated[
        Literal["pgfplots", "picture", "matplotlib"] | None,
        option(
            "",
            "What draws the figures. Default: picture in the report, and pgfplots in the fragments.",
            heading="Figures: look, planes and labels",
        ),
    ] = None
    style: Annotated[
        Literal["colour", "bw", "paper"], option("", "Colour, black and white, or the 1999 paper's look.")
    ] = "colour"
    font: Annotated[
        Literal["latin-modern", "times", "sans"], option("", "Type of the figures' lettering.")
    ] = "latin-modern"
    colours: Annotated[
        dict[str, Annotated[str, Meta(pattern="^#?[0-9a-fA-F]{6}$")]],
        option("A=0072B2,B=D55E00", "Colours of groups, as RRGGBB."),
    ] = {}
    outline: Annotated[
        Literal["ellipse", "confidence", "hull", "star", "none"] | None,
        option("", "What outlines a group. Default: ellipse; none in the paper style or past 20 groups."),
    ] = None
    planes: Annotated[
        tuple[Annotated[str, Meta(pattern="^[1-9][0-9]*-[1-9][0-9]*$")], ...],
        option("1-2,1-3", "Planes to draw. Default: those that cover the axes that matter."),
    ] = ()
    roc: Annotated[bool, option("", "Add the ROC curves, and print each group's rates in the report.")] = (
        False
    )
    panels: Annotated[
        dict[str, str | Names], option("NAME=A+B", "Further figures, each of other figures as panels.")
    ] = {}
    show_individuals: Annotated[Names, option("A,B", "Draw only these individuals.")] = ()
    show_variables: Annotated[Names, option("A,B", "Draw only these variables.")] = ()
    hide_supplementary: Annotated[
        bool, option("", "Leave the new samples off the figures, but for those that you label or highlight.")
    ] = False
    highlight: Annotated[Names, option("A,B", "Ring and label these individuals or new samples.")] = ()
    label: Annotated[Names, option("A,B|none", "Label only these individuals, or none.")] = ()
    label_by: Annotated[
        Literal["contribution", "cos2"], option("", "What ranks individuals for a label.")
    ] = "contribution"

    width: Annotated[
        str | None,
        option(
            "252pt",
            "Line width of your paper. Figures and tables are laid out for it. In pt, bp, mm, cm or in.",
            heading="LaTeX: widths, slides, engine and templates",
        ),
    ] = None
    widths: Annotated[dict[str, str], option("NAME=17cm", "Widths of single tables and figures.")] = {}
    slides: Annotated[
        bool,
        option("", "Lay the figure fragments out for slides: larger lettering, and panels side by side."),
    ] = False
    paper: Annotated[Literal["a4", "letter"], option("", "Paper size.")] = "a4"
    name: Annotated[
        Annotated[str, Meta(pattern="^[A-Za-z0-9-]+$")] | None,
        option("NAME", "Name of this analysis in a paper that has several. Letters, digits and hyphens."),
    ] = None
    engine: Annotated[
        Engine | None,
        option("", "TeX engine. Default: pdflatex, unless the labels need another."),
    ] = None
    templates: Annotated[
        str | None, option("FOLDER", "Templates that override or extend the built-in ones.", path=True)
    ] = None

    @property
    def text_width(self) -> float:
        """Of the report's own pages, in points."""
        return 440.0

    @property
    def line_width(self) -> float:
        """What fragments are laid out for, in points: by default, the text width of the article class."""
        return _ARTICLE_WIDTH if self.width is None else _points(self.width, "--width")

    def decimals(self, usual: int = 3) -> int:
        return usual if self.digits is None else self.digits

    def width_of(self, fragment: str) -> float | None:
        """The width in points that the user gave for this table or figure, or for all."""
        if fragment in self.widths:
            return _points(self.widths[fragment], "--widths")
        return None if self.width is None else self.line_width


def parts(listed: str | Names) -> list[str]:
    """A list inside a pair: a real one in the settings, and A+B in a flag."""
    return [part.strip() for part in (listed.split("+") if isinstance(listed, str) else listed)]


def _points(text: str, flag: str) -> float:
    length = re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?(pt|bp|mm|cm|in)", text)
    points = float(length[1].replace(",", ".")) * _POINTS_PER_UNIT[length[2]] if length else 0
    if not _NARROWEST <= points <= _WIDEST:
        raise InputError(
            f'{flag}: "{text}" is not a length from {_NARROWEST}pt to {_WIDEST}pt. '
            "Write one such as 252pt or 8.5cm."
        )
    return points
