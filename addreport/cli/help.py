"""The text of --help: a line for each option, and the whole of one on request."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby

from ..errors import InputError, suggestion
from ..options import Declaration

# The right margin is the traditional terminal's. Most flags with their values fit left of the column.
_WIDTH, _COLUMN = 80, 28


def entry(term: str, meaning: str) -> str:
    """A term with its meaning beside it, or below it if the term is long."""
    start, indent = f"  {term}  ".ljust(_COLUMN), " " * _COLUMN
    if len(start) > _COLUMN:
        return f"{start.rstrip()}\n{_wrap(meaning, indent, indent)}"
    return _wrap(meaning, start, indent)


def option_list(options: Sequence[Declaration]) -> str:
    flagged = [option for option in options if option.has_flag]
    return "\n\n".join(
        "\n".join([heading, *map(_line, members)])
        for heading, members in groupby(flagged, key=lambda option: option.heading)
    )


def explanation(name: str, options: Sequence[Declaration]) -> str:
    by_name = {option.flag.removeprefix("--"): option for option in options}
    wanted = name.lstrip("-").replace("_", "-")
    if wanted not in by_name:
        hint = suggestion(wanted, by_name, "--help alone lists them.")
        raise InputError(f'"{name}" is not an option. {hint}')
    option = by_name[wanted]
    usage = f"{option.flag} {option.value}" if option.has_flag else f"{option.name}, in the settings file"
    return f"{usage.strip()}\n{_wrap(option.help, '  ', '  ')}"


def _line(option: Declaration) -> str:
    first_sentence = re.split(r"(?<=\.) (?=[A-Z])", option.description)[0]
    usage = f"{option.flag} {option.value}".strip()
    return entry(usage if len(usage) < _WIDTH - 2 else f"{option.flag} A,B", first_sentence)


def _wrap(text: str, first: str, later: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=later, break_on_hyphens=False)
