"""Sentences and lists in the report's language. languages/en/common.toml explains their notation."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import tomli

from ..document.convention import CONVENTIONS, Convention
from ..document.inline import Emphasis, Inline, Maths, Reference, Text, Value, joined, plain, text
from ..document.model import Sentence
from ..document.numbers import COUNT, Notation, Number
from .nouns import Noun, choose_noun

# A whole number is a count.
Filling = Inline | Text | int
_MATHS_OR_EMPHASIS = re.compile(r"(\$[^$]+\$|\*[^*]+\*)")
_PLACEHOLDER = re.compile(r"\{(\w+(?::\w+)*)\}")
_NOUN = re.compile(
    r"\[([Ii]ndividual|[Gg]roup|[Cc]luster|[Bb]lock|[Ss]ample|[Rr]ecord)(s?)(?:([:?])([^\]]*))?\]"
)
_NOUN_OPTIONS = {
    "individual": "--individual-noun",
    "group": "--group-noun",
    "cluster": "--unit-noun",
    "block": "--unit-noun",
    "sample": "--supplementary-noun",
    "record": "--individual-noun",
}
_WORD = re.compile(r"(?<![{\w])\w[\w’]*")
# The entries of [caption] whose first sentence is a figure's title. The others are notes.
_FIGURES = {
    *("scree", "scree_chance", "plane", "circle", "mean_variables", "biplot", "line", "bars", "boxes"),
    *("regions", "regions_quadratic", "cross_validated", "cross_validated_line"),
    *("means_along", "roc", "pca_plane", "pca_circle"),
}
# Spanish writes "e" for "y" before this sound.
_STARTS_WITH_I = re.compile(r"(?i)h?[ií](?![aeou])")


@cache
def _texts(code: str) -> dict[str, Any]:
    texts: dict[str, Any] = {}
    for path in sorted((Path(__file__).with_name("languages") / code).glob("*.toml")):
        texts |= tomli.loads(path.read_text(encoding="utf-8"))
    return texts


def nouns_of(code: str) -> dict[str, Any]:
    return dict(_texts(code)["nouns"])


class Language:
    def __init__(
        self,
        code: str,
        convention: Convention = CONVENTIONS["plain"],
        **chosen: Sequence[str],
    ) -> None:
        self.code, self._texts = code, _texts(code)
        marks, nouns = self._texts["format"], self._texts["nouns"]
        self.notation = Notation(
            marks["decimal"], marks["thousands"], marks["percent"], convention.drops_leading_zero
        )
        self._replacements: dict[str, str] = (
            self._texts[convention.vocabulary] if convention.vocabulary else {}
        )
        self._minor_words = marks["minor_words"].split() if convention.title_case else []
        self._has_serial_comma = convention.serial_comma
        self._contractions = [(re.compile(pattern), fused) for pattern, fused in nouns["contractions"]]
        self._nouns: dict[str, Noun] = {
            name: choose_noun(chosen.get(name) or nouns[name], nouns, option)
            for name, option in _NOUN_OPTIONS.items()
        }

    def __call__(self, key: str, /, **values: Filling) -> Text:
        pieces: list[Inline | Text] = []
        for run in _MATHS_OR_EMPHASIS.split(self.pattern(key, values.get("count"))):
            if run.startswith("$"):
                parts = self._fill(run[1:-1], values)
                pieces.append(Maths(tuple(map(_in_maths, parts))))
            elif run.startswith("*"):
                pieces.append(Emphasis(self._fill(run[1:-1], values)))
            else:
                pieces.append(self._fill(run, values))
        return text(*pieces)

    def sentence(self, key: str, /, *see: str, **values: Filling) -> Sentence:
        """see names the exhibits that bear it out."""
        return Sentence(with_reference(self(key, **values), see))

    def plain(self, key: str, /, **values: Filling) -> str:
        return plain(self(key, **values), self.notation)

    def names_in(self, table: str) -> list[str]:
        return list(self._texts[table])

    def words(self, table: str) -> dict[str, str]:
        return {name: self.pattern(f"{table}.{name}") for name in self._texts[table]}

    def pattern(self, key: str, count: Filling | None = None) -> str:
        """The entry with its nouns written in, and its placeholders still open."""
        table, name = key.split(".", 1)
        entry = self._texts[table][name]
        if isinstance(entry, dict):
            entry = entry["one" if _amount(count) == 1 else "other"]
        pattern = self._by_convention(_NOUN.sub(self._noun, entry)).replace("~", "\u00a0")
        is_title = (
            table in ("table", "section") or name == "caption" or (table == "caption" and name in _FIGURES)
        )
        return self._in_title_case(pattern) if is_title else pattern

    def join(self, items: Sequence[Inline | Text], most: int = 12, total: int | None = None) -> Text:
        """A, B and C; or the first few, and how many more."""
        shown = [text(item) for item in items[:most]]
        if rest := (total or len(items)) - len(shown):
            shown.append(self("format.more", count=rest))
        if len(shown) < 2:
            return text(*shown)
        before_i = _STARTS_WITH_I.match(plain(shown[-1], self.notation))
        key = "and_before_i" if before_i else "and"
        is_serial = self._has_serial_comma and len(shown) > 2
        return self(
            f"format.{key}_serial" if is_serial else f"format.{key}",
            first=joined(", ", shown[:-1]),
            last=shown[-1],
        )

    def _noun(self, match: re.Match[str]) -> str:
        name, plural, mark, choices = match.groups()
        noun = self._nouns[name.lower()]
        if mark == "?":
            return str(choices.split("|")[noun.is_person])
        if choices is not None:
            return noun.agreeing(choices.split("|"))
        word = noun.plural if plural else noun.singular
        return _capitalised(word) if name[0].isupper() else word

    def _by_convention(self, pattern: str) -> str:
        """The convention's own words, outside placeholders. The user's text is not in the pattern yet."""
        if not self._replacements:
            return pattern

        def replace(match: re.Match[str]) -> str:
            word = self._replacements.get(match[0].lower(), match[0])
            return _capitalised(word) if match[0][0].isupper() else word

        longest_first = "|".join(sorted(self._replacements, key=len, reverse=True))
        return re.sub(rf"(?i)\{{[^}}]*\}}|\b(?:{longest_first})\b", replace, pattern)

    def _in_title_case(self, pattern: str) -> str:
        """Only in a language that lists the words that stay small."""
        if not self._minor_words:
            return pattern
        title, stop, rest = pattern.partition(". ")
        title = _WORD.sub(
            lambda word: word[0] if word[0] in self._minor_words else _capitalised(word[0]), title
        )
        return title + stop + rest

    def _fill(self, pattern: str, values: dict[str, Filling]) -> Text:
        pieces: list[Inline | Text] = []
        for position, piece in enumerate(_PLACEHOLDER.split(pattern)):
            if position % 2 == 0:
                pieces.append(piece)
                continue
            name, *modifiers = piece.split(":")
            value = values[name]
            if modifiers:
                value = self._in_words(value, gender=modifiers[-1])
            if isinstance(value, tuple) and value and isinstance(value[0], str):
                pieces[-1], value = self._fused(str(pieces[-1]), value[0]), value[1:]
            pieces.append(Number(value, COUNT) if isinstance(value, int) else value)
        return text(*pieces)

    def _fused(self, before: str, filling: str) -> str:
        """A preposition may fuse with the article that a filling starts with: de and el give del."""
        joint = f"{before}\0{filling}"
        for pattern, fused in self._contractions:
            joint = pattern.sub(fused, joint)
        return joint.replace("\0", "")

    def _in_words(self, value: Filling, gender: str) -> Filling:
        """A count below ten is spelt out. A live one stays live at any size, under a key of its own."""
        is_feminine = self._nouns[gender].is_feminine if gender in self._nouns else gender == "f"
        numerals = self._texts["format"]["feminine_numerals" if is_feminine else "numerals"].split()
        count = _amount(value)
        spelt: Inline = numerals[count - 1] if 1 <= count <= len(numerals) else Number(count, COUNT)
        if isinstance(value, Value):
            return Value(f"{value.key}.words" + (".f" if is_feminine else ""), (spelt,))
        return spelt


def with_reference(sentence: Text, names: Sequence[str]) -> Text:
    """Puts the reference before the final stop, and inside a bracket that ends there."""
    if not names:
        return sentence
    *start, end = sentence
    assert isinstance(end, str) and end.endswith("."), "a sentence ends in a full stop"
    closing = ")." if end.endswith(").") else "."
    return text(*start, end.removesuffix(closing), Reference(tuple(names), joined=closing == ")."), closing)


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]


def _amount(value: Filling | None) -> int:
    value = value.content if isinstance(value, Value) else value
    value = round(value.value) if isinstance(value, Number) else value
    assert isinstance(value, int), "this entry needs a count"
    return value


def _in_maths(part: Inline) -> str | Number | Value:
    assert isinstance(part, str | Number | Value), "a formula holds only symbols and numbers"
    return part
