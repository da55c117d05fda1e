"""New samples: where they fall, and which group they resemble."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace

from ...common.arrays import Floats, Ints, Mask, ReadOnly
from ...prepare.rows import Rows, clean_labels
from ..model.rule import FAR_LEVEL
from .geometry import Geometry


class Prediction(ReadOnly, frozen=True, dict=True):
    """New samples, a row each. far marks those unlike every group, whose allocation means little."""

    names: pl.Series
    # What each group is called: its name, or for a table in memory the caller's own value.
    group_names: tuple[Any, ...]
    lines: Ints
    # The group that each is known to belong to, or a negative number.
    known: Ints
    coordinates: Floats
    allocation: Ints
    posteriors: Floats
    distances: Floats
    typicality: Floats

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return clean_labels(self.names)

    @cached_property
    def groups(self) -> "Allocations":
        return Allocations(self.group_names[group] for group in self.allocation.tolist())

    @property
    def far(self) -> Mask:
        return self.typicality < FAR_LEVEL

    @property
    def far_hits(self) -> int:
        """How many of those are nearest to their own group all the same."""
        return int((self.far & (self.allocation == self.known)).sum())


class Allocations(tuple[Any, ...]):
    """A tuple that is compared row by row with a list, an array or a series, as a classifier's answer is."""

    # pandas would take a tuple for one value, and find no row equal to it.
    __pandas_priority__ = 5000
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> Any:
        if isinstance(other, list) or hasattr(other, "__array__"):
            return np.array(self, object) == np.asarray(other, object)
        return super().__eq__(other)

    def __ne__(self, other: object) -> Any:
        return np.logical_not(self == other)


def predict(geometry: Geometry, batches: Iterable[Rows]) -> Prediction:
    """The batches come from the dataset's recipe. Imputed cells place a sample, and do not allocate it."""
    model, rule, held_out = geometry.model, geometry.model.rule, geometry.held_out
    nobody = Rows.of(np.zeros((len(model.means), 0)), np.zeros(0, int))
    nobody = replace(nobody, covariates=np.zeros((model.specification.covariates, 0)))
    names, parts = [], []
    for rows in chain([nobody], batches):
        placed = model.place(rows)
        scores, measured = placed.coordinates, model.as_measured(placed.whitened, rows.gaps)
        if held_out:
            typicality = held_out.typicality(held_out.distances(scores))
        else:
            typicality = rule.typicality(measured.distances / geometry.stretch, measured.dimensions)
        names.append(rows.labels().cast(pl.String))
        parts.append(
            (rows.lines, rows.groups, scores, measured.distances, measured.for_allocation, typicality)
        )
    lines, known, scores, distances, for_allocation, typicality = map(np.hstack, zip(*parts, strict=True))
    return Prediction(
        pl.concat(names),
        geometry.dataset.group_values,
        lines,
        known,
        scores.T * geometry.scale,
        rule.allocate(for_allocation),
        rule.posteriors(for_allocation).T,
        distances.T,
        typicality,
    )
