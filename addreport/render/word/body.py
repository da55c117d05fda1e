"""The report from its title to its references."""

import io
import math
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import count

from docx.shared import Pt
from docx.text.paragraph import Paragraph as WordParagraph

from ... import __version__
from ...document.figure import Illustration
from ...document.inline import Text
from ...document.model import Chapter, Document, Exhibit, Paragraph, kind_of
from ...document.table import Table
from ...figures.model import Layout
from ...options import ReportOptions
from ..captions import figure_title_and_note, table_title
from ..matplotlib_figure import image_files
from ..resolution import check_resolution
from ..runs import RunSpeller
from ..styled_text import Run
from . import table_widths
from .markup import add_bookmark, add_field, bookmark_name, write
from .styles import POINTS_PER_TEX_POINT, blank_file
from .tables import add_table

# The earliest date that a zip archive can hold. With no true date, the same input gives the same bytes.
_NO_DATE = datetime(1980, 1, 1, tzinfo=UTC)
# A figure for a width in points.
_LayOut = Callable[[Illustration, float], Layout]


def word_file(document: Document, options: ReportOptions, lay_out: _LayOut) -> bytes:
    return _Writer(document, options, lay_out).written()


class _Writer:
    def __init__(self, document: Document, options: ReportOptions, lay_out: _LayOut) -> None:
        self._document, self._options = document, options
        self._speller = RunSpeller(document, document.printed)
        self._convention = document.convention
        self._file = blank_file(options, document.convention)
        self._layouts = {
            figure.name: lay_out(figure, min(options.width_of(figure.name) or math.inf, options.text_width))
            for figure in document.printed
            if isinstance(figure, Illustration)
        }
        check_resolution(((each.width, each.height) for each in self._layouts.values()), options.resolution)

    def written(self) -> bytes:
        document, spell = self._document, self._speller.runs
        self._add("Title", spell(document.title))
        if document.author:
            self._add("Subtitle", spell(document.author))
        numbers = count(1)
        for chapter in document.chapters:
            if chapter is document.chapter_after_references:
                self._references()
            if chapter.name != "summary":
                self._heading("A" if chapter.name == "appendix" else str(next(numbers)), chapter.heading)
            self._blocks(chapter)
        if not document.chapter_after_references:
            self._references()
        return self._bytes()

    def _add(self, style: str, runs: Iterable[Run] = ()) -> WordParagraph:
        paragraph = self._file.add_paragraph(style=style)
        write(paragraph, runs)
        return paragraph

    def _heading(self, number: str, heading: Text) -> None:
        prefix = f"{number}\u2003" if self._convention.numbered_headings else ""
        self._add("Heading 1", self._speller.runs((prefix, *heading)))

    def _references(self) -> None:
        if references := self._document.references:
            self._add("Heading 1", self._speller.runs((self._document.words["references"],)))
            for _, entry in references:
                self._add("Bibliography", self._speller.runs(entry))

    def _blocks(self, chapter: Chapter) -> None:
        is_summary = chapter.name == "summary"
        for position, block in enumerate(chapter.blocks):
            if isinstance(block, Table):
                self._table(block)
            elif isinstance(block, Illustration):
                self._figure(block)
            elif is_summary and position == 0:
                lead = self._speller.runs((*chapter.heading, ". "), Run(bold=True))
                self._add("Abstract", [*lead, *self._prose(block)])
            elif runs := list(self._prose(block)):
                self._add("Abstract" if is_summary else "Normal", runs)

    def _prose(self, paragraph: Paragraph) -> Iterator[Run]:
        for position, sentence in enumerate(paragraph.beside(self._speller.numbers)):
            yield from self._speller.runs((" " if position else "", *sentence.text))

    def _caption(self, exhibit: Exhibit, caption: Text) -> WordParagraph:
        """Numbered by a field, so that Word renumbers when a co-author adds an exhibit."""
        word, number = self._document.words[kind_of(exhibit)], self._speller.numbers[exhibit.name]
        paragraph = self._add("Caption", [Run(f"{word}\u00a0", bold=True)])
        field = add_field(paragraph, rf"SEQ {word} \* ARABIC", str(number), bold=True)
        add_bookmark(field, bookmark_name(exhibit.name), self._document.printed.index(exhibit))
        paragraph.add_run("\n" if self._convention.titles_above else ". ").bold = True
        write(paragraph, self._speller.runs(caption, Run(italic=self._convention.titles_above)))
        return paragraph

    def _table(self, table: Table) -> None:
        caption = self._caption(table, table_title(table.caption, self._convention))
        caption.paragraph_format.keep_with_next = True
        room = self._options.text_width * POINTS_PER_TEX_POINT
        grids = table_widths.lay_out(table, self._speller, room)
        for panel in grids:
            add_table(self._file, table, panel, self._speller)
            # Word would join two tables with no paragraph between them.
            note = self._add("Table Note")
        write(note, self._note(table.note))
        for as_wide in (caption.paragraph_format, note.paragraph_format):
            as_wide.left_indent = as_wide.right_indent = Pt((room - sum(grids[0].widths)) / 2)

    def _note(self, note: Text) -> Iterator[Run]:
        return self._speller.runs(self._document.as_note(note))

    def _figure(self, illustration: Illustration) -> None:
        layout = self._layouts[illustration.name]
        title, note = figure_title_and_note(layout.caption, self._convention)
        if self._convention.titles_above:
            self._caption(illustration, title).paragraph_format.keep_with_next = True
        paragraph = self._add("Figure")
        image = image_files(layout, ["png"], self._options.resolution)["png"]
        picture = paragraph.add_run().add_picture(io.BytesIO(image), Pt(layout.width * POINTS_PER_TEX_POINT))
        picture._inline.docPr.set("descr", illustration.description)
        paragraph.paragraph_format.keep_with_next = True
        if self._convention.titles_above:
            self._add("Table Note", self._note(note))
        else:
            self._caption(illustration, title).paragraph_format.space_after = Pt(12)

    def _bytes(self) -> bytes:
        properties = self._file.core_properties
        properties.title, properties.author = (
            "".join(run.text for run in self._speller.runs(part))[:255]
            for part in (self._document.title, self._document.author)
        )
        properties.comments, properties.last_modified_by = f"Written by addreport {__version__}", ""
        properties.created = properties.modified = _NO_DATE
        saved, undated = io.BytesIO(), io.BytesIO()
        self._file.save(saved)
        with zipfile.ZipFile(saved) as source, zipfile.ZipFile(undated, "w") as target:
            for name in source.namelist():
                method = zipfile.ZIP_STORED if name.endswith(".png") else zipfile.ZIP_DEFLATED
                target.writestr(zipfile.ZipInfo(name), source.read(name), method, 1)
        return undated.getvalue()
