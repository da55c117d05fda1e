"""What a model cannot be fitted to: variables to leave out, and data to refuse with the cause."""

from collections import Counter
from typing import Literal

import numpy as np

from ..common import limits
from ..common.arrays import Mask
from ..errors import InputError, listing
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from ..tidy import Decision, about
from .model.axes import NULL_EIGENVALUE
from .model.basis import TOLERANCE, AllVariables, independent
from .model.model import ROUNDING, Model
from .model.moments import Moments

# Up to this many cells, the rows are searched for repeats when the variables seem too many.
_MOST_SEARCHED = 1_000_000
# If the groups' shares of imputed cells differ by more, their spreads on components differ too.
_UNEVEN_GAPS = 0.1
# The same for one part of a composition.
_UNEVEN_PART = 0.2


def shrinkage_wanted(options: AnalysisOptions, rank: int, df: int, r: int) -> float | Literal["auto"]:
    """By default, if the variables outnumber the degrees of freedom, and those suffice for the groups."""
    ways = {"--select": options.select, "--components": options.components, "--shrink": options.shrink}
    if len(given := [flag for flag, value in ways.items() if value]) > 1:
        raise InputError(f"{given[0]} and {given[1]} are two ways to reduce the variables. Give one of them.")
    if options.shrink and options.rule == "quadratic":
        raise InputError("--shrink is for the linear rule. With --rule quadratic, use --components K.")
    if options.shrink is not None or given or options.rule == "quadratic":
        return options.shrink or 0
    return "auto" if rank > df >= r else 0


def rank_to_shrink(dataset: Dataset) -> int:
    """The free variables. One column of text that counts as many categories calls for another remedy."""
    # The variables of a family have a fixed sum.
    families = Counter(variable.family for variable in dataset.variables)
    text = max((size - 2 for family, size in families.items() if family), default=0)
    return sum(max(size - 1, 1) for size in families.values()) - max(text, 0)


def check_size(dataset: Dataset, options: AnalysisOptions, *, is_shrunk: bool) -> None:
    n, r, p = dataset.row_count, len(dataset.groups), len(dataset.variables)
    if options.bootstrap and is_shrunk:
        raise InputError("--bootstrap cannot follow shrunken axes. Leave it out, or use --components K.")
    k = min(n, p) if is_shrunk else options.components
    if not k and (p > limits.VARIABLES or r * p * p > limits.CELLS):
        raise InputError(
            f"{dataset.name}: {p} variables in {r} groups are past the limit of {limits.VARIABLES} "
            f"variables and {limits.CELLS:,} for groups × variables². Use --components K."
        )
    if k and (p * min(n, p) > limits.CELLS or r * min(k, p, n) ** 2 > limits.CELLS):
        raise InputError(
            f"{dataset.name}: {n} rows by {p} variables in {k} dimensions would need more than "
            f"{limits.CELLS:,} numbers at once. Choose fewer variables or --components."
        )


def check_covariates(dataset: Dataset, moments: Moments) -> None:
    if not (c := len(dataset.covariates)):
        return
    own, columns = moments.mapped(lambda both: both[..., :c]), listing(dataset.covariate_columns)
    deviations = np.sqrt(own.variances)
    for covariate, mean, deviation in zip(dataset.covariates, own.mean, deviations, strict=True):
        if deviation <= ROUNDING * abs(mean):
            raise InputError(f'--adjust: "{covariate.column}" does not vary in {dataset.name}. Take it out.')
    own = own.mapped(lambda covariates: covariates / deviations)
    rank = independent(own.within()).sum()
    if rank < independent(own.total()).sum():
        raise InputError(
            f"--adjust: in {dataset.name}, the effect of {columns} cannot be told from that of the "
            "groups, within which it does not vary. Take it out."
        )
    if rank >= moments.df:
        raise InputError(f"--adjust: {dataset.name} has too few rows for {columns}. Name fewer.")


