"""Writes the two files that derive from the options' declarations: their page, and their types."""

import subprocess
import sys
from pathlib import Path

from msgspec import inspect

from addreport.options import STAGES, Declaration, ReportOptions, declarations

ROOT = Path(__file__).parent.parent
INTRODUCTION = """# Options

Each option is a flag of `addreport build`, a key of `addreport.toml` and a keyword of the library. Keys and \
keywords have `_` for `-`, and take lists and tables where flags take commas. Flags override the file, and a \
switch is turned off as in `--no-pdf`. [Writing the paper](papers.md#settings) describes the file.

The exit status is 0 on success, 2 for a fault in the input or the options, and 1 when TeX fails or is \
missing; an interrupt gives 130. A failed run changes no output."""
# The library takes data for these, as well as the name of a column or a file.
TAKE_DATA = {"id", "weights", "counts", "cluster", "block", "average", "supplementary"}
SCALARS = {
    inspect.BoolType: "bool",
    inspect.IntType: "int",
    inspect.FloatType: "float",
    inspect.StrType: "str",
    inspect.NoneType: "None",
}


def options_page() -> str:
    lines, heading = [INTRODUCTION], ""
    for option in (option for stage in STAGES for option in declarations(stage)):
        if option.heading != heading:
            heading = option.heading
            lines.append(f"\n## {heading}\n\n| Option | Meaning |\n|---|---|")
        usage = f"{option.flag} {option.value}".strip() if option.has_flag else option.name
        meaning = option.help if option.has_flag else f"{option.help} It has no flag."
        lines.append("| `{}` | {} |".format(*(text.replace("|", r"\|") for text in (usage, meaning))))
    return "\n".join(lines) + "\n"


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
    return subprocess.check_output(formatter, input=source, text=True, cwd=ROOT)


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


if __name__ == "__main__":
    (ROOT / "docs/options.md").write_text(options_page(), encoding="utf-8")
    (ROOT / "addreport/api/keywords.py").write_text(keyword_types(), encoding="utf-8")
