"""Numbers that only tell things apart: counters, identifiers and the codes of categories."""

import numpy as np

from ...common.arrays import Ints
from ..decisions import Guess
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
EVEN_BY_DESIGN = 20
# Fewer rows or different numbers than these are often evenly used.
_FEWEST_ROWS, _FEWEST_LEVELS = 8, 4
# Fewer different numbers than this show no pattern.
_MANY = 10


def guess_code(column: HeadColumn, head: Head, groups: Ints) -> Guess | None:
    if column.kind is not Kind.WHOLE:
        return _named_label(column)
    may_count_rows = not vocabulary.ORDERED_MEASURES & set(column.words)
    if may_count_rows and _is_counter(column, groups):
        return Guess("counter")
    if guess := _named_code(column) or _row_names(column, head):
        return guess
    if may_count_rows and _numbers_units(column, groups):
        return Guess("code")
    if may_count_rows and _numbers_replicates(column, head):
        return Guess("counter")
    return guess_category(column)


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


def _row_names(column: HeadColumn, head: Head) -> Guess | None:
    """A different number on each row, in a first column without a name."""
    is_first = column.name == next(iter(head.columns)) and column.name in head.source.unnamed
    return Guess("code") if is_first and column.uses.max() == 1 and column.levels[0] >= 0 else None


# Rules that go by the name, if the numbers agree


def guess_by_name(column: HeadColumn) -> Guess | None:
    return _named_code(column) or guess_category(column) if column.kind is Kind.WHOLE else None


def _named_label(column: HeadColumn) -> Guess | None:
    """Sample no. 1.2 is a label, but a Tube ID of 3.66 may be a measurement."""
    if (
        vocabulary.names_samples(column.words)
        and set(column.words) - vocabulary.NUMBERINGS - vocabulary.LINKS
    ):
        return Guess("code", len(column.levels) == len(column.numbers) and len(column.words) > 1)
    return Guess("code", False) if vocabulary.names_identifier(column.name) else None


def _named_code(column: HeadColumn) -> Guess | None:
    """Numbers given to samples, subjects, judges, batches and the like."""
    if column.levels[0] < 0:
        return None
    if vocabulary.names_identifier(column.name):
        return Guess("code")
    nouns = {word for word in column.words if not word.isdecimal()} - vocabulary.LINKS - vocabulary.NUMBERINGS
    if nouns and nouns <= vocabulary.NUMBERED:
        # A surco is a furrow of a field, and also the groove that is measured on a beetle.
        return Guess("code") if nouns <= vocabulary.INDIVIDUALS or _are_like_codes(column) else None
    # Plants may be numbered or counted, but counts do not use each value equally often.
    is_enough = len(column.numbers) >= _FEWEST_ROWS and len(column.levels) >= _FEWEST_LEVELS
    if nouns <= vocabulary.MAYBE_NUMBERED and is_enough and np.ptp(column.uses) == 0 and counts_up(column):
        return Guess("code", bool(column.uses[0] == 1 or len(column.numbers) >= EVEN_BY_DESIGN))
    return None


def _are_like_codes(column: HeadColumn) -> bool:
    """Codes are few, or count up, or are evenly used, or stand in runs. Measurements scatter."""
    are_few = len(column.levels) <= MOST_CATEGORIES and column.uses.mean() >= 2
    return bool(are_few or counts_up(column) or are_evenly_used(column) or stand_in_runs(column))


def stand_in_runs(column: HeadColumn) -> bool:
    """Most rows repeat the number above, or the numbers mostly rise."""
    steps = np.diff(column.numbers)
    return bool((steps == 0).sum() >= len(steps) / 2 or (steps >= 0).sum() >= _SHARE_IN_STEP * len(steps))


def counts_up(column: HeadColumn) -> bool:
    """From 0 or 1, skipping few whole numbers."""
    is_dense = len(column.levels) >= _SHARE_IN_STEP * (np.ptp(column.levels) + 1)
    return bool(column.levels[0] in (0, 1) and is_dense)


def are_evenly_used(column: HeadColumn) -> bool:
    return bool(column.uses.min() == column.uses.max() > 1)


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
    return None


def _are_reused(column: HeadColumn) -> bool:
    return bool(column.uses.mean() >= _USES_OF_A_CODE)
