"""The one place that holds every row and column of a file to be either used or named as left out."""

from collections import Counter
from collections.abc import Sequence

from ..tidy import Decision, TidyTable
from .pieces import Piece
from .recipe import Recipe
from .record import RowAccount


def account_for(
    table: TidyTable,
    recipe: Recipe,
    known: Sequence[Piece],
    new: Sequence[Piece],
    decisions: Sequence[Decision],
) -> RowAccount:
    """A failure here is a bug, and no result is better than one that lost data in silence."""
    left_out: Counter[str] = Counter()
    named: set[str] = set()
    for decision in decisions:
        if decision.subject == "rows":
            left_out[decision.reason] += decision.count
        elif decision.subject == "columns":
            named.update(decision.names)
    analysed, placed = (sum(len(piece.groups) for piece in pieces) for pieces in (known, new))
    if lost := table.rows_read - left_out.total() - analysed - placed:
        raise AssertionError(f"{table.name}: {lost} rows are neither used nor named as left out.")
    used = (table.used - set(table.variables)) | {variable.column for variable in recipe.needed}
    for column in table.columns:
        if column in used or column in named:
            continue
        # A qualitative column may have been left out one category at a time.
        if not any(name.startswith(f"{column}: ") for name in named):
            raise AssertionError(f'{table.name}: column "{column}" is neither used nor named as left out.')
    return RowAccount(table.rows_read, dict(left_out), placed, analysed)
