"""The works cited, as BibTeX entries."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ...document.model import Work
from . import symbols
from .escape import Escaper, Latex


@dataclass(frozen=True)
class Entry:
    kind: Latex
    key: Latex
    fields: dict[str, Latex]


def entries(works: Iterable[Work], escape: Escaper) -> list[Entry]:
    return [_entry(work, escape) for work in works]


def _entry(work: Work, escape: Escaper) -> Entry:
    def spelt(words: str) -> str:
        """BibTeX reads bytes, so an accented letter is a command in braces."""
        return "".join(
            symbols.GROUP % accent
            if (accent := symbols.accented(unicodedata.normalize("NFD", piece)))
            else escape(piece)
            for piece in re.split(r"([À-ž])", words)
            if piece
        )

    # Braces keep the name of a body whole, and a capital from being lowered.
    authors = (spelt(name) if ", " in name else symbols.GROUP % spelt(name) for name in work.authors)
    first, *others = work.title.split(" ")
    title = [
        spelt(first),
        *(spelt(word) if word == word.lower() else symbols.GROUP % spelt(word) for word in others),
    ]
    fields = {
        "author": " and ".join(authors),
        "title": " ".join(title),
        {"article": "journal", "book": "publisher", "software": "howpublished"}[work.kind]: spelt(
            work.source
        ),
        "year": str(work.year or ""),
        "volume": spelt(work.volume),
        "number": spelt(work.number),
        "pages": spelt(work.pages),
        "note": work.version and f"Version {work.version}",
    }
    # Few styles know @software.
    kind = "misc" if work.kind == "software" else work.kind
    return Entry(
        Latex(kind), Latex(work.key), {name: Latex(value) for name, value in fields.items() if value}
    )
