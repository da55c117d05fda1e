"""A Document as the files of the output folder."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from ... import __version__
from ...document.figure import Illustration
from ...document.inline import Text
from ...document.model import Document, Exhibit, Paragraph
from ...document.table import Table
from ...errors import InputError, suggestion
from ...options import ReportOptions
from ..drawing import Drawn, draw
from .bibliography import entries
from .environment import Templates
from .escape import Latex
from .pages import Numbered, PrintedSection, Prose, floats, title_and_note
from .prose import FragmentSpeller, ReportSpeller, kind_of, label_of
from .tabular import SpeltTable, TableLayout
from .values import quotables


class Renderer:
    def __init__(self, document: Document, options: ReportOptions) -> None:
        self._document, self._options = document, options
        self.templates = Templates(options.templates, document.notation)
        self._settled = ReportSpeller(self.templates.escape, document)
        self._live = FragmentSpeller(self.templates.escape, document, options.name)
        self._tables: dict[str, SpeltTable] = {}
        self._figures: dict[str, Drawn] = {}

    @property
    def foreign_labels(self) -> list[str]:
        """What pdflatex cannot print, of the text rendered so far."""
        return list(self.templates.escape.fonts)

    @property
    def engine(self) -> str:
        """The engine for the text rendered so far."""
        foreign, chosen = self.foreign_labels, self._options.engine
        if foreign and chosen == "pdflatex":
            raise InputError(f'--engine: pdflatex cannot print "{foreign[0]}". Give xelatex or lualatex.')
        if chosen or not foreign:
            return chosen or "pdflatex"
        return "lualatex" if shutil.which("lualatex") and not shutil.which("xelatex") else "xelatex"

    def report(self) -> dict[str, bytes]:
        """report.tex and the images that it needs."""
        images: dict[str, bytes] = {}
        numbers: Counter[str] = Counter()
        sections = []
        for chapter in self._document.chapters:
            blocks: list[Prose | Numbered] = []
            for block in chapter.blocks:
                if isinstance(block, Paragraph):
                    blocks.append(Prose(self._settled.sentences(block)))
                else:
                    numbers[kind_of(block)] += 1
                    blocks.append(self._numbered(block, numbers[kind_of(block)], images))
            sections.append(PrintedSection(chapter.name, chapter.heading, blocks))
        engine = self.engine
        source = self._render("report.tex", engine=engine, sections=sections)
        if self.engine != engine:  # A title or a template may need another font too.
            source = self._render("report.tex", engine=self.engine, sections=sections)
        return {"report.tex": source.encode(), **images}

    def fragments(self) -> dict[str, bytes]:
        files = {path: write().encode() for path, write in self._writers().items()}
        for drawn in self._figures.values():
            files |= drawn.files
        return files

    def fragment(self, name: str) -> str:
        """By its name, such as "eigenvalues", or by its path in the output folder."""
        writers = self._writers()
        # A table comes before a paragraph of the same name.
        for folder in ("", "tables/", "figures/", "text/"):
            if write := writers.get(folder + name) or writers.get(f"{folder}{name}.tex"):
                return str(write())
        names = [path.rpartition("/")[2].removesuffix(".tex") for path in writers]
        raise InputError(f'There is no fragment "{name}". {suggestion(name, names)}')

    def _writers(self) -> dict[str, Callable[[], Latex]]:
        document = self._document
        paragraphs = {paragraph.name: [paragraph] for some in document.texts.values() for paragraph in some}
        texts = {**paragraphs, **document.texts}
        return {
            **{f"tables/{name}.tex": partial(self._table, table) for name, table in document.tables.items()},
            **{f"figures/{name}.tex": partial(self._figure, item) for name, item in document.figures.items()},
            **{f"text/{name}.tex": partial(self._text, some) for name, some in texts.items()},
            "values.tex": lambda: self._values,
            "preamble.tex": lambda: self._render("preamble.tex", values=self._values),
            "references.bib": lambda: self._render(
                "references.bib", entries=entries(document.works, self.templates.escape)
            ),
        }

    def _render(self, name: str, /, **values: object) -> Latex:
        document = self._document
        return self.templates.render(
            name,
            document=document,
            options=self._options,
            words=document.words,
            version=__version__,
            **values,
        )

    def _numbered(self, exhibit: Exhibit, number: int, images: dict[str, bytes]) -> Numbered:
        options, spell, is_float = self._options, self._settled, True
        if isinstance(exhibit, Table):
            layout = self._layout(exhibit, options.text_width)
            caption = exhibit.caption
            body = self._render("table.tex", table=exhibit, layout=layout, note=spell(exhibit.note))
            is_float = floats(exhibit, layout)
        else:
            drawn = draw(
                exhibit, options.text_width, options.figures or "picture", self._render, suffix="-report"
            )
            caption, body = drawn.caption, drawn.latex
            images |= drawn.files
        note: Text = ()
        if options.convention == "apa":
            title, rest = title_and_note(caption)
            if not (rest and isinstance(exhibit, Table)):
                caption, note = title, rest
        label = Latex(label_of(exhibit))
        return Numbered(kind_of(exhibit), label, number, spell(caption), spell(note), body, is_float)

    def _layout(self, table: Table, width: float | None) -> TableLayout:
        if table.name not in self._tables:
            self._tables[table.name] = SpeltTable(table, self.templates.spell)
        spelt = self._tables[table.name]
        return spelt.for_width(width) if width else spelt.for_any_width()

    def _table(self, table: Table) -> Latex:
        layout = self._layout(table, self._options.width_of(table.name))
        return self._render("table.tex", table=table, layout=layout, note=self._live(table.note))

    def _drawn(self, figure: Illustration) -> Drawn:
        if figure.name not in self._figures:
            options = self._options
            width = options.width_of(figure.name) or options.line_width
            self._figures[figure.name] = draw(figure, width, options.figures or "pgfplots", self._render)
        return self._figures[figure.name]

    def _figure(self, figure: Illustration) -> Latex:
        return self._drawn(figure).latex

    def _text(self, paragraphs: Sequence[Paragraph]) -> Latex:
        return self._render("text.tex", paragraphs=[self._live.sentences(item) for item in paragraphs])

    @cached_property
    def _values(self) -> Latex:
        captions = {
            name: exhibit.caption if isinstance(exhibit, Table) else self._drawn(exhibit).caption
            for name, exhibit in self._document.exhibits.items()
        }
        values = quotables(self._document, captions, self.templates.spell)
        # It tells two analyses of one name apart.
        printed = "".join(value.printed for value in values)
        fingerprint = hashlib.sha256(printed.encode()).hexdigest()[:16]
        return self._render("values.tex", values=values, fingerprint=fingerprint)
