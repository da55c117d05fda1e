"""The level, F tests as arrays, and the adjustments that all tests share."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..common.arrays import Floats, ReadOnly, ratio

LEVEL = 0.05


class FTests(ReadOnly, frozen=True):
    """Arrays of one shape. NaN marks a test that is undefined."""

    statistic: Floats
    f: Floats
    df1: Floats
    df2: Floats

    @classmethod
    def of(cls, statistic: ArrayLike, f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> "FTests":
        return cls(*(np.array(part, float) for part in np.broadcast_arrays(statistic, f, df1, df2)))

    @classmethod
    def of_odds(cls, statistic: ArrayLike, odds: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> "FTests":
        """odds is the explained variation over the unexplained, so that F = odds × df2 / df1."""
        first, second = np.asarray(df1, float), np.asarray(df2, float)
        second = np.where((first > 0) & (second > 0), second, np.nan)
        return cls.of(statistic, ratio(np.asarray(odds) * second, first), first, second)

    @classmethod
    def undefined(cls, *shape: int) -> "FTests":
        return cls(*np.full((4, *shape), np.nan))

    @property
    def p(self) -> Floats:
        return np.asarray(special.fdtrc(self.df1, self.df2, self.f))

    @property
    def parts(self) -> tuple[Floats, Floats, Floats, Floats]:
        return self.statistic, self.f, self.df1, self.df2

    def at_most(self, df1: Floats | float, df2: Floats | float) -> "FTests":
        """With no more degrees of freedom than these."""
        return FTests.of(self.statistic, self.f, np.minimum(self.df1, df1), np.minimum(self.df2, df2))

    def placed(self, positions: ArrayLike, count: int) -> "FTests":
        """These tests at those positions among so many, of which the others are undefined."""
        parts = np.full((4, count), np.nan)
        parts[:, np.asarray(positions)] = self.parts
        return FTests(*parts)


def rao_f(log_wilks: ArrayLike, k: ArrayLike, q: ArrayLike, multiplier: float) -> FTests:
    """Rao's (1951) F for Wilks' Λ of k variables and q contrasts, given Bartlett's df − (k − q + 1)/2."""
    k, q = np.asarray(k, float), np.asarray(q, float)
    root = np.sqrt(np.nan_to_num(ratio(np.maximum(k**2 * q**2 - 4, 0), k**2 + q**2 - 5), nan=1)).clip(1)
    odds = np.expm1(-np.asarray(log_wilks) / root)
    return FTests.of_odds(np.exp(log_wilks), odds, k * q, multiplier * root - k * q / 2 + 1)


def holm(p: Floats) -> Floats:
    """Holm's (1979) adjustment along the first dimension. NaN stays NaN, and counts as a test."""
    order = np.argsort(p, axis=0)
    remaining = np.arange(len(p), 0, -1).reshape(-1, *[1] * (p.ndim - 1))
    stepped = np.maximum.accumulate(np.take_along_axis(p, order, 0) * remaining)
    adjusted = np.empty_like(p)
    np.put_along_axis(adjusted, order, np.minimum(stepped, 1), 0)
    return adjusted


def as_matrix(pairs: Floats, r: int, diagonal: float = np.nan) -> Floats:
    """The symmetric r × r matrix of values in the order of np.triu_indices."""
    matrix = np.full((r, r), diagonal, dtype=float)
    first, second = np.triu_indices(r, 1)
    matrix[first, second] = matrix[second, first] = pairs
    return matrix
