"""From a TidyTable to a Dataset, in the order of the steps: filters, limits, gaps, transform, average."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ..common.arrays import Ints, Mask
from ..errors import InputError
from ..tidy import BLANK, Decision, TidyTable, about, find_totals
from .accounting import account_for
from .averaging import average
from .common_limits import with_common_limits
from .conditions import wanted_rows
from .dataset import Dataset
from .expected_values import with_expected
from .factors import is_empty
from .grouping import arrange_groups
from .load import Plan
from .make_recipe import draft_recipe, with_categories, with_medians
from .pieces import Piece, chunk_rows
from .record import Averaging, Steps
from .rows import check_length
from .screening import Screening


def prepare(table: TidyTable, plan: Plan, unusable: Sequence[Decision] = ()) -> Dataset:
    """unusable names the variables that an analysis of this table has found to be degenerate."""
    assert table.groups
    options, unusable = plan.options, [*find_totals(table, plan.reading, plan.options.transform), *unusable]
    wanted = wanted_rows(table, plan.where, options.exclude, plan.average, plan.reading.group_case)
    recipe = draft_recipe(table, plan, unusable)
    numeric = [variable.column for variable in recipe.needed if variable.column not in table.categories]
    screening = Screening(table, recipe, wanted.masks, numeric if options.impute else [], all_new=False)
    decisions = [*table.decisions, *unusable, *wanted.decisions, *screening.decisions()]

    listed, sizes = _sizes(table, wanted.masks, None), _sizes(table, screening.usable, table.counts)
    grouping = arrange_groups(table, listed, sizes, options.pool, plan.reading.group_order, decisions)
    decisions += about("emptied", list(dict.fromkeys(grouping.emptied.values())))
    grouped = [
        rows & (chunk.groups != BLANK) for chunk, rows in zip(table.chunks, screening.usable, strict=True)
    ]
    ungrouped = [rows & ~known for rows, known in zip(screening.usable, grouped, strict=True)]
    known, unknown = (chunk_rows(table, masks, grouping.group_of_code) for masks in (grouped, ungrouped))

    recipe = with_categories(recipe, table, screening, unusable)
    account = account_for(table, recipe, known, unknown, decisions)
    censored = list(screening.limits.analysed.by_column())
    recipe, common_limits = (
        with_common_limits(recipe, known, grouping.sizes, censored) if censored else (recipe, {})
    )
    if options.impute:
        screening.fills.check(account.analysed, grouping)
        recipe = with_medians(recipe, known)
    for name in (*grouping.names, *(variable.name for variable in recipe.variables)):
        check_length(name, table.name)

    steps = Steps(
        rows=account,
        where=wanted.where,
        excluded=wanted.excluded,
        pooled=grouping.pooled,
        cells=account.analysed * (len(numeric) + len(recipe.supplementary)),
        below_limit=screening.limits.analysed.changed(options.below_limit) if options.below_limit else None,
        common_limits=common_limits,
        imputed=screening.fills.analysed.changed(options.impute) if options.impute else None,
        transforms={v.column: v.transform for v in (*recipe.needed, *recipe.supplementary) if v.transform},
        costly_gaps=screening.gap_tally.costliest(
            account.analysed + account.left_out.get("missing", 0), grouping.emptied
        ),
        new_imputed=screening.fills.new.count,
        new_below_limit=screening.limits.new.count,
    )
    dataset = Dataset(table, plan, recipe, grouping, steps, tuple(decisions), known, unknown, table.files)
    for_tests = None
    if steps.imputed and steps.imputed.count:
        for_tests = replace(dataset, recipe=with_expected(recipe, known, steps.imputed.by_column))
    if plan.average:
        dataset = _averaged(dataset, plan.average)
        for_tests = _averaged(for_tests, plan.average) if for_tests else None
    for column, option in (
        (plan.cluster, "--cluster"),
        (plan.serial, "--serial"),
        (plan.block, "--block"),
        (plan.factor, "--factor"),
    ):
        if column:
            _check_filled(dataset, column, option)
    return replace(dataset, for_tests=for_tests)


def _sizes(table: TidyTable, masks: Sequence[Mask], counts: str | None) -> Ints:
    """For each group code, how many of the rows have it, or the sum of their counts."""
    assert table.groups
    sizes = np.zeros(len(table.groups.names()) + 1, dtype=np.int64)
    for chunk, rows in zip(table.chunks, masks, strict=True):
        if counts:
            rows = rows & (chunk.groups != BLANK)
        times = chunk.values.get()[table.position[counts], rows] if counts else None
        sizes += np.bincount(chunk.groups[rows] + 1, times, minlength=len(sizes)).astype(np.int64)
    return sizes[1:]


def _averaged(dataset: Dataset, column: str) -> Dataset:
    _check_filled(dataset, column, "--average")
    recipe = dataset.recipe
    means = average(dataset.known, recipe, column, dataset.groups)
    sizes = np.bincount(means.means.groups)
    if sizes.max() < 2:
        raise InputError(
            f'{dataset.name}, --average: "{column}" has one value in each group, which would leave one '
            "individual in each. Name the column that tells the samples of a group apart."
        )
    unknown: Sequence[Piece] = ()
    if dataset.unknown:
        unknown = average(dataset.unknown, recipe.for_new_samples(), column, dataset.groups).pieces()
    replicates = np.bincount(means.unit_of_row)
    record = Averaging(
        column, dataset.row_count, len(replicates), int(replicates.min()), int(replicates.max())
    )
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
    for piece in dataset.known:
        empty = is_empty(piece.cells(column))
        if empty.any():
            place = dataset.table.place(piece.lines[empty.arg_true()[0]], column)
            fault = "is empty, or differs among the rows that are averaged" if dataset.means else "is empty"
            raise InputError(
                f"{place}: {option} needs a value on every row, and this one {fault}. Fill it in."
            )
