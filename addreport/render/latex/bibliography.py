"""The works cited, as BibTeX entries."""

import re
import unicodedata

from msgspec import Struct

from ...document.model import Work
from . import symbols
from .escape import Escaper, Latex

_ACCENTED = re.compile(r"([À-ž])")
_BRACED_LETTER = re.compile(r"(\\\W)\{\\?(\w)\}")
# Few styles know @software.
_KIND_AND_SOURCE = {
    "article": ("article", "journal"),
    "book": ("book", "publisher"),
    "software": ("misc", "howpublished"),
}


class BibEntry(Struct, frozen=True):
    kind: Latex
    key: Latex
    fields: dict[str, Latex]


def bib_entry(work: Work, escape: Escaper) -> BibEntry:
    def spelt(words: str) -> str:
        return "".join(_spelt(piece, escape) for piece in _ACCENTED.split(words) if piece)

    # Braces keep the name of a body whole, and a capital from being lowered.
    authors = [spelt(name) if ", " in name else _guarded(spelt(name)) for name in work.authors]
    first, *others = work.title.split(" ")
    title = [
        spelt(first),
        *(spelt(word) if word == word.lower() else _guarded(spelt(word)) for word in others),
    ]
    kind, source = _KIND_AND_SOURCE[work.kind]
    fields = {
        "author": " and ".join(authors),
        "title": " ".join(title),
        source: spelt(work.source),
        "year": str(work.year or ""),
        "volume": spelt(work.volume),
        "number": spelt(work.number),
        "pages": spelt(work.pages),
        "doi": work.doi,
        "note": work.version and spelt(f"Version {work.version}"),
    }
    return BibEntry(
        Latex(kind), Latex(work.key), {name: Latex(value) for name, value in fields.items() if value}
    )


def _spelt(piece: str, escape: Escaper) -> str:
    """BibTeX reads bytes, so an accented letter is a command in braces."""
    command = _ACCENTED.fullmatch(piece) and symbols.accented(unicodedata.normalize("NFD", piece))
    # Biber would read an accent on a dotless i as two characters.
    return symbols.GROUP % _BRACED_LETTER.sub(r"\1\2", command) if command else escape(piece)


def _guarded(latex: str) -> str:
    """BibTeX takes a group that starts with a command for one letter, and still lowers it."""
    return symbols.GROUP % (latex if latex[0].isalpha() else symbols.GROUP % latex)
