"""What a bundle may do without, and what it did do without."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from .tokens import Token

# So few letters say nothing, and so many tell one end of a line from another.
_FEWEST_LETTERS, _EDGE = 3, 6
# U+FFFE and U+0002 are how PDFium marks a hyphen at the end of a line.
_LINE_END = re.compile(r"[\n\ufffe\x02]")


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
        lines = [letters_of(line) for page in pages for line in _LINE_END.split(page)]
        self._letters, self._lines = "".join(lines), "\n".join(["", *lines, ""])

    def lacks(self, text: str) -> bool:
        letters = letters_of(text)
        if len(letters) < _FEWEST_LETTERS or letters in self._letters:
            return False
        # A float, a footnote or the end of a page may interrupt it, where one line ends and another starts.
        return not any(
            f"{before[-_EDGE:]}\n" in self._lines
            and f"\n{after[:_EDGE]}" in self._lines
            and before in self._letters
            and after in self._letters
            for before, after in ((letters[:place], letters[place:]) for place in range(1, len(letters)))
        )


def letters_of(text: str) -> str:
    """Without accents, case or the letters of ligatures, since not every font tells a PDF reader of those."""
    bare = unicodedata.normalize("NFKD", text).casefold()
    return "".join(char for char in bare if char.isalpha() and char not in "fiıl")
