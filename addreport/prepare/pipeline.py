"""From a TidyTable to a Dataset, in the order of the steps: filters, limits, gaps, transform, average."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Ints, Mask
from ..common.questions import Question, ask, by_hand
from ..errors import InputError, listing
from ..tidy import BLANK, Decision, TidyTable, about, find_totals
from .accounting import account_for
from .answers import leaving_out_lines
from .averaging import average
from .common_limits import with_common_limits
from .conditions import wanted_rows
from .dataset import Dataset
from .expected_values import with_expected
from .factors import is_empty
from .grouping import Pools, arrange_groups, pool_groups
from .load import Plan
from .make_recipe import draft_recipe, with_categories, with_medians
from .pieces import Piece, chunk_rows
from .recipe import Recipe
from .record import Averaging, Steps
from .rows import check_length
from .screening import Screening
from .too_few_rows import doubt_lost_rows
from .unfillable import doubt_imputing


def prepare(table: TidyTable, plan: Plan, unusable: Sequence[Decision] = ()) -> Dataset:
    """unusable names the variables that an analysis of this table has found to be degenerate."""
    options, unusable = plan.options, [*find_totals(table, plan.reading, plan.options.transform), *unusable]
    wanted = wanted_rows(table, plan.where, options.exclude, plan.averaged_by, plan.reading.group_case)
    grouped = [rows & (chunk.groups != BLANK) for chunk, rows in zip(table.chunks, wanted.masks, strict=True)]
    ungrouped = [rows & ~known for rows, known in zip(wanted.masks, grouped, strict=True)]
    recipe, pools = draft_recipe(table, plan, unusable), pool_groups(table, options.pool)
    screening = _screened(table, recipe, plan, grouped, pools)
    decisions = [*table.decisions, *unusable, *wanted.decisions, *screening.decisions()]

    listed, sizes = _sizes(table, grouped, None), _sizes(table, screening.usable, table.counts)
    grouping = arrange_groups(table, pools, listed, sizes, plan.reading.group_order, decisions)
    recipe = with_categories(recipe, table, plan, screening.codes, unusable)
    new = Screening(table, recipe.for_new_samples(), plan, ungrouped, are_new=True)
    new.ask_about_cells()
    decisions += [*new.decisions(), *about("emptied", list(dict.fromkeys(grouping.emptied.values())))]
    known, unknown = (chunk_rows(table, rows.usable, grouping.group_of_code) for rows in (screening, new))

    account = account_for(table, recipe, known, unknown, decisions)
    censored = list(screening.limits.below.by_column())
    recipe, common_limits = with_common_limits(recipe, known, plan, censored) if censored else (recipe, {})
    if plan.imputes:
        recipe = with_medians(recipe, known)
    for name in (*grouping.names, *(variable.name for variable in recipe.variables)):
        check_length(name, table.name)

    numeric = [variable for variable in (*recipe.needed, *recipe.supplementary) if variable.category is None]
    steps = Steps(
        rows=account,
        where=wanted.where,
        excluded=wanted.excluded,
        pooled=grouping.pooled,
        cells=account.analysed * len(numeric),
        below_limit=screening.limits.below.changed(options.below_limit) if options.below_limit else None,
        common_limits=common_limits,
        imputed=screening.fills.changed("median") if plan.imputes else None,
        transforms={variable.column: variable.transform for variable in numeric if variable.transform},
        costly_gaps=screening.gap_tally.costliest(
            account.analysed + account.left_out.get("missing", 0), grouping.emptied
        ),
        new_imputed=new.fills.count,
        new_below_limit=new.limits.below.count,
    )
    dataset = Dataset(table, plan, recipe, grouping, steps, tuple(decisions), known, unknown, table.files)
    for_tests = None
    if steps.imputed and steps.imputed.count:
        for_tests = replace(dataset, recipe=with_expected(recipe, known, steps.imputed.by_column))
    if plan.averaged_by:
        dataset = _averaged(dataset)
        for_tests = _averaged(for_tests) if for_tests else None
    for flag, column in plan.ties.items():
        _check_filled(dataset, column, flag)
    return replace(dataset, for_tests=for_tests)


def _screened(
    table: TidyTable, recipe: Recipe, plan: Plan, wanted: Sequence[Mask], pools: Pools
) -> Screening:
    """Gaps are asked about first, since they decide which rows and columns the other questions concern."""
    screening = Screening(table, recipe, plan, wanted, are_new=False)
    if screening.has_lost_rows:
        ask(doubt_lost_rows(table, recipe, wanted, screening.usable, pools, plan))
    if filled := list(screening.fills.by_column()):
        ask(doubt_imputing(table, filled, screening.usable, pools, plan))
    screening.ask_about_cells()
    return screening


def _sizes(table: TidyTable, masks: Sequence[Mask], counts: str | None) -> Ints:
    """For each group code, how many of the rows have it, or the sum of their counts."""
    assert table.groups
    sizes = np.zeros(len(table.groups.names()), dtype=np.int64)
    for chunk, rows in zip(table.chunks, masks, strict=True):
        times = chunk.values.get()[table.position[counts], rows] if counts else None
        sizes += np.bincount(chunk.groups[rows], times, minlength=len(sizes)).astype(np.int64)
    return sizes


def _averaged(dataset: Dataset) -> Dataset:
    columns, name = dataset.plan.averaged_by, dataset.plan.average
    assert name
    for column in columns:
        _check_filled(dataset, column, "--average")
    recipe = dataset.recipe
    means = average(dataset.known, recipe, columns, dataset.table.group_names)
    sizes = np.bincount(means.means.groups)
    if sizes.max() < 2:
        raise InputError(
            f"{dataset.name}, --average: there is one value of {listing(columns)} in each group, which would "
            "leave one individual in each. Name the column that tells the samples of a group apart."
        )
    unknown: Sequence[Piece] = ()
    if dataset.unknown:
        unknown = average(
            dataset.unknown, recipe.for_new_samples(), columns, dataset.table.group_names
        ).pieces()
    replicates = np.bincount(means.unit_of_row)
    record = Averaging(name, dataset.row_count, len(replicates), int(replicates.min()), int(replicates.max()))
    return replace(
        dataset,
        recipe=replace(recipe, counts=None),
        grouping=replace(dataset.grouping, sizes=tuple(sizes.tolist())),
        steps=replace(dataset.steps, averaged=record),
        known=means.pieces(),
        unknown=unknown,
        means=means,
    )


def _check_filled(dataset: Dataset, column: str, option: str) -> None:
    lines = np.concatenate([piece.lines[is_empty(piece.cells(column)).to_numpy()] for piece in dataset.known])
    if not lines.size:
        return
    fault = "is empty, or differs among the rows that are averaged" if dataset.means else "is empty"
    more = f" (as in {len(lines) - 1} more)" if len(lines) > 1 else ""
    # A mean goes by the line of its first row, which alone would be left out.
    answers = [by_hand("fill it in"), *([] if dataset.means else leaving_out_lines(lines.tolist()))]
    seen = f"{option} needs a value on every row, and this one {fault}{more}"
    ask([Question(dataset.table.place(lines[0], column), seen, answers)])
