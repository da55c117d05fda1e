"""A caption as the convention divides it: a title, and for a figure perhaps a note."""

import re

from ..document.convention import Convention
from ..document.inline import Text, joined, text

_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?![a-z0-9])")
_PANEL_LETTER = re.compile(r"\([a-z]\)\s")


def table_title(caption: Text, convention: Convention) -> Text:
    return without_stop(caption) if convention.titles_above else caption


def figure_title_and_note(caption: Text, convention: Convention) -> tuple[Text, Text]:
    """A title above is the first sentence on each panel, and the note is the rest."""
    if not convention.titles_above:
        return caption, ()
    first, *others = _sentences(caption)
    openings = [sentence for sentence in others if _opens_a_panel(sentence)]
    rest = [sentence for sentence in others if not _opens_a_panel(sentence)]
    return without_stop(joined(" ", [first, *openings])), joined(" ", rest)


def without_stop(title: Text) -> Text:
    *start, last = title
    return text(*start, last.removesuffix(".") if isinstance(last, str) else last)


def _opens_a_panel(sentence: Text) -> bool:
    return isinstance(sentence[0], str) and bool(_PANEL_LETTER.match(sentence[0]))


def _sentences(content: Text) -> list[Text]:
    sentences: list[Text] = [()]
    for part in content:
        first, *others = _BETWEEN_SENTENCES.split(part) if isinstance(part, str) else [part]
        sentences[-1] = text(sentences[-1], first)
        sentences += map(text, others)
    return [sentence for sentence in sentences if sentence]
