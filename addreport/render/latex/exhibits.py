"""Tables and figures as LaTeX, for the report's page and for the author's."""

from collections.abc import Callable, Mapping
from functools import cache, partial

from msgspec import Struct, field

from ...document.figure import Illustration
from ...document.inline import Text
from ...document.model import Document, Exhibit
from ...document.table import Table
from ...figures.layout import lay_out
from ...options import ReportOptions
from ..captions import figure_title_and_note, table_title
from .escape import Latex
from .figure_source import Drawn, draw
from .inline_text import Speller
from .tabular import SpeltTable

# In points, of a page of about 700. A float that misses its page may leave its own height empty there,
# so a taller table starts where it is written, and breaks. A matrix breaks only if it must.
_TALLEST_FLOAT, _TALLEST_MATRIX = 240, 560


class Typeset(Struct, frozen=True):
    body: Latex
    caption: Text
    # The caption again, unless the convention makes a title and a note of it.
    title: Text
    note: Text = ()
    floats: bool = True
    images: Mapping[str, bytes] = field(default_factory=dict)


class Exhibits:
    def __init__(
        self, document: Document, options: ReportOptions, render: Callable[..., Latex], spell: Speller
    ) -> None:
        self._options, self._render, self._spell = options, render, spell
        self._document = document
        # The report, the fragments and Word share a figure's layout wherever they give it one width.
        self.lay_out = cache(lay_out)
        self._tables: dict[str, SpeltTable] = {}

    def for_report(self, exhibit: Exhibit, spell_note: Speller) -> Typeset:
        width = self._options.text_width
        if isinstance(exhibit, Table):
            return self._table(exhibit, width, spell_note)
        # Nobody edits the report's figures, and picture costs TeX far less than pgfplots.
        back_end = self._options.figures or "picture"
        return self._figure(draw(self.lay_out(exhibit, width), back_end, self._render, suffix="-report"))

    def for_fragment(self, exhibit: Exhibit, spell_note: Speller) -> Typeset:
        options = self._options
        width = options.width_of(exhibit.name)
        if isinstance(exhibit, Illustration):
            back_end = options.figures or "pgfplots"
            lay_out_for = partial(lay_out, on_slide=True) if options.slides else self.lay_out
            layout = lay_out_for(exhibit, width or options.line_width)
            return self._figure(draw(layout, back_end, self._render))
        return self._table(exhibit, width, spell_note)

    def _table(self, table: Table, width: float | None, spell_note: Speller) -> Typeset:
        if table.name not in self._tables:
            self._tables[table.name] = SpeltTable(table, self._spell)
        spelt = self._tables[table.name]
        layouts = [spelt.for_width(width)] if width else spelt.for_any_width()
        note = spell_note(self._document.as_note(table.note))
        body = self._render("table.tex", table=table, layouts=layouts, note=note)
        caption = table_title(table.caption, self._document.convention)
        tallest = _TALLEST_MATRIX if table.shape == "matrix" else _TALLEST_FLOAT
        return Typeset(body, caption, caption, floats=sum(panel.height for panel in layouts[0]) <= tallest)

    def _figure(self, drawn: Drawn) -> Typeset:
        title, note = figure_title_and_note(drawn.caption, self._document.convention)
        return Typeset(drawn.latex, drawn.caption, title, note, images=drawn.files)
