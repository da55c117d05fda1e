"""Sentences that say what was left out or reinterpreted, for the terminal and the appendix."""

from collections.abc import Callable

from ..document.inline import Text, text
from ..tidy import Decision
from .language import Language

_MOST_NAMED = 20


def notice(say: Language, decision: Decision, line_word: str, shown: Callable[[str], Text] = text) -> Text:
    """shown gives the display name of a column."""
    labels = decision.names or [""] * len(decision.lines)
    places = [
        f"{line}\u00a0[{label}]" if label else str(line)
        for line, label in zip(decision.lines, labels, strict=False)
    ]
    numbers = say.join(places, _MOST_NAMED, decision.count)
    return say(
        f"left_out.{decision.reason}",
        count=decision.count,
        names=say.join([shown(name) for name in decision.names], _MOST_NAMED),
        rows=say(f"place.{line_word}", count=decision.count, numbers=numbers),
        columns=say.join([shown(name) for name in decision.columns], _MOST_NAMED),
    )
