"""One stop for the questions of every stage: a run that is asked something goes on, to see what follows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from ..analysis.analysis import Analysis
from ..common.questions import Answer, Question, likeliest, stop, with_answers
from ..errors import InputError


class Outlook(Struct, frozen=True):
    """Where the likeliest answers lead. Each question supposes them for the questions before it."""

    questions: Sequence[Question]
    # None if the run could not go on, and then perhaps with the fault that ended it.
    analysis: Analysis | None = None
    fault: str = ""

    def as_error(self) -> InputError:
        # What stands in for a correction by hand may itself be the cause of a fault.
        is_sure = self.fault and all(answer.options for answer in likeliest(self.questions))
        remarks = [f"With the first answer to each, this would remain: {self.fault}"] if is_sure else []
        return stop(self.questions, *remarks)


def look_ahead(
    run: Callable[[Mapping[str, Any]], Analysis], options: Mapping[str, Any], asked: Sequence[Question]
) -> Outlook:
    """asked are the questions that run raised under these options."""
    questions: list[Question] = []
    while True:
        new = _compatible([question for question in asked if question not in questions])
        questions += new
        supposed = [
            Answer("", own) for answer in likeliest(new) if (own := answer.options or answer.meanwhile)
        ]
        if not supposed:
            return Outlook(questions)
        options = with_answers(options, supposed)
        try:
            return Outlook(questions, run(options))
        except InputError as error:
            if not (asked := error.questions):
                return Outlook(questions, fault=str(error))


def _compatible(questions: Sequence[Question]) -> list[Question]:
    """A question whose answer would undo an earlier one waits. It comes again if it still matters."""
    taken: dict[str, Any] = {}
    compatible = []
    for question in questions:
        single = {name: own for name, own in question.answers[0].options.items() if not isinstance(own, list)}
        if all(taken.get(name, own) == own for name, own in single.items() if name != "variants"):
            taken |= single
            compatible.append(question)
    return compatible
