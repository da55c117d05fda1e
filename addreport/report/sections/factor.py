"""What a second factor does, by itself and to the differences between the groups."""

import numpy as np

from ...analysis.f_tests import LEVEL
from ...document.inline import Text
from ...document.model import Sentence
from .. import phrases
from ..context import Context

_FACTOR, _INTERACTION = 1, 2


def _statistics(context: Context, term: int) -> Text:
    say, live = context.say, context.live
    found = [
        say("statistic.wilks", wilks=live["term.TERM.wilks", term]),
        phrases.f_test(context, "term.TERM.wilks", term),
    ]
    if phrases.corrections(context):
        found.append(say("statistic.corrected_p", p=live["term.TERM.p.relation", term]))
    return phrases.aside(context, *found)


def interaction(context: Context) -> list[Sentence]:
    """If it is real, which then comes before anything that is said of the groups."""
    terms, say, name = context.analysis.inference.terms, context.say, context.names.factor.bare
    if not terms or not context.claims.interaction:
        return []
    depends = say.sentence(
        "factor.interaction", "terms", name=name, statistics=_statistics(context, _INTERACTION)
    )
    levels = context.names.spoken_levels
    differ, same = (
        say.join([levels[k] for k in np.flatnonzero(some)])
        for some in (terms.differ_within, ~terms.differ_within & ~np.isnan(terms.level_p))
    )
    key = (
        "within_all"
        if terms.differ_within.all()
        else "within_none"
        if not differ
        else "within_some"
        if same
        else "within"
    )
    return [depends, say.sentence(f"factor.{key}", name=name, differ=differ, same=same)]


def main_effect(context: Context) -> list[Sentence]:
    terms, say, name = context.analysis.inference.terms, context.say, context.names.factor.bare
    if not terms:
        return []
    sentences = []
    if not np.isnan(terms.p[_FACTOR]):
        key, statistics = "effect" if context.claims.factor else "no_effect", _statistics(context, _FACTOR)
        sentences.append(
            say.sentence(f"factor.{key}", "terms", "variable-terms", name=name, statistics=statistics)
        )
    if np.isnan(terms.p[_INTERACTION]):
        sentences.append(say.sentence("factor.untested", "terms"))
    elif not context.claims.interaction:
        sentences.append(say.sentence("factor.no_interaction", statistics=_statistics(context, _INTERACTION)))
    return sentences


def given(context: Context) -> Text:
    """What a claim about the groups is then a claim of."""
    key = "factor.averaged" if context.claims.interaction else "factor.given"
    return context.say(key, name=context.names.factor.bare) if context.analysis.factor else ()


def interacting(context: Context) -> list[Sentence]:
    """The variables on which a real interaction shows, though their main effects may be nil."""
    terms = context.analysis.inference.terms
    if not terms or not context.claims.interaction:
        return []
    if not (found := np.flatnonzero(terms.variable_p[_INTERACTION] < LEVEL).tolist()):
        return []
    name, names = context.names.factor.bare, phrases.variables(context, found)
    return [context.say.sentence("factor.in_variables", "variable-terms", name=name, names=names)]


def layout(context: Context) -> list[Sentence]:
    factor, say, names = context.analysis.factor, context.say, context.names
    if not factor:
        return []
    crossed = say.sentence("factor.crossed", name=names.factor.bare, levels=say.join(names.spoken_levels))
    empty = [
        say("factor.cell", group=names.groups[g], level=names.levels[k])
        for g, k in np.argwhere(factor.sizes == 0).tolist()
    ]
    return (
        [crossed, say.sentence("factor.empty", count=len(empty), cells=say.join(empty))]
        if empty
        else [crossed]
    )
