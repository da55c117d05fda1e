"""Recognising a table that has a row for each measurement."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...common.questions import Question, give
from ..columns import vocabulary
from ..columns.roles import Roles
from ..first_rows import Head, HeadColumn, Kind
from ..tidy_table import Wanted

# Beside its value, a long table may have an error and a limit.
_MOST_NUMBERS = 3
# Seasons or treatments rarely move one variable by this factor; different variables often differ by it.
_OTHER_SCALE = 5
# A long table may lack a few of its measurements.
_SHARE_MEASURED = 0.8
# The signs of a long table that raise the question. Other columns of numbers suggest a wide one.
_SIGNS, _SIGNS_AMONG_NUMBERS = 2, 4


def doubt_long(head: Head, roles: Roles, wanted: Wanted) -> Iterator[Question]:
    """One column of values, whose rows another column names. An option that names either settles it."""
    variables, groups = roles.variables, roles.groups
    texts = [name for name, guess in roles.aside.items() if guess.reason == "text"]
    free = [name for name in (*texts, *roles.rivals) if name not in wanted.consulted]
    if not 0 < len(variables) <= _MOST_NUMBERS or roles.by_default != set(variables):
        return
    called_value = [
        name for name in variables if vocabulary.MEASURE_VALUES & set(head.columns[name].words[:1])
    ]
    if not called_value and len(variables) > 1:
        return
    value = head.columns[(called_value or variables)[0]]
    others = [name for name in head.columns if name not in {*variables, *groups}]
    namers = [name for name in free if head.columns[name].kind is Kind.TEXT and head.repeats(name)]
    signs = {name: _signs_of_long(head, name, value, groups, others) for name in namers}
    name = max(namers, key=lambda name: (signs[name], -len(head.counts(name))), default=None)
    if name is None:
        return
    is_plain = len(variables) == 1 or vocabulary.MEASURE_NAMES & set(head.columns[name].words)
    if signs[name] >= (_SIGNS if is_plain else _SIGNS_AMONG_NUMBERS):
        cause = f'each row seems to be one measurement, named in "{name}"'
        answers = [give(long=[name, value.name]), give("that is one variable", keep=[value.name])]
        yield Question(head.source.name, cause, answers)


def _signs_of_long(head: Head, name: str, value: HeadColumn, groups: Sequence[str], others: list[str]) -> int:
    named = set(head.columns[name].words)
    is_crossed = any(_is_crossed(head, name, [*groups, unit]) for unit in others if unit != name)
    signs = [
        bool(vocabulary.MEASURE_NAMES & named),
        bool(vocabulary.MEASURE_VALUES & set(value.words[:1])),
        _sets_the_scale(head, name, value),
        is_crossed,
        # One variable that is measured in each season is crossed too.
        is_crossed and not named & vocabulary.DESIGN,
    ]
    return signs.count(True)


def _is_crossed(head: Head, name: str, unit: list[str]) -> bool:
    """Whether each individual, as the columns in unit tell them apart, has each name once."""
    individuals, names = len(set(head.codes(unit))), len(head.counts(name))
    cells = head.codes([*unit, name])
    return names > 1 and len(set(cells)) == len(cells) >= _SHARE_MEASURED * individuals * names


def _sets_the_scale(head: Head, name: str, value: HeadColumn) -> bool:
    present = ~np.isnan(value.values)
    codes = head.codes([name])[present]
    sizes = [np.median(np.abs(value.numbers[codes == code])) for code in np.unique(codes)]
    return bool(sizes) and bool(max(sizes) > _OTHER_SCALE * min(sizes) > 0)
