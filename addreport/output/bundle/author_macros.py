"""The author's simple macros, as far as they hide which files and values a paper needs."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .file_names import ENDINGS, INPUTS, Finder
from .syntax import Definition, after_blanks, argument_at, calls, without_comments
from .tokens import Token, Tokens
from .values import VALUE_COMMANDS


class AuthorMacros:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._defined: dict[str, Definition] = {}

    def define(self, definition: Definition) -> None:
        self._defined[definition.name] = definition

    def literal(self, tokens: Tokens, within: Sequence[str] = ()) -> str | None:
        """The text that the macros make of these, or None if it takes more."""
        pieces: list[str | None] = []
        follows_name = False
        for token in without_comments(tokens):
            macro = self._defined.get(token.name)
            if macro and macro.parameters == 0 and token.name not in within:
                pieces.append(self.literal(macro.bodies[0].tokens, [*within, token.name]))
            elif not (token.is_blank and follows_name):
                pieces.append(token.text if token.kind == "word" or token.is_blank else None)
            follows_name = token.swallows_spaces
        return None if None in pieces else "".join(filter(None, pieces)).strip()

    def hides_a_name(self, name: str, within: Sequence[str] = ()) -> bool:
        macro = self._defined.get(name)
        if not macro or macro.parameters is None or name in within:
            return False
        body = macro.bodies[0].tokens
        # Internal names and inner definitions could not be written into the paper's text.
        if any("@" in token.name or token.text == "#" for token in body):
            return False
        takes_value = any(token.name in VALUE_COMMANDS for token in body)
        takes_file = any(
            call.name in INPUTS or re.search(r"[#\\]", call.first) for call in calls(body, ENDINGS)
        )
        # As in table {data/#1.csv}, whose command is not known here.
        completes_path = any(
            after.kind == "parameter" and self._finder.is_folder(token.text.rpartition("/")[0])
            for token, after in pairwise(body)
        )
        inner = (self.hides_a_name(token.name, [*within, name]) for token in body if token.name)
        return takes_value or takes_file or completes_path or any(inner)

    def expansion(self, tokens: Tokens, index: int) -> tuple[Tokens, int] | None:
        """Of the macro here, with the end of its call; or None if its arguments are not all in braces."""
        macro = self._defined[tokens[index].name]
        arguments: list[Tokens] = []
        end = index + 1
        for number in range(macro.parameters or 0):
            default = macro.default if number == 0 else None
            given = argument_at(tokens, after_blanks(tokens, end))
            if given and given.is_optional == (default is not None):
                arguments.append(given.tokens)
                end = given.end + 1
            elif default is not None:
                arguments.append(default)
            else:
                return None
        by_name = {f"#{number}": argument for number, argument in enumerate(arguments, 1)}
        body = (part for token in macro.bodies[0].tokens for part in by_name.get(token.text, [token]))
        # TeX is at the end of the call when it reads them.
        place = tokens[end - 1]
        return [Token(token.kind, token.text, place.file, place.line) for token in body], end
