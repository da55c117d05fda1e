"""Rows that restate others, such as totals and means. A name is no proof: Max is also a person."""

from collections.abc import Mapping
from functools import cache
from itertools import takewhile

import numpy as np
from msgspec import Struct, structs

from ..common import limits
from ..common.arrays import Floats, Ints, Mask
from .categories import BLANK
from .words import Statistic, is_surely_a_statistic, statistic_named

# A summary may leave some of its columns to other formulas.
_SHARE_MATCHED = 0.7
# A match is proof if an individual would give it this rarely, with and without a title that agrees.
_RARE_WITH_TITLE, _RARE = 0.001, 0.0001
# How often an individual lies outside all the others on one variable, and just where a statistic does.
_CHANCE_OUTSIDE = 0.005
_SAMPLED = 30


class WholeTable(Struct, frozen=True):
    """A whole table of n rows."""

    # Some of the variables × n.
    values: Floats
    lines: Ints
    groups: Ints
    # The rows with a cell that names a statistic, and those where that cell is a group or other category.
    titles: Mapping[int, str]
    in_category: Mask
    # Rows without a label, where others have one.
    nameless: Mask


def guess_summaries(rows: WholeTable) -> dict[int, bool]:
    """For each row that may be a summary, whether that is proved."""
    rows = _without_plain_names(rows)
    is_alone = (rows.groups == BLANK) | (np.bincount(rows.groups + 1)[rows.groups + 1] == 1)
    untitled = [i for i in np.flatnonzero(is_alone | rows.nameless).tolist() if i not in rows.titles]
    tables = _last_tables(rows)
    if not (rows.titles or untitled or tables):
        return {}
    suspects = [*rows.titles, *untitled[-_SAMPLED:], *(i for table in tables for i in table)]
    found = _titled(rows, list(rows.titles), suspects, trusts_names=True)
    others = _Others(rows, [i for i in suspects if i in found or i not in rows.titles])
    for i in untitled[-_SAMPLED:]:
        # A new sample may lie at a mean, but a nameless row in a group has no reason to.
        if others.chance(i, "sum" if is_alone[i] else "mean") <= _RARE:
            found[i] = True
    for table in tables:
        for statistic in ("mean", "deviation", "median", "sum"):
            chances = [others.chance(i, statistic) for i in table]
            if max(chances) <= 1 and np.prod(chances) <= _RARE:
                found |= dict.fromkeys(table, True)
    return found


def _without_plain_names(rows: WholeTable) -> WholeTable:
    """A group called "media" or a rating "average" is no title, unless most such rows are summaries."""
    members: dict[str | None, list[int]] = {}
    for i, title in rows.titles.items():
        members.setdefault(title if rows.in_category[i] else statistic_named(title), []).append(i)
    # Labels such as SD-1, SD-2 and so on may be most of a table, and summaries cannot.
    plain = {i for own in members.values() if len(own) > len(rows.lines) / 2 for i in own}
    repeated = [own for own in members.values() if len(own) > 1 and rows.in_category[own[0]]]
    # The rows of a group stand together, as those of one statistic do not.
    for own in repeated:
        if own[1] == own[0] + 1 and not is_surely_a_statistic(rows.titles[own[0]]):
            plain.update(own)
    tried = sorted(i for own in repeated for i in own[:_SAMPLED] if i not in plain)
    found = _titled(rows, tried, [i for i in rows.titles if i not in plain], trusts_names=False)
    for own in repeated:
        verdicts = [found.get(i) for i in own[:_SAMPLED]]
        if None in verdicts and verdicts.count(True) <= len(verdicts) / 2:
            plain.update(own)
    return structs.replace(rows, titles={i: title for i, title in rows.titles.items() if i not in plain})


def _titled(
    rows: WholeTable, titled: list[int], suspects: list[int], *, trusts_names: bool
) -> dict[int, bool]:
    """The name and the values must agree. A name that can only be a statistic's is a doubt by itself."""
    if not titled:
        return {}
    others, statistics = _Others(rows, suspects), {i: statistic_named(rows.titles[i]) for i in titled}
    found: dict[int, bool] = {}

    def vouch(i: int, neighbour: int) -> None:
        """Statistics come in runs, so one shares its verdict with a different one next to it."""
        if neighbour not in found or rows.titles[i] == rows.titles[neighbour]:
            return
        is_different = statistics[i] == "other" or statistics[i] != statistics[neighbour]
        belongs = rows.in_category[i] or rows.groups[i] in (BLANK, rows.groups[neighbour])
        is_near = abs(rows.lines[i] - rows.lines[neighbour]) <= 2
        if is_different and belongs and is_near:
            found[i] = found.get(i, False) or found[neighbour]

    individuals: set[int] = set()
    for i in titled:
        chance = others.chance(i, statistics[i])
        # A person called Max, further up, is among the rows that a mean restates.
        if chance > 1 and 0 < len(individuals) <= _SAMPLED:
            chance = _Others(rows, [j for j in suspects if j not in individuals]).chance(i, statistics[i])
        is_sure = trusts_names and is_surely_a_statistic(rows.titles[i])
        if chance <= 1 or is_sure:
            found[i] = chance <= (1 if is_sure and not rows.in_category[i] else _RARE_WITH_TITLE)
        vouch(i, i - 1)
        if i not in found:
            individuals.add(i)
    # A row of sample sizes may come first.
    for i in titled:
        if statistics[i] == "other" and len(set(rows.values[:, i])) == 1:
            vouch(i, i + 1)
    return found


