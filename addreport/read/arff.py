"""Weka's attribute-relation files, dense or sparse."""

import re
from pathlib import Path

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ..errors import InputError
from .cell_text import name_columns
from .decoding import read_text
from .source import Source, split_rows
from .typed import with_categories

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)")
# The values of a row, with its braces. Commas and blanks both divide them, and % starts a comment.
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^\s,{{}}%]+")


class _Attribute(Struct, frozen=True):
    name: str
    categories: list[str]

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving it out."""
        return self.categories[0] if self.categories else "0"


def read_arff(path: Path, name: str, encoding: str | None, scratch: Path) -> Source:
    numbered = enumerate(map(str.strip, read_text(path, name, encoding, scratch).split("\n")), 1)
    content = ((line, text) for line, text in numbered if text and not text.startswith("%"))
    attributes = []
    for line, text in content:
        if text.lower().startswith("@data"):
            break
        if not text.lower().startswith("@relation"):
            attributes.append(_attribute(text, f"{name}, line {line}"))
    rows = {line: _row(text, attributes, f"{name}, line {line}") for line, text in content}
    names = name_columns([attribute.name for attribute in attributes])
    cells = pl.DataFrame(list(rows.values()), dict.fromkeys(names, pl.String), orient="row")
    source = Source(name, *split_rows(cells.height, cells.width, cells.slice, np.array(list(rows), np.int32)))
    for column, attribute in zip(names, attributes, strict=True):
        if attribute.categories:
            source = with_categories(source, column, attribute.categories, ordered=False)
    return replace(source, files=(path,))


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


def _row(text: str, attributes: list[_Attribute], place: str) -> list[str | None]:
    tokens = _tokens(text)
    if "{" in tokens[1:]:
        raise InputError(f"{place}: the row has a weight in braces. Make it an attribute, for --weights.")
    if tokens[:1] == ["{"]:
        given = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
        if len(tokens) != 2 * len(given) + 2 or not given.keys() <= set(map(str, range(len(attributes)))):
            raise InputError(f"{place}: a sparse row needs pairs of an attribute's number and a value.")
        tokens = [given.get(str(j), attribute.zero) for j, attribute in enumerate(attributes)]
    if len(tokens) != len(attributes):
        raise InputError(
            f"{place}: the row has {len(tokens)} values for {len(attributes)} attributes. Write ? for a "
            "missing value, and quote one that holds a blank."
        )
    return [None if token == "?" else _unquoted(token) for token in tokens]


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if not token.startswith("%")]


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if token[:1] in "'\"" else token
