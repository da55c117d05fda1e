"""What was analysed, and how much was left out. The appendix says which rows and columns."""

import numpy as np

from ...document.model import Paragraph, Sentence
from ...document.numbers import Format, Number
from .. import phrases
from ..context import Context
from ..tables import descriptives
from ..tables.builder import Builder
from . import factor
from .draft import Draft

# TeX reads every key on every run, so past this many only the overall means have one.
_MOST_MEANS = 1500
# Groups look apart on a plane if this share of its variance lies between them.
_APART = 0.5


def build(context: Context) -> Draft:
    described = [
        _sizes(context),
        *factor.layout(context),
        *_coding(context),
        *_reduction(context),
        *_left_out(context),
    ]
    paragraphs = [Paragraph("data", described), Paragraph("pca", _principal(context))]
    # Along a scale, the curves say more than a table of a few of their points.
    shown, details = (["spectra"], ["descriptives"]) if context.names.scale else (["descriptives"], [])
    details += ["selection", "pca-variance", "pca-loadings"]
    return Draft("data", paragraphs, [*shown, "pca", "boxes"], details, values=_means(context))


def _principal(context: Context) -> list[Sentence]:
    principal, say, live = context.analysis.principal, context.say, context.live
    if not principal:
        return []
    held = say.sentence("data.pca", "pca", "pca-variance", "pca-loadings", share=live["pca.plane"])
    if np.isnan(principal.p):
        return [held]
    key = "not_apart" if not principal.differ else "apart" if principal.between >= _APART else "overlapping"
    return [
        held,
        say.sentence(f"data.pca_{key}", share=live["pca.between"], p=phrases.p_value(context, "pca")),
    ]


def _sizes(context: Context) -> Sentence:
    say, live, sizes = context.say, context.live, context.dataset.group_sizes
    key = "equal_sizes" if min(sizes) == max(sizes) else "two_sizes" if len(sizes) == 2 else "unequal_sizes"
    if key == "unequal_sizes" and max(sizes) == min(sizes) + 1:
        key = "close_sizes"
    return say.sentence(
        f"data.{key}",
        "spectra",
        "descriptives",
        "means",
        *(["boxes"] if len(context.dataset.names) == 1 else []),
        n=live["n"],
        variables=say(
            "phrase.variable_count", count=live["candidates" if context.analysis.selection else "variables"]
        ),
        groups=live["groups"],
        smallest=live["smallest"],
        largest=live["largest"],
        first=live["size.GROUP", 0],
        second=live["size.GROUP", 1],
        first_group=phrases.groups(context, [0], "in"),
        second_group=phrases.groups(context, [1], "in"),
    )


def _coding(context: Context) -> list[Sentence]:
    names = [context.names.column(column).bare for column in context.dataset.qualitative]
    listed = phrases.some(context, names, "variables")
    return [context.say.sentence("data.qualitative", count=len(names), names=listed)] if names else []


def _reduction(context: Context) -> list[Sentence]:
    analysis, say, live = context.analysis, context.say, context.live
    sentences = []
    if analysis.selection:
        entered = [context.names.column(name).spoken for name in analysis.selection.entered]
        names = say.join(entered, len(entered))
        sentences.append(
            say.sentence(
                "data.selected", "selection", count=len(entered), candidates=live["candidates"], names=names
            )
        )
    if analysis.options.components:
        sentences.append(
            say.sentence("data.components", count=live["components"], share=live["components.variance"])
        )
    return sentences


def _left_out(context: Context) -> list[Sentence]:
    say, live, unit = context.say, context.live, context.row_kind
    counted = {"missing": unit, "ineligible": unit, "emptied": "groups", "redundant": "variables"}
    parts = [
        say(f"data.{key}", what=say(f"data.{kind}", count=live[key]), count=live[key])
        for key, kind in counted.items()
        if live.count(key)
    ]
    return [say.sentence("data.left_out", parts=say.join(parts))] if parts else []


def _means(context: Context) -> dict[str, Number]:
    """Live means and standard deviations, rounded as their table is."""
    analysis, described = context.analysis, context.analysis.description.descriptives
    rows = [("", described.overall_means, described.overall_deviations)]
    if len(analysis.dataset.groups) * len(context.table_variables) <= _MOST_MEANS:
        starts = (f"{name}." for name in context.live.names["GROUP"])
        rows += zip(starts, described.means, described.deviations, strict=True)
    values, names, build = {}, context.live.names["VARIABLE"], Builder(context)
    for j in context.table_variables.tolist():
        form = descriptives.measure_format(build, j)
        # A table can put a power of ten beside the unit, but a sentence cannot.
        form = Format("scientific", 2) if form.unit_power else form
        for start, means, deviations in rows:
            values[f"mean.{start}{names[j]}"] = Number(means[j], form)
            values[f"sd.{start}{names[j]}"] = Number(deviations[j], form)
    return values
