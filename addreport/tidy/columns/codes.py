"""Numbers that only tell things apart: counters, identifiers and the codes of categories."""

import re

import numpy as np

from ...common.arrays import Ints
from ..decisions import ColumnReason, Guess
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary

# More codes than this are rarely categories.
MOST_CATEGORIES = 12
# A category has this many rows on average.
_USES_OF_A_CODE = 4
# A few rows may have been deleted or misnumbered since they were counted, and very few share a number.
_SHARE_IN_STEP, _SHARE_REPEATED = 0.8, 0.02
# The steps that prove an exact counter and a broken one. A run that starts from 0 or 1 needs fewer.
_STEPS, _STEPS_FROM_ONE = (9, 18), (4, 9)
# In this many rows, scores are not evenly used by chance.
_EVEN_BY_DESIGN = 20
# Fewer rows or different numbers than these are often evenly used.
_FEWEST_ROWS, _FEWEST_LEVELS = 8, 4
# Fewer different numbers than this show no pattern.
_MANY = 10
# A longer name is a sentence, such as an item of a questionnaire.
_MOST_WORDS = 3


def guess_code(column: HeadColumn, head: Head, groups: Ints) -> Guess | None:
    if column.kind is not Kind.WHOLE:
        return _named_code(column)
    may_count_rows = not vocabulary.ORDERED_MEASURES & set(column.words)
    if may_count_rows and _is_counter(column, groups):
        return Guess("counter")
    if guess := _named_code(column) or _leading_code(column, head):
        return guess
    if may_count_rows and _numbers_units(column, groups):
        return Guess("code")
    if may_count_rows and _numbers_replicates(column, head):
        return Guess("counter")
    return guess_category(column) or _possible_code(column)


# Rules that go by the numbers


def _is_counter(column: HeadColumn, groups: Ints) -> bool:
    """Numbers that rise by one down the file or down each group."""
    # Numbers that were counted before the rows were sorted by group still rise, and leave no gap.
    is_full_run = len(column.numbers) == len(column.levels) == np.ptp(column.levels) + 1
    present = groups[~np.isnan(column.values)]
    for runs in (np.zeros_like(present), present):
        order = np.argsort(runs, kind="stable")
        values, same_run = column.numbers[order], np.diff(runs[order]) == 0
        steps, starts = np.diff(values)[same_run], values[np.append(True, ~same_run)]
        exact, broken = _STEPS_FROM_ONE if np.isin(starts, [0, 1]).all() else _STEPS
        if len(steps) >= exact and ((steps == 1).all() or (is_full_run and (steps > 0).all())):
            return True
        if (
            len(steps) >= broken
            and (steps == 1).mean() >= _SHARE_IN_STEP
            and (steps == 0).mean() <= _SHARE_REPEATED
        ):
            return True
    return False


def _numbers_units(column: HeadColumn, groups: Ints) -> bool:
    """1, 1, 1, 2, 2, 2 and so on down the file, as for animals that were each measured several times."""
    steps = np.diff(column.values)
    is_numbering = column.values[0] == 1 and np.isin(steps, [0, 1]).all() and len(column.levels) >= _MANY
    if not is_numbering or np.diff(groups)[steps == 0].any():
        return False
    # A table may be sorted by a count, but that would not use most of its values equally often.
    usual = np.bincount(column.uses).argmax()
    return bool(usual > 1 and (column.uses == usual).mean() > 0.5)


def _numbers_replicates(column: HeadColumn, head: Head) -> bool:
    """1, 2, 3, 1, 2, 3 and so on, starting again just where another column names a new sample."""
    steps = np.diff(column.values)
    rises, restarts = steps == 1, column.values[1:] == 1
    if rises.sum() < _MANY or (rises | restarts).mean() < _SHARE_IN_STEP:
        return False
    for name in head.examined:
        same = np.diff(head.codes([name])) == 0
        is_in_step = np.where(same, rises, restarts).mean() >= _SHARE_IN_STEP
        if is_in_step and rises[same].sum() >= _MANY and (steps[same] > 0).all():
            return True
    return False


def _leading_code(column: HeadColumn, head: Head) -> Guess | None:
    """A different number on each row, in the first column, without a name or before one of text."""
    first, *others = head.columns.values()
    # A nest or a tree may have several rows.
    tells_apart = column.uses.max() == 1 or column.phrase in vocabulary.MAYBE_NUMBERED
    if column is not first or column.levels[0] < 0 or not tells_apart:
        return None
    if column.name in head.source.unnamed:
        return Guess("code")
    is_apart = len(others) > 1 and others[0].kind is Kind.TEXT
    is_measure = vocabulary.ORDERED_MEASURES & set(column.words) or "(" in column.name
    return Guess("code", False) if is_apart and not is_measure and len(column.levels) >= _MANY else None


# Rules that go by the name, if the numbers agree


def guess_by_name(column: HeadColumn) -> Guess | None:
    if column.kind is not Kind.WHOLE:
        return None
    return _named_code(column) or guess_category(column) or _possible_code(column)


