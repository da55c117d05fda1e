"""What a bundle may do without, and what it did do without."""

import unicodedata
from bisect import bisect
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .tokens import Token

# So few letters say nothing. A line of so many may be interrupted by the end of a page.
_FEWEST_LETTERS, _LONG_LINE = 3, 40


class Removal(NamedTuple):
    what: str
    file: Path | None = None
    line: int | None = None


class Cut(NamedTuple):
    """Tokens that the pages may not need. They go only if a trial shows that."""

    # As the author is told, or empty if it is not worth telling.
    what: str
    tokens: frozenset[Token]
    # One for each place. A place is tried once, whatever else is cut around it.
    anchors: Sequence[Token]
    # It is probably needed, so it gets a trial to itself.
    is_doubtful: bool = False

    @property
    def removals(self) -> list[Removal]:
        return [Removal(self.what, anchor.file, anchor.line) for anchor in self.anchors if self.what]


def together(cuts: Sequence[Cut]) -> Cut:
    tokens = frozenset(token for cut in cuts for token in cut.tokens)
    return Cut(cuts[0].what, tokens, [anchor for cut in cuts for anchor in cut.anchors], cuts[0].is_doubtful)


class Printed:
    """The letters on the paper's pages. What is not among them is worth a trial."""

    def __init__(self, pages: Iterable[str]) -> None:
        self._letters = letters_of("".join(pages))

    def lacks(self, line: str) -> bool:
        letters = letters_of(line)
        if len(letters) < _FEWEST_LETTERS or letters in self._letters:
            return False
        if len(letters) < _LONG_LINE:
            return True
        found = bisect(range(len(letters)), False, key=lambda count: letters[:count] not in self._letters)
        return letters[found - 1 :] not in self._letters


def letters_of(text: str) -> str:
    """Without accents or case, which depend on the font."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text).casefold()))
