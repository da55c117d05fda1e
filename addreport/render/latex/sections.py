"""The sections of the report, in the form that report.tex loops over."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from ...document.inline import Text
from ...document.model import Document, Exhibit, Paragraph, kind_of
from .escape import Latex
from .exhibits import Typeset
from .prose import ReportSpeller, label_of


class Prose(Struct, frozen=True):
    sentences: Sequence[Latex]
    kind: Literal["prose"] = "prose"


class Numbered(Struct, frozen=True):
    """A table or a figure."""

    kind: str
    label: Latex
    number: int
    caption: Latex
    # Under a figure whose caption is only a title.
    note: Latex
    body: Latex
    floats: bool


class PrintedSection(Struct, frozen=True):
    name: str
    heading: Text
    blocks: Sequence[Prose | Numbered]
    follows_references: bool


def printed_sections(
    document: Document, exhibits: Mapping[str, Typeset], spell: ReportSpeller
) -> list[PrintedSection]:
    counts: Counter[str] = Counter()

    def printed(block: Paragraph | Exhibit) -> Prose | Numbered:
        if isinstance(block, Paragraph):
            return Prose(spell.sentences(block))
        kind, item = kind_of(block), exhibits[block.name]
        counts[kind] += 1
        caption, note = spell(item.title), spell(document.as_note(item.note))
        return Numbered(kind, Latex(label_of(block)), counts[kind], caption, note, item.body, item.floats)

    return [
        PrintedSection(
            chapter.name,
            chapter.heading,
            [printed(block) for block in chapter.blocks],
            follows_references=chapter is document.chapter_after_references,
        )
        for chapter in document.chapters
    ]
