"""Sentences that say what was left out or reinterpreted, for the terminal and the appendix."""

from collections.abc import Callable

from ..analysis.analysis import Analysis
from ..document.inline import Text, text
from ..read.numbering import Numbering
from ..tidy import Decision
from .language import Language

# results.json has every name.
_MOST_NAMED = 50
_NAME_NO_COLUMNS = ("ungrouped", "stacked", "unmatched", "unjoined")


def decisions_to_tell(analysis: Analysis) -> list[Decision]:
    """All but that a column only numbers the rows, if it then turned out to mark clusters or blocks."""
    used = {units.column for units in (analysis.design.cluster, analysis.design.block) if units}
    decisions = analysis.dataset.decisions
    return [each for each in decisions if each.reason != "counter" or not used.issuperset(each.names)]


def notice(
    say: Language, decision: Decision, numbering: Numbering, shown: Callable[[str], Text] = text
) -> Text:
    """shown gives the display name of a column."""
    labels = decision.names or [""] * len(decision.lines)
    places = [
        f"{line}\u00a0[{label}]" if label else str(line)
        for line, label in zip(numbering.of(decision.lines).tolist(), labels, strict=False)
    ]
    names_columns = decision.subject != "groups" and decision.reason not in _NAME_NO_COLUMNS
    return say(
        f"left_out.{decision.reason}",
        count=decision.count,
        names=say.join(
            list(map(shown if names_columns else text, decision.names)), _MOST_NAMED, decision.count
        ),
        rows=say(
            f"place.{numbering.word}",
            count=decision.count,
            numbers=say.join(places, len(places), decision.count),
        ),
        columns=say.join(list(map(shown, decision.columns)), _MOST_NAMED),
    )