def _last_tables(rows: WholeTable) -> list[list[int]]:
    """Blocks after the data, set apart, with one row for each group: perhaps tables of means."""
    blocks = np.split(np.arange(len(rows.lines)), np.flatnonzero(np.diff(rows.lines) > 1) + 1)
    tables = list(takewhile(lambda block: 1 < len(set(rows.groups[block])) == len(block), reversed(blocks)))
    return [table.tolist() for table in tables[:_SAMPLED]] if len(tables) < len(blocks) else []


class _Others:
    """The rows that a summary could restate: a group, the run above it, or all."""

    def __init__(self, rows: WholeTable, suspects: list[int]) -> None:
        self._rows = rows
        self._plain = plain = np.setdiff1d(np.arange(len(rows.lines)), suspects)
        self._run_starts = np.append(0, np.flatnonzero(np.diff(rows.lines[plain]) > 1) + 1)
        self._groups = np.unique(rows.groups[plain]).tolist()
        self._of_group = cache(lambda group: _statistics(rows.values[:, plain[rows.groups[plain] == group]]))
        self._of_all = _statistics(rows.values[:, plain])
        self._of_untitled = _statistics(np.delete(rows.values, list(rows.titles), axis=1))

    def chance(self, row: int, statistic: Statistic | None) -> float:
        """How likely an individual is to match as well as this row does. Infinite if it does not match."""
        rows, group = self._rows, self._rows.groups[row]
        sets = [self._of_all, *map(self._of_group, [group] if group in self._groups else self._groups)]
        if row in rows.titles and (end := np.searchsorted(self._plain, row)):
            start = self._run_starts[np.searchsorted(self._run_starts, end) - 1]
            sets += [self._of_untitled, _statistics(rows.values[:, self._plain[start:end]])]
        cells = rows.values[:, row]
        step = _last_place(cells)
        is_outside = (cells < self._of_all["least"]) | (cells > self._of_all["greatest"])
        chances = [np.inf]
        for own in sets if statistic and statistic != "other" else ():
            targets = (
                [own[statistic], own["deviation of n"]] if statistic == "deviation" else [own[statistic]]
            )
            matched = (np.abs(cells - np.array(targets)) <= 0.501 * step).any(0)
            if matched.sum() >= max(1, _SHARE_MATCHED * np.count_nonzero(~np.isnan(cells))):
                # Among the others, an individual hits a printed value about step/SD of the time.
                by_chance = np.where(is_outside, _CHANCE_OUTSIDE, step / np.fmax(step, own["deviation"]))
                # Each column that is let off makes a match about ten times easier.
                let_off = np.count_nonzero(~matched & ~np.isnan(cells))
                chances.append(min(1.0, float(by_chance[matched].prod()) * 10.0**let_off))
        return min(chances)


def _statistics(values: Floats) -> dict[str | None, Floats]:
    """For each variable, each statistic of these rows. NaN with fewer than two."""
    names = ("sum", "mean", "median", "deviation", "deviation of n", "least", "greatest")
    found = np.full((len(names), len(values)), np.nan)
    for j, row in enumerate(values):
        if len(x := np.sort(row[np.abs(row) < limits.MAGNITUDE])) > 1:
            median = (x[len(x) // 2] + x[(len(x) - 1) // 2]) / 2
            found[:, j] = x.sum(), x.mean(), median, x.std(ddof=1), x.std(), x[0], x[-1]
    return dict(zip(names, found, strict=True))


def _last_place(cells: Floats) -> Floats:
    """The unit of each number's last digit, such as 0.01 for 13.44, but at least a billionth of it."""
    decimals = [len(np.format_float_positional(cell).partition(".")[2]) for cell in cells]
    steps: Floats = np.fmax(10.0 ** -np.array(decimals), 1e-9 * np.abs(cells))
    return steps
