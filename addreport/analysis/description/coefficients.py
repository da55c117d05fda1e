"""Coefficients and structure matrices, in the conventions of SPSS, SAS, Stata and R."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, ReadOnly, ratio, squared_lengths
from ..model.model import Model


class Covariates(ReadOnly, frozen=True):
    """The columns that the variables were adjusted for. A qualitative one has a row for each indicator."""

    columns: tuple[str, ...]
    means: Floats
    deviations: Floats
    slopes: Floats


class Coefficients(ReadOnly, frozen=True):
    """A column for each axis. Values times raw, plus covariates times theirs, plus constants, are scores.

    The scores have unit within-group variance, until they are rescaled.
    """

    raw: Floats
    covariates: Floats
    constants: Floats
    standardized: Floats
    within_correlations: Floats
    between_correlations: Floats

    def rescaled(self, factors: Floats) -> "Coefficients":
        """For scores so many times as large."""
        weights = ("raw", "covariates", "constants", "standardized")
        return replace(self, **{name: getattr(self, name) * factors for name in weights})


def find_coefficients(model: Model) -> Coefficients:
    moments, axes = model.moments, model.axes
    within, between = moments.within_variances[:, None], (moments.between**2).sum(0)[:, None]
    scaled = axes.coefficients * axes.within_scale
    raw = scaled / model.deviations[:, None]
    covariates, shift = _of_covariates(model, raw)
    # On components, a variable's covariance with an axis need not split as λ to 1 − λ.
    between_covariances = moments.between.T @ (moments.between @ axes.coefficients)
    return Coefficients(
        raw,
        covariates,
        shift - model.means @ raw,
        scaled * np.sqrt(within * moments.n / moments.df),
        (axes.correlations - between_covariances) / np.sqrt(within * (1 - axes.eigenvalues)),
        ratio(between_covariances, np.sqrt(np.where(between > 1e-20, between, 0) * axes.eigenvalues)),
    )


class Classification(ReadOnly, frozen=True):
    """Fisher's functions of the raw measurements, a column for each group. The rule names the highest."""

    coefficients: Floats
    covariates: Floats
    constants: Floats


def classification_functions(model: Model) -> Classification:
    """With S the pooled covariance and m a group's mean: S⁻¹m, and ln(prior) − mᵀS⁻¹m/2."""
    # S⁻¹ = RᵀR, with R k × p.
    root = np.dot(model.rule.roots[0], model.to_whitened.T / model.deviations)
    whitened_means = root @ model.group_means.T
    coefficients = root.T @ whitened_means
    covariates, shift = _of_covariates(model, coefficients)
    return Classification(
        coefficients, covariates, shift + np.log(model.priors) - squared_lengths(whitened_means) / 2
    )


def _of_covariates(model: Model, coefficients: Floats) -> tuple[Floats, Floats]:
    """A function aᵀ(x − bᵀ(z − z̄)) of adjusted values has −ba for the covariates z, and adds z̄ᵀba."""
    if not model.adjustment:
        return coefficients[:0], np.zeros(coefficients.shape[1])
    covariates = -model.adjustment.slopes @ coefficients
    return covariates, -model.adjustment.means @ covariates
