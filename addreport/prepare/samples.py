"""New samples, taken through the recipe that was fitted to the data."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, Ints
from ..errors import InputError
from ..options import DataOptions
from ..tidy import BLANK, Decision, TidyTable, tidy_samples
from .accounting import account_for
from .averaging import average
from .dataset import Dataset
from .load import opened_samples
from .pieces import Piece, chunk_rows, loaders
from .recipe import Recipe
from .record import SecondTable
from .rows import Rows
from .screening import Screening


class NewSamples(Struct, frozen=True):
    table: TidyTable
    # The options under which it could be read.
    layout: DataOptions
    batches: list[Rows]
    # The rows that were passed over, and why.
    decisions: list[Decision]
    screening: Screening
    record: SecondTable


def load_samples(data: Any, dataset: Dataset) -> list[Rows]:
    """For predict, whose rows must match those given: a sample that cannot be placed is an error."""
    samples = read_samples(data, dataset, None, keeps_added_rows=True)
    for decision in samples.decisions:
        if decision.reason == "incomplete":
            place = samples.table.place(decision.lines[0], _first_gap(samples.table, decision))
            raise InputError(
                f"{place}: a new sample lacks this value. Fill it in, remove the row, or analyse with "
                'impute="median".'
            )
        if decision.reason == "unseen":
            raise _unseen_category(samples.table, dataset.recipe, decision)
    return samples.batches


def with_second_table(dataset: Dataset, data: Any) -> Dataset:
    """A sample that cannot be placed is named and skipped."""
    samples, steps = read_samples(data, dataset, dataset.plan.reading.supplementary_sheet), dataset.steps
    return replace(
        dataset,
        files=tuple(dict.fromkeys((*dataset.files, *samples.table.files))),
        decisions=(*dataset.decisions, *samples.decisions),
        second_table=samples.batches,
        second_numbering=[(decision, samples.table.numbering) for decision in samples.decisions],
        steps=replace(
            steps,
            second_table=samples.record,
            new_imputed=steps.new_imputed + samples.screening.fills.count,
            new_below_limit=steps.new_below_limit + samples.screening.limits.below.count,
        ),
    )


def read_samples(
    data: Any, dataset: Dataset, sheet: str | None, keeps_added_rows: bool = False
) -> NewSamples:
    fitted, plan = dataset.recipe.for_new_samples(), dataset.plan
    table, layout = _table(data, dataset, sheet, keeps_added_rows)
    recipe = _moved(fitted, table)
    everything = [np.ones(len(chunk.lines), dtype=bool) for chunk in table.chunks]
    screening = Screening(
        table, recipe, plan, everything, are_new=True, has_other_variables=dataset.is_selected
    )
    screening.ask_about_cells()
    group_of_code, other_groups = _known_groups(table, dataset)
    pieces: Sequence[Piece] = chunk_rows(table, screening.usable, group_of_code)
    decisions = [*table.decisions, *screening.decisions()]
    account = account_for(table, recipe, [], pieces, decisions)
    if pieces and plan.averaged_by and table.factors.keys() >= set(plan.averaged_by):
        pieces = average(pieces, recipe, plan.averaged_by, table.group_names).pieces()
    return NewSamples(
        table,
        layout,
        [load() for load in loaders(pieces, recipe, "Preparing")],
        [decision for decision in decisions if decision.subject == "rows"],
        screening,
        SecondTable(table.name, account, other_groups),
    )


def _table(
    data: Any, dataset: Dataset, sheet: str | None, keeps_added_rows: bool
) -> tuple[TidyTable, DataOptions]:
    """How cells are spelt carries over from the first table, and where they stand does not."""
    plan = dataset.plan
    columns = tuple(dict.fromkeys(variable.column for variable in dataset.recipe.needed))
    options = replace(
        plan.reading,
        group=None,
        weights=None,
        variables=columns,
        drop=(),
        keep=(),
        supplementary_variables=(),
        supplementary_sheet=sheet,
        header=None,
        separator=None,
    )
    is_array = isinstance(data, np.ndarray | list | tuple)
    names = _array_columns(data, dataset, columns) if is_array else columns

    def read(layout: DataOptions) -> tuple[TidyTable, DataOptions]:
        with opened_samples(data, layout, names) as source:
            table = tidy_samples(source, layout, dataset.table, columns, plan.averaged_by, keeps_added_rows)
        return table, layout

    by_rows = replace(options, transpose=False, long=())
    if is_array or options == by_rows:
        return read(by_rows)
    # New samples of a transposed or long table may be laid out like it, or as ordinary rows.
    try:
        return read(options)
    except InputError:
        with suppress(InputError):
            return read(by_rows)
        raise


def _array_columns(array: Any, dataset: Dataset, needed: tuple[str, ...]) -> tuple[str, ...]:
    """An array has either every column that the analysis was given, or only those that it kept."""
    table, covariates = dataset.table, dataset.covariate_columns
    given = table.variables
    if covariates:
        given = tuple(column for column in table.columns if column in (*given, *covariates))
    width = np.size(array[0]) if len(array) and np.ndim(array[0]) else len(array)
    return given if width == len(given) else needed


def _moved(fitted: Recipe, table: TidyTable) -> Recipe:
    """The same recipe, with the positions and the category codes of another table."""
    moved = {}
    for variable in fitted.needed:
        code = None
        if variable.category is not None:
            categories = table.categories[variable.column]
            keys = [categories.key(name) for name in categories.names()]
            key = categories.key(variable.category)
            code = keys.index(key) if key in keys else len(keys)
        moved[variable] = replace(variable, position=table.position[variable.column], code=code)
    return fitted.replacing(moved)


def _known_groups(table: TidyTable, dataset: Dataset) -> tuple[Ints, tuple[str, ...]]:
    """For each of the table's group codes, the dataset's group; and the names that match none."""
    first = dataset.table.groups
    assert first
    group_of_key = {first.key(name): group for group, name in enumerate(dataset.groups)}
    for name, group in zip(first.names(), dataset.grouping.group_of_code.tolist(), strict=False):
        group_of_key[first.key(name)] = group
    names = table.group_names
    groups = [group_of_key.get(first.key(name), BLANK) for name in names]
    others = sorted(name for name, group in zip(names, groups, strict=True) if group == BLANK)
    return np.array([*groups, BLANK], dtype=np.int16), tuple(others)


def _first_gap(table: TidyTable, incomplete: Decision) -> str:
    """A column that the first incomplete row lacks."""
    row = _row_at(table, incomplete.lines[0])
    return next(column for column in incomplete.columns if np.isnan(row[table.position[column]]))


def _unseen_category(table: TidyTable, recipe: Recipe, unseen: Decision) -> InputError:
    row = _row_at(table, unseen.lines[0])
    for column in unseen.columns:
        categories = table.categories[column]
        name = categories.names()[int(row[table.position[column]])]
        if categories.key(name) not in map(categories.key, recipe.categories[column]):
            break
    return InputError(
        f'{table.place(unseen.lines[0], column)}: no individual with a group has the category "{name}", so '
        "this sample cannot be placed. Correct the cell or remove the row."
    )


def _row_at(table: TidyTable, line: int) -> Floats:
    chunk = next(chunk for chunk in table.chunks if line in chunk.lines)
    return np.asarray(chunk.values.get()[:, np.argmax(chunk.lines == line)])
