"""Box plots of the variables by group."""

import math

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, largest
from ...document.figure import Boxes, Panel
from ...document.numbers import power_of_ten
from ..context import Context
from .variable_choice import VariableChoice
from .wording import group_names, notes_by_kind, part_note

# A page holds this many rows of boxes, if the title and the scale of each variable count as so many more.
_BOX_ROWS, _ROWS_AROUND = 100, 3.5
# Narrower boxes make room for the variables that the prose names, up to so many rows.
_NARROW_BOX_ROWS = 450
# Of more variables than fit, or than the first number, the second number fills a grid at most widths.
_ALL_BOXES, _SOME_BOXES = 16, 12
# Other orders of magnitude have ticks too long for a small plot.
_PLAIN_POWERS = range(-3, 5)
# The scale that each logarithmic transform gives a box, and what that scale adds to the values.
_SCALES = {"log": "log", "log10": "log", "clr": "log", "log1p": "log1p"}
_LOG_OFFSETS = {"log": 0.0, "log1p": 1.0}


def boxes(context: Context) -> list[Panel]:
    """A panel for each variable that is not binary or a category. The first has their caption."""
    analysis, choice = context.analysis, VariableChoice(context)
    is_binary = analysis.description.is_binary
    rows, merits = choice.rows[~is_binary[choice.rows]], analysis.inference.tests.univariate.statistic
    choice.asked = [j for j in choice.asked if not is_binary[j]]
    if not len(rows):
        return []
    height = len(context.dataset.groups) + _ROWS_AROUND
    most = min(_ALL_BOXES, max(1, int(_BOX_ROWS / height)))
    if not context.options.show_variables:
        del choice.asked[int(_NARROW_BOX_ROWS / height) :]
    if len(rows) > most:
        count = min(most, _SOME_BOXES)
        is_whole = len(rows) == len(merits)
        best = context.best_variables(merits, count) if is_whole else rows[largest(merits[rows], count)]
        rows = np.sort(choice.with_asked(best, count))
    subset = choice.subset_note(rows, "best_variables", largest(merits, len(rows)))
    if len(rows) == (~is_binary).sum() < len(merits):
        subset = context.say("caption.no_box")
    scales = [_SCALES.get(choice.variables[j].transform or "") for j in rows]
    offsets = [_LOG_OFFSETS[scale] if scale else None for scale in scales]
    found = analysis.description.boxes(rows, np.array(offsets, dtype=float))
    summaries = np.stack([found.low, found.q1, found.median, found.q3, found.high], axis=-1)
    panels = [
        Panel(_box(context, j, summaries[:, k], [some[k] for some in found.beyond], offsets[k]))
        for k, j in enumerate(rows.tolist())
    ]
    names = [choice.names[j] for j in rows]
    notes = notes_by_kind(context, "box_scale", dict(zip(names, scales, strict=True)))
    notes += [subset, part_note(context, "box_sample", found.rows, context.dataset.row_count)]
    return [replace(panels[0], caption=context.say("caption.boxes"), notes=notes), *panels[1:]]


def _box(
    context: Context, variable: int, summaries: Floats, beyond: list[Floats], log_offset: float | None
) -> Boxes:
    power = math.floor(math.log10(np.nanmax(np.abs(np.append(summaries, np.concatenate(beyond)))) or 1))
    # A logarithmic scale writes its own powers of ten.
    power = 0 if power in _PLAIN_POWERS or log_offset is not None else power
    return Boxes(
        title=context.names.measured[variable].with_unit,
        groups=group_names(context),
        summaries=summaries / 10.0**power,
        beyond=[values / 10.0**power for values in beyond],
        multiplier=(power_of_ten(power),) if power else (),
        log_offset=log_offset,
    )
