"""Panels of curves: along a scale of variables, and of the rule's errors."""

import numpy as np

from ...common.arrays import Floats
from ...document.figure import Curve, Curves, Panel
from ...document.inline import Text
from ..context import Context
from .wording import axis_words, group_names, part_note

# More curves than this would hide each other, and overfill TeX's memory.
_MOST_CURVES = 20


def _along(context: Context, title: Text, curves: list[tuple[Text, int | None, Floats]]) -> Curves:
    scale = context.names.scale
    assert scale
    return Curves(
        titles=(context.names.scale_title, title),
        curves=[
            Curve(
                name, group, [np.column_stack([scale.positions[own], values[own]]) for own in scale.stretches]
            )
            for name, group, values in curves
        ],
        is_reversed=scale.descends,
        is_signed=curves[0][1] is None,
    )


def _some_groups(context: Context) -> Text:
    return part_note(context, "some_groups", _MOST_CURVES, len(context.dataset.groups))


def means_along(context: Context) -> Panel:
    means, names = context.analysis.description.descriptives.means, group_names(context)[:_MOST_CURVES]
    plot = _along(context, context.say("figure.mean"), [(name, g, means[g]) for g, name in enumerate(names)])
    return Panel(plot, context.say("caption.means_along"), [_some_groups(context)])


def correlations_along(context: Context, axes: tuple[int, ...]) -> Panel:
    say, correlations = context.say, context.geometry.correlations
    plot = _along(
        context, say("figure.r"), [(context.names.axis_head(k), None, correlations[:, k]) for k in axes]
    )
    return Panel(
        plot, say("caption.circle" if len(axes) > 1 else "caption.bars", **axis_words(context, axes))
    )


def loadings_along(context: Context) -> Panel:
    principal, say = context.analysis.principal, context.say
    assert principal
    curves: list[tuple[Text, int | None, Floats]] = [
        (context.names.component(k), None, principal.correlations[:, k]) for k in (0, 1)
    ]
    return Panel(_along(context, say("figure.r"), curves), say("caption.pca_circle"))


def roc(context: Context) -> list[Panel]:
    if not (rates := context.analysis.rates):
        return []
    say, names = context.say, group_names(context)
    # Of two groups, each curve mirrors the other.
    shown = range(1 if len(names) == 2 else min(len(names), _MOST_CURVES))
    curves = [Curve(names[g], g, [rates.curves[g]]) for g in shown]
    plot = Curves(titles=(say("figure.false_alarms"), say("head.sensitivity")), curves=curves, is_square=True)
    return [Panel(plot, say("caption.roc", count=len(shown)), [_some_groups(context)])]
