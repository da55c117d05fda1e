"""Text to LaTeX that prints it as typed."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from ...errors import InputError
from ..fonts import Font, font_with
from . import symbols

_CLUSTER = re.compile("(?s).[\u0300-\u036f]*")
_SCRIPTS = re.compile(f"([{symbols.RAISED}]+|[{symbols.LOWERED}]+)")
_LIGATURE = re.compile(
    r"(?<=[-–—‐])(?=[-–—‐])|(?<=,)(?=,)|(?<=<)(?=<)|(?<=>)(?=>)|(?<=[!?‘])(?=‘)|(?<=’)(?=’)"
)
_NUMBER = re.compile(r"−?[0-9]*[.,]?[0-9]+")
_RIGHT_TO_LEFT = ("R", "AL")
# TeX does not hyphenate names such as bill_length_mm. One of this length may break after its separators,
# and any run longer than real words may break anywhere.
_LONG_WORD = re.compile(r"(\S{20,})")
_PIECE = re.compile(r"(?:(?<![^_/.:;|+])[^_/.:;|+]{1,24}(?:[_/.:;|+]+|$)|.{1,12})[\u0300-\u036f]*")
# Longer text may be a stretch of prose, of which a message quotes only the word.
_LONGEST_QUOTED = 24


class Latex(str):
    """Markup that is trusted. Every other string is escaped on its way into a template."""

    __slots__ = ()


class Escaper:
    """Remembers which installed fonts the text needed, because they decide the engine."""

    def __init__(self) -> None:
        self.fonts: dict[str, Font] = {}
        self._known: dict[str, Latex] = {}

    def __call__(self, text: str) -> Latex:
        if text not in self._known:
            self._known[text] = Latex(self._escaped(text))
        return self._known[text]

    def _escaped(self, text: str) -> str:
        if _NUMBER.fullmatch(text):
            return text.replace("−", symbols.SPELLINGS["−"])
        pieces = _LONG_WORD.split(text)
        pieces[0::2] = map(self._plain, pieces[0::2])
        pieces[1::2] = map(self._long_word, pieces[1::2])
        latex = "".join(pieces)
        # These would be read as an argument of a line break before them.
        return symbols.GROUP % latex[0] + latex[1:] if latex.startswith(("[", "*")) else latex

    def _long_word(self, word: str) -> str:
        return symbols.ALLOW_BREAK.join(map(self._plain, unbreakable_pieces(word)))

    def _plain(self, text: str) -> str:
        return symbols.LIGATURE_BREAK.join("".join(self._runs(part, text)) for part in _LIGATURE.split(text))

    def _runs(self, part: str, whole: str) -> Iterator[str]:
        for i, run in enumerate(_SCRIPTS.split(part)):
            if i % 2:
                form = symbols.SUPERSCRIPT if run[0] in symbols.RAISED else symbols.SUBSCRIPT
                yield form % self._plain(unicodedata.normalize("NFKC", run))
                continue
            clusters = _CLUSTER.findall(run)
            spelt = [symbols.spelling(cluster) for cluster in clusters]
            for j in range(1, len(clusters) - 1):
                # Words that read right to left are set as one run, to keep their order.
                if (
                    clusters[j] == " "
                    and _reads_leftwards(clusters[j - 1])
                    and _reads_leftwards(clusters[j + 1])
                ):
                    clusters[j], spelt[j] = "\u00a0", None
            for foreign, pairs in groupby(
                zip(clusters, spelt, strict=True), key=lambda pair: pair[1] is None
            ):
                text = "".join(latex or cluster for cluster, latex in pairs)
                yield self._in_font(text, whole) if foreign else text

    def _in_font(self, run: str, whole: str) -> str:
        if font := font_with(frozenset(run)):
            self.fonts.setdefault(run, font)
            # A run can start with an ASCII character that bears an unusual accent.
            body = "".join(symbols.SPELLINGS.get(char, char) if char.isascii() else char for char in run)
            form = symbols.IN_FONT_RIGHT_TO_LEFT if _reads_leftwards(run) else symbols.IN_FONT
            return form % (font.family, font.face, body)
        if len(run) > 1:
            return "".join(self._in_font(char, whole) for char in run)
        label = (
            whole if len(whole) < _LONGEST_QUOTED else next(word for word in whole.split(" ") if run in word)
        )
        raise InputError(
            f'No installed font has "{run}" (U+{ord(run):04X}) in "{label.strip()}". Install one, such as '
            "the Noto fonts, or change the label (--variable-names, --group-names, --id)."
        )


def unbreakable_pieces(word: str) -> list[str]:
    is_long = _LONG_WORD.fullmatch(word) and not _reads_leftwards(word)
    return _PIECE.findall(word) if is_long else [word]


def _reads_leftwards(text: str) -> bool:
    return unicodedata.bidirectional(text[0]) in _RIGHT_TO_LEFT


def pdf_string(text: str) -> Latex:
    """For the PDF's title and bookmarks, which hold characters and not glyphs."""
    is_safe = re.compile(r"[A-Za-z0-9 .,()]").match
    return Latex("".join(char if is_safe(char) else symbols.IN_PDF_STRING % ord(char) for char in text))
