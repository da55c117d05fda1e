"""Columns of numbers that measure nothing. A rule is proof when a column's name and values agree."""

import math
import re
from collections import Counter

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints
from . import words
from .decisions import ColumnReason
from .head import Head, HeadColumn, Kind

# More codes than this are rarely categories.
_MOST_CATEGORIES = 12
# A category has this many rows on average.
_USES_OF_A_CODE = 4
# A few rows may have been deleted or misnumbered since they were counted.
_SHARE_IN_STEP = 0.8
# In this many rows, scores are not evenly used by chance.
_EVEN_BY_DESIGN = 20
# Fewer different numbers than this show no pattern.
_MANY = 10
# A balance is proof, or a doubt, if chance would give it to one of a table's columns this rarely.
_PROOF, _DOUBT = 0.001, 0.01
# Some work is done after this hour.
_DAWN = 6
# A longer name is a sentence, such as an item of a questionnaire.
_MOST_WORDS = 3
_NUMBER_AND_MORE = re.compile(
    r"(?P<about>[~≈\[] ?)?[-−]?[0-9]+(?P<fraction>[.,][0-9]+)?(?P<more>(?![0-9]|[-/.,:_][0-9A-Za-z]).*)"
)
# After a day, a month is capitalised or has a year.
_WORD = re.compile(r" [a-zà-ÿµ][^0-9]*[0-9]?")
_SCALE_LABEL = re.compile(
    r"(?i)agree|never|always|satisf|very|acuerdo|nunca|siempre|muy |"
    r"cord[oa]|sempre|muito|jamais|toujours|très"
)


class Guess(Struct, frozen=True):
    reason: ColumnReason
    is_proved: bool = True


def guess_column(column: HeadColumn, head: Head, groups: Ints) -> Guess | None:
    """groups has a code for each of the head's rows."""
    if column.kind is Kind.EMPTY or column.has_unit or column.name not in head.examined:
        return None
    if column.name in head.source.value_labels:
        return _labelled(column, head)
    return (
        _coordinate(column, head)
        or _date(column)
        or _clock_time(column)
        or _counter(column, groups)
        or _named_code(column)
        or _leading_code(column, head)
        or _unit_number(column, groups)
        or _replicate_number(column, head)
        or _category(column)
        or _possible_code(column)
    )


def _labelled(column: HeadColumn, head: Head) -> Guess | None:
    """Codes that all have labels are categories, unless they are the steps of a rating scale."""
    source = head.source
    labels, level = source.value_labels[column.name], source.levels.get(column.name)
    if not head.counts(column.name).keys() <= set(labels.values()):
        return None
    # The items of a questionnaire share their labels.
    is_shared = sum(other == labels for other in source.value_labels.values()) > 1
    is_graded = level == "ordinal" or is_shared or _SCALE_LABEL.search(" ".join(labels.values()))
    if (is_shared and level != "nominal") or (is_graded and len(labels) > 2):
        return None
    return Guess("category", level == "nominal" or len(labels) == 2 or _category(column) is not None)


def _coordinate(column: HeadColumn, head: Head) -> Guess | None:
    """Longitud is also a length and lat a latency, so most of these names need their partner."""

    def is_axis(other: HeadColumn, names: frozenset[str], bound: float) -> bool:
        own = set(other.words) - words.PLACE_WORDS
        return len(own) == 1 and own <= names and other.lies_within(-bound, bound)

    axes = [(words.LATITUDES, 90), (words.LONGITUDES, 360)]
    for axis, partner in (axes, axes[::-1]):
        if is_axis(column, *axis):
            is_plain = bool({"latitude", "latitud", "longitude"} & set(column.words))
            has_partner = any(is_axis(other, *partner) for other in head.columns.values())
            if is_plain or (has_partner and column.kind is Kind.REAL):
                return Guess("coordinate")
    own = set(column.words) - words.PLACE_WORDS - words.GRID_WORDS
    # Map grids count metres in hundreds of thousands; a plain x or y may be a landmark.
    is_in_metres = bool(own) and own <= words.GRID_AXES and column.lies_within(1e5, 1e7)
    return Guess("coordinate") if own & words.MAP_GRIDS or is_in_metres else None


