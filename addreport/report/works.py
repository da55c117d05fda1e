"""The list of references."""

import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from .. import __version__
from ..document.inline import Citation, Inline, Text
from ..document.model import Work
from .language import Language


def cite(*keys: str) -> Text:
    return (Citation(keys),)


def cited_works(parts: Iterable[Inline], say: Language) -> list[Work]:
    """In alphabetical order."""
    keys = {key for part in parts if isinstance(part, Citation) for key in part.keys}
    works = [_work(key, say) for key in keys]
    return sorted(works, key=lambda work: ([_for_sorting(author) for author in work.authors], work.year))


def _for_sorting(author: str) -> str:
    return unicodedata.normalize("NFKD", author).lower().removeprefix("the ")


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _work(key: str, say: Language) -> Work:
    entry: dict[str, Any] = {"kind": "article", **_entries()[key]}
    entry["authors"] = tuple(entry["authors"])
    if entry["kind"] == "software":
        entry["version"] = __version__
    first, *others = (author.partition(",")[0] for author in entry["authors"])
    if len(others) == 1:
        first = say.plain("phrase.two_authors", first=first, second=others[0])
    elif others:
        first += " et al."
    return Work(key, **entry, short=f"{first}, {entry['year']}")
