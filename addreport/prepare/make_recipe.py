"""Drawing up the recipe for a table, and fitting it to the rows that are analysed."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Floats
from ..common.questions import Answer, Question, ask, give, stop
from ..common.text import match_columns
from ..errors import InputError, listing
from ..tidy import Decision, TidyTable
from .answers import not_adjusting
from .load import Plan
from .medians import medians
from .pieces import ChunkRows
from .recipe import Recipe
from .variables import Variable

_SHARES_OF_LIMIT = {"half": 1 / 2, "sqrt2": 1 / np.sqrt(2), "limit": 1.0}


def draft_recipe(table: TidyTable, plan: Plan, unusable: Sequence[Decision]) -> Recipe:
    """A variable for each column. Categories and medians wait until the usable rows are known."""
    if columns := [name for name in plan.adjust if name in table.group_columns]:
        seen = f"{listing(columns)} gives the groups, so nothing would be left of them"
        raise stop([Question("--adjust", seen, [not_adjusting(columns, plan)])])
    transforms = _transforms(table, plan)
    gone = {name for decision in unusable for name in decision.names}

    def variables(columns: Sequence[str]) -> tuple[Variable, ...]:
        return tuple(Variable(name, table.position[name], transform=transforms.get(name)) for name in columns)

    analysed = variables([name for name in table.variables if name not in gone])
    _check_some_are_left(table, analysed, unusable)
    parts = tuple(variable for variable in analysed if variable.transform == "clr")
    if plan.options.transform == "clr" and len(parts) < 2:
        seen = "clr needs two numeric variables or more"
        raise stop([Question(f"{table.name}, --transform", seen, [give(transform="log")])])
    return Recipe(
        analysed,
        covariates=variables(plan.adjust),
        supplementary=variables(table.supplementary),
        weights=Variable(table.weights, table.position[table.weights]) if table.weights else None,
        counts=Variable(table.counts, table.position[table.counts]) if table.counts else None,
        parts=parts,
        share_of_limit=_SHARES_OF_LIMIT.get(plan.options.below_limit or ""),
    )


def with_categories(
    draft: Recipe,
    table: TidyTable,
    plan: Plan,
    seen: Mapping[str, Collection[int]],
    unusable: Sequence[Decision],
) -> Recipe:
    """Puts indicators in the place of each qualitative column. seen has the codes of the analysed rows."""

    def expanded(variable: Variable, skipped: int) -> list[Variable]:
        if (categories := table.categories.get(variable.column)) is None:
            return [variable]
        names, codes = categories.names(), categories.in_order(sorted(seen[variable.column]))
        return [replace(variable, category=names[code], code=code) for code in codes[skipped:]]

    gone = {name for decision in unusable for name in decision.names}
    variables = tuple(v for variable in draft.variables for v in expanded(variable, 0) if v.name not in gone)
    _check_some_are_left(table, variables, unusable)
    # A covariate's first category is the one that the others are compared with.
    covariates = tuple(v for variable in draft.covariates for v in expanded(variable, 1))
    if constant := [name for name in plan.adjust if name not in {v.column for v in covariates}]:
        fault = f"the rows that are kept do not vary in {listing(constant)}"
        raise stop([Question(f"{table.name}, --adjust", fault, [not_adjusting(constant, plan)])])
    names_seen = {
        column: tuple(table.categories[column].names()[code] for code in sorted(codes))
        for column, codes in seen.items()
    }
    return replace(draft, variables=variables, covariates=covariates, categories=names_seen)


def with_medians(draft: Recipe, rows: Sequence[ChunkRows]) -> Recipe:
    """Every numeric variable gets its median, since a new sample may lack any of them.

    It is over all groups together: a median for each group would manufacture separation.
    """
    numeric = [variable for variable in draft.needed if variable.category is None]
    numeric = [variable for variable in numeric if variable not in draft.covariates]

    def blocks() -> Iterator[tuple[Floats, Floats]]:
        for piece in rows:
            stored = piece.stored(draft)
            counts = stored[draft.counts.position] if draft.counts else np.ones(stored.shape[1])
            yield stored[[variable.position for variable in numeric]], counts

    found = medians(blocks, len(numeric), sum(len(piece.groups) for piece in rows)).tolist()
    fitted = {v: replace(v, median=median) for v, median in zip(numeric, found, strict=True)}
    return draft.replacing(fitted)


def _transforms(table: TidyTable, plan: Plan) -> Mapping[str, str]:
    """A bare name is for every numeric variable. Covariates and supplementary ones must be named."""
    asked = plan.options.transform
    if isinstance(asked, str):
        return {name: asked for name in table.variables if name not in table.categories}
    place = f"{table.name}, --transform"
    read = {*table.variables, *table.supplementary, *plan.adjust}
    transforms: dict[str, str] = {}
    idle = []
    for given, transform in (asked or {}).items():
        columns = match_columns([given], table.columns, place)
        numeric = [name for name in columns if name in read and name not in table.categories]
        # A column may be dropped while its transform stays in the settings.
        if not numeric and not _is_left_out_on_request(table, columns):
            idle.append(given)
        transforms |= dict.fromkeys(numeric, transform)
    if idle:
        others = {given: transform for given, transform in (asked or {}).items() if given not in idle}
        seen = f"{listing(idle)} is not a numeric variable of the analysis"
        ask([Question(place, seen, [Answer("", {"transform": others or None}, "take that out")])])
    return transforms


def _is_left_out_on_request(table: TidyTable, columns: Sequence[str]) -> bool:
    requested = (d.names for d in table.decisions if d.reason in ("dropped", "unchosen"))
    return set(columns) <= {name for names in requested for name in names}


def _check_some_are_left(
    table: TidyTable, variables: Sequence[Variable], unusable: Sequence[Decision]
) -> None:
    if variables:
        return
    decisions = (*table.decisions, *unusable)
    gone = sorted(name for decision in decisions if decision.subject == "columns" for name in decision.names)
    left_out = f" once {listing(gone)} are left out" if gone else ""
    raise InputError(
        f"{table.name} has no usable measurement{left_out}. "
        "It needs a numeric column that varies within the groups, or text ones in --variables."
    )
