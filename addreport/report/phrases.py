"""Parts of sentences that several sections use."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from ..analysis.f_tests import LEVEL
from ..common.text import words_of
from ..document.inline import Text, Value, joined, plain, text
from .context import Context
from .findings import T, Tally
from .names import VariableName
from .scale import Band

GroupsForm = Literal["the", "from", "in", "to"]
_MOST_NAMED, _MOST_BANDS = 6, 3
# What a column is called that came without a name.
_NAMELESS = re.compile(r"(?i)\(\w+\)|V\d+|y|groups?|label|target")


def some(context: Context, items: Sequence[Text], kind: str, most: int = _MOST_NAMED) -> Text:
    """A list, cut short if it is long. kind is "groups" or "variables", for the agreement of "others"."""
    if len(items) <= most:
        return context.say.join(items, most)
    return context.say(f"phrase.other_{kind}", names=joined(", ", items[:most]))


def groups(context: Context, positions: Sequence[int], form: GroupsForm = "the") -> Text:
    """As in "groups A and B". Some languages fuse a preposition with the article, hence the forms."""
    # A list that is cut keeps the order given, so that it is cut at the least marked.
    ordered = sorted(positions) if len(positions) <= _MOST_NAMED else positions
    return named_groups(context, [context.names.spoken_groups[g] for g in ordered], form)


def named_groups(context: Context, names: Sequence[Text], form: GroupsForm) -> Text:
    # "And others" cannot stand before the noun.
    style = context.names.group_style if len(names) <= _MOST_NAMED else "coded"
    return context.say(f"groups_{style}.{form}", count=len(names), names=some(context, names, "groups"))


def which(context: Context, tally: Tally[T], most: int, name: Callable[[T], Text]) -> Text:
    """Ends a sentence that counts what differs with the shorter list, if that is short."""
    key, named = tally.shorter_list()
    if not 0 < len(named) <= most:
        return ()
    return context.say(f"phrase.{key}", count=len(named), names=context.say.join(list(map(name, named))))


def variables(context: Context, positions: Sequence[int]) -> Text:
    names = [context.variable(j) for j in positions[:_MOST_NAMED]]
    unnamed: list[Text] = [()] * len(positions[_MOST_NAMED:])
    return introduced(context, names, lambda forms: some(context, [*forms, *unnamed], "variables"))


def columns(context: Context, names: Sequence[str]) -> Text:
    shown = [context.names.column(name) for name in names]
    return introduced(context, shown, lambda forms: context.say.join(forms, len(forms)))


def introduced(context: Context, names: Sequence[VariableName], join: Callable[[list[Text]], Text]) -> Text:
    """A language in which a name needs an article says "the variables A and B", unless the author gave it."""
    if all(name.worded for name in names):
        return join([name.worded for name in names])
    return context.say("phrase.variables", count=len(names), names=join([name.bare for name in names]))


def bands(context: Context, axis: int) -> list[Band]:
    """The chief ones along a scale of variables, among those that differ by themselves."""
    assert context.names.scale
    correlations, differ = context.geometry.correlations[:, axis], context.claims.variable_tests.rejects
    scale = context.names.scale
    return sorted(
        scale.bands(correlations, differ)[:_MOST_BANDS], key=lambda band: scale.positions[band.peak]
    )


def share_aside(context: Context, axis: int, key: str, *, in_full: bool = False) -> Text:
    """An axis's share, set off from its sentence. A shrunken axis has none worth giving."""
    return () if context.is_shrunk else context.say(key, share=share(context, axis, in_full=in_full))


def individuals(context: Context, labels: Sequence[str]) -> Text:
    """Labels that are bare numbers would read as counts."""
    listed = context.say.join(context.labels(labels))
    if all(label.isdigit() for label in labels):
        return context.say("phrase.numbered", count=len(labels), numbers=listed)
    return listed


def aside(context: Context, *statistics: Text) -> Text:
    """Statistics that end a sentence."""
    listed = series(context, *statistics)
    return text(", ", listed) if context.convention.statistics_after_comma else text(" (", listed, ")")


def series(context: Context, *statistics: Text) -> Text:
    return joined(context.say.pattern("format.between_numbers"), statistics)


def p_value(context: Context, key: str) -> Text:
    return context.say("statistic.p", p=context.live[f"{key}.p.relation"])


