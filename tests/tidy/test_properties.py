"""Realistic small tables lose no individual and no measurement, and gain no summary."""

from contextlib import suppress
from itertools import groupby

import numpy as np
import pytest

from addreport import InputError
from tests.tidy.sheets import column, sizes, tidied

GROUPS = [
    ["ΔlasR", "wild", "Aβ", "CO₂"],
    ["alta", "media", "baja", "nula"],
    ["SD", "ND", "SE", "DE"],
    ["1", "2", "3", "4"],
    ["Poor", "Average", "Good", "Excellent"],
    ["Min", "Max", "Control", "Std"],
    ["≥65", "18-30", "<18", "31-64"],
]
LABELS = ["Max", "Min Lee", "Soma", "Std-A", "SD-B", "Somme", "N", "Media 2", "Var", "Total RNA 3", "δ¹³C-1"]
NAMES = [
    "N", "NO", "No. of eggs", "Index", "Longitud", "fish", "plant", "days", "years", "Site index", "pH",
    "Sample mass", "δ¹⁵N", "Group size", "total", "mean", "value", "x", "y", "Data", "count", "q1", "colour",
]  # fmt: skip


def measurement(random, groups, p):
    n = len(groups)
    kinds = {
        "counts": lambda: random.poisson(random.choice([0.5, 2, 8, 40]) * (1 + groups / 3)),
        "clumped counts": lambda: random.negative_binomial(1, 0.1, n),
        "scores": lambda: random.integers(1, random.choice([4, 6, 8, 11]), n),
        "presences": lambda: random.integers(0, 2, n),
        "ranks": lambda: random.permutation(n) + 1,
        "ages": lambda: random.permutation(n + 3)[:n] + 20,
        "percentages": lambda: random.integers(0, 101, n),
        "lengths": lambda: random.normal(50 + groups, 5).round(random.integers(0, 3)),
        "isotopes": lambda: random.normal(-9 - groups, 2).round(1),
        "concentrations": lambda: random.lognormal(2, 1, n).round(2),
        "replicates": lambda: (random.uniform(10, 60, 4)[groups] + random.normal(0, 0.1, n)).round(2),
    }
    return [kinds[random.choice(list(kinds))]() for _ in range(p)]


def sheet(seed):
    random = np.random.default_rng(seed)
    r, p = random.integers(2, 5), random.integers(2, 8)
    size = random.integers(3, 13, r if random.random() < 0.4 else 1)
    groups = np.repeat(np.arange(r), size)
    in_blocks = len(size) == 1 and random.random() < 0.3
    groups = np.tile(np.arange(r), size[0]) if in_blocks else groups
    values = measurement(random, groups, p)
    names = random.choice(NAMES, p, replace=False).tolist()
    # The numbers 1 to n under a name such as "plant" are the plants' numbers.
    is_ranking = [sorted(cells) == list(range(1, len(groups) + 1)) for cells in values]
    names = [f"preference {j}" if is_ranking[j] else name for j, name in enumerate(names)]
    labels = [f"s{i}" for i in range(len(groups))]
    for i, label in zip(
        random.permutation(len(groups)), random.choice(LABELS, 2, replace=False), strict=False
    ):
        labels[i] = label
    group_names = GROUPS[random.integers(len(GROUPS))]
    rows = [["name", "zone", *names]]
    for i, group in enumerate(groups):
        rows += [[]] if in_blocks and i and not group else []
        rows.append([labels[i], group_names[group], *(cells[i] for cells in values)])
    first = random.integers(2)
    return [row[first:] for row in rows], dict(zip(names, values, strict=True)), np.bincount(groups)


def is_read_whole(seed):
    """False if the table raised a question, which loses nothing."""
    rows, columns, group_sizes = sheet(seed)
    try:
        table = tidied(rows, group="zone")
    except InputError:
        return False
    assert table.variables == tuple(columns), seed
    assert sorted(sizes(table).values()) == sorted(group_sizes), seed
    for name, cells in columns.items():
        np.testing.assert_array_equal(column(table, name), cells)
    return True


@pytest.mark.parametrize("start", [0, 100, 200])
def test_nothing_is_set_aside_and_little_is_asked(start):
    assert sum(map(is_read_whole, range(start, start + 100))) >= 98


STATISTICS = [
    {"Mean": np.mean},
    {"Suma": np.sum},
    {"Média": np.mean, "DP": np.std},
    {"Moyenne": np.mean, "Écart-type": np.std, "Min": np.min, "Max": np.max},
]


def with_summaries(seed):
    """A labelled sheet, with statistics under each group or under all."""
    random = np.random.default_rng(seed)
    (header, *rows), columns, _ = sheet(seed)
    rows = [row if header[0] == "name" else [f"s{i}", *row] for i, row in enumerate(rows) if row]
    rows.sort(key=lambda row: row[1])
    by_group, statistics = random.random() < 0.5, STATISTICS[random.integers(len(STATISTICS))]
    written = [["name", "zone", *columns]]
    for group, members in groupby(rows, key=lambda row: row[1] if by_group else ""):
        written += (members := list(members))
        values = np.array([row[2:] for row in members], dtype=float)
        written += [[title, group, *of(values, 0).round(2)] for title, of in statistics.items()]
    return written, len(rows)


def test_summaries_are_found_or_asked_about():
    found = 0
    for seed in range(100):
        rows, individuals = with_summaries(seed)
        with suppress(InputError):
            assert tidied(rows, group="zone").rows == individuals, seed
            found += 1
    assert found >= 95
