"""The sections of the report, in the form that report.tex loops over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...document.inline import Text, joined, text
from ...document.table import Table
from .escape import Latex
from .tabular import TableLayout

# In points, of a page of about 700. A float that misses its page may leave its own height empty there,
# so a taller table starts where it is written, and breaks. A matrix breaks only if it must.
_TALLEST_FLOAT, _TALLEST_MATRIX = 240, 560
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?![a-z0-9])")
_PANEL_LETTER = re.compile(r"\([a-z]\)\s")


@dataclass(frozen=True)
class Prose:
    sentences: Sequence[Latex]
    kind: Literal["prose"] = "prose"


@dataclass(frozen=True)
class Numbered:
    """A table or a figure."""

    kind: str
    label: Latex
    number: int
    caption: Latex
    # Under a figure in APA style, whose caption is only a title.
    note: Latex
    body: Latex
    floats: bool


@dataclass(frozen=True)
class PrintedSection:
    name: str
    heading: Text
    blocks: Sequence[Prose | Numbered]


def floats(table: Table, layout: TableLayout) -> bool:
    height = sum(panel.height for panel in layout.panels)
    return height <= (_TALLEST_MATRIX if table.shape == "matrix" else _TALLEST_FLOAT)


def title_and_note(caption: Text) -> tuple[Text, Text]:
    """As APA style divides a caption. The title is the first sentence on each panel, with no final stop."""
    first, *others = _sentences(caption)
    openings = [sentence for sentence in others if _opens_a_panel(sentence)]
    *start, last = joined(" ", [first, *openings])
    title = text(*start, last.removesuffix(".") if isinstance(last, str) else last)
    return title, joined(" ", [sentence for sentence in others if sentence not in openings])


def _opens_a_panel(sentence: Text) -> bool:
    return isinstance(sentence[0], str) and bool(_PANEL_LETTER.match(sentence[0]))


def _sentences(content: Text) -> list[Text]:
    sentences: list[Text] = [()]
    for part in content:
        first, *others = _BETWEEN_SENTENCES.split(part) if isinstance(part, str) else [part]
        sentences[-1] = text(sentences[-1], first)
        sentences += map(text, others)
    return [sentence for sentence in sentences if sentence]
