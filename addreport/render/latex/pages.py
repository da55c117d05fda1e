"""The sections of the report, in the form that report.tex loops over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...document.inline import Text, text
from .escape import Latex

# In points, of a page of about 700. A float that misses its page leaves at most its own height empty.
_TALLEST_FLOAT = 300
# What a table that may break needs for its head and a few rows, and what a caption and a note need.
_FIRST_ROWS, _CAPTION_AND_NOTE = 110, 70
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
    # A table that does not float starts only where this many points are left on the page.
    room: int = 0


@dataclass(frozen=True)
class PrintedSection:
    name: str
    heading: Text
    blocks: Sequence[Prose | Numbered]


def room_for(heights: Sequence[float], in_appendix: bool) -> int:
    """From the heights of a table's panels: 0 if it floats."""
    if sum(heights) <= _TALLEST_FLOAT and not in_appendix:
        return 0
    return round(_CAPTION_AND_NOTE + (heights[0] if heights[0] <= _TALLEST_FLOAT else _FIRST_ROWS))


def title_and_note(caption: Text) -> tuple[Text, Text]:
    """The first sentence without its stop, and the others."""
    for position, part in enumerate(caption):
        if isinstance(part, str) and (end := _END_OF_SENTENCE.search(part)):
            before, after = caption[:position], caption[position + 1 :]
            return text(before, part[: end.start()]), text(part[end.end() :], after)
    *start, last = caption
    return text(*start, last.removesuffix(".") if isinstance(last, str) else last), ()
