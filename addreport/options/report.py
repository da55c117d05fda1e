"""Options of the report and its fragments."""

import re
from typing import Annotated, Literal, get_args

from msgspec import Meta

from ..errors import InputError
from .declaring import Markup, Names, Options, option

Section = Literal[
    "summary", "data", "axes", "groups", "variables", "allocation", "supplementary", "method", "appendix"
]
_POINTS_PER_UNIT = {"pt": 1.0, "bp": 72.27 / 72, "mm": 72.27 / 25.4, "cm": 72.27 / 2.54, "in": 72.27}
_WIDTHS = (160, 900)


class ReportOptions(Options, frozen=True):
    """The report"""

    out: Annotated[str, option("FOLDER", "Output folder.", path=True)] = "out"
    pdf: Annotated[bool, option("", "Also compile the report.")] = False
    steps: Annotated[bool, option("", "Also write the step files of Castillo and Rodríguez.")] = False
    scores: Annotated[
        str | None, option("FILE", "Export coordinates and allocations to a .csv or .parquet.", path=True)
    ] = None
    language: Annotated[Literal["en", "es", "pt", "fr"], option("", "Language of the report.")] = "en"
    title: Annotated[str | Markup | None, option("TEXT", "Title of the report.")] = None
    author: Annotated[str | Markup | None, option("TEXT", "Its author.")] = None
    paper: Annotated[Literal["a4", "letter"], option("", "Paper size.")] = "a4"
    digits: Annotated[int, Meta(ge=1, le=8), option("N", "Decimals in tables.")] = 3
    sections: Annotated[tuple[Section, ...], option("", "Sections to include. Default: all.")] = get_args(
        Section
    )
    variable_names: Annotated[
        dict[str, str | Markup], option("A=NAME,B=NAME", "Display names of variables.")
    ] = {}
    group_names: Annotated[dict[str, str | Markup], option("A=NAME,B=NAME", "Display names of groups.")] = {}
    figures: Annotated[
        Literal["pgfplots", "picture", "matplotlib"], option("", "What draws the figures.")
    ] = "pgfplots"
    width: Annotated[
        str | None, option("252pt", "Line width to lay figures and tables out for, in pt, bp, mm, cm or in.")
    ] = None
    style: Annotated[
        Literal["colour", "bw", "paper"], option("", "Colour, black and white, or the 1999 paper's look.")
    ] = "colour"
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
    show_individuals: Annotated[Names, option("A,B", "Draw only these individuals.")] = ()
    show_variables: Annotated[Names, option("A,B", "Draw only these variables.")] = ()
    label: Annotated[Names, option("A,B", "Label only these individuals.")] = ()
    label_by: Annotated[
        Literal["contribution", "cos2"], option("", "What ranks individuals when not all can be labelled.")
    ] = "contribution"
    name: Annotated[
        Annotated[str, Meta(pattern="^[A-Za-z0-9-]+$")] | None,
        option("NAME", "Letters, digits and hyphens that name this analysis in a paper that has several."),
    ] = None
    engine: Annotated[
        Literal["pdflatex", "xelatex", "lualatex"] | None,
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
        if self.width is None:
            return 345.0
        length = re.fullmatch(r"([0-9]+(?:[.,][0-9]+)?) ?(pt|bp|mm|cm|in)", self.width)
        points = float(length[1].replace(",", ".")) * _POINTS_PER_UNIT[length[2]] if length else 0
        if not _WIDTHS[0] <= points <= _WIDTHS[1]:
            raise InputError(
                f'--width: "{self.width}" is not a length from {_WIDTHS[0]}pt to {_WIDTHS[1]}pt. '
                "Write one such as 252pt or 8.5cm."
            )
        return points
