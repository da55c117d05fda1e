"""Rows that restate others, such as totals and means. A name is no proof: Max is also a person."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..common.arrays import Floats, Ints, Mask
from .categories import BLANK
from .words import Statistic, is_surely_a_statistic, statistic_named

# A summary may leave some of its columns to other formulas.
_SHARE_MATCHED = 0.7
# A match is proof if an individual would give it this rarely, with and without a title that agrees.
_RARE_WITH_TITLE, _RARE = 0.01, 0.0001
_MOST_EXAMINED = 1000


@dataclass(frozen=True)
class Rows:
    """A whole table of n rows."""

    # Some of the variables × n.
    values: Floats
    lines: Ints
    groups: Ints
    # Rows whose label, or else whose group, names a statistic, with that cell.
    titles: Mapping[int, str]
    titled_by_group: Mask
    # Rows without a label, where others have one.
    nameless: Mask


def guess_summaries(rows: Rows) -> dict[int, bool]:
    """For each row that may be a summary, whether that is proved."""
    is_alone = (rows.groups == BLANK) | (np.bincount(rows.groups + 1)[rows.groups + 1] == 1)
    titled = list(rows.titles)[-_MOST_EXAMINED:]
    untitled = [i for i in np.flatnonzero(is_alone | rows.nameless).tolist() if i not in rows.titles]
    tail = _tail(rows)
    if not (titled or untitled or tail):
        return {}
    others = _Others(rows, [*titled, *untitled, *tail])
    found: dict[int, bool] = {}
    for i in titled:
        chance, is_sure = (
            others.chance(i, statistic_named(rows.titles[i])),
            is_surely_a_statistic(rows.titles[i]),
        )
        if chance is not None or is_sure:
            found[i] = chance is not None and (is_sure or chance < _RARE_WITH_TITLE)
    for i in untitled[-_MOST_EXAMINED // 10 :]:
        # A new sample may lie at a mean, but a nameless row in a group has no reason to.
        chance = others.chance(i, "sum" if is_alone[i] else "mean")
        if chance is not None and chance <= _RARE:
            found[i] = True
    chances = [others.chance(i, "mean") for i in tail]
    if chances and None not in chances and np.prod(np.array(chances)) <= _RARE:
        found |= dict.fromkeys(tail, True)
    _vouch(rows, titled, found, is_alone)
    # A group called "media" or "Total" is a group, unless all its rows are summaries.
    for group in np.unique(rows.groups[rows.titled_by_group & ~is_alone]):
        members = np.flatnonzero(rows.groups == group).tolist()
        if not all(map(found.get, members)):
            found = {i: is_proved for i, is_proved in found.items() if rows.groups[i] != group}
    return found


def _tail(rows: Rows) -> list[int]:
    """A last block, set apart, with one row for each group: perhaps a table of means."""
    breaks = np.flatnonzero(np.diff(rows.lines) > 1)
    groups = rows.groups[breaks[-1] + 1 :] if breaks.size else rows.groups
    is_small_table = 1 < len(set(groups)) == len(groups) < len(rows.groups) / 2
    return list(range(breaks[-1] + 1, len(rows.groups))) if is_small_table else []


def _vouch(rows: Rows, titled: list[int], found: dict[int, bool], is_alone: Mask) -> None:
    """Statistics come in runs, so one that is proved vouches for a different one next to it."""
    for i, neighbour in [*((i, i - 1) for i in titled), *((i, i + 1) for i in reversed(titled))]:
        if found.get(neighbour) and rows.titles.get(neighbour) != rows.titles[i]:
            statistic = statistic_named(rows.titles[i])
            differs = statistic == "other" or statistic != statistic_named(rows.titles.get(neighbour, ""))
            belongs = is_alone[i] or rows.titled_by_group[i] or rows.groups[i] == rows.groups[neighbour]
            if differs and belongs and abs(rows.lines[i] - rows.lines[neighbour]) == 1:
                found[i] = True


class _Others:
    """The rows that a summary could restate: a group, the run above it, or all."""

    def __init__(self, rows: Rows, suspects: list[int]) -> None:
        self._rows = rows
        self._is_plain = np.ones(len(rows.lines), dtype=bool)
        self._is_plain[suspects] = False
        self._plain = np.flatnonzero(self._is_plain)
        self._of_group = cache(
            lambda group: _statistics(rows.values[:, self._plain[rows.groups[self._plain] == group]])
        )
        self._groups = np.unique(rows.groups[self._plain]).tolist()
        self._of_all = _statistics(rows.values[:, self._plain])

    def chance(self, row: int, statistic: Statistic | None) -> float | None:
        """How likely an individual is to match as well as this row does, or None if it does not match."""
        rows, group = self._rows, self._rows.groups[row]
        sets = [self._of_all, *map(self._of_group, [group] if group in self._groups else self._groups)]
        if (above := self._plain[self._plain < row]).size and row in rows.titles:
            starts = np.flatnonzero(np.diff(rows.lines[above]) > 1) + 1
            sets.append(_statistics(rows.values[:, above[starts[-1] if starts.size else 0 :]]))
        cells = rows.values[:, row]
        step = _last_place(cells)
        # An individual rarely lies outside all the others. Among them, it hits a value step/SD of the time.
        is_outside = (cells < self._of_all["least"]) | (cells > self._of_all["greatest"])
        chances = []
        for own in sets if statistic and statistic != "other" else ():
            matched = np.abs(cells - own[statistic]) <= 0.501 * step
            if matched.sum() >= max(1, _SHARE_MATCHED * np.count_nonzero(~np.isnan(cells))):
                by_chance = np.where(is_outside, 0.009, step / np.fmax(step, own["deviation"]))
                chances.append(float(by_chance[matched].prod()))
        return min(chances, default=None)


def _statistics(values: Floats) -> dict[str | None, Floats]:
    """For each variable, each statistic of these rows. NaN with fewer than two."""
    found = np.full((6, len(values)), np.nan)
    for j, row in enumerate(values):
        if len(x := row[~np.isnan(row)]) > 1:
            found[:, j] = x.sum(), x.mean(), np.median(x), x.std(ddof=1), x.min(), x.max()
    return dict(zip(("sum", "mean", "median", "deviation", "least", "greatest"), found, strict=True))


def _last_place(cells: Floats) -> Floats:
    """The unit of each number's last digit, such as 0.01 for 13.44, but at least a billionth of it."""
    decimals = [len(np.format_float_positional(cell).partition(".")[2]) for cell in cells]
    steps: Floats = np.fmax(10.0 ** -np.array(decimals), 1e-9 * np.abs(cells))
    return steps
