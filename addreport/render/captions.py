"""A caption as APA style divides it."""

import re

from ..document.inline import Text, joined, text

_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?![a-z0-9])")
_PANEL_LETTER = re.compile(r"\([a-z]\)\s")


def as_title(caption: Text) -> Text:
    """A title has no final stop."""
    *start, last = caption
    return text(*start, last.removesuffix(".") if isinstance(last, str) else last)


def title_and_note(caption: Text) -> tuple[Text, Text]:
    """Of a figure. The title is the first sentence on each panel, and the note is the rest."""
    first, *others = _sentences(caption)
    openings = [sentence for sentence in others if _opens_a_panel(sentence)]
    rest = [sentence for sentence in others if not _opens_a_panel(sentence)]
    return as_title(joined(" ", [first, *openings])), joined(" ", rest)


def _opens_a_panel(sentence: Text) -> bool:
    return isinstance(sentence[0], str) and bool(_PANEL_LETTER.match(sentence[0]))


def _sentences(content: Text) -> list[Text]:
    sentences: list[Text] = [()]
    for part in content:
        first, *others = _BETWEEN_SENTENCES.split(part) if isinstance(part, str) else [part]
        sentences[-1] = text(sentences[-1], first)
        sentences += map(text, others)
    return [sentence for sentence in sentences if sentence]
