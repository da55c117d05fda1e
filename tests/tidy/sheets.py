"""Small sheets to tidy, and a way to follow the advice that comes back."""

import csv
import shlex
from pathlib import Path

import numpy as np
import pytest

from addreport import InputError
from addreport.cli import flags
from addreport.options import DataOptions, PreparingOptions, declarations, validate
from addreport.prepare.load import opened
from addreport.tidy import Wanted, tidy

ZONES = np.repeat(["north", "south", "west"], 8)
X = np.random.default_rng(1).normal(10, 2, (24, 3)).round(2)
ROWS = [["name", "zone", "a", "b", "c"], *([f"s{i + 1}", ZONES[i], *X[i]] for i in range(24))]
UNLABELLED = [row[1:] for row in ROWS]


def write(rows, name="data.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def tidied(data, wanted=Wanted(), **given):  # noqa: B008
    options = validate(DataOptions, given)
    with opened(write(data) if isinstance(data, list) else data, options, (), {}) as source:
        table = tidy(source, options, wanted, validate(PreparingOptions, given))
    named = {name for decision in table.decisions if decision.subject == "columns" for name in decision.names}
    assert set(table.columns) == table.used | named
    assert table.rows_read == table.rows + sum(d.count for d in table.decisions if d.subject == "rows")
    return table


def question(data, **given):
    with pytest.raises(InputError) as raised:
        tidied(data, **given)
    return str(raised.value)


def asked(data, **given):
    with pytest.raises(InputError) as raised:
        tidied(data, **given)
    return raised.value.questions


def offered(data, **given):
    """For each question, the options of its answers."""
    return [[answer.options for answer in question.answers] for question in asked(data, **given)]


def with_column(name, cells, rows=ROWS):
    return [[*row, cell] for row, cell in zip(rows, [name, *cells], strict=True)]


def with_groups(names):
    return [ROWS[0], *([row[0], name, *row[2:]] for row, name in zip(ROWS[1:], names, strict=True))]


def column(table, name):
    return np.concatenate([chunk.values.get()[table.position[name]] for chunk in table.chunks])


def sizes(table):
    codes = np.concatenate([chunk.groups for chunk in table.chunks])
    names = [*table.groups.names(), None]
    return {names[code]: int((codes == code).sum()) for code in np.unique(codes)}


def decided(table):
    return {decision.reason: decision for decision in table.decisions}


def as_keywords(advice):
    """An option as printed, such as --keep "Tube ID", as the library takes it."""
    return flags.parse("build", shlex.split(advice), declarations(DataOptions), "[DATA...]")
