"""From the words of a command line to options. Values are checked where keywords and TOML keys are."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from msgspec import inspect

from ..errors import InputError, suggestion
from ..options import Declaration
from ..options.paths import typed_path

# After a backslash, these signs are part of a name.
_COMMA, _EQUALS = r"(?<!\\),", r"(?<!\\)="


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def parse(command: str, words: Sequence[str], options: Sequence[Declaration], operand: str) -> dict[str, Any]:
    """The options that were given, and the words without a flag under the name of the operand.

    An operand such as PAPER is one word, and one such as [DATA...] is a list.
    """
    name = operand.strip("[.]")
    parser = _Parser(
        prog=f"addreport {command}", add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS
    )
    parser.add_argument(name.lower(), metavar=name, nargs=None if name == operand else "*", type=typed_path)
    flagged = [option for option in options if option.has_flag]
    for option in flagged:
        parser.add_argument(option.flag, dest=option.name, **_reading(option))
    parsed, unknown = parser.parse_known_args(words)
    if unknown:
        is_flag = unknown[0].startswith("-")
        hint = "Put commas between names, and the data files side by side."
        if is_flag:
            hint = suggestion(
                unknown[0].partition("=")[0], [o.flag for o in flagged], f"See {parser.prog} --help."
            )
        raise InputError(f'"{unknown[0]}" is not an option. {hint}')
    # An empty value, as in --transform=, takes back what the settings say.
    optional = {o.name for o in flagged if any(isinstance(kind, inspect.NoneType) for kind in o.kinds)}
    return {key: None if key in optional and value == "" else value for key, value in vars(parsed).items()}


def _reading(option: Declaration) -> dict[str, Any]:
    if isinstance(option.kinds[0], inspect.BoolType):
        return {"action": argparse.BooleanOptionalAction}
    if isinstance(option.kinds[0], inspect.VarTupleType):
        return {"type": _items, "action": "extend"} if option.commas else {"action": "append"}
    if any(isinstance(kind, inspect.DictType) for kind in option.kinds):
        return {"type": _pairs, "action": _AddPairs}
    return {"type": typed_path} if option.is_path else {}


def _items(text: str) -> list[str]:
    return [item for item in map(_unescaped, re.split(_COMMA, text)) if item]


def _pairs(text: str) -> dict[str, str] | str:
    """A comma starts a new pair only before a key, so that A=Mass, dry and A=0,2 stay whole."""
    items = re.split(rf"{_COMMA}(?=(?:\\[,=]|[^,=])*{_EQUALS})", text.strip(", "))
    pairs = [re.split(_EQUALS, item, maxsplit=1) for item in items]
    if any(len(pair) < 2 for pair in pairs):
        return text
    return {_unescaped(key): value.strip() for key, value in pairs}


def _unescaped(name: str) -> str:
    return re.sub(r"\\([,=])", r"\1", name).strip()


class _AddPairs(argparse.Action):
    def __call__(self, _: object, given: argparse.Namespace, pairs: Any, __: object = None) -> None:
        earlier = getattr(given, self.dest, None)
        both_are_pairs = isinstance(earlier, dict) and isinstance(pairs, dict)
        setattr(given, self.dest, earlier | pairs if both_are_pairs else pairs)
