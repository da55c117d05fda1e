"""The space that is analysed: independent variables, or their principal components."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..common import limits
from ..common.arrays import Floats, Ints, Mask, ReadOnly
from ..errors import InputError, listing
from ..prepare.dataset import Batch, Dataset, Omission, Reason
from .moments import Moments, Part

# The share of a variable's variance below which it is taken to add nothing.
_TOLERANCE = 1e-10
# A spread this small beside the mean is rounding.
_ROUNDING = 1e-14


@dataclass(frozen=True)
class Space(ReadOnly):
    """The p variables, and the k ≤ p basis vectors that the axes are built from."""

    dataset: Dataset
    means: Floats
    deviations: Floats
    group_weights: Floats
    total_weight: float
    # Standardised, r × p.
    barycentres: Floats
    group_variances: Floats
    # p × k: from standardised variables to the basis, and the covariances between the two.
    projection: Floats
    covariances: Floats
    # Each group's covariance matrix in the basis, with its weight as divisor.
    group_covariances: Floats
    # The variables that form the basis, or None if principal components do.
    basis: Ints | None
    variance_kept: float = 1.0

    @property
    def dimension(self) -> int:
        return int(self.projection.shape[1])

    @property
    def total(self) -> Floats:
        """V, in the basis."""
        return self.projection.T @ self.covariances

    @property
    def within_variances(self) -> Floats:
        """1 − η² of each variable."""
        return self.group_weights @ self.group_variances

    def standardise(self, values: Floats) -> Floats:
        return (values - self.means[:, None]) / self.deviations[:, None]


def build_space(dataset: Dataset, components: int | None) -> Space:
    """Leaves out and names the variables that would make V or W singular."""
    r, p = len(dataset.groups), len(dataset.variables)
    if components is None and (p > limits.VARIABLES or r * p * p > limits.CELLS):
        raise InputError(
            f"{dataset.name}: {p} variables in {r} groups are past the limit of {limits.VARIABLES} "
            f"variables and {limits.CELLS:,} for groups × variables². Use --components K."
        )
    moments = _gather(dataset, Moments(r, p, full=components is None), "Summing")
    variances = moments.variances
    constant = np.sqrt(variances) <= _ROUNDING * np.abs(moments.mean)
    restates = ~constant & (moments.shares @ moments.group_variances <= _TOLERANCE * variances)
    if omissions := _omit(dataset, "constant", constant) + _omit(dataset, "restates", restates):
        return build_space(dataset.without(omissions), components)
    deviations = np.sqrt(variances)
    if components is not None:
        return _component_space(dataset, moments, components)
    scale = np.outer(deviations, deviations)
    total = moments.total() / scale
    independent = _independent(total)
    _check_rank(dataset, int(independent.sum()), dataset.n)
    # The indicators of a qualitative variable sum to one. All are shown while any is in the basis.
    in_use = {variable.column for variable, ok in zip(dataset.variables, independent, strict=True) if ok}
    dependent = np.array([variable.column not in in_use for variable in dataset.variables])
    basis = np.flatnonzero(independent)
    restates[basis] = ~_independent((moments.within() / scale)[np.ix_(basis, basis)])
    if restates.any() and dataset.n * p <= 1e6:
        # Repeated rows add no room, though they raise n.
        rows = np.hstack([batch.values for batch in dataset.batches("Checking")])
        _check_rank(dataset, len(basis), np.unique(rows, axis=1).shape[1])
    if omissions := _omit(dataset, "dependent", dependent) + _omit(dataset, "restates", restates):
        return build_space(dataset.without(omissions), None)
    scatter = moments.scatter if len(basis) == p else moments.scatter[:, basis[:, None], basis]
    covariances = scatter / scale[np.ix_(basis, basis)]
    covariances /= moments.weights[:, None, None]
    return _space(dataset, moments, np.eye(p)[:, basis], total[:, basis], covariances, basis)


def _space(
    dataset: Dataset,
    moments: Moments,
    projection: Floats,
    covariances: Floats,
    group_covariances: Floats,
    basis: Ints | None,
    variance_kept: float = 1.0,
) -> Space:
    variances = moments.variances
    return Space(
        dataset,
        moments.mean,
        np.sqrt(variances),
        moments.shares,
        float(moments.weights.sum()),
        moments.centred_means / np.sqrt(variances),
        moments.group_variances / variances,
        projection,
        covariances,
        group_covariances,
        basis,
        variance_kept,
    )


def _gather(
    dataset: Dataset, moments: Moments, task: str, transform: Callable[[Floats], Floats] = lambda x: x
) -> Moments:
    def measure(batch: Batch) -> Iterable[Part]:
        groups = batch.groups if len(moments.weights) > 1 else np.zeros_like(batch.groups)
        parts = moments.measure(transform(batch.values), groups, batch.weights)
        # Large scatter matrices are computed one at a time, as they are merged.
        return list(parts) if moments.scatter.size < 2_000_000 else parts

    for parts in dataset.map(task, measure):
        moments.merge(parts)
    return moments


def _omit(dataset: Dataset, reason: Reason, variables: Mask) -> list[Omission]:
    names = tuple(dataset.names[j] for j in np.flatnonzero(variables))
    return [Omission(reason, names, len(names))] if names else []


def _independent(covariances: Floats) -> Mask:
    """Cholesky's factorisation, skipping each variable that the earlier ones explain."""
    factor = np.zeros_like(covariances)
    keep = np.zeros(len(covariances), dtype=bool)
    for j in range(len(covariances)):
        residual = covariances[j, j:] - factor[j:, :j] @ factor[j, :j]
        if residual[0] > _TOLERANCE:
            keep[j] = True
            factor[j:, j] = residual / np.sqrt(residual[0])
    return keep


