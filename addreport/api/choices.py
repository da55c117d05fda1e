"""What a run decided for itself, as options that would make it decide the same again."""

from typing import Any

from ..analysis.analysis import Analysis
from ..options import DataOptions
from ..tidy import TidyTable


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
    dataset = analysis.dataset
    return column_choices(dataset.table, dataset.plan.reading) | analysis.design.options
