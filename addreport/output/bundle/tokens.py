"""LaTeX as tokens that know where they were written. Joined again, they give the source back."""

import re
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct
from pylatexenc import latexwalker, macrospec

# A comment is a percent and, unless the line ends there, the comment's text. A bracket, an ampersand, or a
# star after a command is a word by itself. A setting is the arguments of a verbatim environment.
Kind = Literal[
    "command", "open", "close", "word", "parameter", "maths", "space", "newline", "percent", "comment",
    "verbatim", "setting",
]  # fmt: skip
VERBATIM_ENVIRONMENTS = frozenset(
    {"verbatim", "Verbatim", "BVerbatim", "LVerbatim", "lstlisting", "minted", "alltt", "filecontents"}
)
_KINDS: dict[str, Kind] = {
    "brace_open": "open",
    "brace_close": "close",
    "mathmode_inline": "maths",
    "mathmode_display": "maths",
}
# The library knows nothing of character codes, so these say where they are not the usual ones.
_NAME_WITH_AT = re.compile(r"\\(?:[A-Za-z@]+|[\s\S])")
_INLINE_VERBATIM = re.compile(
    r"\\(?:verb|Verb|lstinline)\*?(?:\[[^\]\n]*\])?(?P<text>\{[^\n]*?\}|([^A-Za-z\s\\{}]).*?\2)"
)
_ADDRESS = re.compile(r"\\(?:url|href|path|doi|nolinkurl)\{(?P<text>[^{}\n]*%[^{}\n]*)\}")
_OPENING = re.compile(r"\\begin\s*\{(?P<name>[^{}]+)\}(?P<setting>(?:\[[^\]]*\]|\{[^{}\n]*\})*)")
# If the first per cent sign of a line turns out to be verbatim, a later one may start a comment.
_COMMENT = re.compile(r"%(?P<text>(?:%+|\\.?|[^%\\])(?:\\.?|[^%\\])*)?")
_BLANK = re.compile(r"(?P<newline>\n)|(?P<space>[ \t]+)|(?P<word>.)")
_Span = tuple[Kind, int, int]


class Token(Struct, frozen=True, eq=False):
    """Each is equal only to itself, so a set of them marks places in a source."""

    kind: Kind
    text: str
    file: Path
    line: int

    @property
    def name(self) -> str:
        """Of a command, without its backslash. Other tokens have none."""
        return self.text[1:] if self.kind == "command" else ""

    @property
    def is_blank(self) -> bool:
        return self.kind in ("space", "newline", "percent", "comment")

    @property
    def swallows_spaces(self) -> bool:
        return self.name[-1:].isalpha()


Tokens = list[Token]


def read_text(path: Path) -> str:
    """Bytes that are not UTF-8 survive, so a paper in another encoding comes out as it went in."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def as_unicode(text: str) -> str:
    """What read_text could not decode is taken for Latin-1."""
    return re.sub("[\udc80-\udcff]", lambda byte: encode(byte[0]).decode("latin-1"), text)


def tokenize(source: str, file: Path, verbatim: Container[str] = VERBATIM_ENVIRONMENTS) -> Tokens:
    tokens, line = [], 1
    for kind, start, end in _with_whole_words(_spans(source, verbatim), source):
        tokens.append(Token(kind, source[start:end], file, line))
        line += source.count("\n", start, end)
    return tokens


def typed(source: str, place: Token) -> Tokens:
    """Tokens that count as written where this one was."""
    return [Token(token.kind, token.text, place.file, place.line) for token in tokenize(source, place.file)]


def source_of(tokens: Iterable[Token]) -> str:
    pieces, after_name = [], False
    for token in tokens:
        # Tokens that were written apart may meet, and a letter must not run into a command's name.
        runs_on = after_name and token.text[:1].isascii() and token.text[:1].isalpha()
        pieces.append(" " + token.text if runs_on else token.text)
        after_name = token.swallows_spaces
    return "".join(pieces)


def _spans(source: str, verbatim: Container[str]) -> Iterator[_Span]:
    walker = latexwalker.LatexWalker(source, macrospec.LatexContextDb())
    state, position = walker.make_parsing_state(), 0
    while True:
        try:
            found = walker.get_token(position, environments=False, parsing_state=state)
        except latexwalker.LatexWalkerEndOfStream:
            yield from _blanks(source, position, len(source))
            return
        if found.pos > position:
            yield from _blanks(source, position, found.pos)
        start, position = found.pos, found.pos + found.len
        if found.tok == "macro":
            spans = _command(source, start, verbatim)
            yield from spans
            position = spans[-1][2]
        elif found.tok == "comment":
            position = start + 1 + len(found.arg)
            for part in _COMMENT.finditer(source, start, position):
                yield "percent", part.start(), part.start() + 1
                if part["text"]:
                    yield "comment", *part.span("text")
        elif found.arg == "\n\n":
            yield from _blanks(source, start, position)
        elif found.arg == "#":
            position += source[position : position + 1].isdigit()
            yield "parameter", start, position
        else:
            yield _KINDS.get(found.tok, "word"), start, position


def _blanks(source: str, start: int, end: int) -> Iterator[_Span]:
    """What Python takes for a blank, such as a no-break space, may be a character to TeX."""
    for found in _BLANK.finditer(source, start, end):
        yield "newline" if found["newline"] else "space" if found["space"] else "word", *found.span()


def _command(source: str, start: int, verbatim: Container[str]) -> list[_Span]:
    """With whatever it reads verbatim."""
    name = _NAME_WITH_AT.match(source, start)
    assert name
    command: _Span = ("command", start, name.end())
    if inline := _INLINE_VERBATIM.match(source, start):
        return [command, ("verbatim", name.end(), inline.end())]
    if address := _ADDRESS.match(source, start):
        return [command, *_braced("verbatim", name.end(), address.end("text"))]
    opening = _OPENING.match(source, start)
    if opening and opening["name"].removesuffix("*") in verbatim:
        end = source.find(f"\\end{{{opening['name']}}}", opening.end())
        if end >= 0:
            named = _braced("word", name.end(), opening.end("name"))
            return [command, *named, ("setting", *opening.span("setting")), ("verbatim", opening.end(), end)]
    return [command]


def _braced(kind: Kind, start: int, end: int) -> list[_Span]:
    return [("open", start, start + 1), (kind, start + 1, end), ("close", end, end + 1)]


def _with_whole_words(characters: Iterable[_Span], source: str) -> list[_Span]:
    spans: list[_Span] = []
    may_grow = False
    for kind, start, end in characters:
        is_star = source[start:end] == "*" and bool(spans) and spans[-1][0] == "command"
        joins = kind == "word" and source[start:end] not in ("[", "]", "&") and not is_star
        if joins and may_grow:
            start = spans.pop()[1]
        spans.append((kind, start, end))
        may_grow = joins
    return spans
