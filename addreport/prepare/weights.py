"""The rows that weigh nothing, and the weights and counts that cannot be right."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Floats, Mask
from ..common.questions import Answer, Question, by_hand
from ..tidy import Chunk, TidyTable
from .answers import leaving_out_lines
from .recipe import Recipe
from .variables import Variable

# Floating point counts exactly up to here.
_LARGEST_COUNT = 2**53
_FRACTION, _HUGE = "is not a whole number", "is too large"


class WeightTally:
    def __init__(self, table: TidyTable, recipe: Recipe) -> None:
        self._table = table
        kinds = {"weight": recipe.weights, "count": recipe.counts}
        self._variables = {kind: variable for kind, variable in kinds.items() if variable}
        # By the kind of number and its fault: the first such number, and the lines of all.
        self._faults: dict[tuple[str, str], tuple[float, list[int]]] = {}

    def weightless(self, chunk: Chunk, stored: Floats, rows: Mask) -> Mask:
        """Those of the rows whose weight or count is zero or missing."""
        weightless = np.zeros_like(rows)
        for kind, variable in self._variables.items():
            values = stored[variable.position]
            for fault, faulty in _faults(kind, variable, chunk, values):
                if (faulty := faulty & rows).any():
                    _, lines = self._faults.setdefault((kind, fault), (float(values[faulty][0]), []))
                    lines += chunk.lines[faulty].tolist()
            weightless |= rows & (np.isnan(values) | (values == 0))
        return weightless

    def doubts(self) -> Iterator[Question]:
        for (kind, fault), (value, lines) in self._faults.items():
            column = self._variables[kind].column
            answers = [by_hand("correct such cells"), *leaving_out_lines(lines)]
            if fault in (_FRACTION, _HUGE) and "weight" not in self._variables:
                options = {"weights": column, "counts": None}
                answers.insert(0, Answer("they are relative", options, "give --weights in place of --counts"))
            yield Question(self._table.place(lines[0], column), f"the {kind} {value:g} {fault}", answers)


def _faults(kind: str, variable: Variable, chunk: Chunk, values: Floats) -> Iterator[tuple[str, Mask]]:
    yield "is negative", values < 0
    if chunk.below:
        yield "is only a limit", chunk.below.get()[variable.position]
    if kind == "count":
        yield _FRACTION, values > np.floor(values)
        yield _HUGE, values > _LARGEST_COUNT
