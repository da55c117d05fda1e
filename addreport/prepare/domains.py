"""Values that their column's transform cannot take, such as the zero of a logarithm."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..common.arrays import Floats, Mask
from ..common.questions import Answer, Question, by_hand, give, likewise
from ..tidy import Chunk, TidyTable
from .answers import leaving_out
from .load import Plan
from .variables import TRANSFORMS, Variable


class DomainTally:
    def __init__(self, table: TidyTable, variables: Sequence[Variable]) -> None:
        self._table = table
        self._transforms = {v.column: v.transform for v in variables if v.transform}
        # For each column, the line and value of its first such cell.
        self._negatives: dict[str, tuple[int, float]] = {}
        self._zeros: dict[str, tuple[int, float]] = {}

    def add(self, chunk: Chunk, stored: Floats, rows: Mask) -> None:
        for column, transform in self._transforms.items():
            values = stored[self._table.position[column]]
            if not (refused := TRANSFORMS[transform].refuses(values) & rows).any():
                continue
            for found, cells in ((self._negatives, values < 0), (self._zeros, values == 0)):
                for row in np.flatnonzero(refused & cells)[:1]:
                    found.setdefault(column, (int(chunk.lines[row]), float(values[row])))

    def doubts(self, plan: Plan) -> Iterator[Question]:
        """Negative values come first, since the answer for zeros depends on what is still transformed."""
        if self._negatives:
            yield self._question(self._negatives, self._answers_to_negatives(plan))
        elif self._zeros:
            yield self._question(self._zeros, self._answers_to_zeros(plan))

    def _question(self, cells: Mapping[str, tuple[int, float]], answers: list[Answer]) -> Question:
        column, (line, value) = next(iter(cells.items()))
        seen = f"--transform cannot take {self._transforms[column]} of {value:g}{likewise(list(cells))}"
        return Question(self._table.place(line, column), seen, answers)

    def _answers_to_negatives(self, plan: Plan) -> list[Answer]:
        dropping = leaving_out(list(self._negatives), self._table, plan)
        if plan.options.transform == "clr" and dropping:
            return [*dropping, by_hand("correct such cells")]
        others = {name: kind for name, kind in self._transforms.items() if name not in self._negatives}
        when = "the values are right"
        untransformed = (
            give(when, transform=others)
            if others
            else Answer(when, {"transform": None}, "leave --transform out")
        )
        return [untransformed, by_hand("correct such cells"), *dropping]

    def _answers_to_zeros(self, plan: Plan) -> list[Answer]:
        action = "write the limit, as in <0.05, and give --below-limit"
        limit = by_hand(action, "they are below a limit of detection", transform=None)
        dropping = leaving_out(list(self._zeros), self._table, plan)
        if plan.options.transform == "clr":
            return [limit, *dropping]

        def instead(kind: str) -> str | dict[str, str]:
            is_for_all = isinstance(plan.options.transform, str)
            return kind if is_for_all else self._transforms | dict.fromkeys(self._zeros, kind)

        log1p, sqrt = give("they are true zeros", transform=instead("log1p")), give(transform=instead("sqrt"))
        return [log1p, sqrt, limit, *dropping]
