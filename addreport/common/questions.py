"""Questions as data, so that a prompt, a message and an exception all show the same list."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ..errors import InputError, listing

# A message shows no more questions than this, answers to one, or values of one option.
_MOST_QUESTIONS, _MOST_ANSWERS, _MOST_VALUES = 20, 12, 60


class Answer(Struct, frozen=True):
    """Either options, under their names as keywords, or something that only the author can do."""

    # When this is the answer, as in "they are codes". It may be empty.
    when: str
    options: Mapping[str, Any] = {}
    action: str = ""


class Question(Struct, frozen=True):
    place: str
    seen: str
    # The likeliest comes first.
    answers: Sequence[Answer]

    def __str__(self) -> str:
        return f"{self.place}: {self.seen}. {_advice(self.answers[:_MOST_ANSWERS])}"


def give(when: str = "", /, **options: Any) -> Answer:
    return Answer(when, options)


def by_hand(action: str, when: str = "") -> Answer:
    return Answer(when, action=action)


def ask(questions: Iterable[Question]) -> None:
    """Stops the run with every question at once, if there is any."""
    if questions := tuple(questions):
        raise stop(questions)


def stop(questions: Sequence[Question]) -> InputError:
    if len(questions) == 1:
        return InputError(str(questions[0]), questions)
    lines = [f"{k}. {question}" for k, question in enumerate(questions[:_MOST_QUESTIONS], 1)]
    rest = f" The first {len(lines)} are:" if len(lines) < len(questions) else ""
    return InputError("\n".join([f"{len(questions)} questions need an answer.{rest}", *lines]), questions)


def with_answers(options: Mapping[str, Any], answers: Iterable[Answer]) -> dict[str, Any]:
    """An answer's list adds to the one that was given. Any other value replaces it."""
    merged = dict(options)
    for answer in answers:
        for name, value in answer.options.items():
            if isinstance(value, list):
                given = merged.get(name) or []
                given = [given] if isinstance(given, str | int | float) else list(given)
                value = list(dict.fromkeys([*given, *value]))
            merged[name] = value
    return merged


def likewise(columns: Sequence[str]) -> str:
    """For a question that is placed in the first of several columns."""
    return f" (likewise in {listing(columns[1:], 5)})" if columns[1:] else ""


def typed_options(options: Mapping[str, Any], most: int | None = None) -> str:
    """Options as they would be typed in a shell. A list longer than most is cut short."""
    words = []
    for name, value in options.items():
        flag, values = flag_of(name), value if isinstance(value, list) else [value]
        if most is not None and len(values) > most:
            values = [*values[:3], "…"]
        words.append(flag if value is True else typed(flag, values))
    return " ".join(words)


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def typed(flag: str, values: Iterable[object]) -> str:
    text = ",".join(map(str, values))
    if re.search(r'["`\\!]|\$.', text):
        text = shlex.quote(text)
    elif not re.fullmatch(r"[\w.,:/=+-]+", text):
        # Unlike single quotes, these also work on Windows.
        text = f'"{text}"'
    return f"{flag}={text}" if text.lstrip("\"'").startswith("-") else f"{flag} {text}"


def _advice(answers: Sequence[Answer]) -> str:
    clauses, follows_options = [], False
    for answer in answers:
        verb = "" if follows_options else "give "
        what = answer.action or verb + typed_options(answer.options, _MOST_VALUES)
        clauses.append(f"{what} if {answer.when}" if answer.when else what)
        follows_options = not answer.action
    if len(clauses) > 1:
        clauses[-1] = f"or {clauses[-1]}"
    sentence = ("; " if len(clauses) > 2 else ", ").join(clauses)
    return sentence[0].upper() + sentence[1:] + ("" if sentence.endswith("?") else ".")
