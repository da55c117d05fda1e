"""The one place where doubts become questions, and how the options that settle them are typed."""

import re
import shlex
from collections.abc import Iterable, Sequence

from msgspec import Struct

from ..errors import InputError

_MOST_QUESTIONS, _MOST_TYPED = 20, 50


class Doubt(Struct, frozen=True):
    place: str
    cause: str
    remedy: str


def ask(doubts: Iterable[Doubt]) -> None:
    """Stops the run with every question at once. Doubts that one answer settles make one question."""
    by_remedy: dict[str, list[Doubt]] = {}
    for doubt in doubts:
        by_remedy.setdefault(doubt.remedy, []).append(doubt)
    questions = [_question(alike) for alike in by_remedy.values()]
    if len(questions) == 1:
        raise InputError(questions[0])
    if questions:
        lines = [f"{k}. {question}" for k, question in enumerate(questions[:_MOST_QUESTIONS], 1)]
        rest = f" The first {len(lines)} are:" if len(lines) < len(questions) else ""
        raise InputError("\n".join([f"{len(questions)} questions need an answer.{rest}", *lines]))


def _question(alike: Sequence[Doubt]) -> str:
    first, *rest = alike
    more = "one more column" if len(rest) == 1 else f"{len(rest)} more columns"
    others = f" (likewise in {more})" if rest else ""
    return f"{first.place}: {first.cause}{others}. {first.remedy}{'' if first.remedy.endswith('?') else '.'}"


def typed(flag: str, values: Iterable[object]) -> str:
    """An option as it would be typed in a shell."""
    text = ",".join(map(str, values))
    if re.search(r'["`\\!]|\$.', text):
        text = shlex.quote(text)
    elif not re.fullmatch(r"[\w.,:/=+-]+", text):
        # Unlike single quotes, these also work on Windows.
        text = f'"{text}"'
    return f"{flag}={text}" if text.lstrip("\"'").startswith("-") else f"{flag} {text}"


def typed_lines(flag: str, lines: Sequence[int]) -> str:
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    items = [f"{run[0]}:{run[-1]}" if len(run) > 1 else run[0] for run in runs]
    return typed(flag, items) if len(items) <= _MOST_TYPED else f"{flag} LINES"


def typed_columns(flag: str, names: Sequence[str]) -> str:
    return typed(flag, names) if len(names) <= _MOST_TYPED else f"{flag} COLUMNS"
