"""The design of the study: which rows belong together. Tests, validation and the bootstrap consult it."""

from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...common.arrays import Ints, Mask
from ...prepare.rows import Rows


class Units(Struct, frozen=True):
    """The clusters or the blocks that a column defines."""

    column: str
    # The option that makes them of it.
    option: Literal["cluster", "serial", "block"]
    count: int
    # The unit of each analysed row.
    codes: Ints
    # The test that found them, if nobody named the column.
    p: float | None = None

    @property
    def found(self) -> bool:
        return self.p is not None

    def indicators(self, rows: Rows) -> Mask:
        """A row for each unit but the first."""
        return np.asarray(self.codes[rows.places] == np.arange(1, self.count)[:, None])


class Design(Struct, frozen=True):
    """Clusters lie within groups and blocks across them. With both, each cluster lies in one block."""

    cluster: Units | None = None
    block: Units | None = None
    # The column of counts.
    counts: str | None = None
    # A category that is tried as a further covariate.
    category: Units | None = None

    @property
    def options(self) -> dict[str, str]:
        """Those that would declare it."""
        return {units.option: units.column for units in (self.cluster, self.block) if units}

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
        if self.category:
            rows = replace(rows, covariates=np.vstack([rows.covariates, self.category.indicators(rows)]))
        if self.cluster:
            rows = replace(rows, clusters=self.cluster.codes[rows.places])
        return replace(rows, blocks=self.block.codes[rows.places]) if self.block else rows
