"""What each column of the prepared table holds, in the report's language."""

from collections.abc import Iterator

import polars as pl

from ...analysis.analysis import Analysis
from ...document.inline import plain
from ...options import ReportOptions
from ...prepare.variables import Variable
from ...report.language import Language
from ...report.names import DisplayNames
from ..exports import inert, leading_columns

_HEADS = ("column", "role", "name", "unit", "values", "steps")


def dictionary(analysis: Analysis, options: ReportOptions, columns: list[str]) -> bytes:
    """columns are those of the prepared table, whose first is the label."""
    say = Language(options.language)
    dataset, names = analysis.description.prepared.dataset, DisplayNames(analysis, options, say)
    variables = {variable.name: variable for variable in dataset.variables}
    _, group = leading_columns(dataset)
    roles: dict[str | None, str] = {
        columns[0]: "label",
        group: "group",
        dataset.plan.factor: "factor",
        dataset.table.weights: "weights",
        dataset.table.counts: "counts",
    }
    roles.update((column, option) for option, column in analysis.design.options.items())
    roles.update((name, "variable") for name in variables)
    values = {group: "; ".join(dataset.groups)}
    if analysis.factor:
        values[analysis.factor.column] = "; ".join(analysis.factor.levels)
    rows = []
    for column in columns:
        variable = variables.get(column)
        name = names.column(variable.column if variable else column)
        if variable and variable.category is not None:
            values[column] = say.plain("dictionary.indicator", category=variable.category)
        rows.append(
            (
                column,
                say.plain(f"dictionary.{roles[column]}"),
                plain(name.name, say.notation),
                plain(name.unit, say.notation) or None,
                values.get(column),
                "; ".join(_steps(variable, analysis, say)) or None if variable else None,
            )
        )
    heads = {say.plain(f"dictionary.{head}"): pl.String for head in _HEADS}
    return inert(pl.DataFrame(rows, heads, orient="row")).write_csv().encode()


def _steps(variable: Variable, analysis: Analysis, say: Language) -> Iterator[str]:
    dataset = analysis.description.prepared.dataset
    steps = dataset.steps
    for key, changed in (("below_limit", steps.below_limit), ("imputed", steps.imputed)):
        if changed and (count := changed.by_column.get(variable.column)):
            yield say.plain(f"dictionary.{key}", count=count)
    if variable.transform:
        yield variable.transformed("x")
    if steps.averaged:
        yield say.plain("dictionary.averaged", column=steps.averaged.column)
    if dataset.covariates:
        yield say.plain("dictionary.adjusted", columns=say.join(dataset.covariate_columns))
