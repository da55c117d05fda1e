"""Text files that the paper reads and that are not LaTeX: coordinates, tables and listings."""

import re
from collections.abc import Container, Iterator
from itertools import groupby
from pathlib import Path

from .cuts import Cut, Printed, letters_of
from .tokens import Token, Tokens

_SEPARATORS = (",", ";", "\t", " +")
_COMMENT_SIGNS = ("#", "%")


def as_tokens(text: str, file: Path) -> Tokens:
    """In a table each cell is a word, with the separator before it. Any other line is verbatim."""
    lines = text.removesuffix("\n").split("\n")
    rows = {
        number: line
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith(_COMMENT_SIGNS)
    }
    separator = next((each for each in _SEPARATORS if _divides_alike(each, list(rows.values()))), None)
    tokens = []
    for number, line in enumerate(lines, 1):
        if separator and number in rows:
            first, *others = re.split(f"({separator})", line.strip(" "))
            tokens.append(Token("word", first, file, number))
            for mark, cell in zip(others[::2], others[1::2], strict=True):
                tokens += [Token("space", mark, file, number), Token("word", cell, file, number)]
        elif line:
            tokens.append(Token("verbatim", line, file, number))
        tokens.append(Token("newline", "\n", file, number))
    return tokens


def _divides_alike(separator: str, rows: list[str]) -> bool:
    counts = {len(re.split(separator, row.strip(" "))) for row in rows}
    return len(rows) > 1 and len(counts) == 1 and counts != {1}


def text_file_cuts(
    tokens: Tokens, printed: Printed, named: Container[str], tried: Container[Token]
) -> Iterator[Cut]:
    """named are the words of the paper's source."""
    if tokens[-1] not in tried:
        yield Cut("a file whose content no page shows", frozenset(tokens), tokens[-1:], is_doubtful=True)
        return
    # Their ends stay, since a listing may choose its lines by number.
    lines = [token for token in tokens if token.kind == "verbatim" and token not in tried]
    remarks = [line for line in lines if line.text.startswith(_COMMENT_SIGNS)]
    for some in (remarks, [line for line in lines if line not in remarks]):
        if unprinted := [line for line in some if printed.lacks(line.text)]:
            yield Cut("lines that are not shown", frozenset(unprinted), unprinted)
    cells = (token for token in tokens if token.kind in ("word", "space"))
    rows = [list(row) for _, row in groupby(cells, lambda token: token.line)]
    # The last goes first, since a plot may choose its columns by number. The first goes with the separator
    # after it, and so only in a round of its own.
    places = (
        [place for place in range(len(rows[0]) - 1, 0, -2) if _may_go(rows[0][place], named, tried)]
        if rows
        else []
    )
    for place in places or ([0] if rows and len(rows[0]) > 1 and _may_go(rows[0][0], named, tried) else []):
        column = frozenset(token for row in rows for token in row[max(0, place - 1) : max(2, place + 1)])
        head = rows[0][place]
        yield Cut(f'the column "{head.text.strip()}"', column, [head])


def _may_go(head: Token, named: Container[str], tried: Container[Token]) -> bool:
    return head not in tried and not (letters_of(head.text) and head.text.strip() in named)
