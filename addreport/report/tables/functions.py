"""Functions that a reader applies by hand to raw measurements."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace

from ...analysis.description.coefficients import Classification
from ...common.arrays import Floats
from ...document.inline import Text
from ...document.numbers import Format
from ...document.table import Table
from ..measures import as_printed, for_coefficients
from .builder import Builder

# Decimals that may be added, so that the printed functions allocate as the exact ones do.
_MOST_ADDED = 6
# More groups would take pages.
_MOST_GROUPS = 24


def tables(build: Builder) -> Iterator[Table]:
    if functions := build.context.geometry.classification:
        yield _classification(build, functions)


def coefficient_formats(build: Builder, sizes: Floats, of: Literal["values", "covariates"]) -> list[Format]:
    """Given the largest coefficient of each variable, or of each covariate."""
    typical = np.abs(getattr(build.analysis.description.measurements, of)).max(1)
    digits = build.context.options.digits
    return [for_coefficients(size, digits, value) for size, value in zip(sizes, typical, strict=True)]


def rows_after_variables(build: Builder) -> list[tuple[str, Text]]:
    covariates = zip(build.context.dataset.covariates, build.names.covariates, strict=True)
    named = [(covariate.name, shown.with_unit) for covariate, shown in covariates]
    return [*named, ("constant", build.head("constant"))]


def function_notes(build: Builder) -> list[Text]:
    dataset = build.context.dataset
    if len(build.context.table_variables) < len(dataset.names):
        return [build.say("note.incomplete_function")]
    return [build.say("note.covariates")] if dataset.covariates else []


def _classification(build: Builder, functions: Classification) -> Table:
    context, p = build.context, len(functions.coefficients)
    matrix = np.vstack([functions.coefficients, functions.covariates, functions.constants])
    sizes = np.abs(matrix).max(1)
    formats = [
        *coefficient_formats(build, sizes[:p], "values"),
        *coefficient_formats(build, sizes[p:-1], "covariates"),
        for_coefficients(sizes[-1], context.options.digits),
    ]
    shown, groups = context.table_variables.tolist(), context.dataset.groups[:_MOST_GROUPS]
    if len(shown) == p:
        formats = _precise_enough(build, matrix, formats)
    rows = [*shown, *range(p, len(matrix))]
    columns = [
        build.numbers(
            f"coefficient.{name}", matrix[rows, g], [formats[row] for row in rows], build.group_head(g)
        )
        for g, name in enumerate(groups)
    ]
    return build.table(
        "classification",
        [build.named("variable", [*build.variable_rows(shown), *rows_after_variables(build)])],
        columns,
        build.say("note.classification", priors=context.priors_phrase()),
        build.variables_note(len(shown)),
        *function_notes(build),
        build.part_note("some_groups", len(groups), len(context.dataset.groups)),
        rules=(len(shown),),
    )


def _precise_enough(build: Builder, matrix: Floats, formats: Sequence[Format]) -> list[Format]:
    """With the fewest further decimals at which every individual goes where the exact functions send it."""
    rows = build.analysis.description.measurements
    measured = np.vstack([rows.values, rows.covariates, np.ones(len(rows))]).T
    exact = (measured @ matrix).argmax(1)
    for added in range(_MOST_ADDED + 1):
        finer = [replace(form, decimals=form.decimals + added) for form in formats]
        printed = [
            [as_printed(value, form) for value in row] for row, form in zip(matrix, finer, strict=True)
        ]
        if ((measured @ printed).argmax(1) == exact).all():
            break
    return finer
