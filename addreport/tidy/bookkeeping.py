"""Rows and columns that keep a sheet's books and measure nothing: totals and counters."""

import numpy as np
import polars as pl

from ..common.arrays import Floats, Ints, Mask
from .categories import BLANK
from .spellings import SURELY, names_a_summary
from .table import Table

_MOST_SUMMARIES, _COLUMNS_COMPARED = 1000, 10


def summary_rows(table: Table, columns: list[int]) -> list[Mask]:
    """For each chunk, its totals, means and the like. A name alone is no proof: "media" is also a group."""
    assert table.groups
    groups = np.concatenate([chunk.groups for chunk in table.chunks])
    titles = np.concatenate([chunk.titles for chunk in table.chunks])
    # The last entry of these two answers for BLANK.
    sizes = np.append(np.bincount(groups + 1, minlength=len(table.groups.spellings) + 1)[1:], 0)
    names = np.append(names_a_summary(pl.Series(table.groups.names(), dtype=pl.String)), np.int8(0))
    alone = (sizes <= 1)[groups]
    summary = (np.maximum(titles, names[groups]) == SURELY) & alone
    # A small table of the groups' means may follow the data, under a header or a note of its own.
    lines = np.concatenate([chunk.lines for chunk in table.chunks])
    tail = np.arange(len(lines))[-np.count_nonzero(sizes > 2) :]
    is_apart = 1 < len(tail) < len(lines) and lines[tail[0]] > lines[tail[0] - 1] + 1
    if columns and is_apart and _match(table, columns, tail)[1].all():
        summary[tail] = True
    is_doubtful = summary | alone | (titles > 0) | ((names > 0) & (sizes <= _MOST_SUMMARIES / 4))[groups]
    doubtful = np.flatnonzero(is_doubtful)[-_MOST_SUMMARIES:]
    if doubtful.size and columns:
        is_sum, is_mean, is_spread = _match(table, columns, doubtful)
        restates = is_sum | is_mean | is_spread
        summary[doubtful] |= (is_sum & alone[doubtful]) | ((titles[doubtful] == SURELY) & restates)
        for code in np.flatnonzero(names == SURELY):
            rows = groups[doubtful] == code
            if rows.sum() == sizes[code] and restates[rows].all():
                summary[doubtful[rows]] = True
    # Statistics come in runs, so one that is proved vouches for a titled row right under it.
    for row in doubtful[doubtful > 0].tolist():
        if summary[row - 1] and not summary[row]:
            always = names[groups[row]] and summary[np.flatnonzero(groups == groups[row]) - 1].all()
            summary[row] = titles[row] or always
    return np.split(summary, np.cumsum([len(chunk.lines) for chunk in table.chunks])[:-1])


def _match(table: Table, columns: list[int], rows: Ints) -> tuple[Mask, Mask, Mask]:
    """Whether each of these rows is the sum, the mean, or a deviation or extreme, of one group or of all."""
    assert table.groups
    r, columns = len(table.groups.spellings), columns[:_COLUMNS_COMPARED]
    # The last row of each of these is for all groups together.
    counts, sums, squares = np.zeros((3, r + 1, len(columns)))
    lows, highs = np.full((2, r + 1, len(columns)), np.nan)
    picked, start = [], 0
    for chunk in table.chunks:
        values = chunk.values.get()[columns]
        here = rows[(rows >= start) & (rows < start + len(chunk.lines))] - start
        start += len(chunk.lines)
        picked.append(values[:, here].T)
        groups = chunk.groups.copy()
        groups[here] = BLANK
        for group in np.unique(groups[groups != BLANK]).tolist():
            own, both = values.compress(groups == group, axis=1), [group, r]
            counts[both] += (~np.isnan(own)).sum(1)
            sums[both] += np.nansum(own, 1)
            squares[both] += np.nansum(own**2, 1)
            lows[both] = np.fmin(lows[both], np.fmin.reduce(own, 1))
            highs[both] = np.fmax(highs[both], np.fmax.reduce(own, 1))
    candidates, spread = np.vstack(picked), highs[r] - lows[r]
    needed = np.maximum(1, 0.7 * (~np.isnan(candidates)).sum(1))
    # A summary may be rounded to whole numbers.
    rounding = 0.5 * (np.nan_to_num(candidates) % 1 == 0).all(1, keepdims=True)

    def near(targets: Floats, tolerance: Floats) -> Mask:
        found = np.zeros(len(candidates), dtype=bool)
        for target, count in zip(targets, counts, strict=True):
            found |= ((np.abs(candidates - target) <= tolerance) & (count >= 2)).sum(1) >= needed
        return found

    means = sums / np.maximum(counts, 1)
    deviations = np.sqrt(np.maximum(squares - sums * means, 0) / np.maximum(counts - 1, 1))
    # With centred data a sum is also a mean, and an ordinary row may lie there.
    is_sum = near(sums, 0.002 * spread) & ~near(means[r:].repeat(r + 1, 0), 2 * spread)
    is_spread = near(deviations, 0.02 * spread) | near(lows, 0 * spread) | near(highs, 0 * spread)
    return is_sum, near(means, np.maximum(0.02 * spread, rounding)), is_spread


def counts_rows(table: Table, column: int, kept: list[Mask]) -> bool:
    """Whether a column of whole numbers merely numbers the rows, overall or within each group."""
    pieces = []
    for chunk, keep in zip(table.chunks, kept, strict=True):
        values = chunk.values.get()[column]
        present = keep & ~np.isnan(values)
        pieces.append((values[present], chunk.groups[present]))
        # Most measurements repeat at once, which spares reading the rest.
        if len(pieces) == 1 and len(set(zip(*pieces[0], strict=True))) < 0.9 * present.sum():
            return False
    values, groups = (np.concatenate(parts) for parts in zip(*pieces, strict=True))
    # A few rows may have been deleted or misnumbered since.
    steps = np.diff(np.sort(values))
    if len(steps) >= 3 and (steps == 1).mean() >= (0.8 if len(steps) >= 9 else 1):
        return len(steps) >= 9 or values.min() in (0, 1) or bool((np.diff(values) == 1).all())
    runs = [np.sort(values[groups == code]) for code in np.unique(groups) if code != BLANK]
    steps = np.concatenate([np.diff(run) for run in runs] or [np.zeros(0)])
    if len(steps) < 4 or (steps == 0).mean() > 0.02 or (steps == 1).mean() < 0.8:
        return False
    return len(steps) >= 18 or all(run[0] in (0, 1) for run in runs)
