"""A Document as the files of the output folder."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from ... import __version__
from ...document.inline import Text
from ...document.model import Document, Paragraph, Sentence, Work
from ...errors import InputError, suggestion
from ...options import ReportOptions
from ..captions import without_stop
from .bibliography import bib_entry
from .escape import Latex
from .exhibits import Exhibits, Typeset
from .joint import METHODS, Contribution, Leads, Statement, Wording
from .live_values import live_values
from .prose import FragmentSpeller, ReportSpeller
from .sections import printed_sections
from .templates import Templates


class Renderer:
    def __init__(self, document: Document, options: ReportOptions) -> None:
        self._document, self._options = document, options
        self.templates = Templates(options.templates, document.notation)
        exhibits = self._exhibits = Exhibits(document, options, self._render, self.templates.spell)
        self.lay_out = self._exhibits.lay_out
        self._live = FragmentSpeller(self.templates.escape, document, options.name)
        self._settled = ReportSpeller(self.templates.escape, document)
        self._as_fragment = cache(lambda name: exhibits.for_fragment(document.exhibits[name], self._live))
        self._values = cache(self._render_values)

    @property
    def foreign_labels(self) -> list[str]:
        """What pdflatex cannot print, of the text rendered so far."""
        return list(self.templates.escape.fonts)

    @property
    def engine(self) -> str:
        """The engine for the text rendered so far."""
        return self._engine_for(self.foreign_labels)

    def _engine_for(self, foreign: Sequence[str]) -> str:
        chosen = self._options.engine
        if foreign and chosen == "pdflatex":
            raise InputError(f'--engine: pdflatex cannot print "{foreign[0]}". Give xelatex or lualatex.')
        if chosen or not foreign:
            return chosen or "pdflatex"
        return "lualatex" if shutil.which("lualatex") and not shutil.which("xelatex") else "xelatex"

    def report(self) -> dict[str, bytes]:
        """report.tex and the images that it needs."""
        exhibits = {
            item.name: self._exhibits.for_report(item, self._settled) for item in self._document.printed
        }
        sections = printed_sections(self._document, exhibits, self._settled)
        usual = self._engine_for([])
        source = self._render("report.tex", engine=usual, sections=sections)
        # The fragments may hold labels that the report does not. A foreign letter is written as it is.
        engine = self._engine_for([label for label in self.foreign_labels if max(label) in source])
        if engine != usual:
            source = self._render("report.tex", engine=engine, sections=sections)
        return {"report.tex": source.encode(), **_images(exhibits.values())}

    def fragments(self) -> dict[str, bytes]:
        files = {path: write().encode() for path, write in self._writers().items()}
        return files | _images(map(self._as_fragment, self._document.figures))

    def fragment(self, name: str) -> str:
        """By its name, such as "eigenvalues", or by its path in the output folder."""
        writers = self._writers()
        # A table comes before a paragraph of the same name.
        for folder in ("", "tables/", "figures/", "text/"):
            if write := writers.get(folder + name) or writers.get(f"{folder}{name}.tex"):
                return str(write())
        names = [path.rpartition("/")[2].removesuffix(".tex") for path in writers]
        raise InputError(f'There is no fragment "{name}". {suggestion(name, names)}')

    def contribution(self) -> Contribution:
        def wording(said: Text) -> Wording:
            # One that points to a table is about this analysis alone.
            return Wording(str(self._live(said)), "" if Sentence(said).exhibits else str(self._settled(said)))

        def statement(sentence: Sentence) -> Statement:
            general = wording(sentence.general or sentence.text)
            return Statement(wording(sentence.text), general, str(self._live(sentence.particular)))

        document, escape = self._document, self.templates.escape
        return Contribution(
            preamble=self.fragment("preamble.tex"),
            values=str(self._values()),
            back_end=self._options.figures or "pgfplots",
            entries={work.key: str(self._bibliography([work])) for work in document.works},
            methods={
                name: [list(map(statement, paragraph.sentences)) for paragraph in document.texts[name]]
                for name in METHODS
            },
            leads=Leads(*(str(escape(document.words[f"methods_{key}"])) for key in Leads.__struct_fields__)),
        )

    def _writers(self) -> dict[str, Callable[[], Latex]]:
        document = self._document
        paragraphs = {paragraph.name: [paragraph] for some in document.texts.values() for paragraph in some}
        texts = {**paragraphs, **document.texts}
        return {
            **{f"tables/{name}.tex": partial(self._exhibit, name) for name in document.tables},
            **{f"figures/{name}.tex": partial(self._exhibit, name) for name in document.figures},
            **{f"text/{name}.tex": partial(self._text, some) for name, some in texts.items()},
            "values.tex": self._values,
            "preamble.tex": lambda: self._render("preamble.tex", values=self._values()),
            "references.bib": partial(self._bibliography, document.works),
        }

    def _render(self, name: str, /, **values: object) -> Latex:
        shared = {"document": self._document, "options": self._options, "words": self._document.words}
        return self.templates.render(name, version=__version__, **shared, **values)

    def _exhibit(self, name: str) -> Latex:
        return self._as_fragment(name).body

    def _text(self, paragraphs: Sequence[Paragraph]) -> Latex:
        return self._render("text.tex", paragraphs=[self._live.sentences(item) for item in paragraphs])

    def _bibliography(self, works: Sequence[Work]) -> Latex:
        entries = [bib_entry(work, self.templates.escape) for work in works]
        return self._render("references.bib", entries=entries)

    def _render_values(self) -> Latex:
        exhibits = {name: self._as_fragment(name) for name in self._document.exhibits}
        captions = {f"caption.{name}": item.caption for name, item in exhibits.items()}
        if self._options.slides:
            captions |= {
                f"caption.{name}.title": without_stop(exhibits[name].title) for name in self._document.tables
            }
        if self._document.convention.titles_above:
            for name in self._document.figures:
                captions[f"caption.{name}.title"] = exhibits[name].title
                captions[f"caption.{name}.note"] = exhibits[name].note
        values = live_values({**self._document.values, **captions}, self.templates.spell)
        # It tells two analyses of one name apart.
        fingerprint = hashlib.sha256("".join(value.printed for value in values).encode()).hexdigest()[:16]
        return self._render("values.tex", values=values, fingerprint=fingerprint)


def _images(exhibits: Iterable[Typeset]) -> dict[str, bytes]:
    return {path: image for exhibit in exhibits for path, image in exhibit.images.items()}
