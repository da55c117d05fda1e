"""The names and words that figures share."""

from collections.abc import Mapping, Sequence

from ...document.inline import Text, joined, text
from ..context import Context
from ..names import VariableName
from ..phrases import introduced

_MOST_WITH_NOUN, _MOST_LISTED = 7, 30


def figure_name(kind: str, axes: Sequence[int]) -> str:
    return "-".join([kind, *(str(axis + 1) for axis in axes)])


def group_names(context: Context) -> list[Text]:
    """Bare codes such as 1 and 2 get their noun, unless they are many or the style gives them a prefix."""
    names = context.names
    if (
        names.group_style != "coded"
        or context.options.style == "paper"
        or len(names.groups) > _MOST_WITH_NOUN
    ):
        return names.groups
    return [text(context.say("head.group"), " ", name) for name in names.groups]


def axis_words(context: Context, axes: Sequence[int]) -> dict[str, str]:
    first, last = (context.names.axis(min(axis, context.t - 1)) for axis in (axes[0], axes[-1]))
    return {"axis": first, "first": first, "second": last}


def part_note(context: Context, key: str, count: int, total: int) -> Text:
    return context.say(f"caption.{key}", count=count, total=total) if count < total else ()


def sentences(*texts: Text) -> Text:
    return joined(" ", texts)


def notes_by_kind(context: Context, table: str, kinds: Mapping[VariableName, str | None]) -> list[Text]:
    """For each kind of transform or scale, a sentence that says which of these variables have it."""
    say, notes = context.say, []
    for kind in dict.fromkeys(filter(None, kinds.values())):
        having = [name for name, own in kinds.items() if own == kind]
        others = [name.spoken for name, own in kinds.items() if own != kind]
        if not others:
            which = say("figure.all_variables")
        elif len(others) < len(having):
            which = say("figure.all_except", names=say.join(others, _MOST_LISTED))
        else:
            which = introduced(context, having, lambda names: say.join(names, _MOST_LISTED))
        notes.append(say(f"{table}.{kind}", which=which))
    return notes
