"""Choosing the basis of the Space, and refusing variables that cannot be part of one."""

from collections import Counter

import numpy as np

from ..common import limits
from ..common.arrays import Floats, Ints, Mask
from ..errors import InputError, listing
from ..prepare.dataset import Batch, Dataset, UnusableVariables
from ..tidy import Decision, about
from .adjustment import Adjusted
from .moments import ROUNDING, Moments
from .rows import masses_of
from .space import TOLERANCE, Space, gather


def _screened_moments(source: Adjusted, components: int | None) -> Moments:
    """Raises UnusableVariables for those that do not vary within the groups."""
    dataset = source.dataset
    r, p = len(dataset.groups), len(dataset.variables)
    if components is None and (p > limits.VARIABLES or r * p * p > limits.CELLS):
        raise InputError(
            f"{dataset.name}: {p} variables in {r} groups are past the limit of {limits.VARIABLES} "
            f"variables and {limits.CELLS:,} for groups × variables². Use --components K."
        )
    moments = gather(source, Moments(r, p, full=components is None), "Summing")
    variances = moments.variances
    constant = np.sqrt(variances) <= ROUNDING * np.abs(moments.mean)
    restates = ~constant & (moments.shares @ moments.group_variances <= TOLERANCE * variances)
    _refuse(about("constant", _names(dataset, constant)) + about("restates", _names(dataset, restates)))
    return moments


def candidate_space(source: Adjusted) -> Space:
    """All the variables that a selection chooses from. They may outnumber the rows."""
    moments = _screened_moments(source, None)
    scale = np.sqrt(np.outer(moments.variances, moments.variances))
    total = moments.total() / scale
    spectrum, vectors = np.linalg.eigh(total)
    vectors = vectors[:, spectrum > TOLERANCE * len(total)]
    covariances = vectors.T @ (moments.scatter / scale) @ vectors / moments.weights[:, None, None]
    return _space(source, moments, vectors, total @ vectors, covariances, None)


def build_space(source: Adjusted, components: int | None) -> Space:
    """Raises UnusableVariables for those that would make V or W singular."""
    dataset, moments = source.dataset, _screened_moments(source, components)
    if components is not None:
        return _component_space(source, moments, components)
    p, deviations = len(dataset.variables), np.sqrt(moments.variances)
    scale = np.outer(deviations, deviations)
    total = moments.total() / scale
    independent = _independent(total)
    _check_rank(dataset, int(independent.sum()), dataset.n)
    # Indicators, or a composition's parts, have a fixed sum. All are shown while any is in the basis.
    in_use = {variable.family for variable, ok in zip(dataset.variables, independent, strict=True) if ok}
    dependent = np.array([variable.family not in in_use for variable in dataset.variables])
    basis = np.flatnonzero(independent)
    restates = np.zeros(p, bool)
    restates[basis] = ~_independent((moments.within() / scale)[np.ix_(basis, basis)])
    if restates.any() and dataset.row_count * p <= 1e6:
        # Repeated rows add no room, though they raise n.
        rows = np.hstack([batch.values for batch in dataset.batches("Checking")])
        _check_rank(dataset, len(basis), np.unique(rows, axis=1).shape[1])
    _refuse(about("dependent", _names(dataset, dependent)) + about("restates", _names(dataset, restates)))
    scatter = moments.scatter if len(basis) == p else moments.scatter[:, basis[:, None], basis]
    covariances = scatter / scale[np.ix_(basis, basis)]
    covariances /= moments.weights[:, None, None]
    return _space(source, moments, np.eye(p)[:, basis], total[:, basis], covariances, basis)


def _space(
    source: Adjusted,
    moments: Moments,
    projection: Floats,
    covariances: Floats,
    group_covariances: Floats,
    basis: Ints | None,
    variance_kept: float = 1.0,
) -> Space:
    variances = moments.variances
    return Space(
        source,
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


def _names(dataset: Dataset, variables: Mask) -> list[str]:
    return [dataset.names[j] for j in np.flatnonzero(variables)]


def _refuse(decisions: list[Decision]) -> None:
    if decisions:
        raise UnusableVariables(decisions)


def _independent(covariances: Floats) -> Mask:
    """Cholesky's factorisation, skipping each variable that the earlier ones explain."""
    factor = np.zeros_like(covariances)
    keep = np.zeros(len(covariances), dtype=bool)
    for j in range(len(covariances)):
        residual = covariances[j, j:] - factor[j:, :j] @ factor[j, :j]
        if residual[0] > TOLERANCE:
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
        if omission.reason == "missing"
    )
    for column, count in Counter(variable.column for variable in dataset.variables).most_common(1):
        if count > 1:
            lost += f' "{column}" holds text, and counts as {count} categories.'
    distinct = " distinct" if rows < dataset.n else ""
    raise InputError(
        f"{dataset.name}: {rows}{distinct} rows in {r} groups support at most "
        f"{rows - r} independent variables, and there are {rank}, so any separation would be an artefact."
        f"{lost} Choose fewer with --variables or --select forward, or analyse principal components with "
        f"--components K (try {max(1, min(10, (rows - r) // 3))})."
    )


def _component_space(source: Adjusted, moments: Moments, k: int) -> Space:
    dataset = source.dataset
    n, p, r = dataset.row_count, len(dataset.variables), len(dataset.groups)
    if p * min(n, p) > limits.CELLS or r * min(k, p, n) ** 2 > limits.CELLS:
        raise InputError(
            f"{dataset.name}: {n} rows by {p} variables in {k} components would need more than "
            f"{limits.CELLS:,} numbers at once. Choose fewer variables or components."
        )
    means, deviations = moments.mean[:, None], np.sqrt(moments.variances)[:, None]

    def standardise(batch: Batch) -> Floats:
        return (batch.values - means) / deviations

    def weighted(batch: Batch) -> Floats:
        masses = masses_of(batch)
        return standardise(batch) * np.sqrt(1 if masses is None else masses)

    if p <= n:
        spectrum, vectors = np.linalg.eigh(gather(source, Moments(1, p), "Reducing", standardise).total())
    else:
        # The n × n matrix has the same spectrum as the p × p one.
        table = np.hstack(list(source.map("Reducing", weighted)))
        spectrum, vectors = np.linalg.eigh(table.T @ table / moments.weights.sum())
        vectors = table @ vectors[:, -k:]
    most = min(int((spectrum > TOLERANCE * p).sum()), dataset.n - r)
    if k > most:
        raise InputError(f"--components: {dataset.name} supports at most {most} components. Ask for fewer.")
    spectrum, vectors = spectrum[::-1][:k], vectors[:, ::-1][:, :k]
    vectors = vectors / np.linalg.norm(vectors, axis=0)
    projection = vectors / np.sqrt(spectrum)
    scores = gather(source, Moments(r, k), "Summing", lambda batch: projection.T @ standardise(batch))
    if not _independent(scores.within()).all():
        raise InputError(f"--components: {k} components of {dataset.name} restate its groups. Ask for fewer.")
    covariances = scores.scatter / scores.weights[:, None, None]
    return _space(source, moments, projection, projection * spectrum, covariances, None, spectrum.sum() / p)
