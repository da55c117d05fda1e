"""The ways in which the individuals are projected: as fitted, as held out, and on principal components."""

from typing import Literal

import numpy as np
from msgspec import Struct

from ...analysis.description.individuals import Individuals
from ...common.arrays import Floats
from ...document.inline import Text
from ...document.numbers import PERCENT, Number
from ..context import Context
from .labels import chooses_individuals


class View(Struct, frozen=True):
    kind: Literal["plane", "cross-validated", "pca-plane"]
    individuals: Individuals
    # For each axis: its title, what the coordinates are multiplied by, and their deviation then.
    titles: list[Text]
    scale: Floats
    spread: Floats
    # Of each group, on that scale.
    centres: Floats
    covariances: Floats
    has_new_samples: bool


def axis_titles(context: Context) -> list[Text]:
    """Each with its share of the eigenvalues on the scale in force, if that says anything."""
    heads = [context.names.axis_head(k) for k in range(context.t)]
    return (
        heads
        if context.t == 1 or context.is_shrunk
        else _with_shares(context, heads, context.geometry.shares)
    )


def _with_shares(context: Context, heads: list[Text], shares: Floats) -> list[Text]:
    pairs = zip(heads, shares, strict=False)
    return [context.say("format.valued", name=name, value=Number(share, PERCENT)) for name, share in pairs]


def main_view(context: Context) -> View:
    """Shrunken axes part even noise, so there the held-out places stand for the fitted ones."""
    if context.is_shrunk:
        return held_out_view(context)
    geometry = context.geometry
    shown = geometry.individuals if chooses_individuals(context.options) else geometry.sample
    spreads = (geometry.barycentre_coordinates, geometry.group_covariances)
    return View("plane", shown, axis_titles(context), geometry.scale, geometry.scale, *spreads, True)


def held_out_view(context: Context) -> View:
    assert context.analysis.cross_validation
    shown, scale = context.analysis.cross_validation.individuals, context.geometry.scale
    moments = shown.moments.mapped(lambda coordinates: coordinates * scale)
    spreads = (moments.means, moments.unbiased_covariances())
    return View("cross-validated", shown, axis_titles(context), scale, scale, *spreads, context.is_shrunk)


def principal_view(context: Context) -> View:
    principal = context.analysis.principal
    assert principal
    count, moments = len(principal.vectors.T), principal.individuals.moments
    titles = _with_shares(context, [context.names.component(k) for k in range(count)], principal.shares)
    scales = (np.ones(count), np.sqrt(principal.eigenvalues[:count]))
    spreads = (moments.means, moments.unbiased_covariances())
    return View("pca-plane", principal.individuals, titles, *scales, *spreads, False)
