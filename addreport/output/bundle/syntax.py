"""Finding commands, environments, conditionals and definitions among tokens. Ends are exclusive."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .tokens import Token, Tokens, source_of

_MOST_ARGUMENTS = 9
_NEW_COMMAND = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
_DEF = ("def", "gdef", "edef", "xdef")
# With the number of arguments that follow the name.
_OTHER_DEFINITIONS = {
    **{f"{way}DocumentCommand": 2 for way in ("New", "Renew", "Provide", "Declare")},
    **{f"{way}DocumentEnvironment": 3 for way in ("New", "Renew", "Provide", "Declare")},
    **dict.fromkeys(("newenvironment", "renewenvironment"), 2),
    **dict.fromkeys(("NewEnviron", "RenewEnviron"), 1),
}
# How many tokens each of TeX's conditionals tests.
_TESTED_TOKENS = {"if": 2, "ifx": 2, "ifcat": 2, "ifdefined": 1, "ifodd": 1, "ifcase": 1, "iffalse": 0}


class Argument(NamedTuple):
    is_optional: bool
    # Without its braces or brackets.
    start: int
    end: int
    tokens: Tokens

    @property
    def text(self) -> str:
        return source_of(without_comments(self.tokens)).strip()


class Call(NamedTuple):
    """A command with its arguments."""

    token: Token
    start: int
    end: int
    is_starred: bool
    arguments: Sequence[Argument]

    @property
    def name(self) -> str:
        return self.token.name

    @property
    def required(self) -> list[Argument]:
        return [argument for argument in self.arguments if not argument.is_optional]

    @property
    def option(self) -> str:
        return next((argument.text for argument in self.arguments if argument.is_optional), "")

    @property
    def first(self) -> str:
        """The text of the first required argument."""
        return self.required[0].text if self.required else ""


class Environment(NamedTuple):
    opening: Call
    closing: Call

    @property
    def start(self) -> int:
        return self.opening.start

    @property
    def end(self) -> int:
        return self.closing.end


class Conditional(NamedTuple):
    # The start and the end of each branch. Each but the last ends at an \else or an \or.
    branches: Sequence[tuple[int, int]]
    end: int


class Definition(NamedTuple):
    name: str
    start: int
    end: int
    bodies: Sequence[Argument]
    # Of a command whose parameters are the simple #1#2, or None.
    parameters: int | None = None
    # Of its first parameter, if that is optional.
    default: Tokens | None = None


class Edit(NamedTuple):
    start: int
    end: int
    new: Tokens


def edited(tokens: Tokens, edits: Iterable[Edit]) -> Tokens:
    """Of edits that overlap, the one that starts first is made."""
    result: Tokens = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit.start):
        if start >= done:
            result += [*tokens[done:start], *new]
            done = end
    return result + tokens[done:]


def without_comments(tokens: Iterable[Token]) -> Iterator[Token]:
    in_comment = False
    for token in tokens:
        in_comment = token.kind == "percent" or (in_comment and token.is_blank)
        if not in_comment:
            yield token


def starts_line(tokens: Tokens, index: int) -> bool:
    """Whether only spaces stand before it."""
    while index > 0 and tokens[index - 1].kind == "space":
        index -= 1
    return index == 0 or tokens[index - 1].kind == "newline"


def with_its_line(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """What is alone on its lines takes them along when it goes, or a blank one would end the paragraph."""
    after = end + (end < len(tokens) and tokens[end].kind == "space")
    if not (starts_line(tokens, start) and after < len(tokens) and tokens[after].kind == "newline"):
        return start, end
    return start - (start > 0 and tokens[start - 1].kind == "space"), after + 1


def after_blanks(tokens: Tokens, index: int) -> int:
    """The next token that is no space or comment, or the blank line before it."""
    while index < len(tokens) and tokens[index].is_blank and not _is_blank_line(tokens, index):
        index += 1
    return index


def _is_blank_line(tokens: Tokens, index: int) -> bool:
    return tokens[index].kind == "newline" and starts_line(tokens, index)


def argument_at(tokens: Tokens, index: int) -> Argument | None:
    """None unless a brace or a bracket opens here, and is closed."""
    if index >= len(tokens) or not (tokens[index].kind == "open" or tokens[index].text == "["):
        return None
    is_optional, depth = tokens[index].kind != "open", 0
    for end in range(index + 1, len(tokens)):
        token = tokens[end]
        if depth == 0 and (token.text == "]" if is_optional else token.kind == "close"):
            return Argument(is_optional, index + 1, end, tokens[index + 1 : end])
        depth += (token.kind == "open") - (token.kind == "close")
        if depth < 0 or (is_optional and depth == 0 and _is_blank_line(tokens, end)):
            break
    return None


def call_at(tokens: Tokens, start: int, required: int = _MOST_ARGUMENTS) -> Call:
    """It takes the arguments that follow, up to so many in braces."""
    is_starred = start + 1 < len(tokens) and tokens[start + 1].text == "*"
    end, arguments = start + 1 + is_starred, []
    while required and (argument := argument_at(tokens, after_blanks(tokens, _after_overlay(tokens, end)))):
        arguments.append(argument)
        end, required = argument.end + 1, required - (not argument.is_optional)
    return Call(tokens[start], start, end, is_starred, arguments)


def _after_overlay(tokens: Tokens, index: int) -> int:
    """beamer's <2-> may stand before any argument."""
    text = tokens[index].text if index < len(tokens) else ""
    return index + (text.startswith("<") and text.endswith(">"))


