"""Turning the prose's references to whatever the paper has labelled into an ordinary \\ref for each."""

import re
from collections.abc import Collection
from pathlib import Path

from .source import GROUP, read, substitute

_SEE = r"\\addreportsee(?P<in_bracket>\*)?\{(?P<labels>[^{}]*)\}"
_IF = rf"\\addreportif\{{(?P<labels>[^{{}}]*)\}}(?P<sentence>{GROUP})(?P<space>\s?)"
# The words of the report's language, as templates/macros/prose.tex.j2 defines them.
_NOUNS = r"\\addreport_list_labels:Nnn \\l_addreport_(tab|fig)_seq \{ (.*?) \} \{ (.*?) \}"
_AND = r"\\seq_use:Nnnn #1 \{ ~ (.*?) \\nobreakspace"
_SEMICOLON = r"\\def\\addreportsemicolon\{(.*)\}"


def labels_in(scratch: Path) -> set[str]:
    return {
        label for aux in scratch.rglob("*.aux") for label in re.findall(r"\\newlabel\{(.*?)\}", read(aux))
    }


def write_in(text: str, labels: Collection[str]) -> str:
    nouns = {kind: (one, many) for kind, one, many in re.findall(_NOUNS, text)}
    conjunctions, semicolons = re.findall(_AND, text), re.findall(_SEMICOLON, text)
    if not (nouns and conjunctions and semicolons):  # The author's own templates may define them otherwise.
        return text
    # With several analyses, the last definition is the one in force.
    conjunction, semicolon = conjunctions[-1], semicolons[-1]

    def present(found: re.Match[str]) -> list[str]:
        return [label for label in map(str.strip, found["labels"].split(",")) if label in labels]

    def sentence(found: re.Match[str]) -> str:
        if present(found):
            return found["sentence"][1:-1] + found["space"]
        # The line must not vanish into a blank one, which would end the paragraph.
        return "" if found.string[found.start() - 1].isspace() else found["space"]

    def see(found: re.Match[str]) -> str:
        parts = []
        for kind, (one, many) in nouns.items():
            numbers = [f"\\ref{{{label}}}" for label in present(found) if label.startswith(kind)]
            if len(numbers) > 1:
                parts.append(f"{many}~{', '.join(numbers[:-1])} {conjunction}~{numbers[-1]}")
            elif numbers:
                parts.append(f"{one}~{numbers[0]}")
        if not parts:
            return ""
        return semicolon + semicolon.join(parts) if found["in_bracket"] else f" ({semicolon.join(parts)})"

    return substitute(_SEE, see, substitute(_IF, sentence, text))
