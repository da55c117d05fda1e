"""Whether a column or two are to blame for most of the rows that gaps cost."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..common.arrays import Ints, Mask
from .record import CostlyGaps

# A loss of this share of the rows, or of a whole group, deserves a choice between rows and columns.
COSTLY_SHARE = 1 / 5
# A second column is named only if it costs a further group, or this further share of the rows.
_WORTH_NAMING = 1 / 20
# Pairs are sought among this many of the worst columns.
_SUSPECTS = 10


class GapTally:
    """Counts the rows that lack only one or two columns, by those columns and by group."""

    def __init__(self, columns: Sequence[str]) -> None:
        self._columns = columns
        self._rows: Counter[tuple[int, int, int]] = Counter()

    def add(self, absent: Mask, groups: Ints) -> None:
        """absent has a row for each column, and a column for each row that is lost."""
        few = absent.sum(axis=0) <= 2
        if few.any():
            absent = absent[:, few]
            first, last = absent.argmax(axis=0), len(absent) - 1 - absent[::-1].argmax(axis=0)
            kinds, counts = np.unique([first, last, groups[few]], axis=1, return_counts=True)
            self._rows.update(dict(zip(map(tuple, kinds.T.tolist()), counts.tolist(), strict=True)))

    def costliest(self, rows: int, emptied: dict[int, str]) -> CostlyGaps | None:
        """rows counts those analysed and those lost. emptied names, by code, the groups that lost all."""
        blame: Counter[int] = Counter()
        by_columns: dict[frozenset[int], Counter[int]] = {}
        for (first, last, group), count in self._rows.items():
            by_columns.setdefault(frozenset((first, last)), Counter())[group] += count
            # A lost group outweighs any number of rows.
            blame.update(dict.fromkeys((first, last), count + rows if group in emptied else count))

        def cost(columns: tuple[int, ...]) -> CostlyGaps:
            regained = sum((n for lacking, n in by_columns.items() if lacking <= {*columns}), Counter[int]())
            names = tuple(self._columns[j] for j in sorted(columns))
            groups = tuple(dict.fromkeys(name for code, name in emptied.items() if regained[code]))
            return CostlyGaps(names, regained.total(), regained.total() / rows, groups)

        def merit(gaps: CostlyGaps) -> tuple[int, float]:
            return len(gaps.groups), gaps.share - _WORTH_NAMING * len(gaps.columns)

        suspects = [column for column, _ in blame.most_common(_SUSPECTS)]
        costs = [cost(columns) for size in (1, 2) for columns in combinations(suspects, size)]
        return max((c for c in costs if c.groups or c.share >= COSTLY_SHARE), key=merit, default=None)
