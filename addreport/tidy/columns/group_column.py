"""Where the groups are."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl

from ...common import limits
from ...common.questions import Question, by_hand, give
from ...errors import InputError, listing
from ...read.source import Hint, Source
from ..cells.missing import MISSING_TEXT
from ..first_rows import Head, HeadColumn, Kind
from . import vocabulary

# Groups are rarely numbered beyond this.
_MOST_CODES = 20
# A column of groups is filled on more than this share of the rows, and usually on this one.
_SHARE_GROUPED, _SHARE_COMPLETE = 0.25, 0.9
# With fewer of them in each group, they may as well be the species of a genus.
_UNITS_TO_A_GROUP = 3
# A label such as "A03" or "north_12" without its number.
STEM = "^(.*?)[ _.-]*[0-9]+$"


def possible_groups(head: Head, free: Sequence[str]) -> tuple[list[str], bool]:
    """The columns that may hold the groups, and whether that is one column beyond doubt."""
    columns = [head.columns[name] for name in free]
    columns = [
        c for c in columns if c.kind is Kind.TEXT or (c.kind is Kind.WHOLE and c.name in head.examined)
    ]
    columns = [column for column in columns if len(head.counts(column.name)) <= limits.GROUPS]
    likely = [
        column for column in columns if column.phrase in vocabulary.GROUPS and head.repeats(column.name)
    ]
    if not likely:
        columns = _that_divide_rows(head, columns)
        texts = [
            column for column in columns if column.kind is Kind.TEXT or _is_named_as_category(column, head)
        ]
        likely = [column for column in columns if column in texts or _rivals(column, texts, head)]
    return [column.name for column in likely or columns], len(likely) == 1 and head.source.origin != "array"


def _rivals(codes: HeadColumn, texts: list[HeadColumn], head: Head) -> bool:
    """Whether numbers are as likely to be the groups as these columns of names."""
    levels, uses = codes.levels, codes.uses
    is_numbering = len(levels) <= _MOST_CODES and levels[0] in (0, 1) and np.ptp(levels) == len(levels) - 1
    if not texts:
        return bool(is_numbering)
    if any(_restates(head, codes, text) for text in texts):
        return False
    is_sorted = np.count_nonzero(np.diff(codes.numbers)) < len(levels)
    # An operator or a site is the group only for want of any other.
    if all(vocabulary.NUMBERED & set(text.words) for text in texts):
        return bool(is_sorted or np.ptp(uses) <= 1)
    return bool(is_numbering and is_sorted) and not vocabulary.NUMBERED & set(codes.words)


def _that_divide_rows(head: Head, columns: list[HeadColumn]) -> list[HeadColumn]:
    """The whole file counts: in a sorted one, the first rows are all of one group."""
    if len(columns) == 1 and head.repeats(columns[0].name):
        return columns
    seen = {column.name: head.counts(column.name) for column in columns}
    rows, source = len(head.block.lines), head.source
    reals = frozenset(name for name, column in head.columns.items() if column.kind is Kind.REAL)
    hint = Hint(reals, skip=frozenset(head.columns.keys() - seen), is_preview=True)
    for block in source.rest(hint) if seen else ():
        rows += len(block.lines)
        for name in [name for name in seen if len(seen[name]) <= limits.GROUPS]:
            counts = source.categories(block.cells[name]).str.strip_chars().alias("cell").value_counts()
            seen[name].update({cell: n for cell, n in counts.rows() if cell and cell not in MISSING_TEXT})

    def divides(counts: Counter[str]) -> bool:
        distinct = len({cell.casefold() for cell in counts})
        return (
            len(counts) >= 2
            and distinct <= min(limits.GROUPS, counts.total() / 2)
            and counts.total() > _SHARE_GROUPED * rows
        )

    return [column for column in columns if divides(seen[column.name])]


def _is_named_as_category(column: HeadColumn, head: Head) -> bool:
    # Species richness is a measurement.
    starts_so = vocabulary.CATEGORIES & set(column.words[:1]) and not vocabulary.QUANTITIES & set(
        column.words
    )
    is_named = bool(starts_so or vocabulary.KIND_OF.fullmatch(column.phrase))
    return is_named or column.has_unit or column.name in head.source.value_labels


def _restates(head: Head, codes: HeadColumn, names: HeadColumn) -> bool:
    pairs = set(zip(head.text(codes.name), head.text(names.name), strict=True))
    return 1 < len(pairs) == len(head.counts(codes.name)) == len(head.counts(names.name))


def group_cells(
    source: Source, cells: pl.DataFrame, columns: Sequence[str], pattern: str | None
) -> pl.Series:
    """Each row's group: one column, a combination of several, or a part of the label."""
    if pattern is not None:
        labels = source.categories(cells[columns[0]]).str.strip_chars()
        try:
            return labels.str.extract(pattern, min(1, re.compile(pattern).groups))
        except (re.error, pl.exceptions.PolarsError):
            raise InputError(
                f'--group-from-label: "{pattern}" is not a regular expression, or looks ahead or behind. '
                'Write one such as "^([A-Z]+)-".'
            ) from None
    if len(columns) == 1:
        return cells[columns[0]]
    parts = pl.DataFrame([source.categories(cells[name]).str.strip_chars().fill_null("") for name in columns])
    each = [pl.nth(k) for k in range(len(columns))]
    # A combination that lacks a part is as unknown as that part.
    lacking = [pl.when(part.is_in(list(MISSING_TEXT))).then(part) for part in each]
    return parts.select(pl.coalesce(*lacking, pl.concat_str(each, separator=" / "))).to_series()