def _date(column: HeadColumn) -> Guess | None:
    named = set(column.words)
    # Spreadsheets count days from 1900, in five digits. A flowering date of 140 is a trait.
    if named & words.DATES and column.lies_within(20_000, 1e15) and not named & words.RADIOCARBON:
        return Guess("date", named != {"data"})
    # A year may have a fraction, as in 2015.25.
    if named & words.YEARS and column.lies_within(1000, 2100):
        return Guess("date")
    if column.kind is not Kind.WHOLE:
        is_recent = named <= words.CALENDAR and column.lies_within(1900, 2100)
        return Guess("date") if named and is_recent else None
    if column.lies_within(1900_01_01, 2100_12_31):
        months, days = column.levels // 100 % 100, column.levels % 100
        if ((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all():
            return Guess("date")
    if len(named) == 1 and named <= words.CALENDAR:
        return Guess("date")
    # Few measurements would stay so close to the present year.
    return Guess("date", False) if column.lies_within(1970, 2040) and len(column.levels) > 1 else None


def _clock_time(column: HeadColumn) -> Guess | None:
    """Times of day such as 745 and 1310. A duration would soon end in 60 or more."""
    if column.kind is not Kind.WHOLE or not words.CLOCK & set(column.words):
        return None
    hours, minutes = np.divmod(column.levels, 100)
    if not column.lies_within(0, 2400) or minutes.max() >= 60 or hours[-1] < _DAWN or np.ptp(hours) == 0:
        return None
    chance = 0.6 ** len(np.unique(minutes))
    return Guess("date", chance < _PROOF)


def _counter(column: HeadColumn, groups: Ints) -> Guess | None:
    """Whole numbers that rise by one down the file or down each group, as ranks and ages do not."""
    if column.kind is not Kind.WHOLE or words.ORDERED_MEASURES & set(column.words):
        return None
    # Numbers that were counted before the rows were sorted by group still rise, and leave no gap.
    is_full_run = len(column.numbers) == len(column.levels) == np.ptp(column.levels) + 1
    present = groups[~np.isnan(column.values)]
    for runs in (np.zeros_like(present), present):
        order = np.argsort(runs, kind="stable")
        values, same_run = column.numbers[order], np.diff(runs[order]) == 0
        steps, starts = np.diff(values)[same_run], values[np.append(True, ~same_run)]
        # A short run is proof only from 0 or 1, and a broken one only if it is long.
        from_one = bool((starts <= 1).all() and (starts >= 0).all())
        exact, broken = (4, 9) if from_one else (9, 18)
        if len(steps) >= exact and ((steps == 1).all() or (is_full_run and (steps > 0).all())):
            return Guess("counter")
        if len(steps) >= broken and (steps == 1).mean() >= _SHARE_IN_STEP and (steps == 0).mean() <= 0.02:
            return Guess("counter")
    return None


def _named_code(column: HeadColumn) -> Guess | None:
    """Numbers given to samples, subjects, judges, batches and the like."""
    named = [word for word in column.words if word not in words.LINKS and not word.isdecimal()]
    nouns = set(named) - words.NUMBERINGS - words.IDENTIFIERS
    # "ID (mm)" is an inner diameter.
    is_identifier = bool(words.IDENTIFIERS & {*named[:1], *named[-1:]}) and "(" not in column.name
    is_numbered = bool(nouns) and nouns <= words.NUMBERED
    if column.kind is Kind.REAL:
        # Sample 1.2 is a label, but a Tube ID of 3.66 may be a measurement.
        is_label = is_numbered and len(column.levels) == len(column.numbers) and len(named) > 1
        return Guess("code", is_label) if is_identifier or (is_numbered and nouns != {"obs"}) else None
    if column.levels[0] < 0:
        return None
    if is_identifier or is_numbered or (nouns and nouns <= words.SERIALS):
        return Guess("code")
    # Plants may be numbered or counted, but counts do not use each value equally often.
    if nouns <= words.MAYBE_NUMBERED and len(column.numbers) >= 8 and column.levels[0] <= 1:
        uses = column.uses
        if len(uses) > 3 and _is_dense(column) and np.ptp(uses) == 0:
            return Guess("code", bool(uses[0] == 1 or len(column.numbers) >= _EVEN_BY_DESIGN))
    return None


def _leading_code(column: HeadColumn, head: Head) -> Guess | None:
    """A different whole number on each row, in the first column, without a name or before one of text."""
    first, *others = head.columns.values()
    if column is not first or column.kind is not Kind.WHOLE or column.levels[0] < 0:
        return None
    # A nest or a tree may have several rows.
    if column.uses.max() > 1 and " ".join(column.words) not in words.MAYBE_NUMBERED:
        return None
    if column.name in head.source.unnamed:
        return Guess("code")
    is_apart = len(others) > 1 and others[0].kind is Kind.TEXT
    is_measure = words.ORDERED_MEASURES & set(column.words) or "(" in column.name
    return Guess("code", False) if is_apart and not is_measure and len(column.levels) >= _MANY else None


def _unit_number(column: HeadColumn, groups: Ints) -> Guess | None:
    """1, 1, 1, 2, 2, 2 and so on down the file, as for animals that were each measured several times."""
    if column.kind is not Kind.WHOLE or words.ORDERED_MEASURES & set(column.words):
        return None
    steps, uses = np.diff(column.values), np.unique_counts(column.numbers).counts
    is_numbering = column.values[0] == 1 and np.isin(steps, [0, 1]).all() and len(uses) >= _MANY
    if not is_numbering or np.diff(groups)[steps == 0].any():
        return None
    # A table may be sorted by a count, but that would not use most of its values equally often.
    usual = np.bincount(uses).argmax()
    return Guess("code") if usual > 1 and (uses == usual).mean() > 0.5 else None


def _replicate_number(column: HeadColumn, head: Head) -> Guess | None:
    """1, 2, 3, 1, 2, 3 and so on, starting again just where another column names a new sample."""
    steps = np.diff(column.values)
    rises, restarts = steps == 1, column.values[1:] == 1
    # A few readings may have been deleted.
    if rises.sum() < _MANY or (rises | restarts).mean() < _SHARE_IN_STEP:
        return None
    if column.kind is not Kind.WHOLE or words.ORDERED_MEASURES & set(column.words):
        return None
    for name in head.examined:
        same = np.diff(head.codes([name])) == 0
        is_in_step = np.where(same, rises, restarts).mean() >= _SHARE_IN_STEP
        if is_in_step and rises[same].sum() >= _MANY and (steps[same] > 0).all():
            return Guess("counter")
    return None


def _category(column: HeadColumn) -> Guess | None:
    """A few codes under a name such as sex, treatment or soil type."""
    named = " ".join(column.words)
    if column.kind is not Kind.WHOLE:
        return None
    are_reused = _are_reused(column)
    # The classes of a school may be many.
    if named in words.GROUPS and are_reused:
        return Guess("category")
    if len(column.levels) > _MOST_CATEGORIES:
        return None
    if words.KIND_OF.fullmatch(named) or (named and set(column.words) <= words.CATEGORIES):
        return Guess("category") if are_reused or column.lies_within(0, len(column.levels) + 1) else None
    # A time may be that of a visit, or one that was measured.
    return Guess("category", False) if named in words.OCCASIONS and are_reused else None


def _possible_code(column: HeadColumn) -> Guess | None:
    """Names that only suggest codes, such as "Level", "field plot" or "Nº cuve", unlike "plot area"."""
    named = [word for word in column.words if word not in words.LINKS]
    if column.kind is not Kind.WHOLE or column.levels[0] < 0 or not 0 < len(named) <= _MOST_WORDS:
        return None
    nouns = [word for word in named if word not in words.NUMBER_SIGNS]
    is_quantity = words.QUANTITIES & set(named) or re.search("[(/%]", column.name)
    # 0 and 1 mark a trait, which can be analysed as it is.
    if is_quantity or not nouns or len(column.levels) == 1 or column.lies_within(0, 1):
        return None
    # The head of a name comes last in English, and first in the other languages and in occupation_husb.
    ends, has_sign = {nouns[0], nouns[-1]}, len(nouns) < len(named)
    if has_sign and _says_which(named):
        return Guess("code", False)
    # "Day 3" is what was measured on that day.
    if ends & words.DATE_PARTS and column.lies_within(1, 31) and all(map(str.isalpha, nouns)):
        return Guess("date", False)
    is_bare = set(nouns) <= words.OFTEN_NUMBERED
    if is_bare or ends & words.NUMBERED or nouns[-1] in words.ORDERS:
        reason: ColumnReason = "code"
    elif ends & words.CATEGORIES and not has_sign and len(column.levels) <= _MOST_CATEGORIES:
        reason = "category"
    else:
        return None
    if column.uses.min() == column.uses.max() > 1 and len(column.numbers) >= _EVEN_BY_DESIGN:
        return Guess(reason, is_bare or nouns[-1] in words.NUMBERED)
    is_numbering = column.levels[0] == 1 and _is_dense(column)
    are_few = len(column.levels) <= _MOST_CATEGORIES and (_are_reused(column) or _is_dense(column))
    return Guess(reason, False) if is_numbering or (is_bare and are_few) else None


def _says_which(named: list[str]) -> bool:
    """ "Nº cuve" and "Tree no." may tell which one, whereas "Nº de hojas" and "Leaf no." tell how many."""
    if named[0] in words.NUMBER_SIGNS:
        return len(named) == 2 and not named[1].endswith(("s", "x"))
    return named[-2] in words.NUMBERED | words.MAYBE_NUMBERED | words.OFTEN_NUMBERED


def _is_dense(column: HeadColumn) -> bool:
    """Whether few whole numbers are skipped between the least and the greatest."""
    return bool(len(column.levels) >= _SHARE_IN_STEP * (np.ptp(column.levels) + 1))


def _are_reused(column: HeadColumn) -> bool:
    return bool(column.uses.mean() >= _USES_OF_A_CODE)


def guess_disguised(cells: Counter[str]) -> Guess | None:
    """Text that is mostly a fraction with something after it, or any number with the same word after it."""
    found = [match for cell in cells if (match := _NUMBER_AND_MORE.fullmatch(cell))]
    if len(found) < max(5, 0.8 * len(cells)):
        return None
    has_fractions = sum(bool(match["fraction"] or match["about"]) for match in found) > len(found) / 2
    shares_word = len({match["more"] for match in found}) == 1 and bool(_WORD.fullmatch(found[0]["more"]))
    return Guess("text", False) if has_fractions or shares_word else None


def guess_design(runs: Floats, columns: int) -> Guess | None:
    """Numbers that occur equally often in every group, where chance cannot explain it.

    runs is groups × their rows. Any of the table's columns that are tried might balance by chance.
    """
    if not (np.sort(runs) == np.sort(runs[0])).all() or np.ptp(runs) == 0:
        return None
    uses, size = np.unique_counts(runs[0]).counts, runs.shape[1]
    # The chances that a group drawn with these frequencies gives one sequence, or any order of it.
    log_sequence = float(uses @ np.log(uses / size))
    log_any_order = log_sequence + math.lgamma(size + 1) - sum(math.lgamma(count + 1) for count in uses)
    log_chance = (len(runs) - 1) * (log_sequence if (runs == runs[0]).all() else log_any_order)
    # The frequencies were taken from the first group, which proves something only if they are all equal.
    chance = columns * math.exp(log_chance + (log_any_order if np.ptp(uses) == 0 else 0))
    return Guess("design", chance < _PROOF) if chance < _DOUBT else None
