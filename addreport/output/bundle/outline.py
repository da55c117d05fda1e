"""A LaTeX source as nested parts that could be emptied, each with the words of it that the pages lack.

The lists of commands here only spare trials that would fail.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct, field

from .comments import licence_notice
from .cuts import Printed, letters_of
from .file_names import ENDINGS
from .original import PACKAGE_ENDINGS
from .syntax import (
    Call,
    Conditional,
    Definition,
    Environment,
    after_blanks,
    call_at,
    calls,
    conditional_at,
    definition_at,
    definitions,
    environment_at,
    opens_conditional,
    with_its_line,
)
from .tokens import Token, Tokens, as_unicode, source_of

# Commands whose arguments are names and settings, and those of which only the first is.
_SETTINGS = re.compile(
    r"label|\w*refs?|\w*refrange|[cC]ite\w*|\w*cites?|bibliographystyle|printbibliography|url|doi|nolinkurl"
    r"|(set|addto|new)(length|counter)|(ref)?stepcounter|value|arabic|[rR]oman|[aA]lph|(number|counter)with\w+"
    r"|[vh]space|rule|cmidrule|(this)?pagestyle|pagenumbering|(define|row|cell)color|colorlet|\w+set(up)?"
    r"|(new)?geometry|use\w*(library|theme)|setbeamer\w+|newtheorem|theoremstyle|newcolumntype|hyphenation"
    r"|select\w*language|babelprovide|setlocalecaption|[gG]ls\w*|ac[lsfp]?|font\w+|set\w+font|addcontentsline"
    rf"|(new|set)?boolean|newtoggle|toggle(true|false)|\w*[iI]nput\w*|Define\w+|excludecomment"
    rf"|Description|DocumentMetadata|addreport\w+|add(raw)?value|begin|end|\W|{'|'.join(ENDINGS)}"
)
_FIRST_IS_A_SETTING = re.compile(
    r"(text)?color|colorbox|href|hyper(link|target)|foreignlanguage|bibitem|if(thenelse|toggle|bool)"
)
_LENGTH = re.compile(r"(?<=\d)(pt|mm|cm|in|em|ex|bp|fil+)\b( +(plus|minus)\b)?")
_DRAWINGS = re.compile(r"\w*picture|\w*axis|circuitikz|tikzcd|forest")
_ALWAYS_SHOWN = re.compile(r"document|addreporttext")
_MAKE_NEW = ("newcommand", "providecommand", "def", "NewDocumentCommand", "newenvironment", "NewEnviron")
_CODE_STARTS, _CODE_ENDS = ("makeatletter", "ExplSyntaxOn"), ("makeatother", "ExplSyntaxOff", "endgroup")
_EXCLUDING = ("excludecomment", "excludeversion")


class Part(Struct):
    # As the author is told. Parts of one kind are tried together.
    what: str
    kind: str
    anchor: Token
    content: Tokens
    # What is left of its command or environment once it is empty.
    shell: Tokens = field(default_factory=list)
    # Nothing more is needed to suspect it; or it is suspect unless some of its words are printed.
    is_dead: bool = False
    may_be_dead: bool = False
    parts: list["Part"] = field(default_factory=list)
    # Its own lines that the pages lack, and the number of letters in those that they show.
    lacking: list[Tokens] = field(default_factory=list)
    shown: int = 0

    def with_inner(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.with_inner()


class Vocabulary:
    """Which commands and environments the author defines, and which of them nothing uses."""

    def __init__(self, sources: Sequence[Tokens], is_generated: Callable[[Path], bool]) -> None:
        self.is_generated = is_generated
        self.authors = {"comment"}
        self._uses: Counter[str] = Counter()
        for tokens in sources:
            defined = [found.name for found in definitions(tokens)]
            self._uses.update(token.name for token in tokens)
            self._uses.subtract(defined)
            # An environment's definition does not name it as a command, so a use has to outweigh that.
            self._uses.update(
                call.first for call in calls(tokens, ("begin",)) for _ in range(len(defined) + 1)
            )
            if tokens[0].file.suffix != ".cls" and not licence_notice(tokens):
                own = [token for token in tokens if not is_generated(token.file)]
                self.authors |= {found.name for found in definitions(own)}
                self.authors |= {call.first for call in calls(own, _EXCLUDING)}
                self.authors |= {
                    after.name for token, after in pairwise(own) if token.name in ("let", "newif")
                }
        self.authors = {name for name in self.authors if "@" not in name}

    def is_unused(self, name: str) -> bool:
        """LaTeX itself uses names with an at sign."""
        return self._uses[name] <= 0 and "@" not in name


class Outliner:
    def __init__(self, tokens: Tokens, printed: Printed, vocabulary: Vocabulary) -> None:
        self._tokens, self._printed, self._vocabulary = tokens, printed, vocabulary
        self._ending = tokens[0].file.suffix

    def outline(self) -> Part:
        whole = Part("", "", self._tokens[0], self._tokens)
        return self._filled(whole, 0, len(self._tokens), is_text=self._ending not in PACKAGE_ENDINGS)

    def _filled(self, part: Part, start: int, end: int, is_text: bool) -> Part:
        """With what stands between start and end. The code of a package or a drawing is no text."""
        index, may_be_text = start, is_text
        line: Tokens = []
        while index < end:
            token, index = self._tokens[index], index + 1
            if self._vocabulary.is_generated(token.file):
                continue
            if token.kind in ("word", "space", "verbatim"):
                line += [token] if is_text else []
                continue
            self._count(line, part)
            line = []
            if token.name in _CODE_STARTS:
                is_text = False
            # People forget \makeatother.
            elif token.name in _CODE_ENDS or (
                token.name == "begin" and call_at(self._tokens, index - 1, 1).first == "document"
            ):
                is_text = may_be_text
            if token.name:
                inner, index = self._parts_at(index - 1, end, is_text)
                part.parts += inner
        self._count(line, part)
        return part

    def _count(self, line: Tokens, part: Part) -> None:
        # Verbatim text has several.
        texts = _LENGTH.sub("", as_unicode(source_of(line))).splitlines()
        if any(map(self._printed.lacks, texts)):
            part.lacking.append(line)
        else:
            part.shown += len(letters_of("".join(texts)))

    def _parts_at(self, index: int, limit: int, is_text: bool) -> tuple[list[Part], int]:
        """Those that a command opens, and where they end."""
        tokens, name = self._tokens, self._tokens[index].name
        if (definition := definition_at(tokens, index)) and definition.end <= limit:
            return self._definition(definition), definition.end
        may_branch = name == "iffalse" or self._ending not in PACKAGE_ENDINGS
        if (
            may_branch
            and opens_conditional(tokens, index)
            and (found := conditional_at(tokens, index, limit))
        ):
            return self._branches(index, found, is_text), found.end
        is_inner = name == "begin" and not _ALWAYS_SHOWN.fullmatch(call_at(tokens, index, 1).first)
        if is_inner and (environment := environment_at(tokens, index, limit)):
            return [self._environment(environment, is_text)], environment.end
        if name in self._vocabulary.authors or (is_text and not _SETTINGS.fullmatch(name)):
            call = call_at(tokens, index)
            return (self._arguments(call), call.end) if call.end <= limit else ([], index + 1)
        return [], self._after_settings(index) if is_text else index + 1

    def _after_settings(self, index: int) -> int:
        """A group that stands apart from the arguments before it is text."""
        call = call_at(self._tokens, index)
        for before in call.arguments[:-1]:
            if self._tokens[before.end + 1].is_blank and not before.is_optional:
                return before.end + 1
        return call.end

    def _definition(self, definition: Definition) -> list[Part]:
        tokens, what = self._tokens, f"the definition of {definition.name}"
        has_commands = any(token.name for body in definition.bodies for token in body.tokens)
        # A class's commands are the publisher's to use.
        if self._ending == ".cls" and has_commands:
            return []
        bodies = []
        for body in definition.bodies:
            is_text = not any("@" in token.name for token in body.tokens)
            bodies.append(
                self._filled(
                    Part(what, what, tokens[body.start - 1], body.tokens), body.start, body.end, is_text
                )
            )
        if tokens[definition.start].name not in _MAKE_NEW or not self._vocabulary.is_unused(definition.name):
            return bodies
        if self._ending == ".cls" and not any(body.lacking for body in bodies):
            return []
        whole = self._lines(definition.start, definition.end)
        unused = Part("definitions that are not used", f"unused {what}", tokens[definition.start], whole)
        unused.is_dead, unused.parts = True, bodies
        return [unused]

    def _branches(self, index: int, conditional: Conditional, is_text: bool) -> list[Part]:
        tokens, test = self._tokens, self._tokens[index]
        parts: list[Part] = []
        for start, end in conditional.branches:
            anchor = tokens[start - 1] if parts else test
            part = Part(
                f"a branch of {test.text}",
                f"{anchor.file}:{anchor.line}:{len(parts)}",
                anchor,
                tokens[start:end],
            )
            part.is_dead, part.may_be_dead = anchor.name == "iffalse", test.name in self._vocabulary.authors
            part.shell = self._lines(index, conditional.end) if len(conditional.branches) == 1 else []
            parts.append(self._filled(part, start, end, is_text or part.may_be_dead))
        return parts

    def _environment(self, environment: Environment, is_text: bool) -> Part:
        tokens, opening = self._tokens, environment.opening
        start, end = opening.end, environment.closing.start
        if tokens[start].kind == "setting":
            start += 1
        elif not tokens[start].is_blank:
            start = min(self._after_settings(opening.start), end)
        # Packages that skip an environment look for its end at the start of a line.
        line_ends = [token for token in tokens[start:end] if token.kind == "newline"]
        content = [token for token in tokens[start:end] if token not in line_ends[-1:]]
        part = Part(f"the environment {opening.first}", opening.first, opening.token, content)
        part.shell = self._lines(environment.start, environment.end)
        part.may_be_dead = opening.first in self._vocabulary.authors
        return self._filled(
            part, start, end, part.may_be_dead or (is_text and not _DRAWINGS.fullmatch(opening.first))
        )

    def _arguments(self, call: Call) -> list[Part]:
        is_authors, arguments = call.name in self._vocabulary.authors, call.arguments
        if call.required and not is_authors and _FIRST_IS_A_SETTING.fullmatch(call.name):
            arguments = arguments[arguments.index(call.required[0]) + 1 :]
        is_empty = all(
            after_blanks(self._tokens, argument.start) >= argument.end for argument in call.required
        )
        parts = []
        for place, argument in enumerate(arguments):
            # Which branch of \ifthenelse is taken differs from one to the next.
            kind = f"{call.name}:{place}:{call.token.line if call.name.startswith('if') else ''}"
            part = Part(
                f"the text of {call.token.text}", kind, self._tokens[argument.start - 1], argument.tokens
            )
            part.shell = self._lines(call.start, call.end) if is_empty and not argument.is_optional else []
            parts.append(self._filled(part, argument.start, argument.end, True))
            part.may_be_dead = is_authors and not argument.is_optional
        return parts

    def _lines(self, start: int, end: int) -> Tokens:
        return self._tokens[slice(*with_its_line(self._tokens, start, end))]
