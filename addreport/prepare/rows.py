"""Prepared rows: the one record that every pass over the data handles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np
import polars as pl
from msgspec import Struct
from msgspec.structs import asdict

from ..common import limits
from ..common.arrays import Floats, Ints, Mask
from ..common.text import clean
from ..errors import InputError

# A function, since few passes need them. That of rows which a result keeps must pickle.
Labels = Callable[[], pl.Series]


class Rows(Struct, frozen=True):
    """m rows with a value of every variable. Matrices have a column for each row."""

    values: Floats
    # The values before their transform: the same array, if there is none.
    original: Floats
    # The cells that were imputed. It has no rows if nothing is.
    gaps: Mask
    covariates: Floats
    supplementary: Floats
    # For a new sample, the group that it is known to belong to, or BLANK.
    groups: Ints
    # The weight of one individual, and how many individuals the row stands for.
    weights: Floats
    counts: Ints
    # All zero, until a design marks them.
    clusters: Ints
    blocks: Ints
    lines: Ints
    # Each row's position among the analysed rows, or among the new samples.
    places: Ints
    labels: Labels

    @classmethod
    def of(cls, values: Floats, groups: Ints) -> "Rows":
        """Independent individuals of equal weight, known by their numbers."""
        m, nothing = len(groups), np.zeros((0, len(groups)))
        zeros, places = np.zeros(m, int), np.arange(m)
        return cls(
            values=values,
            original=values,
            gaps=nothing.astype(bool),
            covariates=nothing,
            supplementary=nothing,
            groups=groups,
            weights=np.ones(m),
            counts=zeros + 1,
            clusters=zeros,
            blocks=zeros,
            lines=places + 1,
            places=places,
            labels=lambda: pl.Series("label", places + 1),
        )

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def masses(self) -> Floats:
        return self.weights * self.counts

    def take(self, which: Ints | Mask) -> "Rows":
        positions = np.flatnonzero(which) if which.dtype == bool else np.asarray(which, np.intp)
        arrays = asdict(self)
        labels = arrays.pop("labels")
        taken = {name: array.take(positions, axis=-1) for name, array in arrays.items()}
        return Rows(**taken, labels=partial(_gathered, labels, positions))

    def in_slices(self, length: int) -> Iterator["Rows"]:
        """Consecutive rows, so many at a time, which share their arrays with these."""
        arrays = asdict(self)
        labels = arrays.pop("labels")

        def from_row(start: int) -> Rows:
            some = {name: array[..., start : start + length] for name, array in arrays.items()}
            return Rows(**some, labels=lambda: labels().slice(start, length))

        return map(from_row, range(0, len(self), length))


# Starts a pass over some rows, which need not fit in memory.
Reader = Callable[[], Iterable[Rows]]


def joined(batches: Iterable[Rows]) -> Rows:
    parts = [asdict(rows) for rows in batches]
    labels = [part.pop("labels") for part in parts]
    arrays = {name: np.concatenate([part[name] for part in parts], axis=-1) for name in parts[0]}
    return Rows(**arrays, labels=partial(_concatenated, labels))


def _gathered(labels: Labels, positions: Ints) -> pl.Series:
    return labels().gather(positions)


def _concatenated(parts: Sequence[Labels]) -> pl.Series:
    return pl.concat([labels() for labels in parts])


def reader_of(rows: Rows) -> Reader:
    return lambda: [rows]


def changed(read: Reader, change: Callable[[Rows], Rows]) -> Reader:
    return lambda: map(change, read())


def clean_labels(labels: pl.Series) -> tuple[str, ...]:
    return tuple(map(clean, map(str, labels.to_list())))


def check_length(label: str, source: str) -> None:
    if len(label) > limits.LABEL_LENGTH:
        raise InputError(
            f'{source}: "{label[:40]}…" has {len(label)} characters, and the limit for a name is '
            f"{limits.LABEL_LENGTH}. Shorten it, or choose other labels with --id."
        )
