"""Fewer dimensions than variables: principal components, and the steps of a selection."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...analysis.description.principal import Principal
from ...analysis.model.selection import Selection
from ...common.arrays import largest
from ...document.inline import maths
from ...document.table import Column, Table
from .builder import Builder

# Components that are listed with their variance, and with their loadings.
_MOST_LISTED, _MOST_LOADED = 10, 3
# A candidate that was not chosen is listed if this share of the folds chose it.
_RIVAL, _MOST_RIVALS = 0.1, 10


def tables(build: Builder) -> Iterator[Table]:
    if principal := build.analysis.principal:
        yield _variance(build, principal)
        yield _loadings(build, principal)
    if selection := build.analysis.selection:
        yield _selection(build, selection)


def _variance(build: Builder, principal: Principal) -> Table:
    eigenvalues, shares = principal.eigenvalues[:_MOST_LISTED], principal.shares[:_MOST_LISTED]
    columns = [
        build.numbers("eigenvalue", eigenvalues, build.context.fixed),
        build.numbers("share", shares, build.percent, build.head("percent")),
        build.numbers("cumulative", shares.cumsum(), build.percent),
    ]
    stub = build.texts("component", map(build.names.component, range(len(shares))))
    note = build.part_note("first_rows", len(shares), len(principal.shares))
    return build.table("pca-variance", [stub], columns, build.say("note.pca"), note)


def _loadings(build: Builder, principal: Principal) -> Table:
    context, loadings = build.context, principal.correlations[:, :_MOST_LOADED]
    shown = context.leading_variables((loadings**2).sum(1))
    columns = [
        replace(
            build.numbers(f"loading.{k + 1}", values, context.bounded, build.names.component(k)),
            bold_rows=frozenset(np.flatnonzero(np.abs(values) >= build.context.convention.salient).tolist()),
        )
        for k, values in enumerate(loadings[shown].T)
    ]
    stub = build.named(
        "variable", [(principal.variables[j], build.names.prepared[j].with_unit) for j in shown]
    )
    notes = (
        build.say("note.loadings", bound=build.bound(build.context.convention.salient)),
        build.part_note("some_variables", len(shown), len(loadings)),
    )
    return build.table("pca-loadings", [stub], columns, *notes)


def _selection(build: Builder, selection: Selection) -> Table:
    shares, names = build.analysis.selection_shares, selection.candidates
    assert shares is not None
    entered = [names.index(name) for name in selection.entered]
    others = (j for j in largest(shares, len(entered) + _MOST_RIVALS).tolist() if j not in entered)
    rivals = [j for j in others if shares[j] >= _RIVAL]
    blanks = [None] * len(rivals)
    columns: list[Column] = [
        build.numbers("wilks", [*selection.wilks, *blanks], build.context.small, maths("Λ")),
        build.numbers("f", [*selection.f, *blanks], build.statistic, build.head("to-enter")),
        build.numbers("folds", shares[entered + rivals], build.percent),
    ]
    stub = build.named("variable", [(names[j], build.names.prepared[j].with_unit) for j in entered + rivals])
    notes = build.say("note.selection"), build.say("note.rivals") if rivals else ()
    return build.table("selection", [stub], columns, *notes, rules=(len(entered),) if rivals else ())
