"""Taking the effect of covariates out of the variables."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, ReadOnly
from ..errors import InputError, listing
from ..prepare.dataset import Batch, Dataset
from .moments import ROUNDING, Moments
from .regression import Regression
from .rows import Rows, masses_of, rows_of

T = TypeVar("T")


class Adjustment(ReadOnly, frozen=True):
    """x − (z − z̄)b, for c covariates z. The slopes b, c × p, are pooled within the groups."""

    columns: tuple[str, ...]
    means: Floats
    deviations: Floats
    slopes: Floats

    def apply(self, batch: Batch) -> Batch:
        """The adjusted values, beside standardised covariates."""
        centred = batch.covariates - self.means[:, None]
        values = batch.values - self.slopes.T @ centred
        return replace(batch, values=values, covariates=centred / self.deviations[:, None])


class Adjusted(Struct, frozen=True):
    """A dataset whose batches are adjusted, if it has covariates."""

    dataset: Dataset
    adjustment: Adjustment | None

    def apply(self, batch: Batch) -> Batch:
        return self.adjustment.apply(batch) if self.adjustment else batch

    def map(self, task: str, work: Callable[[Batch], T]) -> Iterator[T]:
        return self.dataset.map(task, lambda batch: work(self.apply(batch)))

    def keeping(self, variables: Sequence[int]) -> "Adjusted":
        adjustment = self.adjustment and replace(self.adjustment, slopes=self.adjustment.slopes[:, variables])
        return Adjusted(self.dataset.keeping(variables), adjustment)


def adjusted(dataset: Dataset) -> Adjusted:
    if not dataset.covariates:
        return Adjusted(dataset, None)
    r, columns = len(dataset.groups), dataset.covariate_columns
    moments = Moments(r, len(dataset.covariates), full=False)
    for batch in dataset.batches("Adjusting"):
        moments.add(batch.covariates, batch.groups, masses_of(batch))
    means, deviations = moments.mean, np.sqrt(moments.variances)
    for covariate, mean, deviation in zip(dataset.covariates, means, deviations, strict=True):
        if deviation <= ROUNDING * abs(mean):
            raise InputError(f'--adjust: "{covariate.column}" does not vary in {dataset.name}. Take it out.')

    def standardised(batch: Batch) -> Rows:
        covariates = (batch.covariates - means[:, None]) / deviations[:, None]
        return replace(rows_of(batch, batch.values), covariates=covariates)

    regression = Regression(lambda: dataset.map("Adjusting", standardised), r, blocks=1)
    if not regression.separates_groups:
        raise InputError(
            f"--adjust: in {dataset.name}, the effect of {listing(columns)} cannot be told from that of the "
            "groups, within which it does not vary. Take it out."
        )
    if regression.rank >= dataset.n:
        raise InputError(f"--adjust: {dataset.name} has too few rows for {listing(columns)}. Name fewer.")
    return Adjusted(dataset, Adjustment(columns, means, deviations, regression.slopes / deviations[:, None]))
