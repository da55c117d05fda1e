"""The whole report, in the order in which it is read."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from .convention import Convention
from .figure import Illustration
from .inline import Citation, Emphasis, Reference, Text, text
from .numbers import Notation, Number
from .table import Table


class Sentence(Struct, frozen=True):
    """With its final stop."""

    text: Text
    # For methods that analyses share: the same without this one's nouns, and what that leaves unsaid.
    general: Text = ()
    particular: Text = ()

    @property
    def exhibits(self) -> list[str]:
        """The names of those that it refers to."""
        return [name for part in self.text if isinstance(part, Reference) for name in part.names]


class Paragraph(Struct, frozen=True):
    # Of its fragment, in text/.
    name: str
    sentences: Sequence[Sentence]


Exhibit = Table | Illustration


def kind_of(exhibit: Exhibit) -> str:
    return "table" if isinstance(exhibit, Table) else "figure"


class Chapter(Struct, frozen=True):
    """A printed section. Each exhibit follows the paragraph that first cites it."""

    name: str
    heading: Text
    blocks: Sequence[Paragraph | Exhibit]


class Work(Struct, frozen=True):
    """A source that is cited. Authors are "Family, Given", or the name of a body."""

    key: str
    kind: Literal["article", "book", "software"]
    authors: tuple[str, ...]
    year: int
    title: str
    # The journal, or the publisher of a book.
    source: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    version: str = ""
    doi: str = ""
    # How the text names it, as in "Castillo and Rodríguez, 1999".
    short: str = ""

    def entry(self, and_word: str) -> Text:
        """As the list of references prints it: authors, year, title, source and DOI."""
        return text(self._described(and_word), f" https://doi.org/{self.doi}" if self.doi else "")

    def _described(self, and_word: str) -> Text:
        *others, last = map(_with_initials, self.authors)
        # An ampersand keeps a comma before it.
        before_last = ", &" if and_word == "&" else f" {and_word}"
        start = f"{', '.join(others)}{before_last} {last}" if others else last
        start += f" ({self.year}). " if self.year else ". "
        if self.kind != "article":
            version = f" ({self.version})" if self.version else ""
            return text(
                start, Emphasis((self.title,)), f"{version}.", f" {self.source}." if self.source else ""
            )
        number = f"({self.number})" if self.number else ""
        place = ", ".join(filter(None, [f"{self.volume}{number}", self.pages]))
        stop = "" if self.title.endswith(("?", "!")) else "."
        return text(f"{start}{self.title}{stop} ", Emphasis((self.source,)), f", {place}." if place else ".")


def _with_initials(author: str) -> str:
    family, _, given = author.partition(", ")
    initials = re.sub(r"(\w)[^\s.-]*\.?", r"\1.", given)
    return f"{family}, {initials}" if given else family


class Document(Struct, frozen=True):
    title: Text
    author: Text
    notation: Notation
    convention: Convention
    # What writers need to say for themselves: the table [writer] of the language.
    words: Mapping[str, str]
    chapters: Sequence[Chapter]
    # In the order of the list of references.
    works: Sequence[Work]
    # The rest is for the author's own paper: every exhibit, printed or not; summary, methods and results,
    # whose paragraphs are also fragments; and whatever can be quoted by key.
    exhibits: Mapping[str, Exhibit]
    texts: Mapping[str, Sequence[Paragraph]]
    values: Mapping[str, Number | Text]

    @property
    def printed(self) -> list[Exhibit]:
        """In the order in which they are numbered."""
        blocks = (block for chapter in self.chapters for block in chapter.blocks)
        return [block for block in blocks if not isinstance(block, Paragraph)]

    @property
    def cited_works(self) -> list[Work]:
        """Those that the printed chapters cite."""
        paragraphs = (
            block for chapter in self.chapters for block in chapter.blocks if isinstance(block, Paragraph)
        )
        parts = (
            part for paragraph in paragraphs for sentence in paragraph.sentences for part in sentence.text
        )
        keys = {key for part in parts if isinstance(part, Citation) for key in part.keys}
        return [work for work in self.works if work.key in keys]

    @property
    def references(self) -> list[tuple[Work, Text]]:
        """Each cited work, with its entry in the list."""
        and_word = "&" if self.convention.ampersand else self.words["and"]
        return [(work, work.entry(and_word)) for work in self.cited_works]

    @property
    def chapter_after_references(self) -> Chapter | None:
        """None if the references come last."""
        appendices = (chapter for chapter in self.chapters if chapter.name == "appendix")
        return next(appendices, None) if self.convention.appendix_after_references else None

    def as_note(self, note: Text) -> Text:
        """As it stands under a table or a figure."""
        is_labelled = note and self.convention.labelled_notes
        return (Emphasis((self.words["note"],)), " ", *note) if is_labelled else note

    @property
    def figures(self) -> dict[str, Illustration]:
        return {name: item for name, item in self.exhibits.items() if isinstance(item, Illustration)}

    @property
    def tables(self) -> dict[str, Table]:
        return {name: item for name, item in self.exhibits.items() if isinstance(item, Table)}

    @property
    def main_figure(self) -> Illustration:
        return next(item for name, item in self.figures.items() if name.startswith(("plane", "axis")))
