"""One source in place of a paper, the files that it inputs, and the macros through which it names them."""

from collections.abc import Container, Iterable, Iterator
from pathlib import Path

from ...errors import InputError
from .author_macros import AuthorMacros
from .cuts import Cut, Removal
from .file_names import IMPORTS, INPUTS, LATEX, PICTURE, Finder
from .file_parts import document_body, traces_of_chapter, up_to_endinput
from .markup import markup
from .original import PACKAGE_ENDINGS, Original, normalised
from .syntax import (
    Call,
    Edit,
    after_blanks,
    argument_at,
    call_at,
    definition_at,
    definitions,
    edited,
    starts_line,
    with_its_line,
    without_comments,
)
from .tokens import Token, Tokens, typed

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
        self._macros = AuthorMacros(self._finder)
        for file in original.sources:
            for definition in definitions(original.tokens_of(file)) if file.suffix in PACKAGE_ENDINGS else ():
                self._macros.define(definition)

    def flatten(self) -> None:
        index = edits = 0
        while index < len(self.tokens):
            if definition := definition_at(self.tokens, index):
                self._macros.define(definition)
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
        if token.name in INPUTS:
            return self._input(index)
        if token.name in _EXISTENCE_TESTS:
            return self._existence_test(call_at(self.tokens, index, 3))
        if token.name == "includeonly":
            return Edit(*with_its_line(self.tokens, index, call_at(self.tokens, index, 1).end), [])
        if self._macros.hides_a_name(token.name) and (found := self._macros.expansion(self.tokens, index)):
            expansion, end = found
            return self._inserted(index, end, expansion)
        return None

    def _spelt_out(self, index: int) -> Edit | None:
        """A file's name, of which a macro holds a part."""
        argument = argument_at(self.tokens, index)
        if not (argument and any(token.name for token in argument.tokens)):
            return None
        name = self._macros.literal(argument.tokens)
        if name and self._finder.matches(name, (*PICTURE, ".tex")):
            return Edit(argument.start, argument.end, typed(name, self.tokens[index]))
        return None

    def _input(self, index: int) -> Edit | None:
        command = self.tokens[index]
        name, end = self._name_after(index)
        if not name:
            return None
        page_break = markup("page_break") if "include" in command.name else ""
        if command.name == "include" and self._is_left_out(name, command):
            return self._joined(
                index, end, typed(page_break, command) + self._left_out_chapter(name, command)
            )
        file = self._finder.find(name, LATEX, self.tokens[end - 1])
        if file is None or file == command.file or file not in self._original.sources:
            return None
        content = up_to_endinput(own_tokens(self._original, file), self.removals)
        if any(token.name == "endinput" for token in content):
            # Under a condition, it would end the whole paper.
            return None
        self.written_in.add(file)
        body = document_body(content, command, self.removals)
        return self._joined(index, end, [*typed(page_break, command), *body, *typed(page_break, command)])

    def _name_after(self, index: int) -> tuple[str | None, int]:
        """Of the file that this command reads, with the end of the command."""
        tokens, command = self.tokens, self.tokens[index].name
        call = call_at(tokens, index, 2 if command in IMPORTS else 1)
        if (
            command == "input"
            and not call.required
            and (bare := after_blanks(tokens, call.end)) + 1 < len(tokens)
        ):
            # Without braces, the name ends at a space, which goes with it.
            has_space = tokens[bare + 1].kind in ("space", "newline")
            return self._macros.literal([tokens[bare]]), bare + 1 + has_space
        parts = [self._macros.literal(argument.tokens) for argument in call.required]
        return None if None in parts else "/".join(filter(None, parts)), call.end

    def _is_left_out(self, chapter: str, place: Token) -> bool:
        """By \\includeonly."""
        name = f"{chapter.removesuffix('.tex')}.tex"
        return not any(
            use.file in normalised([name, place.file.parent / name]) for use in self._original.uses
        )

    def _left_out_chapter(self, chapter: str, place: Token) -> Tokens:
        self.removals.append(Removal("a chapter that is not included", place.file, place.line))
        (notes,) = normalised([f"{chapter}.aux"])
        if notes not in self._original.sources:
            return []
        self.written_in.add(notes)
        return traces_of_chapter(notes, self._original)

    def _existence_test(self, call: Call) -> Edit | None:
        """The file may be written in, and then the archive would fail the test."""
        name = self._macros.literal(call.required[0].tokens) if len(call.required) == 3 else None
        if not name:
            return None
        _, found, otherwise = call.required
        if not self._finder.matches(name, LATEX):
            # The supplement keeps places for tables that the data may come to call for.
            is_unused_place = Path(name).match("tables/*.tex") and not (self._original.folder / name).exists()
            return self._inserted(call.start, call.end, otherwise.tokens) if is_unused_place else None
        if otherwise.text:
            self.removals.append(Removal("a branch that is not taken", call.token.file, call.token.line))
        read = typed(markup("input", name), call.token) if call.name == "InputIfFileExists" else []
        return self._inserted(call.start, call.end, found.tokens + read)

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


def space_cuts(sources: Iterable[Tokens], spaces: Container[Token], tried: Container[Token]) -> Iterator[Cut]:
    """Few of the spaces that flattening has written out stand in a paragraph, where they matter."""
    return (
        Cut("", frozenset(tokens[slice(*with_its_line(tokens, index, index + 1))]), [token])
        for tokens in sources
        for index, token in enumerate(tokens)
        if token in spaces and token not in tried
    )