def f_test(context: Context, key: str, *positions: int, is_corrected: bool = False) -> Text:
    """F with its degrees of freedom, if the test has one, and p."""
    live, say = context.live, context.say
    p = say("statistic.p", p=live[f"{key}.p.relation", *positions])
    if (f"{key}.f", *positions) not in live:
        return p
    parts = {part: live[f"{key}.{part}", *positions] for part in ("f", "df1", "df2")}
    return series(context, say("statistic.corrected_f" if is_corrected else "statistic.f", **parts), p)


def interval(context: Context, low: Value, high: Value) -> Text:
    key = "interval_in_brackets" if context.convention.bracketed_intervals else "interval"
    return context.say(f"statistic.{key}", low=low, high=high)


def share(context: Context, axis: int, *, cumulative: bool = False, in_full: bool = False) -> Text:
    """An axis's share of the separation, on the scale in force, which it names."""
    scaling = context.geometry.scaling
    alone, so_far = ("mu.share", "mu.cumulative") if scaling == "within" else ("inertia", "cumulative")
    value = context.live[f"{so_far if cumulative else alone}.AXIS", axis]
    if not context.convention.discusses_lambda:
        return context.say("phrase.share_explained", share=value)
    return context.say(f"phrase.share_{scaling}" + ("_in_full" if in_full else ""), share=value)


def corrections(context: Context) -> Text:
    """What the p of the verdict allows for, and Wilks' does not. Empty if they are one."""
    inference, claims = context.analysis.inference, context.claims
    is_unequal, is_weighted = not inference.spread.is_equal, inference.spread.reason == "weights"
    reasons = {
        "weights": is_weighted,
        "spread": is_unequal,
        "sphericity": inference.lacks_sphericity,
        "each": claims.stand_in is not None,
    }
    return context.say.join([context.say(f"verdict.for_{key}") for key, holds in reasons.items() if holds])


def verdict_statistics(context: Context) -> Text:
    """Wilks' test, and then the corrected p if that is the verdict."""
    say, live = context.say, context.live
    key = "test.wilks" if "test.wilks" in live else "wilks"
    corrected = [say("statistic.corrected_p", p=live["test.p.relation"])] if corrections(context) else []
    if key == "wilks" and context.convention.tests_each_axis:
        return axis_statistics(context, 0)
    return aside(context, say("statistic.wilks", wilks=live[key]), f_test(context, key), *corrected)


def axis_statistics(context: Context, axis: int) -> Text:
    """The test of the axes from this one on, with Bartlett's χ² where the classical tests apply."""
    say, live = context.say, context.live
    p = live["test.AXIS.p.relation", axis]
    if "test.wilks" in live or np.isnan(live.numbers("wilks.AXIS")[axis]):
        return aside(context, say("statistic.p", p=p))
    chi2 = "statistic.chi2" if context.analysis.design.cluster else "statistic.chi2_of_n"
    found = [
        say("statistic.wilks", wilks=live["wilks.AXIS", axis]),
        say(chi2, df=live["wilks.AXIS.df1", axis], n=live["n"], chi2=live["bartlett.AXIS.chi2", axis]),
        say("statistic.p", p=live["bartlett.AXIS.p.relation", axis]),
    ]
    # Where Bartlett's approximation and Rao's part over the level, the verdict is Rao's.
    if (
        corrections(context)
        or (live.numbers("bartlett.AXIS.p")[axis] < LEVEL) != context.claims.axis_tests.rejects[axis]
    ):
        found.append(say("statistic.corrected_p", p=p))
    return aside(context, *found)


def is_named_by(context: Context, column: str, kind: str) -> bool:
    """Whether the noun of the groups, the clusters or the blocks already says which column makes them."""
    name = plain(context.names.column(column).name, context.say.notation)
    return bool(set(words_of(name)) & set(words_of(context.say.plain(f"phrase.{kind}"))) - {"of", "de"})


def defined_by(context: Context) -> Text:
    """Names the grouping column, if it has a name worth giving."""
    column = context.dataset.group_column
    is_nameless = column not in context.dataset.table.columns or _NAMELESS.fullmatch(column)
    if is_nameless or is_named_by(context, column, "groups"):
        return ()
    return context.say("phrase.defined_by", name=columns(context, [column]))
