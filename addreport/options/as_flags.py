"""Options as they are typed in a shell. cli/flags.py reads them back."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from . import STAGES, declarations
from .declaring import flag_of

# PowerShell makes a list of its own out of a bare a,b.
_NEEDS_NO_QUOTES = re.compile(r"[\w.:/=+-]*" if os.name == "nt" else r"[\w.,:/=+-]*")
_ACTS_IN_DOUBLE_QUOTES = re.compile(r'["`]|!(?![= ])|\$.|\\(?:[\\$]|$)', re.DOTALL)


def typed_options(options: Mapping[str, Any], most: int | None = None) -> str:
    """A list longer than most is cut short."""
    return " ".join(word for name, value in options.items() for word in _flags(name, value, most))


def typed(flag: str, items: Iterable[object]) -> str:
    """A flag with its list."""
    return _with_value(flag, ",".join(str(item).replace(",", r"\,") for item in items))


def quoted(word: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(word):
        return word
    # Unlike single quotes, double ones also work in the command prompt of Windows.
    return shlex.quote(word) if _ACTS_IN_DOUBLE_QUOTES.search(word) else f'"{word}"'


def _flags(name: str, value: Any, most: int | None) -> Iterator[str]:
    flag = flag_of(name)
    if isinstance(value, bool):
        yield flag if value else flag_of(f"no_{name}")
    elif isinstance(value, Mapping):
        pairs = [re.sub("[,=]", r"\\\g<0>", key) + f"={item}" for key, item in value.items()]
        yield _with_value(flag, ",".join(_few(pairs, most)))
    elif not isinstance(value, list | tuple):
        yield _with_value(flag, "" if value is None else str(value))
    elif any(option.name == name and not option.commas for stage in STAGES for option in declarations(stage)):
        yield from (_with_value(flag, item) for item in value)
    else:
        yield typed(flag, _few(list(value), most))


def _few(items: list[str], most: int | None) -> list[str]:
    return items if most is None or len(items) <= most else [*items[:3], "…"]


def _with_value(flag: str, text: str) -> str:
    """Apart from its flag, a value such as -99 would pass for another flag, and an empty one be lost."""
    return f"{flag}={quoted(text)}" if text[:1] in ("", "-") else f"{flag} {quoted(text)}"
