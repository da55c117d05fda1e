"""One source in place of a paper, the files that it inputs, and the macros through which it names them."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ...errors import InputError
from .cuts import Cut, Removal
from .file_names import ENDINGS, IMPORTS, LATEX, PICTURE, Finder
from .markup import markup
from .original import PACKAGE_ENDINGS, Original, normalised
from .syntax import (
    Call,
    Definition,
    Edit,
    after_blanks,
    argument_at,
    call_at,
    calls,
    conditional_at,
    definition_at,
    definitions,
    edited,
    environments,
    opens_conditional,
    starts_line,
    with_its_line,
    without_comments,
)
from .tokens import Token, Tokens, source_of, tokenize, typed
from .values import VALUE_COMMANDS

_INPUTS = ("input", "include", "subfile", "subfileinclude", *IMPORTS)
_EXISTENCE_TESTS = ("IfFileExists", "InputIfFileExists")
# A macro or a file that calls itself would be written in for ever.
_MOST_EDITS = 5000


def own_tokens(original: Original, file: Path) -> Tokens:
    """A fragment finds its images beside itself."""
    tokens = original.tokens_of(file)
    folder = "".join(f"{part}/" for part in file.parent.parts)
    return edited(
        tokens,
        (
            Edit(index, after_blanks(tokens, index + 1), typed(folder, token))
            for index, token in enumerate(tokens)
            if token.name == "addreportfolder" and tokens[index - 1].kind == "open"
        ),
    )


class Flattener:
    """It reads the paper from start to end, as TeX does, and reads again whatever it writes in."""

    def __init__(self, original: Original) -> None:
        self._original, self._finder = original, Finder(original, original.files)
        self.tokens = own_tokens(original, original.main)
        self.written_in: set[Path] = set()
        self.removals: list[Removal] = []
        # Each stands for a space that the joining would lose, and that may not matter.
        self.spaces: set[Token] = set()
        packages = (original.tokens_of(file) for file in original.sources if file.suffix in PACKAGE_ENDINGS)
        self._macros = {found.name: found for tokens in packages for found in definitions(tokens)}

    def flatten(self) -> None:
        index = edits = 0
        while index < len(self.tokens):
            if definition := definition_at(self.tokens, index):
                self._macros[definition.name] = definition
                index = definition.end
            elif edit := self._edit_at(index):
                self.tokens[edit.start : edit.end] = edit.new
                index, edits = min(index, edit.start), edits + 1
                if edits > _MOST_EDITS:
                    place = self.tokens[index]
                    raise InputError(f"{place.file}, line {place.line}: a macro or a file calls itself.")
            else:
                index += 1

    def _edit_at(self, index: int) -> Edit | None:
        token = self.tokens[index]
        if token.kind == "open":
            return self._spelt_out(index)
        if token.name in _INPUTS:
            return self._input(index)
        if token.name in _EXISTENCE_TESTS:
            return self._existence_test(call_at(self.tokens, index, 3))
        if token.name == "includeonly":
            return Edit(*with_its_line(self.tokens, index, call_at(self.tokens, index, 1).end), [])
        return self._expansion(index) if self._hides_a_name(token.name, ()) else None

    # Files

    def _input(self, index: int) -> Edit | None:
        tokens, command = self.tokens, self.tokens[index].name
        call = call_at(tokens, index, 2 if command in IMPORTS else 1)
        parts, end = [self._literal(argument.tokens) for argument in call.required], call.end
        if not parts and command == "input" and (bare := after_blanks(tokens, end)) + 1 < len(tokens):
            # Without braces, the name ends at a space, which goes with it.
            parts, end = (
                [self._literal([tokens[bare]])],
                bare + 1 + (tokens[bare + 1].kind in ("space", "newline")),
            )
        if not parts or None in parts:
            return None
        name = "/".join(filter(None, parts))
        if command == "include" and self._is_left_out(name, tokens[index]):
            return self._joined(index, end, self._left_out_chapter(name, tokens[index]))
        file = self._finder.find(name, LATEX, tokens[end - 1])
        if file is None or file == tokens[index].file or file not in self._original.sources:
            return None
        content = self._up_to_endinput(own_tokens(self._original, file))
        if any(token.name == "endinput" for token in content):
            # Under a condition, it would end the whole paper.
            return None
        self.written_in.add(file)
        content = self._body(content, tokens[index])
        if "include" in command:
            page_break = markup("page_break")
            content = [*typed(page_break, tokens[index]), *content, *typed(page_break, tokens[index])]
        return self._joined(index, end, content)

    def _is_left_out(self, chapter: str, place: Token) -> bool:
        """By \\includeonly."""
        places = normalised(
            folder / f"{chapter.removesuffix('.tex')}.tex" for folder in (Path(), place.file.parent)
        )
        return not any(use.file in places for use in self._original.uses)

    def _left_out_chapter(self, chapter: str, place: Token) -> Tokens:
        """Its last run still sets the counters, and gives references and the contents their numbers."""
        self.removals.append(Removal("a chapter that is not included", place.file, place.line))
        (notes,) = normalised([f"{chapter}.aux"])
        if notes not in self._original.sources:
            return typed(markup("page_break"), place)
        self.written_in.add(notes)
        tokens = self._original.tokens_of(notes)
        paper = "".join(source for file, source in self._original.sources.items() if file.suffix != ".aux")
        lines = [
            markup("note_for_next_pass", source_of(tokens[call.start : call.end]))
            for call in calls(tokens, ("newlabel", "@writefile"), 2)
            if (
                call.first in paper
                if call.name == "newlabel"
                else self._original.written(f".{call.first}").exists()
            )
        ]
        lines += [
            source_of(tokens[call.start : call.end]) + "\n" for call in calls(tokens, ("setcounter",), 2)
        ]
        return tokenize(markup("page_break") + "".join(lines), notes)

    def _existence_test(self, call: Call) -> Edit | None:
        if len(call.required) < 3 or not self._finder.matches(
            self._literal(call.required[0].tokens) or "", LATEX
        ):
            return None
        _, found, otherwise = call.required
        if otherwise.text:
            self.removals.append(Removal("a branch that is not taken", call.token.file, call.token.line))
        read = typed(markup("input", call.first), call.token) if call.name == "InputIfFileExists" else []
        return self._inserted(call.start, call.end, found.tokens + read)

    def _up_to_endinput(self, tokens: Tokens) -> Tokens:
        """TeX still reads the rest of that line."""
        index = next((index for index in _outermost(tokens) if tokens[index].name == "endinput"), None)
        if index is None:
            return tokens
        end = next(place for place in range(index, len(tokens)) if tokens[place].kind == "newline") + 1
        if unread := [token for token in tokens[end:] if not token.is_blank]:
            self.removals.append(Removal("what follows \\endinput", unread[0].file, unread[0].line))
        if starts_line(tokens, index) and after_blanks(tokens, index + 1) >= end:
            return tokens[:index]
        return [*tokens[:index], *typed(markup("nothing"), tokens[index]), *tokens[index + 1 : end]]

    def _body(self, tokens: Tokens, command: Token) -> Tokens:
        """Of a file that also compiles by itself, as a subfile or a standalone drawing does."""
        document = next(environments(tokens, "document"), None)
        if not (document and any(calls(tokens[: document.start], ("documentclass",)))):
            return tokens
        self.removals.append(Removal("the preamble of a subfile, and what follows its end", tokens[0].file))
        body = tokens[after_blanks(tokens, document.opening.end) : document.closing.start]
        if command.name.startswith("subfile"):
            return body
        while body and body[-1].is_blank:
            body.pop()
        return [*typed(markup("group_start"), command), *body, *typed(markup("group_end"), command)]

    def _joined(self, start: int, end: int, content: Tokens) -> Edit:
        """A file starts and ends at the ends of lines, and must add no space or paragraph where it goes."""
        place = self.tokens[start]
        opening = [] if starts_line(self.tokens, start) else typed(markup("line_join"), place)
        if [token.kind for token in content[-3:]] == ["close", "percent", "newline"]:
            return Edit(start, end, opening + content[:-2])
        return Edit(start, end, opening + content + self._space_before(end))

    def _space_before(self, index: int) -> Tokens:
        """A blank here was a space, and would be lost at the start of a line or after a command's name."""
        if index >= len(self.tokens) or not self.tokens[index].is_blank:
            return []
        return [] if self.tokens[index].kind == "percent" else self._space(self.tokens[index])

    def _space(self, place: Token) -> Tokens:
        space = typed(markup("space"), place)
        self.spaces.update(space)
        return space

    # Macros

    def _literal(self, tokens: Tokens, within: Sequence[str] = ()) -> str | None:
        """The text that the author's macros make of these, or None if it takes more."""
        pieces: list[str | None] = []
        follows_name = False
        for token in without_comments(tokens):
            macro = self._macros.get(token.name)
            if macro and macro.parameters == 0 and token.name not in within:
                pieces.append(self._literal(macro.bodies[0].tokens, [*within, token.name]))
            elif not (token.is_blank and follows_name):
                pieces.append(token.text if token.kind == "word" or token.is_blank else None)
            follows_name = token.swallows_spaces
        return None if None in pieces else "".join(filter(None, pieces)).strip()

    def _spelt_out(self, index: int) -> Edit | None:
        """A file's name, of which a macro holds a part."""
        argument = argument_at(self.tokens, index)
        if not (argument and any(token.name for token in argument.tokens)):
            return None
        name = self._literal(argument.tokens)
        if name and self._finder.matches(name, (*PICTURE, ".tex")):
            return Edit(argument.start, argument.end, typed(name, self.tokens[index]))
        return None

    def _hides_a_name(self, name: str, within: Sequence[str]) -> bool:
        """Whether only this macro's uses show which files or values the paper needs."""
        macro = self._macros.get(name)
        if (
            not macro
            or macro.parameters is None
            or name in within
            or name.startswith(("addreport", *VALUE_COMMANDS))
        ):
            return False
        body = macro.bodies[0].tokens
        if any("@" in token.name or token.text == "#" for token in body):
            return False
        takes_value = any(token.name in VALUE_COMMANDS for token in body)
        takes_file = any(
            call.name in _INPUTS or re.search(r"[#\\]", call.first) for call in calls(body, ENDINGS)
        )
        # As in table {data/#1.csv}, whose command is not known here.
        completes_path = any(
            after.kind == "parameter" and self._finder.is_folder(token.text.rpartition("/")[0])
            for token, after in pairwise(body)
        )
        inner = (self._hides_a_name(token.name, [*within, name]) for token in body if token.name)
        return takes_value or takes_file or completes_path or any(inner)

    def _expansion(self, index: int) -> Edit | None:
        macro, place = self._macros[self.tokens[index].name], self.tokens[index]
        found = self._arguments(macro, index)
        if found is None:
            return None
        arguments, end = found
        new: Tokens = []
        for token in macro.bodies[0].tokens:
            given = arguments[int(token.text[1]) - 1] if token.kind == "parameter" else [token]
            new += [Token(part.kind, part.text, place.file, self.tokens[end - 1].line) for part in given]
        return self._inserted(index, end, new)

    def _arguments(self, macro: Definition, index: int) -> tuple[list[Tokens], int] | None:
        """With the end of the call, or None if they are not all there in braces."""
        required = (macro.parameters or 0) - (macro.default is not None)
        end = index + 1
        arguments: list[Tokens] = []
        if macro.default is not None:
            given = argument_at(self.tokens, after_blanks(self.tokens, end))
            arguments, end = (
                ([given.tokens], given.end + 1) if given and given.is_optional else ([macro.default], end)
            )
        for _ in range(required):
            given = argument_at(self.tokens, after_blanks(self.tokens, end))
            if given is None or given.is_optional:
                return None
            arguments, end = [*arguments, given.tokens], given.end + 1
        return arguments, end

    def _inserted(self, start: int, end: int, new: Tokens) -> Edit:
        """Blanks at its edges are spaces, and must not make a blank line or be lost in their new place."""
        new, place = list(without_comments(new)), self.tokens[start]
        filled = [index for index, token in enumerate(new) if not token.is_blank]
        if filled:
            before, middle, after = new[: filled[0]], new[filled[0] : filled[-1] + 1], new[filled[-1] + 1 :]
            ends_in_space = after and not middle[-1].swallows_spaces
            new = [
                *(self._space(place) if before else []),
                *middle,
                *(self._space(place) if ends_in_space else []),
            ]
        else:
            new = typed(markup("nothing"), place)
        if self.tokens[end - 1].swallows_spaces:
            following = after_blanks(self.tokens, end)
            ends_line = any(token.kind == "newline" for token in self.tokens[end:following])
            return Edit(start, following, new + typed(markup("line_join"), place) * ends_line)
        return Edit(start, end, new + (self._space_before(end) if new[-1].swallows_spaces else []))


def _outermost(tokens: Tokens) -> Iterator[int]:
    """The tokens that stand in no braces and in no conditional."""
    index = 0
    while index < len(tokens):
        if tokens[index].kind == "open" and (group := argument_at(tokens, index)):
            index = group.end + 1
        elif opens_conditional(tokens, index) and (conditional := conditional_at(tokens, index, len(tokens))):
            index = conditional.end
        else:
            yield index
            index += 1


def space_cuts(sources: Iterable[Tokens], spaces: Container[Token], tried: Container[Token]) -> Iterator[Cut]:
    """Few of the spaces that flattening has written out stand in a paragraph, where they matter."""
    return (
        Cut("", frozenset(tokens[slice(*with_its_line(tokens, index, index + 1))]), [token])
        for tokens in sources
        for index, token in enumerate(tokens)
        if token in spaces and token not in tried
    )
