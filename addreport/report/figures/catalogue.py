"""Every figure by name, and which of them the report prints."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...common.text import match_name
from ...document.figure import Counted, Illustration, Look, Panel, Scree, Shortfall
from ...document.inline import plain
from ...errors import InputError, suggestion
from ...options.report import parts
from ..context import Context
from .individuals import IndividualPanels
from .variables import VariablePanels, measured_variables
from .wording import figure_name

# More would be too small to read on one page.
_MOST_PANELS = 6
_SHORTFALLS: tuple[Shortfall, ...] = ("individuals", "variables", "groups", "beyond")


@dataclass(frozen=True)
class PrintedFigures:
    """Names, or None for a figure that does not apply."""

    overview: str
    # The overviews of the other planes.
    further: tuple[str, ...]
    scree: str | None
    arrows: str | None
    boxes: str | None
    regions: str | None
    cross_validated: str | None
    # The user's own figures of panels.
    declared: tuple[str, ...]


def printed_figures(context: Context) -> PrintedFigures:
    first, *others = context.views
    is_plane = len(first) == 2
    return PrintedFigures(
        overview=figure_name("overview", first),
        further=tuple(figure_name("overview", axes) for axes in others),
        scree="scree" if context.t > 1 else None,
        arrows=figure_name("arrows", first) if is_plane else None,
        boxes="boxes" if measured_variables(context) else None,
        regions=figure_name("regions", first)
        if is_plane and hasattr(context.analysis, "plane_rule")
        else None,
        cross_validated=figure_name("cross-validated", first) if context.analysis.cross_validation else None,
        declared=tuple(context.options.panels),
    )


def all_figures(context: Context) -> dict[str, Illustration]:
    figures = _built_in(context)
    figures |= {name: _declared(name, listed, figures) for name, listed in context.options.panels.items()}
    look, say = _look(context), context.say
    shortfalls = {kind: _counted(context, f"caption.short_of_{kind}") for kind in _SHORTFALLS}
    illustrations = {}
    for name, panels in figures.items():
        openings = (plain(panel.caption, say.notation).split(". ")[0].rstrip(".") for panel in panels)
        description = " ".join(f"{opening}." for opening in openings if opening)
        illustrations[name] = Illustration(name, panels, look, shortfalls, description)
    return illustrations


def _built_in(context: Context) -> dict[str, list[Panel]]:
    printed, individuals = printed_figures(context), IndividualPanels(context)
    variables, first = VariablePanels(context, individuals), context.views[0]
    figures = {}
    if not context.planes:
        strips, bars = individuals.strips(), variables.bars()
        figures |= {printed.overview: [strips, bars], "axis-1": [strips], "bars-1": [bars]}
    for axes in context.planes:
        plane, circle = individuals.plane(axes), variables.circle(axes)
        kinds = {"overview": [plane, circle], "plane": [plane], "circle": [circle]}
        figures |= {figure_name(kind, axes): panels for kind, panels in kinds.items()}
    figures["scree"] = [_scree(context)]
    if printed.arrows:
        means, biplot = variables.mean_variables(first), variables.biplot(first)
        kinds = {"arrows": [means, biplot], "mean-variables": [means], "biplot": [biplot]}
        figures |= {figure_name(kind, first): panels for kind, panels in kinds.items()}
    if printed.boxes:
        figures[printed.boxes] = variables.boxes()
    if printed.regions:
        figures[printed.regions] = [individuals.regions(first)]
    if printed.cross_validated:
        validated = IndividualPanels(context, context.analysis.cross_validation)
        figures[printed.cross_validated] = [validated.plane(first) if context.planes else validated.strips()]
    return figures


def _scree(context: Context) -> Panel:
    say, chance = context.say, context.analysis.chance
    references = []
    if chance:
        references = [(say("figure.chance_mean"), chance.mean), (say("figure.chance_upper"), chance.upper)]
    plot = Scree(
        titles=(say("figure.axis"), say("figure.eigenvalue")),
        axes=[context.names.axis(k) for k in range(context.t)],
        eigenvalues=context.analysis.eigenvalues,
        references=references,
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
    options, groups = context.options, context.analysis.groups
    colours = {
        match_name(name, groups, "--colours", "group"): colour.lstrip("#").upper()
        for name, colour in options.colours.items()
    }
    return Look(options.style, options.font, tuple(map(colours.get, groups)), context.say.notation)


def _counted(context: Context, key: str) -> Counted:
    """Counts below ten are spelt out."""
    return Counted(tuple(context.say(key, count=count) for count in range(1, 10)), context.say(key, count=10))
