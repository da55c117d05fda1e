"""The number by which a reader finds a row."""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from ..common.arrays import Ints


class Numbering(Struct, frozen=True):
    # "line", "row", "column" or "index".
    word: str
    # A pandas frame's integer index, by which its owner knows the rows.
    index: Ints | None = None

    def of(self, lines: ArrayLike) -> Ints:
        own = np.asarray(lines, dtype=np.int64)
        return own if self.index is None else self.index[own - 1]

    def name(self, line: int) -> str:
        return f"{self.word} {self.of(line)}"
