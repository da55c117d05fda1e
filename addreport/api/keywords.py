"""Types of the keywords, for editors and type checkers. Written by make reference."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict


class AnalyseKeywords(TypedDict, total=False):
    group_from_label: str | None
    id: Any
    weights: Any
    variables: Sequence[str]
    drop: Sequence[str]
    keep: Sequence[str]
    qualitative: Sequence[str]
    drop_rows: Sequence[str]
    keep_rows: Sequence[str]
    unknown: Sequence[str]
    known: Sequence[str]
    group_case: Literal["keep", "merge"] | None
    group_order: Sequence[str]
    supplementary: Any
    supplementary_sheet: str | None
    supplementary_variables: Sequence[str]
    sheet: Sequence[str] | None
    join: PathLike[str] | str | None
    join_sheet: str | None
    transpose: bool
    long: Sequence[str]
    encoding: str | None
    header: int | None
    separator: Literal["bar", "comma", "semicolon", "space", "tab"] | None
    decimal: Literal["comma", "point"] | None
    brackets: Literal["negative", "plain"] | None
    missing: Sequence[str]
    where: Sequence[str]
    exclude: Sequence[str]
    pool: Mapping[Any, Any]
    below_limit: Literal["half", "limit", "sqrt2"] | None
    impute: Literal["median", "none"] | None
    transform: Literal["clr", "log", "log10", "log1p", "sqrt"] | Mapping[Any, Any] | None
    average: Any
    variants: Mapping[Any, Any]
    cluster: Any
    serial: str | None
    block: Any
    independent: bool
    factor: str | None
    counts: Any
    adjust: Sequence[str]
    spread: Literal["equal", "unequal"] | None
    select: Literal["forward"] | None
    components: int | None
    shrink: Literal["auto"] | float | None
    pca: bool
    flip: Sequence[int]
    scaling: Literal["total", "within"] | None
    rule: Literal["linear", "quadratic"]
    priors: Literal["equal", "proportional"] | Mapping[Any, Any]
    permutations: int
    bootstrap: int
    cross_validate: bool
    seed: int


class ReportKeywords(TypedDict, total=False):
    pdf: bool
    docx: bool
    manuscript: Sequence[str]
    html: bool
    markdown: bool
    figure_files: Sequence[Literal["eps", "pdf", "png", "tiff"]]
    resolution: int
    scores: PathLike[str] | str | None
    prepared: PathLike[str] | str | None
    steps: bool
    sections: Sequence[
        Literal[
            "allocation",
            "appendix",
            "axes",
            "data",
            "groups",
            "method",
            "robustness",
            "summary",
            "supplementary",
            "variables",
        ]
    ]
    language: Literal["en", "es", "fr", "pt"]
    convention: Literal["apa", "plain"]
    title: str | Mapping[Any, Any] | None
    author: str | Mapping[Any, Any] | None
    variable_names: Mapping[Any, Any]
    units: Mapping[Any, Any]
    typeset_names: bool
    sentence_names: Mapping[Any, Any]
    italic_groups: bool
    group_names: Mapping[Any, Any]
    scale: str | Mapping[Any, Any] | None
    axis_names: Sequence[str]
    individual_noun: Sequence[str]
    group_noun: Sequence[str]
    supplementary_noun: Sequence[str]
    unit_noun: Sequence[str]
    digits: int | None
    descriptives: Literal["mean", "median", "range"]
    columns: Mapping[Any, Any]
    figures: Literal["matplotlib", "pgfplots", "picture"] | None
    style: Literal["bw", "colour", "paper"]
    font: Literal["latin-modern", "sans", "times"]
    colours: Mapping[Any, Any]
    outline: Literal["confidence", "ellipse", "hull", "none", "star"] | None
    planes: Sequence[str]
    roc: bool
    panels: Mapping[Any, Any]
    show_individuals: Sequence[str]
    show_variables: Sequence[str]
    hide_supplementary: bool
    highlight: Sequence[str]
    label: Sequence[str]
    label_by: Literal["contribution", "cos2"]
    width: str | None
    widths: Mapping[Any, Any]
    slides: bool
    paper: Literal["a4", "letter"]
    name: str | None
    engine: Literal["lualatex", "pdflatex", "xelatex"] | None
    templates: PathLike[str] | str | None
