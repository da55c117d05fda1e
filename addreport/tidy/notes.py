"""Rows without a number that are not individuals: units, notes and headings."""

from collections.abc import Mapping
from typing import Literal

from .words import BELOW_DETECTION

# A heading may start a second table, so it is a doubt if individuals follow it.
Note = Literal["note", "heading"]


def guess_note(
    filled: int, words: Mapping[str, str], *, width: int, is_on_top: bool, has_group: bool
) -> Note | None:
    """filled counts the row's cells, and words are those of them that stand in numeric columns."""
    if words and all(word.casefold() == name.casefold() for name, word in words.items()):
        return "note"
    if filled == 1 and width > 2:
        return "note"
    if not words or has_group or all(map(BELOW_DETECTION.fullmatch, words.values())):
        return None
    # Units stand above the first numbers. Names do not start with a digit, as "12%" and "3 ± 1" do.
    are_names = len(words) > 1 and not all(word[0].isdecimal() for word in words.values())
    return "heading" if are_names and not is_on_top else "note"
