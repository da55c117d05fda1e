"""The text of --help: the options of a first report, and on request a topic, one option or all."""

import json
import re
import textwrap
from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby

from ..errors import InputError, suggestion
from ..options import Declaration

# The right margin is the traditional terminal's. Most flags with their values fit left of the column.
_WIDTH, _COLUMN = 80, 28
_ABOUT_KEYS = (
    "A key such as cos2 stands for all its axes, and cos2.1 for one. The tables correlations, structure, "
    "coefficients, variable-tests and correlation-intervals can borrow each other's keys. Not every analysis "
    "has every table or column. To choose among the columns of your data, see --help reading."
)


def entry(term: str, meaning: str) -> str:
    """A term with its meaning beside it, or below it if the term is long."""
    start, indent = f"  {term}  ".ljust(_COLUMN), " " * _COLUMN
    if len(start) > _COLUMN:
        return f"{start.rstrip()}\n{_wrap(meaning, indent, indent)}"
    return _wrap(meaning, start, indent)


def option_list(options: Sequence[Declaration]) -> str:
    return "\n\n".join(
        "\n".join([heading, *(entry(option.usage, option.help) for option in members)])
        for heading, members in groupby(options, key=lambda option: option.heading)
    )


def first_options(options: Sequence[Declaration]) -> str:
    """Those of a first report, and the way to the rest."""
    if not options:
        return ""
    topics = {option.topic: option.heading.partition(": ")[2] for option in options}
    return "\n".join(
        [
            "Options of a first report",
            *(entry(option.usage, _first_sentence(option)) for option in options if option.is_first),
            "\nThe other options",
            *(entry(f"--help {topic}", content) for topic, content in topics.items()),
            entry("--help columns", "the keys of the tables' columns"),
            entry("--help NAME, --help all", "one option, or every one"),
        ]
    )


def explanation(name: str, options: Sequence[Declaration]) -> str:
    """A word that names both a topic and an option is the topic, unless it has the dashes of a flag."""
    topics = {"all": list(options)}
    for option in options:
        if option.topic != option.heading.lower():
            topics.setdefault(option.topic, []).append(option)
    if name.lower() in topics:
        return option_list(topics[name.lower()])
    by_name = {option.flag.removeprefix("--"): option for option in options}
    wanted = name.lstrip("-").replace("_", "-")
    if wanted not in by_name:
        hint = suggestion(wanted, [*topics, *by_name], "--help all lists them.")
        raise InputError(f'"{name}" is not a topic or an option. {hint}')
    option = by_name[wanted]
    if option.name == "columns":
        return _column_keys(option)
    return f"{option.usage}\n{_wrap(option.help, '  ', '  ')}"


def _column_keys(option: Declaration) -> str:
    """make reference reads them off the tables, which are too slow to build here."""
    tables = json.loads(files(__package__).joinpath("column_keys.json").read_text(encoding="utf-8"))
    example = "For example: --columns coefficients=standardized+within,barycentres=coordinate"
    opening = [option.usage, _wrap(f"{_first_sentence(option)} {_ABOUT_KEYS}", "  ", "  "), f"  {example}"]
    listed = ("\n".join([table, *(entry(*key) for key in keys.items())]) for table, keys in tables.items())
    return "\n\n".join(["\n".join(opening), *listed])


def _first_sentence(option: Declaration) -> str:
    return re.split(r"(?<=\.) ", option.description)[0]


def _wrap(text: str, first: str, later: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