def doubt_group(head: Head, rivals: Sequence[str], label: str | None) -> Question:
    """For a table in which no column is surely the groups."""
    answers = [give(group=name) for name in sorted(rivals, key=partial(_unlikeliness, head, rivals))]
    if label and have_stems(head.text(label)):
        answers.append(give(f'the labels in "{label}" start with them', group_from_label=STEM))
    if rivals:
        return Question(head.source.name, f"the groups may be in {listing(rivals)}", answers)
    answers += [by_hand("name one with --group"), by_hand("add another file's columns with --join")]
    if head.source.line_word != "column":
        answers.append(give("the individuals are in columns", transpose=True))
    return Question(
        head.source.name, f"none of the columns {listing(list(head.columns))} looks like groups", answers
    )


def _unlikeliness(head: Head, rivals: Sequence[str], name: str) -> tuple[bool, ...]:
    """Groups are given for every row, are few, are seldom sexes, plots or files, and are mostly sorted."""
    column, cells, counts = head.columns[name], head.text(name), head.counts(name)
    changes = sum(a != b for a, b in pairwise(cells))
    return (
        counts.total() < _SHARE_COMPLETE * len(cells),
        len(counts) > _MOST_CODES,
        bool((vocabulary.NUMBERED | vocabulary.SEXES) & set(column.words)),
        any(_are_units_of(head, name, other) for other in rivals if other not in head.source.naming_columns),
        name in head.source.naming_columns,
        changes >= len(counts),
        not _is_named_as_category(column, head),
        column.kind is not Kind.TEXT,
    )


def _are_units_of(head: Head, name: str, other: str) -> bool:
    """As wells are of aquifers: each value lies within one of the other's, which has several of them."""
    own, others = len(head.counts(name)), len(head.counts(other))
    return (
        own >= _UNITS_TO_A_GROUP * others > _UNITS_TO_A_GROUP and len(set(head.codes([name, other]))) == own
    )


def have_stems(labels: Sequence[str]) -> bool:
    """Whether labels such as A01, A02, B01 and B02 fall into groups."""
    stems = Counter(match[1] if (match := re.match(STEM, label)) else "" for label in labels)
    return "" not in stems and 2 <= len(stems) <= len(labels) / 2