def calls(tokens: Tokens, names: Container[str], required: int = 1) -> Iterator[Call]:
    """Of these commands, wherever they have their arguments."""
    for index, token in enumerate(tokens):
        if token.name in names and len((call := call_at(tokens, index, required)).required) == required:
            yield call


def environment_at(tokens: Tokens, start: int, limit: int) -> Environment | None:
    opening, depth = call_at(tokens, start, 1), 0
    for index in range(opening.end, limit):
        if (
            tokens[index].name in ("begin", "end")
            and (edge := call_at(tokens, index, 1)).first == opening.first
        ):
            depth += 1 if edge.name == "begin" else -1
            if depth < 0:
                return Environment(opening, edge)
    return None


def environments(tokens: Tokens, name: str) -> Iterator[Environment]:
    for call in calls(tokens, ("begin",)):
        if call.first == name and (environment := environment_at(tokens, call.start, len(tokens))):
            yield environment


def opens_conditional(tokens: Tokens, index: int) -> bool:
    """One that ends with \\fi. Commands such as \\ifthenelse take their branches in braces."""
    name, before = tokens[index].name, [token.name for token in tokens[max(0, index - 2) : index]]
    if not name.startswith("if") or name == "iff" or "newif" in before or "let" in before:
        return False
    following = after_blanks(tokens, index + 1)
    is_braced = following < len(tokens) and tokens[following].kind == "open"
    return name in _TESTED_TOKENS or not is_braced


def conditional_at(tokens: Tokens, start: int, limit: int) -> Conditional | None:
    edges, depth = [_after_test(tokens, start, limit) - 1], 0
    for index in range(edges[0] + 1, limit):
        name = tokens[index].name
        if depth == 0 and name in ("else", "or", "fi"):
            edges.append(index)
            if name == "fi":
                return Conditional([(before + 1, end) for before, end in pairwise(edges)], index + 1)
        elif name:
            depth += opens_conditional(tokens, index) - (name == "fi")
    return None


def _after_test(tokens: Tokens, start: int, limit: int) -> int:
    name, end = tokens[start].name, start + 1
    count = _TESTED_TOKENS.get(name, 0)
    if name == "ifcsname":
        end = next((i + 1 for i in range(start, limit) if tokens[i].name == "endcsname"), limit)
    elif name in ("ifnum", "ifdim"):
        end = next((i + 1 for i in range(start, limit) if set(tokens[i].text) & set("<=>")), limit)
        count = tokens[end - 1].text[-1] in "<=>"
    elif name == "if" and end < limit and tokens[end].kind == "word":
        # As in \if0, which people write for \iffalse.
        count = 1
    for _ in range(count):
        end = after_blanks(tokens, end) + 1
    return min(end, limit)


def definition_at(tokens: Tokens, start: int) -> Definition | None:
    way = tokens[start].name
    if way not in (*_NEW_COMMAND, *_DEF, *_OTHER_DEFINITIONS):
        return None
    place = after_blanks(tokens, call_at(tokens, start, 0).end)
    if braced := argument_at(tokens, place):
        name, place = braced.text.removeprefix("\\"), braced.end
    elif place < len(tokens) and tokens[place].name:
        name = tokens[place].name
    else:
        return None
    if way in _DEF:
        return _def(tokens, name, start, place + 1)
    rest = call_at(tokens, place, _OTHER_DEFINITIONS.get(way, 1))
    if not rest.required:
        return None
    if way in _OTHER_DEFINITIONS:
        return Definition(name, start, rest.end, rest.required["Document" in way :])
    options = [argument for argument in rest.arguments if argument.is_optional]
    parameters = int(options[0].text) if options and options[0].text.isdecimal() else 0
    default = options[1].tokens if len(options) > 1 else None
    return Definition(name, start, rest.end, rest.required, parameters, default)


def _def(tokens: Tokens, name: str, start: int, after_name: int) -> Definition | None:
    brace = next((i for i in range(after_name, len(tokens)) if tokens[i].kind in ("open", "close")), None)
    if brace is None or not (body := argument_at(tokens, brace)):
        return None
    pattern = [token for token in tokens[after_name:brace] if not token.is_blank]
    is_simple = tokens[start].name in ("def", "gdef") and all(token.kind == "parameter" for token in pattern)
    return Definition(name, start, body.end + 1, [body], len(pattern) if is_simple else None)


def definitions(tokens: Tokens) -> Iterator[Definition]:
    return filter(None, (definition_at(tokens, index) for index, token in enumerate(tokens) if token.name))
