"""Writes the files that derive from the code: the options' page, their types, and the tables' keys."""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import polars as pl
from msgspec import inspect

from addreport import Result, analyse
from addreport.document.inline import plain
from addreport.options import STAGES, Declaration, ReportOptions, declarations
from addreport.report.context import Context
from addreport.report.tables import all_tables

ROOT = Path(__file__).parent.parent
INTRODUCTION = """# Options

`addreport --help TOPIC` explains the options of a topic below, with their defaults, and `--help all` \
explains them all.

Each is a flag of `addreport build`, a key of [`addreport.toml`](papers.md#settings) and a keyword of the \
library. Keys and keywords have `_` for `-`, and take lists and tables where flags take commas. Flags \
override the file: `--no-pdf` turns a switch off, and `--transform=` takes back a value. `\\,` is a comma \
inside a name.

The exit status is 0 on success, 2 for a fault in the input or the options, 1 when TeX fails or is \
missing, and 130 after an interrupt.

| Topic | Options |
|---|---|"""
# The library takes data for these, as well as the name of a column or a file.
TAKE_DATA = {"id", "weights", "counts", "cluster", "block", "average", "supplementary"}
# These stand for several columns, with no head in common.
UNSPANNED = {"mean": "Mean of each group", "loading": "Loading", "coefficient": "Coefficient"}
SCALARS = {
    inspect.BoolType: "bool",
    inspect.IntType: "int",
    inspect.FloatType: "float",
    inspect.StrType: "str",
    inspect.NoneType: "None",
}


def options_page() -> str:
    lines, options = [INTRODUCTION], (option for stage in STAGES for option in declarations(stage))
    for topic, members in groupby(options, key=lambda option: option.topic):
        usages = ", ".join(f"`{option.usage if option.has_flag else option.name}`" for option in members)
        lines.append("| `{}` | {} |".format(topic, usages.replace("|", r"\|")))
    return "\n".join(lines) + "\n"


def column_keys() -> str:
    """Tables make their columns as they go, which --help cannot wait for. So the keys are read off them."""
    tables: dict[str, dict[str, str]] = {}
    for result in _studies():
        context = Context(result.analysis, ReportOptions(group_noun=("groups",)), every_column=True)
        for table in all_tables(context).values():
            for column in table.columns:
                key, _, part = column.key.partition(".")
                spanner, head = (plain(text, context.say.notation) for text in (column.spanner, column.head))
                if key in result.groups:
                    key, meaning = "GROUP", "That group, by its name in the data"
                elif key in result.variables:
                    key, meaning = "VARIABLE", "That variable, if the groups are rows"
                elif part:
                    meaning = spanner or UNSPANNED.get(key, head)
                else:
                    meaning = ": ".join(filter(None, [spanner, head]))
                tables.setdefault(table.name, {}).setdefault(key, meaning)
    return json.dumps(dict(sorted(tables.items())), ensure_ascii=False, indent=1) + "\n"


def _studies() -> Iterator[Result]:
    """Between them, they have every table and every column."""
    examples = ROOT / "examples"
    iris = pl.read_csv(examples / "iris/iris.csv")
    slip = iris.head(1).with_columns(pl.col("Sepal width (cm)") * 10)
    yield analyse(pl.concat([iris, slip]), supplementary=iris, pca=True, bootstrap=99)
    yield analyse(iris, select="forward")
    yield analyse(examples / "two-groups/two-groups.csv")
    yield analyse(examples / "factorial/factorial.csv", "Cultivar", factor="Water", spread="unequal")
    yield analyse(iris.drop("Species"), [f"group {row // 10}" for row in range(len(iris))])


def keyword_types() -> str:
    source = '"""Types of the keywords, for editors and type checkers. Written by make reference."""\n\n'
    source += "from collections.abc import Mapping, Sequence\nfrom os import PathLike\n"
    source += "from typing import Any, Literal, TypedDict\n"
    for name, stages in (("AnalyseKeywords", STAGES[:-1]), ("ReportKeywords", [ReportOptions])):
        source += f"class {name}(TypedDict, total=False):\n"
        for option in (option for stage in stages for option in declarations(stage)):
            if option.name not in ("group", "out"):
                source += f"    {option.name}: {_annotation(option)}\n"
    formatter = [sys.executable, "-m", "ruff", "format", "-"]
    return subprocess.check_output(formatter, input=source, encoding="utf-8", cwd=ROOT)


def _annotation(option: Declaration) -> str:
    if option.name in TAKE_DATA:
        return "Any"
    return " | ".join([*["PathLike[str]"] * option.is_path, *map(_type, option.kinds)])


def _type(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _type(kind.type)
        case inspect.LiteralType():
            return f"Literal{list(kind.values)}"
        case inspect.VarTupleType():
            return f"Sequence[{_type(kind.item_type)}]"
        case inspect.DictType() | inspect.StructType():
            return "Mapping[Any, Any]"
    return SCALARS[type(kind)]


MAKERS = {
    "docs/options.md": options_page,
    "addreport/api/keywords.py": keyword_types,
    "addreport/cli/column_keys.json": column_keys,
}

if __name__ == "__main__":
    for path, maker in MAKERS.items():
        (ROOT / path).write_text(maker(), encoding="utf-8")