def _check_rank(dataset: Dataset, rank: int, rows: int) -> None:
    r = len(dataset.groups)
    if rank <= rows - r:
        return
    lost = "".join(
        f" {omission.count} rows were left out for missing values in {listing(omission.columns, 5)}."
        for omission in dataset.omissions
        if omission.columns
    )
    for column, count in Counter(variable.column for variable in dataset.variables).most_common(1):
        lost += f' "{column}" holds text, and counts as {count} categories.' * (count > 1)
    raise InputError(
        f"{dataset.name}: {rows}{' distinct' * (rows < dataset.n)} rows in {r} groups support at most "
        f"{rows - r} independent variables, and there are {rank}, so any separation would be an artefact."
        f"{lost} Choose fewer with --variables, or analyse principal components with --components K "
        f"(try {max(1, min(10, (rows - r) // 3))})."
    )


def _component_space(dataset: Dataset, moments: Moments, k: int) -> Space:
    n, p, r = dataset.n, len(dataset.variables), len(dataset.groups)
    if p * min(n, p) > limits.CELLS or r * min(k, p, n) ** 2 > limits.CELLS:
        raise InputError(
            f"{dataset.name}: {n} rows by {p} variables in {k} components would need more than "
            f"{limits.CELLS:,} numbers at once. Choose fewer variables or components."
        )
    means, deviations = moments.mean[:, None], np.sqrt(moments.variances)[:, None]

    def standardise(values: Floats) -> Floats:
        return (values - means) / deviations

    if p <= n:
        spectrum, vectors = np.linalg.eigh(_gather(dataset, Moments(1, p), "Reducing", standardise).total())
    else:
        # The n × n matrix has the same spectrum as the p × p one.
        table = np.hstack(
            [
                standardise(batch.values) * np.sqrt(batch.weights_or_ones)
                for batch in dataset.batches("Reducing")
            ]
        )
        spectrum, vectors = np.linalg.eigh(table.T @ table / moments.weights.sum())
        vectors = table @ vectors[:, -k:]
    most = min(int((spectrum > _TOLERANCE * p).sum()), n - r)
    if k > most:
        raise InputError(f"--components: {dataset.name} supports at most {most} components. Ask for fewer.")
    spectrum, vectors = spectrum[::-1][:k], vectors[:, ::-1][:, :k]
    vectors = vectors / np.linalg.norm(vectors, axis=0)
    projection = vectors / np.sqrt(spectrum)
    scores = _gather(dataset, Moments(r, k), "Summing", lambda values: projection.T @ standardise(values))
    if not _independent(scores.within()).all():
        raise InputError(f"--components: {k} components of {dataset.name} restate its groups. Ask for fewer.")
    covariances = scores.scatter / scores.weights[:, None, None]
    return _space(dataset, moments, projection, projection * spectrum, covariances, None, spectrum.sum() / p)
