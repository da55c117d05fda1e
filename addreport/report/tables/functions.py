"""Functions that a reader applies by hand to raw measurements."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace

from ...analysis.description.coefficients import Classification
from ...common.arrays import Floats, Ints, Mask
from ...document.inline import Text
from ...document.numbers import Format
from ...document.table import Table
from .. import phrases
from ..measures import as_printed, for_coefficients
from .builder import Builder

# Decimals that may be added, so that the printed functions allocate as the exact ones do.
_MOST_ADDED = 6
# More groups would take pages.
_MOST_GROUPS = 24


def tables(build: Builder) -> Iterator[Table]:
    context = build.context
    is_whole = len(context.table_variables) == len(context.dataset.names)
    if (functions := context.geometry.classification) and (is_whole or not context.is_shrunk):
        yield _classification(build, functions)
    if functions and is_whole:
        yield _function(build, functions)


def coefficient_formats(build: Builder, sizes: Floats, of: Literal["values", "covariates"]) -> list[Format]:
    """Given the largest coefficient of each variable, or of each covariate."""
    typical = np.abs(getattr(build.analysis.description.study.measurements, of)).max(1)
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
    formats = _formats(build, matrix, p)
    shown, groups = context.table_variables.tolist(), context.dataset.groups[:_MOST_GROUPS]
    if len(shown) == p:
        formats = _precise_enough(_terms(build), matrix, formats, lambda scores: scores.argmax(1))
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


def _function(build: Builder, functions: Classification) -> Table:
    """The functions with every term written out; and for two groups, the score that parts them."""
    context, say, coefficients = build.context, build.say, build.context.geometry.scaled_coefficients
    matrix = np.vstack([coefficients.raw, coefficients.covariates, coefficients.constants])
    formats, terms = _formats(build, matrix, len(coefficients.raw)), _terms(build)
    names = [*build.variable_rows(range(len(coefficients.raw))), *rows_after_variables(build)]
    notes = [say("note.function", count=context.t), say("note.indicators") if _has_indicators(build) else ()]
    if parts := context.dataset.recipe.parts:
        listed = [build.names.column(part.column).name for part in parts]
        notes.append(say("note.clr", names=say.join(listed, len(listed))))
    centres = context.geometry.barycentre_coordinates
    if len(centres) == 2:
        # The two classification functions differ by a multiple of the score, and by a constant.
        both = np.vstack([functions.coefficients, functions.covariates, functions.constants]) @ [1, -1]
        slope = both[:-1] @ matrix[:-1, 0] / (matrix[:-1, 0] @ matrix[:-1, 0])
        matrix = np.vstack([matrix, matrix[-1] - both[-1] / slope])
        terms, formats = np.column_stack([terms, -terms[:, -1]]), [*formats, formats[-1]]
        formats = _precise_enough(terms, matrix, formats, lambda scores: scores > 0)
        names.append(("cut-off", build.head("cut-off")))
        above, below = (phrases.groups(context, [g], "to") for g in np.argsort(-centres[:, 0]).tolist())
        notes.append(say("note.cut_off", above=above, below=below, priors=context.priors_phrase()))
    columns = build.by_axis("coefficient", matrix, formats)
    rules = (len(names) - 1,) if len(centres) == 2 else ()
    return build.table(
        "function", [build.named("term", names)], columns, *notes, build.axes_note, rules=rules
    )


def _has_indicators(build: Builder) -> bool:
    dataset = build.context.dataset
    return any(variable.category is not None for variable in (*dataset.variables, *dataset.covariates))


def _formats(build: Builder, matrix: Floats, p: int) -> list[Format]:
    """For rows of p variables, any covariates and the constant."""
    sizes = np.abs(matrix).max(1)
    return [
        *coefficient_formats(build, sizes[:p], "values"),
        *coefficient_formats(build, sizes[p:-1], "covariates"),
        for_coefficients(sizes[-1], build.context.options.digits),
    ]


def _terms(build: Builder) -> Floats:
    """A row for each individual, with what the coefficients multiply."""
    rows = build.analysis.description.study.measurements
    return np.vstack([rows.values, rows.covariates, np.ones(len(rows))]).T


def _precise_enough(
    terms: Floats, matrix: Floats, formats: Sequence[Format], allocate: Callable[[Floats], Ints | Mask]
) -> list[Format]:
    """With the fewest further decimals at which every individual goes where the exact functions send it."""
    exact = allocate(terms @ matrix)
    for added in range(_MOST_ADDED + 1):
        finer = [replace(form, decimals=form.decimals + added) for form in formats]
        printed = [
            [as_printed(value, form) for value in row] for row, form in zip(matrix, finer, strict=True)
        ]
        if (allocate(terms @ printed) == exact).all():
            break
    return finer
