"""The LaTeX classes that addreport init can start a paper in."""

import re
from typing import Any, NamedTuple

from ..errors import InputError, suggestion


class DocumentClass(NamedTuple):
    """Each has a template in project/classes/. Widths are in points, as the class there reports them."""

    name: str
    column_width: int
    # Of a figure or table across both columns, where there are two.
    page_width: int | None = None
    # Where the text is wider on letter paper.
    letter_width: int | None = None
    font: str | None = None
    convention: str | None = None
    cites_by_year: bool = False
    # Whether it has \figurenote.
    has_figure_notes: bool = False
    slides: bool = False

    def options(self, paper: str, wide: list[str]) -> dict[str, Any]:
        """What makes the fragments match the class. Those named in wide go across the page."""
        width = self.letter_width if paper == "letter" and self.letter_width else self.column_width
        widths = dict.fromkeys(wide, f"{self.page_width}pt") if self.page_width else None
        options = {"width": f"{width}pt", "widths": widths, "font": self.font, "convention": self.convention}
        return {name: value for name, value in (options | {"slides": self.slides}).items() if value}


CLASSES = (
    DocumentClass("article", 345),
    DocumentClass("elsarticle", 390, cites_by_year=True),
    DocumentClass("IEEEtran", 252, page_width=516, font="times"),
    DocumentClass("apa7", 452, letter_width=469, convention="apa", cites_by_year=True, has_figure_notes=True),
    DocumentClass("thesis", 390),
    DocumentClass("beamer", 421, font="sans", slides=True),
)


def class_of(source: str) -> DocumentClass:
    """The nearest to that of a paper."""
    named = re.search(r"(?m)^[^%\n]*\\documentclass\s*(?:\[[^]]*\])?\s*\{(.+?)\}", source)
    name = named[1] if named else ""
    has_chapters = re.search(r"report|reprt|book|thesis|memoir", name)
    return next((host for host in CLASSES if host.name == ("thesis" if has_chapters else name)), CLASSES[0])


def class_named(name: str) -> DocumentClass:
    for host in CLASSES:
        if host.name.casefold() == name.casefold():
            return host
    raise InputError(f'--class: "{name}" is not offered. {suggestion(name, (host.name for host in CLASSES))}')
