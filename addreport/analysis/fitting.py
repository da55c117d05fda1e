"""From a dataset and the options to a model."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ..common.arrays import Floats, add_by_code
from ..common.text import match_name
from ..errors import InputError, listing
from ..options import AnalysisOptions
from ..prepare.dataset import Dataset
from ..prepare.rows import Rows
from .feasibility import (
    check_covariates,
    check_model,
    check_own_covariances,
    check_size,
    rank_to_shrink,
    shrinkage_wanted,
)
from .model.basis import AllVariables, Components, Fixed, Method, Span
from .model.model import Model, Specification, fit
from .model.moments import Mapper, Moments, gather, moments_of
from .model.selection import Forward, Selection, record_selection
from .model.shrinkage import Shrunk, ledoit_wolf


class Fitted(Struct, frozen=True):
    """A dataset with the moments of its rows, and the model of those."""

    dataset: Dataset
    moments: Moments
    model: Model


class Models(Struct, frozen=True):
    prepared: Fitted
    analysed: Fitted
    # What the claims and the validation rest on: all the variables of a selection or a shrinkage, and
    # expected values in place of imputed medians. Otherwise it is the analysed one.
    tested: Fitted
    # How the analysis is repeated on the tested rows.
    specification: Specification
    selection: Selection | None

    def with_dataset(self, dataset: Dataset) -> "Models":
        """For the same rows and variables, with further new samples."""
        analysed = replace(self.analysed, dataset=dataset)
        return replace(
            self, analysed=analysed, tested=analysed if self.tested is self.analysed else self.tested
        )


def fit_dataset(dataset: Dataset, options: AnalysisOptions) -> Fitted:
    r, c = len(dataset.groups), len(dataset.covariates)
    shrink = shrinkage_wanted(options, rank_to_shrink(dataset), dataset.n - r - c, r)
    check_size(dataset, options, is_shrunk=bool(shrink))
    moments = _moments_of(dataset)
    check_covariates(dataset, moments)
    measured = _measured_shares(dataset) if options.rule == "quadratic" and dataset.for_tests else None
    specification = replace(
        _specified(options, dataset.groups, dataset.names, moments), covariates=c, measured=measured
    )
    return Fitted(
        dataset, moments, _shrunk(fit(moments, specification), shrink, partial(dataset.map, "Shrinking"))
    )


def fit_rows(rows: Rows, groups: tuple[str, ...], names: Sequence[str], options: AnalysisOptions) -> Model:
    """For numbers in memory, which need no preparation."""
    r = len(groups)
    moments, shrink = moments_of(rows, r), shrinkage_wanted(options, len(names), len(rows) - r, r)
    model = _shrunk(
        fit(moments, _specified(options, groups, names, moments)), shrink, lambda work: [work(rows)]
    )
    if model.basis.k > model.df:
        raise InputError(
            f"{len(rows)} rows in {r} groups are too few for {model.basis.k} variables. Use fewer."
        )
    if model.specification.is_quadratic:
        check_own_covariances(groups, model)
    return model


def _specified(
    options: AnalysisOptions, groups: tuple[str, ...], names: Sequence[str], moments: Moments
) -> Specification:
    method: Method = Forward() if options.select else AllVariables()
    return Specification(
        method=Components(options.components) if options.components else method,
        is_quadratic=options.rule == "quadratic",
        priors=_priors(options.priors, groups, moments),
        precedence=np.argsort(names),
        flip=options.flip,
    )


def _shrunk(model: Model, intensity: float | Literal["auto"], each_batch: Mapper) -> Model:
    if intensity == "auto":
        intensity = ledoit_wolf(model.moments, each_batch(model.standardised))
    return (
        replace(model, specification=replace(model.specification, method=Shrunk(intensity)))
        if intensity
        else model
    )


def models_of(fitted: Fitted, options: AnalysisOptions) -> Models:
    """Raises InputError if the model is of no use."""
    specification, dataset = fitted.model.specification, fitted.dataset
    analysed, selection = _selected(fitted) if options.select else (fitted, None)
    check_model(analysed.dataset, analysed.model, options)
    tested, uses_groups = fitted, specification.method.uses_groups
    if uses_groups or dataset.for_tests:
        moments = _moments_of(dataset.for_tests) if dataset.for_tests else fitted.moments
        method = Span() if uses_groups else Fixed(fitted.model.basis)
        tested = Fitted(
            dataset.for_tests or dataset, moments, fit(moments, replace(specification, method=method))
        )
    return Models(fitted, analysed, tested, specification, selection)


def _moments_of(dataset: Dataset) -> Moments:
    width = len(dataset.covariates) + len(dataset.variables)
    return gather(partial(dataset.map, "Summing"), len(dataset.groups), dataset.row_count, width)


def _selected(candidates: Fitted) -> tuple[Fitted, Selection]:
    """The chosen variables as a dataset of their own, in their order of entry; and the steps."""
    model, c = candidates.model, len(candidates.dataset.covariates)
    chosen, measured = model.basis.variables, model.specification.measured
    assert chosen is not None
    dataset = candidates.dataset.keeping(chosen.tolist())
    moments = candidates.moments.mapped(lambda both: both.take([*range(c), *(c + chosen)], axis=-1))
    specification = replace(
        model.specification,
        method=AllVariables(),
        measured=None if measured is None else measured[:, chosen],
        precedence=np.argsort(dataset.names),
    )
    selection = record_selection(model.moments, max(model.df, 1), candidates.dataset.names)
    return Fitted(dataset, moments, fit(moments, specification)), selection


def _priors(choice: str | Mapping[str, float], groups: tuple[str, ...], moments: Moments) -> Floats:
    if isinstance(choice, str):
        return moments.shares if choice == "proportional" else np.full(len(groups), 1 / len(groups))
    given = {match_name(name, groups, "--priors", "group"): value for name, value in choice.items()}
    if absent := [name for name in groups if name not in given]:
        raise InputError(f"--priors lacks {listing(absent)}. Give every group a value.")
    priors = np.array([given[name] for name in groups])
    return np.asarray(priors / priors.sum())


def _measured_shares(dataset: Dataset) -> Floats:
    filled = np.zeros((len(dataset.variables), len(dataset.groups)))
    for rows in dataset.batches("Counting"):
        add_by_code(filled, rows.groups, 1.0 * rows.gaps * rows.counts)
    return np.asarray(1 - filled / dataset.group_sizes).T
