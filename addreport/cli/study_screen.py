"""The study on one screen, with our guesses ticked, for init to have them confirmed or changed."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from ..analysis.analysis import Analysis
from ..api.analysing import WITHOUT_RESAMPLING, foresee
from ..api.choices import resolved_choices
from ..common.questions import Answer, Question, give, likeliest
from ..errors import InputError
from ..options.commands import InitOptions
from ..output.document_classes import CLASSES, class_named
from ..prepare.dataset import Dataset
from ..tidy import content_of
from .asking import ask_in_turn
from .invocation import Invocation
from .prompts import answer_to, choose, fitted, tick

_ACCEPT = "Accept this, and write the project"
_HEAD_WIDTH = 11
_MEANING = {
    "cluster": "rows that share {} are replicates of one unit",
    "block": "rows that share {} are a block across the groups",
    "serial": "rows that are close in {} are alike",
}
_INDEPENDENT = "each row is a separate individual"


class _Guess(NamedTuple):
    analysis: Analysis
    # It supposes the first answer to each of these.
    questions: Sequence[Question]


class _Line(NamedTuple):
    # A new answer under one key replaces the last.
    key: str
    text: str
    change: Callable[[], Answer]


def confirm_study(invocation: Invocation) -> Invocation:
    """With the answers that make the study what the screen showed when it was accepted."""
    invocation, guess = _first_guess(invocation)
    changes: dict[str, Answer] = {}
    answered: dict[str, Question] = {}
    complaint = ""
    while True:
        doubts = {**answered, **{str(question): question for question in guess.questions}}
        lines = [*_study(guess.analysis), *_doubts(doubts, changes)]
        host = class_named(invocation.flags.get("class_", InitOptions().class_)).name
        dataset = guess.analysis.dataset
        title = complaint or f"{dataset.name}: {dataset.n:,} individuals. Choose a line to change it."
        texts = [_ACCEPT, *(line.text for line in lines), _ticked("Class", host)]
        chosen, complaint = choose(title, texts, leaves_trace=False), ""
        if chosen == 0:
            return invocation.answering([*changes.values(), *likeliest(guess.questions)])
        if chosen > len(lines):
            invocation = replace(invocation, flags={**invocation.flags, "class_": _choose_class(host)})
            continue
        key, _, change = lines[chosen - 1]
        tried = {**_still_valid(changes, key), key: change()}
        try:
            guess, changes = _guess(invocation.answering(tried.values())), tried
        except InputError as error:
            complaint = f"That change was not made. {error}"
        answered = {key: question for key, question in doubts.items() if key in changes}


def _first_guess(invocation: Invocation) -> tuple[Invocation, _Guess]:
    """If the likeliest answers give no study to show, the questions come first."""
    while True:
        try:
            return invocation, _guess(invocation)
        except InputError as error:
            if not error.questions:
                raise
            invocation = ask_in_turn(
                error.questions[:1] if _are_options(error.questions) else error.questions, invocation
            )


def _guess(invocation: Invocation) -> _Guess:
    settings = invocation.settings
    outlook = foresee(settings.data, settings.analysis | WITHOUT_RESAMPLING)
    if not outlook.analysis or not _are_options(outlook.questions):
        raise outlook.as_error()
    return _Guess(outlook.analysis, outlook.questions)


def _are_options(questions: Sequence[Question]) -> bool:
    return all(answer.options for answer in likeliest(questions))


def _still_valid(changes: dict[str, Answer], key: str) -> dict[str, Answer]:
    """All else depends on the sheet, and then on the groups."""
    if key in ("Sheet", "Groups"):
        return {"Sheet": changes["Sheet"]} if key == "Groups" and "Sheet" in changes else {}
    return {other: answer for other, answer in changes.items() if other != key}


def _ticked(head: str, text: str, lines: int = 2) -> str:
    return fitted(text, f"[x] {head:<{_HEAD_WIDTH}}", lines)


def _study(analysis: Analysis) -> Iterator[_Line]:
    dataset, variables = analysis.dataset, resolved_choices(analysis)["variables"]
    if len(sheets := dataset.table.sheets) > 1:
        read = [sheet for sheet, is_read in sheets.items() if is_read]
        title = "Which sheet holds the data? Several are stacked."
        yield _Line(
            "Sheet",
            _ticked("Sheet", ", ".join(read)),
            lambda: give(sheet=tuple(tick(title, list(sheets), read))),
        )
    sizes = ", ".join(
        f"{name} ({size})" for name, size in zip(dataset.groups, dataset.group_sizes, strict=True)
    )
    yield _Line(
        "Groups", _ticked("Groups", f"{dataset.group_column}: {sizes}"), partial(_choose_groups, dataset)
    )
    change = partial(_choose_variables, dataset, variables)
    yield _Line("Variables", _ticked("Variables", f"{len(variables)}: {', '.join(variables)}", 3), change)
    if others := _without(_possible_variables(dataset), [*variables, *analysis.design.options.values()]):
        yield _Line("Variables", fitted(", ".join(others), f"[ ] {'Left out':<{_HEAD_WIDTH}}"), change)
    design = "; ".join(_MEANING[option].format(name) for option, name in analysis.design.options.items())
    yield _Line("Design", _ticked("Design", design or _INDEPENDENT), partial(_choose_design, analysis))


def _doubts(questions: dict[str, Question], changes: dict[str, Answer]) -> Iterator[_Line]:
    """The other things that the study supposes."""
    for key, question in questions.items():
        answer = changes.get(key, question.answers[0])
        if not answer.options.keys() <= {"sheet", "group"}:
            text = f"{replace(answer, when='')}, since {question.seen}"
            yield _Line(key, _ticked("Answer", text), partial(_answer_by_options, question))


def _answer_by_options(question: Question) -> Answer:
    return answer_to(replace(question, answers=[answer for answer in question.answers if answer.options]))


def _choose_groups(dataset: Dataset) -> Answer:
    """The columns whose values repeat come first."""
    table = dataset.table
    columns = list(dict.fromkeys([*table.group_columns, *dataset.factor_columns, *table.columns]))
    column = columns[choose("Which column holds the groups?", columns, leaves_trace=False)]
    return give(group=column, group_from_label=None)


def _possible_variables(dataset: Dataset) -> list[str]:
    """The columns that have no other part, and something in them."""
    table, plan = dataset.table, dataset.plan
    void = [name for left in table.decisions if left.reason in ("unusable", "empty") for name in left.names]
    parts = [*table.group_columns, table.weights, table.counts, *table.supplementary, *plan.adjust]
    label = [table.label] if table.label not in table.variables else []
    return _without(table.columns, [*void, *parts, *label, *plan.wanted.factors])


def _choose_variables(dataset: Dataset, variables: Sequence[str]) -> Answer:
    chosen = tick(
        "Which columns are analysed? Text is read as categories.", _possible_variables(dataset), variables
    )
    dropped = [name for left in dataset.table.decisions if left.reason == "dropped" for name in left.names]
    # What --keep names is analysed whatever --variables says.
    kept = tuple(name for name in dataset.plan.reading.keep if name in chosen)
    return give(variables=tuple(chosen), drop=tuple(_without(dropped, chosen)), keep=kept)


def _choose_design(analysis: Analysis) -> Answer:
    dataset = analysis.dataset
    dates = [name for name in dataset.table.factors if content_of(dataset.table, name) == "date"]
    designs = [
        *({option: name} for name in dataset.factor_columns for option in ("cluster", "block")),
        *({"serial": name} for name in dates),
    ]
    lines = [_MEANING[option].format(name) for design in designs for option, name in design.items()]
    designs, lines = [{}, *designs], [_INDEPENDENT, *lines]
    start = designs.index(analysis.design.options) if analysis.design.options in designs else 0
    design = designs[choose("How do the rows belong together?", lines, start, leaves_trace=False)]
    return Answer("", {**dict.fromkeys(_MEANING), **design, "independent": not design})


def _choose_class(current: str) -> str:
    names = [host.name for host in CLASSES]
    return names[
        choose("In which class is the paper written?", names, names.index(current), leaves_trace=False)
    ]


def _without(names: Sequence[str], others: Sequence[str | None]) -> list[str]:
    unwanted = set(others)
    return [name for name in names if name not in unwanted]
