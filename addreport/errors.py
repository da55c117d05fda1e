"""Faults that a user can mend. Any other exception is a bug."""

import difflib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .common.questions import Question


class InputError(ValueError):
    """A fault in the data or the options. The command exits with status 2.

    questions has all that the run needs to be told, each with its answers. A plain fault has none.
    """

    def __init__(self, message: str, questions: Sequence["Question"] = ()) -> None:
        super().__init__(message)
        self.questions = tuple(questions)


class TexError(RuntimeError):
    """TeX is missing or failed. The command exits with status 1."""


def listing(names: Sequence[str], most: int = 12) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")


def suggestion(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the nearest known name. Failing that, it is the other one, or lists them."""
    by_key = {candidate.casefold(): candidate for candidate in known}
    key = name.casefold()
    # An abbreviation, such as --lang, may be nearer in spelling to a name that it was not meant for.
    begun = [candidate for candidate in by_key if candidate.startswith(key)]
    if near := difflib.get_close_matches(key, begun, n=1) or difflib.get_close_matches(key, by_key, n=1):
        return f'Did you mean "{by_key[near[0]]}"?'
    return otherwise or f"Choose from {listing(list(by_key.values()), 30)}."
