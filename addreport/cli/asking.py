"""A run's questions: asked there and then in a terminal, and otherwise told with a command to paste."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from ..common.questions import Question, likeliest
from ..errors import InputError
from ..options.settings import Settings
from ..read.pipes import is_pipe
from . import process
from .invocation import Invocation

T = TypeVar("T")
# Make, a CI service and a notebook may give a command a terminal at which nobody can type.
_NOBODY_THERE = ("MAKELEVEL", "CI", "JPY_PARENT_PID")


def can_ask(settings: Settings) -> bool:
    """After an answer the data are read again, which a pipe does not allow."""
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if not is_terminal or os.environ.get("TERM") == "dumb" or any(map(os.environ.get, _NOBODY_THERE)):
        return False
    files = [*settings.files, settings.analysis.get("join"), settings.analysis.get("supplementary")]
    return not any(is_pipe(Path(name)) for name in files if name)


def with_answers_from_user(run: Callable[[Settings], T], invocation: Invocation) -> tuple[T, Invocation]:
    """What run gives once it has nothing more to ask, and the invocation with the answers that it took."""
    while True:
        try:
            outcome = run(invocation.settings)
        except InputError as error:
            if not error.questions:
                _show_answers(invocation)
                raise
            if not can_ask(invocation.settings):
                raise InputError("\n".join([str(error), *_way_on(error.questions, invocation)])) from None
            questions = error.questions
        else:
            _show_answers(invocation)
            return outcome, invocation
        invocation = ask_in_turn(questions, invocation)


def ask_in_turn(questions: Sequence[Question], invocation: Invocation) -> Invocation:
    """Up to the first answer that is not the likeliest, which the later questions supposed."""
    from .prompts import answer_to

    by_hand = []
    for question in questions:
        answer = answer_to(question)
        if answer.options:
            invocation = invocation.answering([answer])
        else:
            by_hand.append(f"  {replace(question, answers=[answer])}")
        if answer is not question.answers[0]:
            break
    if by_hand:
        _show_answers(invocation)
        raise InputError("\n".join(["This is left for you to do, before you run it again:", *by_hand]))
    return invocation


def _show_answers(invocation: Invocation) -> None:
    if invocation.answers:
        process.show("\n".join(_repeating("To give the same answers again", invocation)))


def _way_on(questions: Sequence[Question], invocation: Invocation) -> list[str]:
    """What is best corrected by hand is never settled by a worse answer."""
    answers = [answer for answer in likeliest(questions) if answer.options]
    if not answers:
        return []
    purpose = "To take the first answer" + " to each" * (len(questions) > 1)
    if by_hand := [str(k) for k, answer in enumerate(likeliest(questions), 1) if not answer.options]:
        purpose = f"See to {' and '.join(by_hand)} by hand. Then, to take the first answer to the rest"
    return _repeating(purpose, invocation.answering(answers))


def _repeating(purpose: str, invocation: Invocation) -> list[str]:
    """The command comes last, where it is easiest to copy."""
    settings = [f"  {line}" for line in invocation.as_settings()]
    if invocation.needs_settings:
        return [f"{purpose}, set in {invocation.file}:", *settings]
    command = f"  {invocation.typed()}"
    if invocation.file and invocation.command == "build":
        return [
            f"{purpose}, set in {invocation.file}, above any [table]:",
            *settings,
            "Or, for once, run:",
            command,
        ]
    return [f"{purpose}, run:", command]
