"""What a reader learns by pointing at a mark: who it is, its group and its allocation."""

from ...analysis.description.individuals import Individuals
from ...common.arrays import Ints
from ...document.figure import Identity
from ...document.inline import Text, text
from ...prepare.rows import clean_labels
from ..context import Context
from .wording import sentences

# The names of more would outweigh the rest of a page.
MOST_IDENTIFIED = 10_000


def of_individuals(context: Context, shown: Individuals) -> list[Identity]:
    """Each with the group that it went to while it was held out, as the confusion table counts it."""
    groups = _for_each_group(context, "figure.member")
    details = [groups[group] for group in shown.groups]
    if (allocation := context.analysis.validation.allocation) is not None:
        held_out = _for_each_group(context, "figure.held_out")
        allocated = (held_out[group] for group in allocation[shown.places])
        details = list(map(sentences, details, allocated))
    return list(map(Identity, _names(context, shown.labels()), details))


def of_new_samples(context: Context, rows: Ints) -> list[Identity]:
    new = context.analysis.supplementary
    groups, allocated = (_for_each_group(context, key) for key in ("figure.member", "figure.allocated"))
    details = [
        sentences(
            groups[known] if known >= 0 else (), allocated[group], context.say("figure.far") if far else ()
        )
        for known, group, far in zip(new.known[rows], new.allocation[rows], new.far[rows], strict=True)
    ]
    return list(map(Identity, _names(context, clean_labels(new.names.gather(rows))), details))


def _for_each_group(context: Context, key: str) -> list[Text]:
    return [context.say(key, name=name) for name in context.names.groups]


def _names(context: Context, labels: tuple[str, ...]) -> list[Text]:
    """A bare number gets its noun."""
    noun = context.say("head.individual")
    return [text(noun, " ", label) if label.isdigit() else (label,) for label in labels]
