"""What a run decided for itself, as options that would make it decide the same again."""

from typing import Any

from ..analysis.analysis import Analysis
from ..options import DataOptions
from ..tidy import TidyTable, find_totals


def column_choices(table: TidyTable, reading: DataOptions) -> dict[str, Any]:
    assert table.groups
    # Groups that come from several columns, or from the labels, were asked for and not guessed.
    group = table.groups.column if table.groups.column in table.columns else reading.group
    choices = {
        "group": None if reading.group_from_label else group,
        "id": table.label if table.label in table.columns else None,
        "variables": list(table.variables),
    }
    return {name: value for name, value in choices.items() if value}


def resolved_choices(analysis: Analysis) -> dict[str, Any]:
    """With these among its options, an analysis takes no notice of a column that is added to the file.

    The variables are all the candidates, so that selection and the check for degenerate ones are repeated.
    """
    table, reading = analysis.dataset.table, analysis.dataset.plan.reading
    choices = column_choices(table, reading) | analysis.design.options
    # To name a total would have it analysed, now or under a transform that is added later.
    totals = set(_left_out_totals(analysis))
    choices["variables"] = [name for name in table.variables if name not in totals]
    if len(table.sheets) > 1:
        choices["sheet"] = [sheet for sheet, is_read in table.sheets.items() if is_read]
    return choices


def _left_out_totals(analysis: Analysis) -> list[str]:
    dataset = analysis.dataset
    dependent = {name for left in dataset.omissions if left.reason == "dependent" for name in left.names}
    totals = find_totals(dataset.table, dataset.plan.reading, transform="log")
    return [name for decision in totals for name in decision.names if name in dependent]
