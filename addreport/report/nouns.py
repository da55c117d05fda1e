"""What the author calls the individuals and the groups, and the words that must agree with that."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from ..common.text import clean
from ..errors import InputError


class Noun(Struct, frozen=True):
    singular: str
    plural: str
    is_feminine: bool
    # As in "an otolith" and "l’huile".
    starts_with_vowel: bool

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
    genders = ([["m"], ["f"]]) if language["has_gender"] else [[], ["m"], ["f"]]
    if len(words) < 2 or words[2:] not in genders or not all(re.fullmatch(r"\w[\w '’-]*", w) for w in words):
        wanted = "singular, plural and gender" if language["has_gender"] else "singular and plural"
        raise InputError(
            f'{option}: the forms of "{",".join(given)}" are not known. '
            f"Give its {wanted}, as in {language['example']}."
        )
    return Noun(words[0], words[1], words[2:] == ["f"], bool(re.match(language["vowel"], words[0].lower())))
