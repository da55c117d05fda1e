"""Weka's attribute-relation files, dense or sparse."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import Struct

from ..common import limits
from ..common.text import clean
from ..errors import InputError
from .cell_text import name_columns
from .decoding import read_text
from .source import Block, Hint, Level, Source, block_rows, head_rows

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)")
# The values of a row, with its braces. Commas and blanks both divide them, and % starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|[0-3][0-7]{2}|.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", **{sign: sign for sign in "\\'\"%"}}
# A dense row has every value, and a sparse one those that are not zero, by their position.
_Row = list[str | None] | dict[int, str | None]


class _Attribute(Struct, frozen=True):
    name: str
    categories: list[str]

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving it out."""
        return self.categories[0] if self.categories else "0"


def read_arff(path: Path, encoding: str | None, scratch: Path) -> Source:
    name = path.name
    numbered = enumerate(map(str.strip, read_text(path, encoding, scratch).split("\n")), 1)
    content = ((line, text) for line, text in numbered if text and not text.startswith("%"))
    attributes = []
    for line, text in content:
        if text.lower().startswith("@data"):
            break
        if not text.lower().startswith("@relation"):
            attributes.append(_attribute(text, f"{name}, line {line}"))
    by_line = {line: _row(text, len(attributes), f"{name}, line {line}") for line, text in content}
    lines, rows = np.array(list(by_line), np.int32), list(by_line.values())
    names = name_columns([attribute.name for attribute in attributes])
    first, step = head_rows(len(names)), block_rows(len(names))

    def block(part: slice, skip: Collection[str]) -> Block:
        """Sparse rows are filled in only when they are read, so that too wide a table is soon refused."""
        columns = [
            pl.Series(column, _cells(rows[part], j, attribute.zero), pl.String)
            for j, (column, attribute) in enumerate(zip(names, attributes, strict=True))
            if column not in skip
        ]
        return Block(lines[part], pl.DataFrame(columns))

    def rest(hint: Hint) -> Iterator[Block]:
        if len(rows) * len(set(names) - hint.skip) > limits.CELLS:
            raise InputError(
                f"{name} has {len(rows):,} rows of {len(names):,} attributes, and the limit is "
                f"{limits.CELLS:,} cells. Choose fewer with --variables."
            )
        return (block(slice(start, start + step), hint.skip) for start in range(first, len(rows), step))

    orders = {
        column: attribute.categories
        for column, attribute in zip(names, attributes, strict=True)
        if attribute.categories
    }
    levels: dict[str, Level] = dict.fromkeys(orders, "nominal")
    return Source(name, block(slice(first), ()), rest, (path,), category_orders=orders, levels=levels)


def _cells(rows: list[_Row], position: int, zero: str) -> list[str | None]:
    return [row.get(position, zero) if isinstance(row, dict) else row[position] for row in rows]


def _attribute(text: str, place: str) -> _Attribute:
    match = _ATTRIBUTE.fullmatch(text)
    if not match or match[2].lower().startswith("relational"):
        raise InputError(
            f"{place}: this is not a numeric, nominal, string or date @attribute. Correct it, or export "
            "the table as CSV."
        )
    name, kind = match.groups()
    categories = [token for token in _tokens(kind) if token not in "{}"] if kind.startswith("{") else []
    return _Attribute(_unquoted(name), [_unquoted(category) for category in categories])


def _row(text: str, width: int, place: str) -> _Row:
    tokens = _tokens(text)
    if "{" in tokens[1:]:
        raise InputError(f"{place}: the row has a weight in braces. Make it an attribute, for --weights.")
    if tokens[:1] == ["{"]:
        pairs = zip(tokens[1:-1:2], tokens[2:-1:2], strict=False)
        given = {int(key): _value(token) for key, token in pairs if key.isdecimal() and int(key) < width}
        if len(tokens) != 2 * len(given) + 2:
            raise InputError(f"{place}: a sparse row needs pairs of an attribute's number and a value.")
        return given
    if len(tokens) != width:
        raise InputError(
            f"{place}: the row has {len(tokens)} values for {width} attributes. Write ? for a "
            "missing value, and quote one that holds a blank."
        )
    return [_value(token) for token in tokens]


def _value(token: str) -> str | None:
    return None if token == "?" else _unquoted(token)


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    return _ESCAPE.sub(_unescaped, token[1:-1]) if token[:1] in "'\"" else token


def _unescaped(match: re.Match[str]) -> str:
    """A backslash that starts no escape stays, as in a path."""
    code = match[1]
    if len(code) == 1:
        return _ESCAPED.get(code, match[0])
    return clean(chr(int(code[1:], 16) if code[0] == "u" else int(code, 8))) or " "
