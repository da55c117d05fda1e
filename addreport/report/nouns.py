"""What the author calls the individuals and the groups, and the words that must agree with that."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from ..common.text import clean, word_set, words_of
from ..errors import InputError

_OF_IDENTIFIERS = word_set(
    "id n no nr num number numero code codigo cod name nombre nome nom de del do da du"
)


class Noun(Struct, frozen=True):
    singular: str
    plural: str
    is_feminine: bool
    # As in "an otolith" and "l’huile".
    starts_with_vowel: bool
    is_person: bool

    def agreeing(self, forms: Sequence[str]) -> str:
        """forms are masculine, feminine and, if they differ, the same two before a vowel."""
        masculine, feminine, *before_vowel = forms
        if before_vowel and self.starts_with_vowel:
            masculine, feminine = before_vowel[0], before_vowel[-1]
        return feminine if self.is_feminine else masculine


def _from_plural(word: str, endings: Mapping[str, str]) -> list[str]:
    """Its forms, if its ending leaves no doubt of the gender, or that the singular only lacks the s."""
    genders = (gender for gender, ending in endings.items() if re.fullmatch(rf"\w+{ending}", word.lower()))
    return next(([word[:-1], word, gender] for gender in genders), [word])


def choose_noun(given: Sequence[str], language: Mapping[str, Any], option: str) -> Noun:
    """given is a known word, a regular plural, or the singular, the plural and any gender."""
    words = [clean(word) for word in given]
    if len(words) == 1:
        entries = (entry.split(",") for entry in language["known"].split())
        words = next((entry for entry in entries if words[0].lower() in entry[:2]), words)
    if len(words) == 1:
        words = _from_plural(words[0], language["regular_plurals"])
    genders = ([["m"], ["f"]]) if language["has_gender"] else [[], ["m"], ["f"], ["who"]]
    if len(words) < 2 or words[2:] not in genders or not all(re.fullmatch(r"\w[\w '’-]*", w) for w in words):
        wanted = "singular, plural and gender" if language["has_gender"] else "singular and plural"
        raise InputError(
            f'{option}: the forms of "{",".join(given)}" are not known. '
            f"Give its {wanted}, as in {language['example']}."
        )
    has_vowel = bool(re.match(language["vowel"], words[0].lower()))
    is_person = words[2:] == ["who"] or words[0].lower() in language.get("people", "").split()
    return Noun(words[0], words[1], words[2:] == ["f"], has_vowel, is_person)


def noun_of_column(column: str | None, language: Mapping[str, Any]) -> list[str]:
    """The known noun that a column is named after, as well_id is; or nothing."""
    words = [word for word in words_of(column or "") if word not in _OF_IDENTIFIERS]
    for entry in (entry.split(",") for entry in language["known"].split()):
        if words in map(words_of, entry[:2]) and entry[0] not in language["never_inferred"].split():
            return list(entry)
    return []
