"""A Document in the order of its pages, numbered and spelt in runs. Word, HTML and Markdown walk it."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec import Struct

from ..document.inline import joined
from ..document.model import Chapter, Document, Exhibit, Paragraph, kind_of
from ..document.table import Table
from ..figures.model import Layout
from .captions import figure_title_and_note, table_title
from .runs import RunSpeller
from .styled_text import Runs


class Section(Struct, frozen=True):
    name: str
    # Empty for the summary and the references, and if the convention numbers no headings.
    number: str
    heading: Runs
    # Each with its kind: prose, table or figure.
    blocks: Sequence[tuple[str, Runs | Exhibit]]


class Caption(Struct, frozen=True):
    # "Table" or "Figure".
    word: str
    number: int | None
    title: Runs
    note: Runs


class Outline:
    """Only the numbered exhibits are referred to."""

    def __init__(self, document: Document, numbered: Sequence[Exhibit]) -> None:
        self.document, self.spell = document, RunSpeller(document, numbered)

    @property
    def locale(self) -> str:
        locale = self.document.words["locale"]
        return locale.replace("en-GB", "en-US") if self.document.convention.american_english else locale

    def sections(self) -> list[Section]:
        document, numbers = self.document, count(1)
        sections = []
        for chapter in document.chapters:
            number = {"summary": "", "appendix": "A"}.get(chapter.name)
            number = str(next(numbers)) if number is None else number
            shown = number if document.convention.numbered_headings else ""
            sections.append(
                Section(chapter.name, shown, self.spell(chapter.heading), [*self._blocks(chapter)])
            )
        if entries := [("prose", self.spell(entry)) for _, entry in document.references]:
            references = Section("references", "", self.spell((document.words["references"],)), entries)
            sections.insert(-1 if document.chapter_after_references else len(sections), references)
        return sections

    def _blocks(self, chapter: Chapter) -> Iterator[tuple[str, Runs | Exhibit]]:
        for block in chapter.blocks:
            if not isinstance(block, Paragraph):
                yield kind_of(block), block
            elif runs := self.prose(block):
                yield "prose", runs

    def prose(self, paragraph: Paragraph) -> Runs:
        return self.spell(joined(" ", (sentence.text for sentence in paragraph.sentences)))

    def caption(self, exhibit: Table | Layout) -> Caption:
        """A figure's caption depends on its layout, which may have left labels out."""
        document = self.document
        if isinstance(exhibit, Table):
            word, title, note = "table", table_title(exhibit.caption, document.convention), exhibit.note
        else:
            word, (title, note) = "figure", figure_title_and_note(exhibit.caption, document.convention)
        number = self.spell.numbers.get(exhibit.name)
        return Caption(document.words[word], number, self.spell(title), self.spell(document.as_note(note)))
