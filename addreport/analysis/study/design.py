"""The design of the study: which rows belong together. Tests, validation and the bootstrap consult it."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Ints
from ...prepare.rows import Rows


class Units(Struct, frozen=True):
    """The clusters or the blocks that a column defines."""

    column: str
    count: int
    # The unit of each analysed row.
    codes: Ints
    # The test that found them, if nobody named the column.
    p: float | None = None

    @property
    def found(self) -> bool:
        return self.p is not None


class Design(Struct, frozen=True):
    """Clusters lie within groups and blocks across them. With both, each cluster lies in one block."""

    cluster: Units | None = None
    block: Units | None = None
    # The column of counts.
    counts: str | None = None

    @property
    def kind(self) -> Literal["independent", "clusters", "blocks"]:
        return "blocks" if self.block else "clusters" if self.cluster else "independent"

    @property
    def units(self) -> Units | None:
        """What is left out or resampled as a whole; None if individuals are."""
        return self.block or self.cluster

    def unit_of(self, rows: Rows) -> Ints:
        return rows.blocks if self.block else rows.clusters if self.cluster else np.arange(len(rows))

    def mark(self, rows: Rows) -> Rows:
        """The rows with their clusters and blocks."""
        if self.cluster:
            rows = replace(rows, clusters=self.cluster.codes[rows.places])
        return replace(rows, blocks=self.block.codes[rows.places]) if self.block else rows
