"""Tables with a row for each variable. They draw on one stock of columns, so the settings can mix them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Floats
from ...document.inline import Text, joined, maths
from ...document.numbers import Format, Number
from ...document.table import Column, CompoundColumn, NumberColumn, Table
from ..measures import for_coefficients
from .builder import Builder, choose
from .functions import coefficient_formats, function_notes, rows_after_variables

DEFAULT_COLUMNS = {
    "correlations": ["correlation", "mean-variable"],
    "structure": ["correlation", "within", "between"],
    "coefficients": ["raw", "standardized"],
    "variable-tests": ["alone", "to-remove"],
    "correlation-intervals": ["interval"],
}


class _Stock(Struct, frozen=True):
    """Columns under one key, a number for each variable, with the sentence that explains them."""

    columns: Sequence[Column]
    note: Text


def tables(build: Builder, chosen: Mapping[str, Sequence[str]]) -> Iterator[Table]:
    @cache
    def sorted_stock(by_within: bool) -> tuple[list[int], dict[str, _Stock]]:
        analysis = build.analysis
        order = _by_loading(
            build,
            analysis.geometry.scaled_coefficients.within_correlations
            if by_within
            else analysis.geometry.correlations,
        )
        return order, {**_loadings(build, order), **_coefficients(build, order), **_tests(build, order)}

    for name, usual in DEFAULT_COLUMNS.items():
        wanted = chosen.get(
            name, build.context.convention.correlation_columns if name == "correlations" else usual
        )
        if build.context.is_shrunk and name not in chosen:
            # On shrunken axes the spread within the groups is fitted away, and a weight alone means little.
            wanted = {"correlations": ["correlation"], "variable-tests": usual}.get(name, ())
        order, stock = sorted_stock(_leads_with_within(wanted))
        keys = wanted if name in chosen else [key for key in wanted if key in stock]
        if keys or name in chosen:
            every = [column for item in stock.values() for column in item.columns]
            yield _table(build, name, order, choose(keys, every, name), stock)


def _leads_with_within(keys: Sequence[str]) -> bool:
    """Rows are sorted by the first correlations that the reader sees."""
    kinds = (key.partition(".")[0] for key in keys)
    return next((kind for kind in kinds if kind in ("correlation", "within")), None) == "within"


def _by_loading(build: Builder, loadings: Floats) -> list[int]:
    """Each variable goes with the axis that it is most correlated with, the strongest first."""
    shown = build.context.table_variables
    sizes = np.abs(loadings[shown, : build.context.leading_axes or None]).round(10)
    order: list[int] = shown[np.lexsort([-sizes.max(1), sizes.argmax(1)])].tolist()
    return order


def _table(
    build: Builder, name: str, order: list[int], columns: list[Column], stock: Mapping[str, _Stock]
) -> Table:
    analysis, say = build.analysis, build.say
    keys = list(dict.fromkeys(column.key.partition(".")[0] for column in columns))
    names, notes = build.variable_rows(order), [stock[key].note for key in keys]
    # Rows under the variables, with the numbers that some columns have there.
    further: list[dict[str, Number]] = []
    if "correlation" in keys and name == "correlations" and build.names.supplementary_variables:
        extra = zip(
            analysis.dataset.supplementary_variables, build.names.supplementary_variables, strict=True
        )
        names += [(variable.name, shown.with_unit) for variable, shown in extra]
        further += [
            _by_key("correlation", row, build.context.bounded)
            for row in analysis.geometry.supplementary_correlations
        ]
        notes.append(say("note.supplementary_variables"))
    if "raw" in keys:
        coefficients = analysis.geometry.scaled_coefficients
        names += rows_after_variables(build)
        formats = coefficient_formats(build, np.abs(coefficients.covariates).max(1), "covariates")
        formats.append(for_coefficients(np.abs(coefficients.constants).max(), build.context.options.digits))
        numbers = [*coefficients.covariates, coefficients.constants]
        further += [_by_key("raw", row, form) for row, form in zip(numbers, formats, strict=True)]
    if any(isinstance(column, NumberColumn) and column.bold_rows for column in columns):
        salient = "note.salient_structure" if "between" in keys else "note.salient"
        notes.append(say(salient, bound=build.bound(build.context.convention.salient)))
    return build.table(
        name,
        [build.named("variable", names)],
        [_extended(column, further) for column in columns],
        *notes,
        build.axes_note if set(keys) - {"alone", "to-remove"} else (),
        build.variables_note(len(order)),
        caption=_caption(name, set(keys)),
        rules=(len(order),) if further else (),
    )


def _caption(name: str, keys: set[str]) -> str:
    """A table that borrows columns is no longer what its name says."""
    if keys <= set(DEFAULT_COLUMNS[name]):
        return name
    weights, correlations = set(DEFAULT_COLUMNS["coefficients"]), set(DEFAULT_COLUMNS["structure"])
    is_both = keys & weights and keys & correlations and keys <= weights | correlations
    return "weights_and_correlations" if is_both else "loadings"


def _by_key(key: str, values: Floats, form: Format) -> dict[str, Number]:
    return {f"{key}.{axis}": Number(value, form) for axis, value in enumerate(values.tolist(), 1)}


def _extended(column: Column, rows: Sequence[Mapping[str, Number]]) -> Column:
    if isinstance(column, CompoundColumn):
        fields = (replace(field, column=_longer(field.column, rows)) for field in column.fields)
        return replace(column, fields=tuple(fields))
    return _longer(column, rows)


def _longer(column: Column, rows: Sequence[Mapping[str, Number]]) -> NumberColumn:
    assert isinstance(column, NumberColumn)
    added, formats = [row.get(column.key) for row in rows], column.format
    if not isinstance(formats, Format):
        formats = [*formats, *(number.format if number else formats[0] for number in added)]
    return replace(
        column, numbers=[*column.numbers, *(number and number.value for number in added)], format=formats
    )


def _loadings(build: Builder, order: list[int]) -> dict[str, _Stock]:
    analysis, context, say = build.analysis, build.context, build.say

    def salient(key: str, matrix: Floats) -> list[NumberColumn]:
        """Nothing is marked on an axis that is not significant, since it is not interpreted."""
        return [
            replace(
                column,
                bold_rows=frozenset(
                    np.flatnonzero(np.abs(matrix[order, k]) >= build.context.convention.salient).tolist()
                ),
            )
            if k < analysis.inference.claims.axes
            else column
            for k, column in zip(
                context.table_axes, build.by_axis(key, matrix[order], context.bounded), strict=True
            )
        ]

    columns: dict[str, Sequence[Column]] = {
        "correlation": salient("correlation", analysis.geometry.correlations),
        "within": salient("within", analysis.geometry.scaled_coefficients.within_correlations),
        "between": build.by_axis(
            "between", analysis.geometry.scaled_coefficients.between_correlations[order], context.bounded
        ),
        "mean-variable": build.by_axis(
            "mean-variable", analysis.geometry.mean_variables[order], context.fixed
        ),
    }
    if analysis.bootstrap:
        ends, spanner = analysis.bootstrap.correlations[order], build.head("interval")
        columns["interval"] = [
            build.interval(
                f"interval.{k + 1}", ends[:, k], build.names.axis_head(k), spanner, context.bounded
            )
            for k in context.table_axes
        ]
    return {key: _Stock(own, say(f"note.{key}")) for key, own in columns.items()}


def _reference_note(build: Builder) -> Text:
    basis = build.analysis.model.basis.variables
    return (
        build.say("note.reference")
        if basis is not None and len(basis) < len(build.analysis.dataset.names)
        else ()
    )


def _coefficients(build: Builder, order: list[int]) -> dict[str, _Stock]:
    coefficients, context, say = build.context.geometry.scaled_coefficients, build.context, build.say
    formats = coefficient_formats(build, np.abs(coefficients.raw[:, context.table_axes]).max(1), "values")
    raw = build.by_axis("raw", coefficients.raw[order], [formats[j] for j in order])
    notes = [say(f"note.raw_{context.geometry.scaling}"), *function_notes(build)]
    return {
        "raw": _Stock(raw, joined(" ", notes)),
        "standardized": _Stock(
            build.by_axis("standardized", coefficients.standardized[order], context.fixed),
            joined(" ", [say("note.standardized"), _reference_note(build)]),
        ),
    }


def _tests(build: Builder, order: list[int]) -> dict[str, _Stock]:
    tests, claims, stock = build.analysis.inference.tests, build.analysis.inference.claims, {}
    for key, symbol, statistic, evidence in (
        ("alone", "η²", tests.univariate.statistic, claims.variable_tests),
        ("to-remove", "Λ", tests.to_remove.statistic, claims.removal_tests),
    ):
        if key == "to-remove" and not np.isfinite(evidence.p).any():
            continue
        spanner = build.head(key)
        columns: list[Column] = [
            build.numbers(f"{key}.effect", statistic[order], build.context.bounded, maths(symbol), spanner)
        ]
        if np.isfinite(evidence.f).any():
            columns += build.f_test(
                evidence.f[order], evidence.df1[order], evidence.df2[order], spanner, f"{key}."
            )
        columns.append(build.p_values(f"{key}.p", evidence.p[order], spanner))
        method = build.variable_test_note(evidence.method)
        stock[key] = _Stock(
            columns, joined(" ", [build.say(f"note.{key}"), method if key == "alone" else ()])
        )
    return stock
