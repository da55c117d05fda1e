"""A Document as the files of the output folder."""

import hashlib
import math
import shutil
from collections import Counter
from dataclasses import dataclass

from ...errors import InputError
from ...figures import model
from ...options import ReportOptions
from ...report.document import Document, Illustration, Table
from ..images import png
from .environment import Templates
from .escape import Latex
from .panels import lay_out

# The narrowest column among the usual journal classes: that of article in two columns.
_NARROW = 229.0


@dataclass(frozen=True)
class Placed:
    """A table or figure as the report prints it."""

    name: str
    kind: str
    number: int
    caption: str
    body: Latex
    height: float


class Renderer:
    def __init__(self, document: Document, options: ReportOptions) -> None:
        self._document, self._options = document, options
        self.templates = Templates(options.templates)
        self._images: dict[str, bytes] = {}
        self._figures: dict[str, Latex] = {}

    @property
    def engine(self) -> str:
        """The engine for the text rendered so far."""
        foreign, chosen = list(self.templates.escape.fonts), self._options.engine
        if foreign and chosen == "pdflatex":
            raise InputError(f'--engine: pdflatex cannot print "{foreign[0]}". Give xelatex or lualatex.')
        if chosen or not foreign:
            return chosen or "pdflatex"
        return "lualatex" if shutil.which("lualatex") and not shutil.which("xelatex") else "xelatex"

    def report(self) -> dict[str, bytes]:
        """report.tex and the images that it needs."""
        placed: dict[str, Placed] = {}
        numbers: Counter[str] = Counter()
        options = self._options
        width = min(options.line_width, options.text_width) if options.width else options.text_width
        for item in (item for section in self._document.printed for item in section.exhibits):
            kind = "table" if isinstance(item, Table) else "figure"
            body, height = self._table(item, width) if isinstance(item, Table) else (self._figure(item), 0)
            numbers[kind] += 1
            placed[item.name] = Placed(item.name, kind, numbers[kind], item.caption, body, height)
        engine = self.engine
        text = self._render("report.tex", engine=engine, placed=placed)
        if self.engine != engine:
            text = self._render("report.tex", engine=self.engine, placed=placed)
        return {"report.tex": text.encode(), **self._images}

    def fragments(self) -> dict[str, bytes]:
        document, options = self._document, self._options
        widths = [options.line_width] if options.width else [options.line_width, _NARROW]
        texts = {}
        for item in document.exhibits:
            if isinstance(item, Table):
                texts[f"tables/{item.name}.tex"], _ = self._table(item, *widths)
            else:
                texts[f"figures/{item.name}.tex"] = self._figure(item)
        for name, paragraphs in document.texts.items():
            texts[f"text/{name}.tex"] = self._render("text.tex", paragraphs=paragraphs)
        fingerprint = hashlib.sha256(ascii(document.values).encode()).hexdigest()[:16]
        for name in ("values.tex", "preamble.tex", "references.bib"):
            texts[name] = self._render(name, fingerprint=fingerprint)
        return {name: text.encode() for name, text in texts.items()} | self._images

    def _render(self, name: str, **values: object) -> Latex:
        document = self._document
        return self.templates.render(
            name, document=document, options=self._options, words=document.words, **values
        )

    def _table(self, table: Table, width: float, *narrower: float) -> tuple[Latex, float]:
        """The table and its height. It gets a second layout if it exceeds a narrower width."""
        first = lay_out(table, width)
        layouts = [first, *(lay_out(table, other) for other in narrower if first.width > other)]
        return self._render("table.tex", table=table, layouts=layouts), first.height

    def _figure(self, item: Illustration) -> Latex:
        figure, back_end = item.figure, self._options.figures
        if item.name in self._figures:
            return self._figures[item.name]
        if back_end == "matplotlib":
            from ..plotting import image_files

            self._images |= {
                f"figures/{item.name}.{kind}": data for kind, data in image_files(figure).items()
            }
        elif figure.raster:
            self._images[f"figures/{item.name}-points.png"] = png(figure.raster)
        # Enough decimals of a data coordinate to fix a hundredth of a point.
        decimals = max(0, math.ceil(math.log10(figure.frame.scale.max())) + 2)
        text = self._render(f"figures/{back_end}.tex", figure=figure, decimals=decimals, spacing=model)
        return self._figures.setdefault(item.name, text)