def _named_code(column: HeadColumn) -> Guess | None:
    """Numbers given to samples, subjects, judges, batches and the like."""
    named = [word for word in column.words if word not in vocabulary.LINKS and not word.isdecimal()]
    nouns = set(named) - vocabulary.NUMBERINGS - vocabulary.IDENTIFIERS
    # "ID (mm)" is an inner diameter.
    is_identifier = bool(vocabulary.IDENTIFIERS & {*named[:1], *named[-1:]}) and "(" not in column.name
    is_numbered = bool(nouns) and nouns <= vocabulary.NUMBERED
    if column.kind is Kind.REAL:
        # Sample 1.2 is a label, but a Tube ID of 3.66 may be a measurement.
        is_label = is_numbered and len(column.levels) == len(column.numbers) and len(named) > 1
        return Guess("code", is_label) if is_identifier or (is_numbered and nouns != {"obs"}) else None
    if column.levels[0] < 0:
        return None
    if is_identifier or is_numbered or (nouns and nouns <= vocabulary.SERIALS):
        return Guess("code")
    # Plants may be numbered or counted, but counts do not use each value equally often.
    is_enough = len(column.numbers) >= _FEWEST_ROWS and len(column.levels) >= _FEWEST_LEVELS
    is_even = np.ptp(column.uses) == 0
    if (
        nouns <= vocabulary.MAYBE_NUMBERED
        and is_enough
        and is_even
        and column.levels[0] <= 1
        and _is_dense(column)
    ):
        return Guess("code", bool(column.uses[0] == 1 or len(column.numbers) >= _EVEN_BY_DESIGN))
    return None


def guess_category(column: HeadColumn) -> Guess | None:
    """A few codes under a name such as sex, treatment or soil type."""
    if column.kind is not Kind.WHOLE:
        return None
    are_reused = _are_reused(column)
    # The classes of a school may be many.
    if column.phrase in vocabulary.GROUPS and are_reused:
        return Guess("category")
    if len(column.levels) > MOST_CATEGORIES:
        return None
    if vocabulary.KIND_OF.fullmatch(column.phrase) or (
        column.words and set(column.words) <= vocabulary.CATEGORIES
    ):
        return Guess("category") if are_reused or column.lies_within(0, len(column.levels) + 1) else None
    # A time may be that of a visit, or one that was measured.
    return Guess("category", False) if column.phrase in vocabulary.OCCASIONS and are_reused else None


def _possible_code(column: HeadColumn) -> Guess | None:
    """Names that only suggest codes, such as "Level", "field plot" or "Nº cuve", unlike "plot area"."""
    named = [word for word in column.words if word not in vocabulary.LINKS]
    nouns = [word for word in named if word not in vocabulary.NUMBER_SIGNS]
    if (
        not nouns
        or len(named) > _MOST_WORDS
        or vocabulary.QUANTITIES & set(named)
        or re.search("[(/%]", column.name)
    ):
        return None
    # 0 and 1 mark a trait, which can be analysed as it is.
    if column.levels[0] < 0 or len(column.levels) == 1 or column.lies_within(0, 1):
        return None
    has_sign = len(nouns) < len(named)
    if has_sign and _says_which(named):
        return Guess("code", False)
    # The head of a name comes last in English, and first in the other languages and in occupation_husb.
    ends = {nouns[0], nouns[-1]}
    # "Day 3" is what was measured on that day.
    if ends & vocabulary.DATE_PARTS and column.lies_within(1, 31) and all(map(str.isalpha, nouns)):
        return Guess("date", False)
    is_bare, are_few = set(nouns) <= vocabulary.OFTEN_NUMBERED, len(column.levels) <= MOST_CATEGORIES
    if is_bare or ends & vocabulary.NUMBERED or nouns[-1] in vocabulary.ORDERS:
        reason: ColumnReason = "code"
    elif ends & vocabulary.CATEGORIES and are_few and not has_sign:
        reason = "category"
    else:
        return None
    if column.uses.min() == column.uses.max() > 1 and len(column.numbers) >= _EVEN_BY_DESIGN:
        return Guess(reason, is_bare or nouns[-1] in vocabulary.NUMBERED)
    is_numbering = column.levels[0] == 1 and _is_dense(column)
    are_few_codes = is_bare and are_few and (_are_reused(column) or _is_dense(column))
    return Guess(reason, False) if is_numbering or are_few_codes else None


def _says_which(named: list[str]) -> bool:
    """Which one is told by "Nº cuve" and perhaps "Tree no.", and how many by "Nº hojas" and "Leaf no."."""
    if named[0] in vocabulary.NUMBER_SIGNS:
        return len(named) == 2 and not named[1].endswith(("s", "x"))
    return named[-2] in vocabulary.NUMBERED | vocabulary.MAYBE_NUMBERED | vocabulary.OFTEN_NUMBERED


def _is_dense(column: HeadColumn) -> bool:
    """Whether few whole numbers are skipped between the least and the greatest."""
    return bool(len(column.levels) >= _SHARE_IN_STEP * (np.ptp(column.levels) + 1))


def _are_reused(column: HeadColumn) -> bool:
    return bool(column.uses.mean() >= _USES_OF_A_CODE)
