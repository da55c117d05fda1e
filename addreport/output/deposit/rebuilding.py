"""Building from the archive's files alone, as its reader will, and comparing the numbers."""

import json
import math
import subprocess
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..engine import write_files

COMMAND = ("addreport", "build")
# The last digits depend on how rows fall into batches, and on the number of threads.
_RELATIVE, _ABSOLUTE = 1e-6, 1e-9
# In results.json, these tell what was left out of the raw files, and where a row stands in them.
OF_THE_RAW_FILES = (
    "left_out", "preparation.rows.in_file", "preparation.rows.left_out", "preparation.where",
    "preparation.excluded", "preparation.costly_gaps", "preparation.second_table.name",
    "preparation.second_table.rows", "outliers.lines", "influential.line", "variants.options",
)  # fmt: skip


def rebuild(contents: Mapping[str, bytes], folder: Path) -> str | None:
    """Why it failed, if it did."""
    write_files(folder, contents)
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", *COMMAND],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return (done.stderr.strip().removeprefix("addreport: ") or "It was stopped.") if done.returncode else None


def differing_keys(one: bytes, other: bytes, ignored: Collection[str] = ()) -> list[str]:
    """Between two results.json."""
    if one == other:
        return []
    return list(dict.fromkeys(_differences(json.loads(one), json.loads(other), "", ignored)))


def _differences(one: Any, other: Any, key: str, ignored: Collection[str]) -> Iterator[str]:
    if one == other or key in ignored:
        return
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for name in one:
            yield from _differences(one[name], other[name], f"{key}.{name}".removeprefix("."), ignored)
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from _differences(*pair, key, ignored)
    elif not _are_close(one, other):
        yield key


def _are_close(one: Any, other: Any) -> bool:
    are_numbers = isinstance(one, float) and isinstance(other, float)
    return are_numbers and math.isclose(one, other, rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
