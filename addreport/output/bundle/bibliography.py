"""The list of references: written into the paper, or for biblatex a database of the cited works alone."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from pathlib import Path

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Block, DuplicateFieldKeyBlock, Entry, Field, Preamble, String

from ..back_matter import DATABASE
from ..engine import ask
from .cuts import Cut, Printed, Removal
from .original import Original, normalised
from .syntax import Edit, calls, edited, environments, with_its_line
from .tokens import Token, Tokens, read_text, tokenize

# Fields that name other entries.
_LINKS = ("crossref", "xref", "xdata", "related", "entryset")
# The public facts of a work, which the publisher's style may print though the paper's does not.
_ALWAYS_NEEDED = {
    *_LINKS, "ids", "author", "editor", "translator", "title", "subtitle", "booktitle", "journal",
    "journaltitle", "date", "year", "month", "urldate", "volume", "number", "pages", "edition", "chapter",
    "type", "series", "publisher", "address", "location", "school", "institution", "organization", "doi",
    "eprint", "isbn", "issn", "language", "langid",
}  # fmt: skip
_OFTEN_PRINTED = {"howpublished", "note", "addendum", "url"}
_BRACE_QUOTE_OR_COMMENT = re.compile(r'\\.|[{}"%]')


def without_embedded_databases(tokens: Tokens, removals: list[Removal]) -> Tokens:
    """A database that the paper writes for itself has been read by now."""
    edits = []
    for embedded in (*environments(tokens, "filecontents"), *environments(tokens, "filecontents*")):
        if tokens[embedded.opening.end].text.endswith(".bib}"):
            removals.append(
                Removal("a database of references", embedded.opening.token.file, embedded.opening.token.line)
            )
            edits.append(Edit(*with_its_line(tokens, embedded.start, embedded.end), []))
    return edited(tokens, edits)


def with_finished_list(tokens: Tokens, finished: Path) -> Tokens:
    """What BibTeX wrote, in place of the command that reads it."""
    edits = []
    for call in calls(tokens, ("bibliography",)):
        source = read_text(finished).removesuffix("\n") + "\n"
        edits.append(
            Edit(*with_its_line(tokens, call.start, call.end), tokenize(source, Path(finished.name)))
        )
    return edited(tokens, edits)


def _database_files(original: Original) -> list[Path]:
    """Those that biblatex asked biber to read, if the paper uses it."""
    control = read_text(original.written(".bcf")) if original.written(".bcf").exists() else ""
    places = []
    for name in DATABASE.findall(control):
        # The paper may have written it.
        found = [
            place
            for place in (original.compiled.pdf.parent / name, Path(name))
            if (original.folder / place).is_file()
        ]
        places.append(found[0] if found else ask("kpsewhich", name))
    return normalised(filter(None, places))


class Databases:
    """As tokens, of which each field of an entry is one."""

    def __init__(self, original: Original) -> None:
        self._blocks: dict[Path, Sequence[Block]] = {}
        self.removals: list[Removal] = []
        for file in _database_files(original):
            source = read_text(original.folder / file)
            bare = _without_comments(source)
            self._blocks[file] = list(map(_tolerated, parse_string(bare, parse_stack=[]).blocks))
            if bare != source:
                self.removals.append(Removal("comments", Path(file.name)))
        finished = original.written(".bbl")
        listed = tokenize(read_text(finished), finished) if self._blocks else []
        cited = {call.first for call in calls(listed, ("entry",))}
        self._keys = self._with_linked(cited)
        self._strings = self._with_inner(
            {name for field in self._fields_of(self._keys) for name in _strings_in(field.value)}
        )

    @property
    def files(self) -> list[Path]:
        return list(self._blocks)

    def tokens_of(self, file: Path) -> Tokens:
        name = Path(file.name)
        tokens = [Token("newline", "\n", name, 1)]
        for block in self._blocks[file]:
            line = (block.start_line or 0) + 1
            if isinstance(block, Preamble) or (
                isinstance(block, String) and block.key.lower() in self._strings
            ):
                tokens.append(Token("setting", f"{block.raw}\n\n", name, line))
            elif isinstance(block, Entry) and block.key in self._keys:
                tokens.append(Token("open", f"@{block.entry_type}{{{block.key},\n", name, line))
                tokens += [
                    Token("word", f"  {field.key} = {field.value},\n", name, line) for field in block.fields
                ]
                tokens.append(Token("close", "}\n\n", name, line))
            else:
                self.removals.append(Removal("entries that are not cited", name))
        return tokens

    def _with_linked(self, keys: set[str]) -> set[str]:
        links = (field.value for field in self._fields_of(keys) if field.key.lower() in _LINKS)
        linked = {key.strip() for value in links for key in value.strip('{}"').split(",")}
        return keys if linked <= keys else self._with_linked(keys | linked)

    def _with_inner(self, names: set[str]) -> set[str]:
        strings = (block for block in chain(*self._blocks.values()) if isinstance(block, String))
        inner = {
            name for string in strings if string.key.lower() in names for name in _strings_in(string.value)
        }
        return names if inner <= names else self._with_inner(names | inner)

    def _fields_of(self, keys: Container[str]) -> Iterator[Field]:
        for block in chain(*self._blocks.values()):
            if isinstance(block, Entry) and block.key in keys:
                yield from block.fields


def _tolerated(block: Block) -> Block:
    """biber reads an entry that has a field twice."""
    return block.ignore_error_block or block if isinstance(block, DuplicateFieldKeyBlock) else block


def _strings_in(value: str) -> set[str]:
    """The names of abbreviations, which stand alone or are joined by #."""
    return {part.strip().lower() for part in value.split("#")}


def _without_comments(source: str) -> str:
    """biber allows them between entries and between fields, where the parser would take them for text."""
    lines, depth, is_quoted = [], 0, False
    for line in source.split("\n"):
        for mark in _BRACE_QUOTE_OR_COMMENT.finditer(line):
            if mark[0] == "%" and depth <= 1 and not is_quoted:
                line = line[: mark.start()]
                break
            depth = max(0, depth + (mark[0] == "{") - (mark[0] == "}"))
            is_quoted = depth > 0 and is_quoted != (mark[0] == '"' and depth == 1)
        lines.append(line)
    return "\n".join(lines)


def field_cuts(tokens: Tokens, printed: Printed, tried: Container[Token]) -> Iterator[Cut]:
    """A style treats a field alike in every entry, so they are tried together."""
    fields: dict[str, list[Token]] = defaultdict(list)
    for token in tokens:
        name, _, value = token.text.partition("=")
        name = name.strip().lower()
        is_shown = name in _OFTEN_PRINTED and not _is_unprinted(value, printed)
        if token.kind == "word" and token not in tried and name not in _ALWAYS_NEEDED and not is_shown:
            fields[name].append(token)
    for name, own in fields.items():
        yield Cut(f"the field {name}", frozenset(own), own)


def _is_unprinted(value: str, printed: Printed) -> bool:
    words = (token.text for token in tokenize(value.replace("%", ""), Path()) if token.kind == "word")
    return printed.lacks("".join(words))


def format_of(finished: bytes) -> str | None:
    """Of a list that biber wrote."""
    found = re.search(rb"biblatex bbl format version (\S+)", finished)
    return found[1].decode() if found else None
