"""The sections of the report, in the form that report.tex loops over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...document.inline import Text, text
from ...document.table import Table
from .escape import Latex
from .tabular import TableLayout

# In points, of a page of about 700. A float that misses its page may leave its own height empty there,
# so a taller table starts where it is written, and breaks. A matrix breaks only if it must.
_TALLEST_FLOAT, _TALLEST_MATRIX = 240, 560
_END_OF_SENTENCE = re.compile(r"(?<!\bal)\. (?![a-z0-9])")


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
    """The first sentence without its stop, and the others."""
    for position, part in enumerate(caption):
        if isinstance(part, str) and (end := _END_OF_SENTENCE.search(part)):
            before, after = caption[:position], caption[position + 1 :]
            return text(before, part[: end.start()]), text(part[end.end() :], after)
    *start, last = caption
    return text(*start, last.removesuffix(".") if isinstance(last, str) else last), ()
