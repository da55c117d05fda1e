"""Questions as data, so that a prompt, a message and an exception all show the same list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ..errors import InputError, listing
from ..options.as_flags import typed_options

# A message shows no more questions than this, answers to one, or values of one option.
_MOST_QUESTIONS, _MOST_ANSWERS, _MOST_VALUES = 20, 12, 60


class Answer(Struct, frozen=True):
    """Options, under their names as keywords; or, without any, something that only the author can do."""

    # When this is the answer, as in "they are codes". It may be empty.
    when: str
    options: Mapping[str, Any] = {}
    # What to do, in words, if flags do not say it.
    action: str = ""
    # Until the author has done it, these options let a run go on to find its later questions.
    meanwhile: Mapping[str, Any] = {}

    def __str__(self) -> str:
        what = self.action or typed_options(self.options, _MOST_VALUES)
        return f"{what} if {self.when}" if self.when else what


class Question(Struct, frozen=True):
    place: str
    seen: str
    # The likeliest comes first.
    answers: Sequence[Answer]

    def __str__(self) -> str:
        return f"{self.place}: {self.seen}. {_advice(self.answers[:_MOST_ANSWERS])}"


def give(when: str = "", /, **options: Any) -> Answer:
    return Answer(when, options)


def by_hand(action: str, when: str = "", /, **meanwhile: Any) -> Answer:
    return Answer(when, action=action, meanwhile=meanwhile)


def ask(questions: Iterable[Question]) -> None:
    """Stops the run with every question at once, if there is any."""
    if questions := tuple(questions):
        raise stop(questions)


def stop(questions: Sequence[Question], *remarks: str) -> InputError:
    if len(questions) == 1:
        return InputError("\n".join([str(questions[0]), *remarks]), questions)
    heading = f"{len(questions)} questions need an answer. Each supposes the first answer to those above it."
    lines = [f"{k}. {question}" for k, question in enumerate(questions[:_MOST_QUESTIONS], 1)]
    if unlisted := len(questions) - len(lines):
        lines.append(f"And {unlisted} more.")
    return InputError("\n".join([heading, *lines, *remarks]), questions)


def likeliest(questions: Iterable[Question]) -> list[Answer]:
    return [question.answers[0] for question in questions]


def with_answers(options: Mapping[str, Any], answers: Iterable[Answer]) -> dict[str, Any]:
    """An answer's list adds to the one that was given. Any other value replaces it, a tuple included."""
    merged = dict(options)
    for answer in answers:
        merged = _merged(merged, answer.options)
    return merged


def _merged(options: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(options)
    for name, value in changes.items():
        given = merged.get(name)
        if name == "variants":
            given = given or {}
            value = {**given, **{key: _merged(given.get(key, {}), own) for key, own in value.items()}}
        elif isinstance(value, list) and given is not None and given is not False:
            value = list(dict.fromkeys([*(given if _is_several(given) else [given]), *value]))
        merged[name] = value
    return merged


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def likewise(columns: Sequence[str]) -> str:
    """For a question that is placed in the first of several columns."""
    return f" (likewise in {listing(columns[1:], 5)})" if columns[1:] else ""


def _advice(answers: Sequence[Answer]) -> str:
    clauses, follows_flags = [], False
    for answer in answers:
        clauses.append(str(answer) if answer.action or follows_flags else f"give {answer}")
        follows_flags = not answer.action
    if len(clauses) > 1:
        clauses[-1] = f"or {clauses[-1]}"
    sentence = ("; " if len(clauses) > 2 else ", ").join(clauses)
    return sentence[0].upper() + sentence[1:] + ("" if sentence.endswith("?") else ".")
