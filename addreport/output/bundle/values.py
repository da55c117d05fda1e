"""Writing the live numbers into the paper."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from .markup import markup
from .syntax import Call, Edit, call_at, calls, edited
from .tokens import Tokens, typed

VALUE_COMMANDS = ("addvalue", "addrawvalue")
_MATHS_ENVIRONMENTS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math)\*?"
)
_TEXT_IN_MATHS = re.compile(r"text(?!color|style)\w*|[mh]box|intertext")
_NUMBER = re.compile(r"(?P<minus>\\ensuremath\{-\})?(?P<digits>\d*[.,]?\d+)")


class Value(NamedTuple):
    printed: str
    unrounded: str


# By the name of the analysis and the key, in lower case.
Values = Mapping[tuple[str, str], Value]


def defined_values(sources: Iterable[Tokens]) -> Values:
    values, analysis = {}, ""
    for tokens in sources:
        lines = [*calls(tokens, ("addreportanalysis",)), *calls(tokens, ("addreportvalue",), 3)]
        for call in sorted(lines, key=lambda call: call.start):
            if call.name == "addreportanalysis":
                analysis = call.first.lower()
            else:
                key, printed, unrounded = call.required
                values[analysis, key.text.lower()] = Value(printed.text, unrounded.text)
    return values


def with_values(tokens: Tokens, values: Values, *, as_maths: bool, guarded: bool) -> Tokens:
    """A use whose key is not written out, as in a loop, stays as it is.

    \\addvalue sets a number in the text's font and shields it from babel. Where that makes no difference,
    a number in a formula can be written as maths, and none needs to be guarded.
    """
    in_maths = set(_in_maths(tokens))
    edits = []
    for call in calls(tokens, VALUE_COMMANDS):
        value = values.get((call.option.lower(), call.first.lower()))
        if value is None:
            continue
        if call.name == "addrawvalue":
            source = value.unrounded
        elif call.start not in in_maths:
            source = markup("guarded", value.printed) if guarded else _in_text(value.printed, tokens, call)
        elif as_maths and (number := _NUMBER.fullmatch(value.printed)):
            source = markup("number_in_maths", bool(number["minus"]), number["digits"])
        else:
            source = markup("text_in_maths", value.printed, call.first.endswith(".relation"), guarded)
        edits.append(Edit(call.start, call.end, typed(source, call.token)))
    return edited(tokens, edits)


def _in_text(printed: str, tokens: Tokens, call: Call) -> str:
    """In braces where a command could take a part of it for an argument, or swallow the space after it."""
    own = typed(printed, call.token)
    touches_command = not own or tokens[call.start - 1].swallows_spaces or own[-1].swallows_spaces
    return markup("group", printed) if touches_command else printed


def _in_maths(tokens: Tokens) -> Iterator[int]:
    # For each open brace, whether maths is being read inside it.
    modes = [False]
    for index, token in enumerate(tokens):
        if token.kind == "open":
            before = tokens[index - 1].name
            modes.append(before == "ensuremath" or (modes[-1] and not _TEXT_IN_MATHS.fullmatch(before)))
        elif token.kind == "close":
            modes = modes[:-1] or modes
        elif token.kind == "maths":
            modes[-1] = not modes[-1] if token.text.startswith("$") else token.text[-1] in "(["
        elif token.name in ("begin", "end") and _MATHS_ENVIRONMENTS.fullmatch(
            call_at(tokens, index, 1).first
        ):
            modes[-1] = token.name == "begin"
        elif token.kind == "newline" and tokens[index - 1].kind == "newline":
            # No formula goes on past a paragraph, so a stray dollar sign misleads no further.
            modes[-1] = False
        elif token.name in VALUE_COMMANDS and modes[-1]:
            yield index
