"""Sentences that say what was left out or reinterpreted, for the terminal and the appendix."""

from collections.abc import Callable

from ..document.inline import Text, text
from ..prepare.dataset import Omission
from .language import Language

_MOST_NAMED = 20


def notice(say: Language, omission: Omission, line_word: str, shown: Callable[[str], Text] = text) -> Text:
    """shown gives the display name of a column."""
    labels = omission.names or [""] * len(omission.lines)
    places = [
        f"{line}\u00a0[{label}]" if label else str(line)
        for line, label in zip(omission.lines, labels, strict=False)
    ]
    numbers = say.join(places, _MOST_NAMED, omission.count)
    return say(
        f"left_out.{omission.reason}",
        count=omission.count,
        names=say.join([shown(name) for name in omission.names], _MOST_NAMED),
        rows=say(f"place.{line_word}", count=omission.count, numbers=numbers),
        columns=say.join([shown(name) for name in omission.columns], _MOST_NAMED),
    )
