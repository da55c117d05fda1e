"""The paper's four files: values (TXT), labels of individuals (ETI) and variables (ETV), groups (CUA)."""

from pathlib import Path

import numpy as np
import polars as pl

from ..errors import InputError
from .cell_text import name_columns
from .decoding import read_text
from .source import Block, Source

_ENDINGS = (".eti", ".etv", ".cua")
Lines = list[tuple[int, str]]


def companions(path: Path) -> dict[str, Path]:
    """The ETI, ETV and CUA files beside a TXT, in any letter case."""
    if path.suffix.lower() != ".txt":
        return {}
    return {
        file.suffix.lower(): file
        for file in sorted(path.parent.iterdir(), key=lambda file: (file.stem == path.stem, file.name))
        if file.stem.casefold() == path.stem.casefold() and file.suffix.lower() in _ENDINGS
    }


def read_four_files(path: Path, beside: dict[str, Path], encoding: str | None, scratch: Path) -> Source:
    for ending in _ENDINGS:
        if ending not in beside:
            raise InputError(f"{path.stem}{ending.upper()} is missing. Put it beside {path.name}.")
    eti, etv, cua = (beside[ending] for ending in _ENDINGS)
    text = {file: read_text(file, encoding, scratch) for file in (path, eti, etv, cua)}
    (n, p), rows = _read(path, text[path], "the numbers of individuals and of variables", 2)
    _check_length(path, rows, n, "individuals", path)
    labels = _read_labels(eti, text[eti], n, "individuals", path)
    variables = _read_labels(etv, text[etv], p, "variables", path)
    *variables, label, group = name_columns([*variables, "ETI", "CUA"])
    values = [row.split() for _, row in rows]
    for (line, _), cells in zip(rows, values, strict=True):
        if len(cells) != p:
            raise InputError(
                f"{path.name}, line {line}, column {min(len(cells), p) + 1}: the row has {len(cells)} "
                f"values, and line 1 announces {p}. Give one for each variable."
            )
    columns = dict(zip(variables, zip(*values, strict=True), strict=True))
    table = pl.DataFrame({**columns, label: labels, group: _read_groups(cua, text[cua], n, path)})
    head = Block(np.array([line for line, _ in rows]), table)
    return Source(path.name, head, lambda _: (), (path, eti, etv, cua), group=group, label=label)


def _read(path: Path, content: str, meaning: str, counts: int = 1) -> tuple[list[int], Lines]:
    # DOS editors end a file with Ctrl-Z.
    numbered = enumerate(content.replace("\x1a", "").split("\n"), 1)
    lines = [(i, line.strip()) for i, line in numbered if line.strip()]
    words = lines[0][1].split() if lines else []
    if len(words) != counts or not all(word.isdecimal() and int(word) for word in words):
        raise InputError(f"{path.name}, line 1, column 1: the file must start with {meaning}. Add that.")
    return [int(word) for word in words], lines[1:]


def _check_length(path: Path, lines: Lines, count: int, what: str, main: Path) -> None:
    if len(lines) != count:
        line = lines[count][0] if len(lines) > count else (lines[-1][0] if lines else 1) + 1
        raise InputError(
            f"{path.name}, line {line}, column 1: the file lists {len(lines)} {what}, and line 1 of "
            f"{main.name} announces {count}. Make them agree."
        )


def _read_labels(path: Path, content: str, count: int, what: str, main: Path) -> list[str]:
    (announced,), lines = _read(path, content, f"the number of {what}")
    if announced != count:
        raise InputError(
            f"{path.name}, line 1, column 1: it announces {announced} {what}, and {main.name} {count}. "
            "Make them agree."
        )
    _check_length(path, lines, count, what, main)
    return [text for _, text in lines]


def _read_groups(path: Path, content: str, n: int, main: Path) -> list[str]:
    (r,), lines = _read(path, content, "the number of groups")
    _check_length(path, lines, n, "individuals", main)
    for line, text in lines:
        if not (text.isdecimal() and 1 <= int(text) <= r):
            raise InputError(
                f'{path.name}, line {line}, column 1: "{text}" is not a group. Write a number from 1 to {r}.'
            )
    groups = [str(int(text)) for _, text in lines]
    if len(set(groups)) != r:
        raise InputError(
            f"{path.name}, line 1, column 1: it announces {r} groups, and the file uses "
            f"{len(set(groups))}. Make them agree."
        )
    return groups