def unusable_variables(dataset: Dataset, model: Model) -> list[Decision]:
    """Those that would make V or W singular. Raises InputError if the variables are simply too many."""

    def named(variables: Mask) -> list[str]:
        return [dataset.names[j] for j in np.flatnonzero(variables)]

    restates = model.varies & (model.moments.within_variances <= TOLERANCE)
    found = about("constant", named(~model.varies)) + about("restates", named(restates))
    if found or not isinstance(model.specification.method, AllVariables):
        return found
    assert model.basis.variables is not None
    basis = model.basis.variables
    # Indicators, or a composition's parts, have a fixed sum. All are shown while any is in the basis.
    in_use = {dataset.variables[j].family for j in basis}
    dependent = np.array([variable.family not in in_use for variable in dataset.variables])
    _check_room(dataset, len(basis), dataset.n)
    restates[basis] = ~independent(model.in_basis.within())
    if restates.any() and dataset.row_count * len(restates) <= _MOST_SEARCHED:
        # Repeated rows add no room, though they raise n.
        rows = np.hstack([batch.values for batch in dataset.batches("Checking")])
        _check_room(dataset, len(basis), np.unique(rows, axis=1).shape[1])
    return about("dependent", named(dependent)) + about("restates", named(restates))


def _check_room(dataset: Dataset, rank: int, rows: int) -> None:
    r, c = len(dataset.groups), len(dataset.covariates)
    room = rows - r - c
    if rank <= room:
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
    adjusted = f", adjusted for {listing(dataset.covariate_columns)}," if c else ""
    raise InputError(
        f"{dataset.name}: {rows}{distinct} rows in {r} groups{adjusted} support at most {max(room, 0)} "
        f"variables, and there are {len(dataset.variables)}, so any separation would be an artefact."
        f"{lost} Choose fewer with --variables or --select forward, analyse principal components with "
        f"--components K (try {max(1, min(10, room // 3))}), or give --shrink auto."
    )


def check_model(dataset: Dataset, model: Model, options: AnalysisOptions) -> None:
    if options.components:
        _check_components(dataset, model, options.components)
    if model.basis.is_shrunk and model.df < model.basis.k:
        raise InputError(f"--shrink: {dataset.name} has too few rows for {model.r} groups. Pool or add some.")
    eigenvalues = model.axes.eigenvalues
    if not len(eigenvalues):
        raise InputError(
            f'{dataset.name}: the groups in "{dataset.group_column}" have identical barycentres, so no axis '
            "separates them. Check that the values were not centred within each group."
        )
    if 1 - eigenvalues[0] < NULL_EIGENVALUE:
        raise InputError(
            f"{dataset.name}: a combination of the variables restates the groups, with no variation inside "
            "them. Choose fewer with --variables, or use --components K."
        )
    if (last := max(options.flip, default=0)) > len(eigenvalues):
        raise InputError(f"--flip: there is no axis {last}. Give axes from 1 to {len(eigenvalues)}.")
    if model.specification.is_quadratic:
        check_own_covariances(dataset.groups, model)
        _check_gaps(dataset, model)


def _check_components(dataset: Dataset, model: Model, k: int) -> None:
    if k > (most := min(model.basis.k, model.df)):
        raise InputError(f"--components: {dataset.name} supports at most {most} components. Ask for fewer.")
    if not independent(model.in_basis.within()).all():
        raise InputError(f"--components: {k} components of {dataset.name} restate its groups. Ask for fewer.")


def check_own_covariances(groups: tuple[str, ...], model: Model) -> None:
    remedy = "Use fewer variables, --components K, or the linear rule."
    size, name = min(zip(model.moments.sizes.astype(int), groups, strict=True))
    if size < (k := model.basis.k) + 2:
        raise InputError(
            f'--rule quadratic: group "{name}" has {size} individuals, and its own covariance of {k} '
            f"variables needs {k + 2}. {remedy}"
        )
    for name, spectrum in zip(groups, np.linalg.eigvalsh(model.own_covariances), strict=True):
        if spectrum[0] <= TOLERANCE * spectrum[-1]:
            raise InputError(
                f'--rule quadratic: in group "{name}" a variable, or a combination of them, does not '
                f"vary. {remedy}"
            )


def _check_gaps(dataset: Dataset, model: Model) -> None:
    """Components and log-ratios spread an imputed cell over other variables, where no rule can ignore it."""
    measured = model.specification.measured
    if measured is None:
        return
    parts = [variable.transform == "clr" for variable in dataset.variables]
    on_components = model.basis.variables is None and np.ptp(measured.mean(1)) > _UNEVEN_GAPS
    if on_components or (np.ptp(measured[:, parts], axis=0) > _UNEVEN_PART).any():
        raise InputError(
            f"--rule quadratic: the groups of {dataset.name} have unequal shares of imputed cells, and on "
            f"{'--components' if on_components else 'log-ratios'} the rule would tell them apart by that. "
            "Use the linear rule."
        )
