"""The part of a file that TeX takes when the paper reads it. Each function lists what it leaves out."""

from collections.abc import Iterator
from pathlib import Path

from .cuts import Removal
from .markup import markup
from .original import Original
from .syntax import (
    after_blanks,
    argument_at,
    calls,
    conditional_at,
    environments,
    opens_conditional,
    starts_line,
)
from .tokens import Token, Tokens, source_of, tokenize, typed


def up_to_endinput(tokens: Tokens, removals: list[Removal]) -> Tokens:
    """TeX still reads the rest of that line."""
    index = next((index for index in _outermost(tokens) if tokens[index].name == "endinput"), None)
    if index is None:
        return tokens
    end = next(place for place in range(index, len(tokens)) if tokens[place].kind == "newline") + 1
    if unread := [token for token in tokens[end:] if not token.is_blank]:
        removals.append(Removal("what follows \\endinput", unread[0].file, unread[0].line))
    if starts_line(tokens, index) and after_blanks(tokens, index + 1) >= end:
        return tokens[:index]
    return [*tokens[:index], *typed(markup("nothing"), tokens[index]), *tokens[index + 1 : end]]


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


def document_body(tokens: Tokens, command: Token, removals: list[Removal]) -> Tokens:
    """Of a file that also compiles by itself, as a subfile or a drawing may. Any other is taken whole."""
    document = next(environments(tokens, "document"), None)
    if not (document and any(calls(tokens[: document.start], ("documentclass",)))):
        return tokens
    removals.append(Removal("the preamble of a subfile, and what follows its end", tokens[0].file))
    body = tokens[after_blanks(tokens, document.opening.end) : document.closing.start]
    if command.name.startswith("subfile"):
        return body
    # The package standalone sets it in a group, with no space at its end.
    while body and body[-1].is_blank:
        body.pop()
    return [*typed(markup("group_start"), command), *body, *typed(markup("group_end"), command)]


def traces_of_chapter(notes: Path, original: Original) -> Tokens:
    """The .aux of one that is not included still sets counters, and numbers references and the contents."""
    tokens = original.tokens_of(notes)
    paper = "".join(source for file, source in original.sources.items() if file.suffix != ".aux")
    labels = [call for call in calls(tokens, ("newlabel",), 2) if call.first.removesuffix("@cref") in paper]
    entries = [
        call for call in calls(tokens, ("@writefile",), 2) if original.written(f".{call.first}").exists()
    ]
    lines = [
        markup("note_for_next_pass", source_of(tokens[call.start : call.end])) for call in (*labels, *entries)
    ]
    lines += [source_of(tokens[call.start : call.end]) + "\n" for call in calls(tokens, ("setcounter",), 2)]
    return tokenize("".join(lines), notes)
