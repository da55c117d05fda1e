"""New samples, read into the variables of a Dataset."""

from typing import Any

import numpy as np
from msgspec import structs

from ..common.text import match_name
from ..errors import InputError
from ..options import DataOptions
from ..tidy.columns import column_kinds
from ..tidy.roles import Roles, find_label
from ..tidy.table import read_table
from .batch import ChunkRows
from .dataset import Batch, Dataset, Variable
from .load import opened
from .recipe import Recipe
from .selection import unseen_category


def load_samples(data: Any, dataset: Dataset, options: DataOptions) -> list[Batch]:
    """New rows in the dataset's variables. Each must be complete, so that none is passed over."""
    columns = dataset.columns
    options = structs.replace(
        options, group=None, weights=None, sheet=None, header=None, separator=None, variables=columns, drop=()
    )
    with opened(data, options, columns, {}) as source:
        kinds = column_kinds(source, options)
        known = list(kinds)
        own = {
            name: name if name in kinds else match_name(name, known, source.name, "column")
            for name in columns
        }
        taken = {dataset.group_column, *own.values()}
        free = [name for name in known if name not in taken]
        label = next((name for name in free if name.casefold() == (options.id or "").casefold()), None)
        roles = Roles(
            None,
            label or find_label(source, free, kinds),
            list(own.values()),
            frozenset(own[name] for name in dataset.qualitative),
            kinds,
        )
        table = read_table(source, roles, options)
    variables = []
    for variable in dataset.variables:
        column, code = own[variable.column], None
        if variable.category is not None:
            categories = table.categories[column]
            keys = [categories.key(name) for name in categories.names()]
            key = categories.key(variable.category)
            code = keys.index(key) if key in keys else len(keys)
        variables.append(Variable(column, table.position[column], variable.category, code))
    batches, first_row = [], 1
    for chunk in table.chunks:
        values = chunk.values.get()
        for column, position in table.position.items():
            if (absent := np.isnan(values[position])).any():
                place = source.place(chunk.lines[absent][0], column)
                raise InputError(f"{place}: a new sample lacks this value. Fill it in or remove the row.")
            if column in table.categories:
                unseen = ~np.isin(
                    values[position], np.array([v.code for v in variables if v.column == column])
                )
                if unseen.any():
                    category = table.categories[column].names()[int(values[position][unseen][0])]
                    place = f"{source.name}, {source.line_word} {chunk.lines[unseen][0]}"
                    raise unseen_category(place, column, category)
        piece = ChunkRows(chunk, np.ones(len(chunk.lines), bool), chunk.groups, first_row)
        batches.append(piece.batch(Recipe(tuple(variables)), first_row - 1))
        first_row += len(chunk.lines)
    return batches
