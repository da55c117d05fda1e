"""Turning the prose's references to whatever the paper has labelled into an ordinary \\ref for each."""

import re
from collections.abc import Container, Iterable, Mapping
from pathlib import Path

from .markup import markup
from .syntax import Call, Edit, after_blanks, argument_at, calls, definitions, edited, with_its_line
from .tokens import Tokens, read_text, source_of, tokenize, typed

_WORDS = ("table", "tables", "figure", "figures", "and", "semicolon")
_KINDS = {"tab": "table", "fig": "figure"}


def labels_in(notes: Path) -> set[str]:
    """By the .aux files in this folder."""
    files = (tokenize(read_text(file), file) for file in notes.rglob("*.aux"))
    return {call.first for tokens in files for call in calls(tokens, ("newlabel",))}


def borrowed_labels(sources: Iterable[Tokens]) -> dict[str, str]:
    """Those that the sources declare for another document, such as the supplement, with their numbers."""
    declared = (call for tokens in sources for call in calls(tokens, ("newlabel",), 2))
    return {
        call.first: number.text for call in declared if (number := argument_at(call.required[1].tokens, 0))
    }


def with_borrowed_numbers(sources: Mapping[str, Tokens], numbers: Mapping[str, str]) -> dict[str, Tokens]:
    """A label stays declared if the paper uses it in some other way, as for its page."""

    def written_out(tokens: Tokens) -> Tokens:
        uses = (call for call in calls(tokens, ("ref",)) if call.first in numbers)
        return edited(
            tokens, [Edit(use.start, use.end, typed(numbers[use.first], use.token)) for use in uses]
        )

    plain = {name: written_out(tokens) for name, tokens in sources.items()}
    whole = "".join(map(source_of, plain.values()))

    def without_unused(tokens: Tokens) -> Tokens:
        declared = (call for call in calls(tokens, ("newlabel",), 2) if call.first in numbers)
        unused = (
            call for call in declared if len(re.findall(rf"{re.escape(call.first)}\s*[,}}]", whole)) == 1
        )
        return edited(tokens, [Edit(*with_its_line(tokens, call.start, call.end), []) for call in unused])

    return {name: without_unused(tokens) for name, tokens in plain.items()}


def defined_words(sources: Iterable[Tokens]) -> dict[str, str]:
    """As templates/macros/prose.tex.j2 defines them. With several analyses, the last are in force."""
    return {
        found.name.removeprefix("addreportword"): source_of(found.bodies[0].tokens)
        for tokens in sources
        for found in definitions(tokens)
        if found.name.startswith("addreportword")
    }


def with_references(tokens: Tokens, labels: Container[str], words: Mapping[str, str]) -> Tokens:
    if not words.keys() >= set(_WORDS):  # The author's own templates may define them otherwise.
        return tokens

    def present(call: Call) -> list[str]:
        return [label for label in map(str.strip, call.first.split(",")) if label in labels]

    def sentence(call: Call) -> Edit:
        if present(call):
            return Edit(call.start, call.end, call.required[1].tokens)
        start, end = with_its_line(tokens, call.start, call.end)
        return Edit(start, end if end > call.end else after_blanks(tokens, end), [])

    tokens = edited(tokens, map(sentence, _uses(tokens, "addreportif", 2)))
    return edited(
        tokens,
        (
            Edit(call.start, call.end, typed(_aside(present(call), call.is_starred, words), call.token))
            for call in _uses(tokens, "addreportsee", 1)
        ),
    )


def _uses(tokens: Tokens, name: str, arguments: int) -> list[Call]:
    """Its definition names it too."""
    defined = {
        index
        for found in definitions(tokens)
        if found.name == name
        for index in range(found.start, found.end)
    }
    return [call for call in calls(tokens, (name,), arguments) if call.start not in defined]


def _aside(labels: list[str], in_bracket: bool, words: Mapping[str, str]) -> str:
    parts = []
    for prefix, kind in _KINDS.items():
        numbers = [markup("reference", label) for label in labels if label.startswith(prefix)]
        if len(numbers) > 1:
            listed = f"{', '.join(numbers[:-1])} {markup('tied', words['and'], numbers[-1])}"
            parts.append(markup("tied", words[kind + "s"], listed))
        elif numbers:
            parts.append(markup("tied", words[kind], numbers[0]))
    listed = words["semicolon"].join(parts)
    return listed and (words["semicolon"] + listed if in_bracket else f" ({listed})")
