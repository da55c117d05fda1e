"""The list of references."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from .. import __version__
from ..document.inline import Citation, Inline, Text
from ..document.model import Work


def cite(*keys: str) -> Text:
    """In alphabetical order, since a key starts with its first author."""
    return (Citation(tuple(sorted(keys))),)


def year_of(key: str) -> Text:
    """After its author's name."""
    return (Citation((key,), year_only=True),)


def cited_works(parts: Iterable[Inline], and_word: str) -> list[Work]:
    """In alphabetical order."""
    keys = {key for part in parts if isinstance(part, Citation) for key in part.keys}
    works = [_work(key, and_word) for key in keys]
    return sorted(works, key=lambda work: ([_for_sorting(author) for author in work.authors], work.year))


def _for_sorting(author: str) -> str:
    return unicodedata.normalize("NFKD", author).lower().removeprefix("the ")


@cache
def _entries() -> dict[str, Any]:
    return tomli.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _work(key: str, and_word: str) -> Work:
    entry: dict[str, Any] = {"kind": "article", **_entries()[key]}
    entry["authors"] = tuple(entry["authors"])
    if entry["kind"] == "software":
        entry["version"] = __version__
    first, *others = (author.partition(",")[0] for author in entry["authors"])
    if len(others) == 1:
        first += f" {and_word} {others[0]}"
    elif others:
        first += " et al."
    return Work(key, **entry, short=f"{first}, {entry['year']}")
