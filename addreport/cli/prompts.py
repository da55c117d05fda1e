"""Lists to choose from with the arrow keys. Only a run that has something to ask imports this."""

import shutil
import textwrap
from collections.abc import Collection, Sequence

import questionary

from ..common.questions import Answer, Question
from ..common.text import clean

# The pointer and the question mark stand to the left of the text.
_MARGIN = 4
# A choice takes no more lines than this, and a question no more than this.
_LINES_OF_A_CHOICE, _LINES_OF_A_QUESTION = 2, 8
_STYLE = questionary.Style([("highlighted", "bold"), ("selected", "noreverse")])


def answer_to(question: Question) -> Answer:
    labels = [str(answer) if answer.options else f"Stop, to {answer}" for answer in question.answers]
    return question.answers[choose(f"{question.place}: {question.seen}.", list(map(fitted, labels)))]


def choose(title: str, lines: Sequence[str], start: int = 0, *, leaves_trace: bool = True) -> int:
    """The position of the line that is chosen. Enter alone takes the one at start."""
    choices = [questionary.Choice(line, k) for k, line in enumerate(lines)]
    prompt = questionary.select(
        _as_title(title),
        choices,
        choices[start],
        instruction="(↑ ↓, Enter)",
        style=_STYLE,
        erase_when_done=not leaves_trace,
    )
    return int(prompt.unsafe_ask())


def tick(title: str, names: Sequence[str], ticked: Collection[str]) -> list[str]:
    """One or more of the names."""
    prompt = questionary.checkbox(
        _as_title(title),
        [questionary.Choice(name, checked=name in ticked) for name in names],
        validate=lambda chosen: bool(chosen) or "Tick at least one.",
        instruction="(↑ ↓, Space ticks, A ticks all, Enter)",
        style=_STYLE,
        erase_when_done=True,
    )
    return list(prompt.unsafe_ask())


def fitted(text: str, head: str = "", lines: int = _LINES_OF_A_CHOICE) -> str:
    """The text beside its head, wrapped and cut short to suit the terminal."""
    width = max(shutil.get_terminal_size().columns - _MARGIN - len(head), 20)
    wrapped = textwrap.wrap(clean(text), width, max_lines=lines, placeholder=" …", break_on_hyphens=False)
    return head + f"\n{' ' * (_MARGIN - 1 + len(head))}".join(wrapped)


def _as_title(text: str) -> str:
    return fitted(text, lines=_LINES_OF_A_QUESTION).replace("\n ", "\n") + "\n "
