"""Every figure, by name."""

import math
from collections.abc import Mapping, Sequence

from ...common.text import match_name
from ...document.figure import Illustration, Look, Panel, Scree
from ...document.inline import plain
from ...errors import InputError, suggestion
from ...figures.scatter import FEW, PANEL_LABELS
from ...options.report import parts
from ..context import Context
from .boxes import boxes
from .curves import correlations_along, loadings_along, means_along, roc
from .individuals import IndividualPanels
from .variables import VariablePanels
from .views import held_out_view, main_view, principal_view
from .wording import figure_name

# More would be too small to read on one page.
_MOST_PANELS = 6


def needs_full_plane(context: Context) -> bool:
    """Whether the first plane has more labels than its panel in the overview holds."""
    analysis, options = context.analysis, context.options
    labels_all = analysis.dataset.has_labels and not (options.label or options.show_individuals)
    return bool(context.planes) and labels_all and PANEL_LABELS < analysis.dataset.row_count <= FEW


def all_figures(context: Context) -> dict[str, Illustration]:
    figures = _built_in(context)
    figures |= {name: _declared(name, listed, figures) for name, listed in context.options.panels.items()}
    look, say = _look(context), context.say
    illustrations = {}
    for name, panels in figures.items():
        openings = (plain(panel.caption, say.notation).split(". ")[0].rstrip(".") for panel in panels)
        description = " ".join(f"{opening}." for opening in openings if opening)
        illustrations[name] = Illustration(name, panels, look, description)
    return illustrations


def _built_in(context: Context) -> dict[str, list[Panel]]:
    individuals = IndividualPanels(context, main_view(context))
    variables, first, scale = VariablePanels(context, individuals), context.views[0], context.names.scale
    figures: dict[str, list[Panel]] = {}
    held_out: list[Panel] = []
    if context.analysis.cross_validation:
        validated = individuals if context.is_shrunk else IndividualPanels(context, held_out_view(context))
        held_out = [validated.plane(first) if context.planes else validated.strips()]
    # Where noise would separate as well, the key figure shows what is left of that in cross-validation.
    beside = held_out if context.analysis.inference.overfits and not context.is_shrunk else []
    for axes in context.views:
        places = individuals.plane(axes) if context.planes else individuals.strips()
        meaning = variables.circle(axes) if context.planes else variables.bars()
        along = correlations_along(context, axes) if scale else None
        overview = [places, *(beside if axes == first else []), along or meaning]
        names = ("overview", "plane", "circle") if context.planes else ("overview", "axis", "bars")
        for kind, panels in zip(names, (overview, [places], [meaning]), strict=True):
            figures[figure_name(kind, axes)] = panels
    if scale:
        figures["spectra"] = [means_along(context)]
    # These show where the fitted rows lie, which on shrunken axes says nothing.
    if not context.is_shrunk:
        figures["scree"] = [_scree(context)]
    if context.planes and not context.is_shrunk:
        means, biplot = variables.mean_variables(first), variables.biplot(first)
        kinds = {"arrows": [means, biplot], "mean-variables": [means], "biplot": [biplot]}
        figures |= {figure_name(kind, first): panels for kind, panels in kinds.items()}
        figures[figure_name("regions", first)] = [individuals.regions(first)]
    figures |= {"boxes": boxes(context), figure_name("cross-validated", first): held_out}
    figures |= {"roc": roc(context) if context.options.roc else [], **_principal(context)}
    return {name: panels for name, panels in figures.items() if panels}


def _principal(context: Context) -> dict[str, list[Panel]]:
    if not context.analysis.principal:
        return {}
    individuals = IndividualPanels(context, principal_view(context))
    plane, circle = individuals.plane((0, 1)), VariablePanels(context, individuals).principal_circle()
    loadings = loadings_along(context) if context.names.scale else circle
    return {"pca": [plane, loadings], "pca-plane": [plane], "pca-circle": [circle]}


def _scree(context: Context) -> Panel:
    """On the scale in force, so that the bars are in the proportions that the text gives."""
    say, analysis, chance = context.say, context.analysis, context.analysis.inference.chance
    is_within = analysis.geometry.scaling == "within"
    references = []
    if chance and is_within:
        # A percentile of λ carries over to μ = λ/(1 − λ), but its mean does not.
        references = [(say("figure.chance_upper"), chance.upper / (1 - chance.upper).clip(min=1e-12))]
    elif chance:
        references = [(say("figure.chance_mean"), chance.mean), (say("figure.chance_upper"), chance.upper)]
    plot = Scree(
        titles=(say("figure.axis"), say("figure.eigenvalue", symbol="μ" if is_within else "λ")),
        axes=[context.names.axis(k) for k in range(context.t)],
        eigenvalues=analysis.geometry.within_eigenvalues if is_within else analysis.geometry.eigenvalues,
        references=references,
        ceiling=math.inf if is_within else 1,
    )
    return Panel(plot, say("caption.scree_chance" if chance else "caption.scree"))


def _declared(
    name: str, listed: str | tuple[str, ...], figures: Mapping[str, Sequence[Panel]]
) -> list[Panel]:
    # The name becomes that of a file and of a label.
    if not (name.isascii() and name.replace("-", "").isalnum()):
        raise InputError(f'--panels: "{name}" cannot name a figure. Use letters, digits and hyphens.')
    if name.casefold() in figures:
        raise InputError(f'--panels: there is already a figure "{name}". Give yours another name.')
    for part in parts(listed):
        if part not in figures:
            raise InputError(f'--panels: there is no figure "{part}". {suggestion(part, figures)}')
    panels = [panel for part in parts(listed) for panel in figures[part]]
    if not 0 < sum(bool(panel.caption) for panel in panels) <= _MOST_PANELS:
        raise InputError(f'--panels: give "{name}" from one to {_MOST_PANELS} panels.')
    return panels


def _look(context: Context) -> Look:
    options, groups = context.options, context.dataset.groups
    colours = {
        match_name(name, groups, "--colours", "group"): colour.lstrip("#").upper()
        for name, colour in options.colours.items()
    }
    return Look(
        options.style,
        options.font,
        tuple(map(colours.get, groups)),
        context.say.notation,
        context.names.levels,
    )
