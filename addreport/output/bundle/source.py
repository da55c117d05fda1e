"""Searching and changing LaTeX source, without touching what it prints verbatim."""

import re
from collections.abc import Callable
from pathlib import Path

_VERBATIM = (
    r"\\begin\{(?P<kind>[vV]erbatim\*?|lstlisting|minted|alltt|filecontents\*?)\}[\s\S]*?\\end\{(?P=kind)\}"
    r"|\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z\s{\[]).*?(?P=mark)"
    r"|\\(?:url|href|path|doi|nolinkurl)\{[^{}\n]*\}"
)
# Such as \% and \\, whose second character must not be taken for the start of something.
_CONTROL_SYMBOL = r"\\[^A-Za-z]"
# An argument in braces, with braces nested twice inside it at most.
GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"


def read(path: Path) -> str:
    """Bytes that are not UTF-8 survive, so a paper in another encoding comes out as it went in."""
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def substitute(pattern: str, change: Callable[[re.Match[str]], str], text: str) -> str:
    """Like re.sub. The pattern's groups must have names."""
    either = f"{_VERBATIM}|(?P<wanted>{pattern})|{_CONTROL_SYMBOL}"
    return re.sub(either, lambda found: found[0] if found["wanted"] is None else change(found), text)


def without_comments(text: str) -> str:
    """A per cent sign stays where it joins two lines."""

    def cut(comment: re.Match[str]) -> str:
        if comment["line"]:
            return ""
        return "" if comment["blank"] and not text[comment.start() - 1].isspace() else "%"

    block = r"\\begin\{comment\}[\s\S]*?\\end\{comment\}"
    return substitute(rf"(?P<line>(?m:^)[ \t]*(?:%|{block}).*\n?)|(?P<blank>[ \t]+)?%.*", cut, text)
