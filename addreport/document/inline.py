"""What a line of text is made of. Plain strings are text as typed, and never markup."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from .numbers import Notation, Number


class Value(Struct, frozen=True):
    """What an author can quote by key, and what therefore follows the data in a copied paragraph."""

    key: str
    content: "Number | Text"


class Maths(Struct, frozen=True):
    """A formula or a statistic, which never breaks across lines.

    Its strings are Unicode, as in "Bα = λVα" or "χ²". Their letters are symbols, set in italics.
    """

    parts: tuple[str | Number | Value, ...]


class Emphasis(Struct, frozen=True):
    parts: "Text"


class Reference(Struct, frozen=True):
    """An aside that points to exhibits, as in " (Tables 1 and 2; Figure 3)".

    It brings its own space and brackets, so the sentence is whole when its exhibits are not there.
    A joined one continues a bracket that is already open, as in "; Table 1".
    """

    names: tuple[str, ...]
    joined: bool = False


class Citation(Struct, frozen=True):
    """Works by key, in brackets. It brings the space before it."""

    keys: tuple[str, ...]
    # The sentence has just named the author of its one work, as in "Holm’s (1979) method".
    year_only: bool = False


class UserLatex(Struct, frozen=True):
    """A name that its author marked as LaTeX."""

    source: str


Inline = str | Number | Value | Maths | Emphasis | Reference | Citation | UserLatex
Text = tuple[Inline, ...]


def text(*pieces: Inline | Text) -> Text:
    """The pieces in a row, with neighbouring strings made one."""
    parts: list[Inline] = []
    for piece in pieces:
        for part in piece if isinstance(piece, tuple) else (piece,):
            if isinstance(part, str) and parts and isinstance(parts[-1], str):
                parts[-1] += part
            elif part != "":
                parts.append(part)
    return tuple(parts)


def joined(separator: str, items: Iterable[Inline | Text]) -> Text:
    """Like str.join, passing over empty items."""
    pieces = [piece for item in items if item for piece in (separator, item)]
    return text(*pieces[1:])


def maths(*parts: str | Number | Value) -> Text:
    return (Maths(parts),)


def values_in(parts: Iterable[Inline]) -> Iterator[Value]:
    for part in parts:
        if isinstance(part, Value):
            yield part
        elif isinstance(part, Maths | Emphasis):
            yield from values_in(part.parts)


def plain(parts: Iterable[Inline], notation: Notation) -> str:
    """For a terminal, a bookmark or alternative text: the words and numbers, with no pointers."""
    return "".join(_plain(part, notation) for part in parts)


def _plain(part: Inline, notation: Notation) -> str:
    match part:
        case str():
            return part
        case Number():
            return notation.spell(part.value, part.format)
        case Value(content=Number() as number):
            return _plain(number, notation)
        case Value(content=tuple() as parts) | Maths(parts) | Emphasis(parts):
            return plain(parts, notation)
        case UserLatex():
            return part.source
    return ""
