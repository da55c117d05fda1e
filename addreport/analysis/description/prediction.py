"""New samples: where they fall, and which group they resemble."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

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
    """The batches come from the dataset's recipe."""
    model, rule, scale = geometry.model, geometry.model.rule, geometry.scale
    names = [pl.Series("label", dtype=pl.String)]
    lines: list[Ints] = [np.zeros(0, int)]
    known: list[Ints] = [np.zeros(0, int)]
    coordinates: list[Floats] = [np.zeros((len(scale), 0))]
    parts: list[Floats] = [np.zeros((len(rule.priors), 0))]
    for batch in batches:
        placed = model.place(batch)
        names.append(batch.labels().cast(pl.String))
        lines.append(batch.lines)
        known.append(batch.groups)
        coordinates.append(placed.coordinates)
        parts.append(rule.distances(placed.whitened))
    distances, scores, held_out = np.hstack(parts), np.hstack(coordinates), geometry.held_out
    return Prediction(
        pl.concat(names),
        geometry.dataset.group_values,
        np.concatenate(lines),
        np.concatenate(known),
        scores.T * scale,
        rule.allocate(distances),
        rule.posteriors(distances).T,
        distances.T,
        held_out.typicality(held_out.distances(scores)) if held_out else rule.typicality(distances),
    )
