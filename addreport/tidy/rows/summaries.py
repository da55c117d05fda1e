"""Rows that restate others, such as totals and means. A name is no proof: Max is also a person."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, Mask
from ...common.text import words_of
from ..cells.categories import BLANK
from .titles import Statistic, is_surely_a_statistic, statistic_named

# A summary may leave some of its columns to other formulas.
_SHARE_MATCHED = 0.7
# A match is proof if an individual would give it this rarely, with and without a title that agrees.
_RARE_WITH_TITLE, _RARE = 0.001, 0.0001
# How often an individual lies outside all the others on one variable, and just where a statistic does.
_CHANCE_OUTSIDE = 0.005
# Each column that is let off makes a match about this many times easier.
_EASIER = 10.0
# Half a unit of the last digit, and a little for the error of floating point.
_ROUNDING = 0.501
# Each comparison is a pass over the table, so one kind of row is given up after this many failures.
_MOST_TRIED = 30
_FORMULAS: dict[Statistic, list[Callable[..., Any]]] = {
    "sum": [np.nansum],
    "mean": [np.nanmean],
    "median": [np.nanmedian],
    "deviation": [partial(np.nanstd, ddof=1), np.nanstd],
    "least": [np.nanmin],
    "greatest": [np.nanmax],
}


class WholeTable(Struct, frozen=True):
    """A table of n rows, which are given by their position."""

    # Some of the variables × n.
    values: Floats
    lines: Ints
    groups: Ints
    # The rows with a cell that names a statistic, and those where that cell is a group or other category.
    titles: Mapping[int, str]
    in_category: Mask
    # Rows without a label, where others have one.
    nameless: Mask


class Evidence(IntEnum):
    NONE = 0
    # The title can only be a statistic's, but the numbers are not that statistic.
    TITLE = 1
    # The numbers agree with the title, as an individual's might by chance.
    MATCH = 2
    PROOF = 3


def guess_summaries(table: WholeTable) -> dict[int, bool]:
    """For each row that may be a summary, whether that is proved."""
    # A summary without a title has no label, or no group that others share.
    is_alone = share_no_group(table.groups) & (table.groups != BLANK).any()
    loose = [i for i in np.flatnonzero(is_alone | table.nameless).tolist() if i not in table.titles]
    loose = loose[-_MOST_TRIED:]
    blocks = _last_blocks(table)
    ordinary = np.ones(len(table.lines), dtype=bool)
    ordinary[[*loose, *(i for block in blocks for i in block)]] = False

    # Labels such as SD-1, SD-2 and so on may be most of a table, and one statistic cannot.
    labels = {i: statistic_named(title) for i, title in table.titles.items() if not table.in_category[i]}
    common = [statistic for statistic, n in Counter(labels.values()).items() if n > len(table.lines) / 2]
    titled = [i for i in table.titles if labels.get(i) not in common]
    evidence = _weigh_titles(table, titled, ordinary)
    while names := _real_categories(table, evidence):
        # While the rows called N are left out, a true mean matches nothing, so it is judged after them.
        names = {i for i in names if not is_surely_a_statistic(table.titles[i])} or names
        evidence = _weigh_titles(table, [i for i in evidence if i not in names], ordinary)
    found = {i: weight is Evidence.PROOF for i, weight in evidence.items() if weight}
    ordinary[list(found)] = False

    for i in loose:
        # A new sample may lie at a mean, but a nameless row in a group has no reason to.
        if _chance(table, i, "sum" if is_alone[i] else "mean", ordinary) <= _RARE:
            found[i] = True
    for block in blocks:
        for statistic in ("mean", "deviation", "median", "sum"):
            chances = [_chance(table, i, statistic, ordinary) for i in block]
            if max(chances) <= 1 and np.prod(chances) <= _RARE:
                found |= dict.fromkeys(block, True)
    return found


def share_no_group(groups: Ints) -> Mask:
    """The rows without a group, or with one to themselves."""
    is_alone: Mask = (groups == BLANK) | (np.bincount(groups + 1)[groups + 1] == 1)
    return is_alone


def _real_categories(table: WholeTable, evidence: Mapping[int, Evidence]) -> set[int]:
    """A group called "media" is a name, unless all its rows match that statistic or most prove it."""
    members = defaultdict(list)
    for i in evidence:
        if table.in_category[i]:
            members[table.titles[i]].append(i)
    names = set()
    for title, rows in members.items():
        weights = [evidence[i] for i in rows]
        # An N only borrows its proof from the mean above it, and may be the first aspect of each plot.
        is_proved = weights.count(Evidence.PROOF) > len(rows) / 2 and statistic_named(title) != "other"
        if len(rows) > 1 and min(weights) < Evidence.MATCH and not is_proved:
            names.update(rows)
    return names


def _last_blocks(table: WholeTable) -> list[list[int]]:
    """Blocks after the data, set apart, with one row for each group: perhaps tables of means."""
    blocks = np.split(np.arange(len(table.lines)), np.flatnonzero(np.diff(table.lines) > 1) + 1)
    last = []
    while blocks and 1 < len(np.unique(table.groups[blocks[-1]])) == len(blocks[-1]):
        last.append(blocks.pop().tolist())
    # If nothing stands above them, they are the data, in blocks of replicates.
    return last[:_MOST_TRIED] if blocks else []


def _weigh_titles(table: WholeTable, titled: list[int], ordinary: Mask) -> dict[int, Evidence]:
    """Goes down the table, so that a person called Max counts among the rows that a later mean restates."""
    untitled = np.ones(len(ordinary), dtype=bool)
    untitled[titled] = False
    individuals = ordinary & untitled
    evidence: dict[int, Evidence] = {}
    failures: Counter[Statistic | None] = Counter()
    # A row of sample sizes has one number throughout, and may stand before the other statistics.
    sizes = {
        i for i in titled if statistic_named(table.titles[i]) == "other" and len(set(table.values[:, i])) == 1
    }
    for i in titled:
        statistic, chance = statistic_named(table.titles[i]), np.inf
        if failures[statistic] < _MOST_TRIED:
            chance = _chance(table, i, statistic, individuals, _run_above(table, i, individuals), untitled)
            failures[statistic] += chance > 1
        above = evidence[i - 1] if i - 1 in evidence and _are_in_one_run(table, i, i - 1) else Evidence.NONE
        evidence[i] = max(_weigh(table, i, chance), above)
        if isinstance(statistic, float) and chance > _RARE:
            # Q1 and P25 are common labels, so they are samples if their group goes on below them.
            if (untitled[i:] & (table.groups[i:] == table.groups[i])).any():
                evidence[i] = Evidence.NONE
            elif chance > 1:
                evidence[i] = min(evidence[i], Evidence.TITLE)
        individuals[i] = evidence[i] is Evidence.NONE and i not in sizes
    for i in sizes:
        if i + 1 in evidence and _are_in_one_run(table, i, i + 1):
            evidence[i] = max(evidence[i], evidence[i + 1])
    return evidence


def _weigh(table: WholeTable, row: int, chance: float) -> Evidence:
    title = table.titles[row]
    is_sure = is_surely_a_statistic(title)
    if chance <= 1:
        is_proof = chance <= _RARE_WITH_TITLE or (is_sure and not table.in_category[row])
        return Evidence.PROOF if is_proof else Evidence.MATCH
    # In a group, and with numbers of its own, "Total Corn Flakes" is a name.
    is_name = len(words_of(title.partition("(")[0])) > 2 and table.groups[row] != BLANK
    return Evidence.TITLE if is_sure and (table.in_category[row] or not is_name) else Evidence.NONE


def _are_in_one_run(table: WholeTable, row: int, neighbour: int) -> bool:
    """Different statistics stand together, so a CV that cannot be checked goes with the mean beside it."""
    title, other = table.titles[row], table.titles[neighbour]
    statistic = statistic_named(title)
    is_different = title != other and (statistic == "other" or statistic != statistic_named(other))
    belongs = table.in_category[row] or table.groups[row] in (BLANK, table.groups[neighbour])
    return bool(is_different and belongs and abs(table.lines[row] - table.lines[neighbour]) <= 2)


def _run_above(table: WholeTable, row: int, individuals: Mask) -> Ints:
    above = np.flatnonzero(individuals[:row])
    breaks = np.flatnonzero(np.diff(table.lines[above]) > 1)
    return above[breaks[-1] + 1 :] if breaks.size else above


def _chance(
    table: WholeTable, row: int, statistic: Statistic | None, individuals: Mask, *more: Mask | Ints
) -> float:
    """How likely an individual is to match a statistic as well as this row does. Infinite if it does not.

    It may be that of some more rows, of all the individuals, or of the row's group or else any group.
    """
    if statistic is None or statistic == "other" or individuals.sum() < 2:
        return np.inf
    groups = np.unique(table.groups[individuals])
    groups = table.groups[[row]] if table.groups[row] in groups else groups
    cells, others, least = table.values[:, row], table.values[:, individuals], np.inf
    is_outside = (cells < np.fmin.reduce(others, axis=1)) | (cells > np.fmax.reduce(others, axis=1))
    step = _last_place(cells)
    for rows in chain(more, [individuals], (individuals & (table.groups == group) for group in groups)):
        values = table.values[:, rows]
        matched = _matches(cells, step, values, statistic)
        unmatched = ~matched & ~np.isnan(cells)
        if matched.any() and matched.sum() >= _SHARE_MATCHED * (matched | unmatched).sum():
            # Among the others, an individual hits a printed value about step/SD of the time.
            spread = np.fmax(step[matched], np.nanstd(values[matched], axis=1, ddof=1))
            by_chance = np.where(is_outside[matched], _CHANCE_OUTSIDE, step[matched] / spread)
            least = min(least, 1.0, by_chance.prod() * _EASIER ** unmatched.sum())
        if least <= _RARE:
            break
    return least


def _matches(cells: Floats, step: Floats, values: Floats, statistic: Statistic) -> Mask:
    """Which cells are, to their last digit, the statistic of two values or more."""
    matched: Mask = np.count_nonzero(~np.isnan(values), axis=1) > 1
    if matched.any():
        if isinstance(statistic, float):
            expected = _quantiles(values[matched], statistic)
        else:
            expected = np.array([formula(values[matched], axis=1) for formula in _FORMULAS[statistic]])
        matched[matched] = (np.abs(cells[matched] - expected) <= _ROUNDING * step[matched]).any(axis=0)
    return matched


def _quantiles(values: Floats, share: float) -> Floats:
    """By R's types 7, 6, 5 and 1, which between them give the quartiles of the usual programs."""
    ordered, n, each = np.sort(values), np.count_nonzero(~np.isnan(values), axis=1), np.arange(len(values))
    ranks = np.clip([share * (n - 1) + 1, share * (n + 1), share * n + 0.5, np.ceil(share * n)], 1, n)
    low, high = (ordered[each, whole(ranks).astype(int) - 1] for whole in (np.floor, np.ceil))
    return np.asarray(low + ranks % 1 * (high - low))


def _last_place(cells: Floats) -> Floats:
    """The unit of each number's last digit, such as 0.01 for 13.44, but at least a billionth of it."""
    decimals = [len(np.format_float_positional(cell).partition(".")[2]) for cell in cells]
    steps: Floats = np.fmax(10.0 ** -np.array(decimals), 1e-9 * np.abs(cells))
    return steps
