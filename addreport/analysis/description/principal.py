"""The principal components of the prepared, standardised variables, which know nothing of the groups."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats, ReadOnly, squared_lengths
from ...errors import InputError
from ..f_tests import LEVEL
from ..inference.claims import GroupTests
from ..model.axes import leading_signs
from ..model.basis import Basis, Fixed, principal_components
from ..model.model import Model
from ..study.study import Study
from .individuals import Individuals

# The components that are kept in full, and those of the plane.
_MOST, _SHOWN = 6, 2


class Principal(ReadOnly, frozen=True):
    variables: tuple[str, ...]
    # Of the correlation matrix: those that are not zero, and their shares of the variance.
    eigenvalues: Floats
    shares: Floats
    # p × c, for the first few: the unit eigenvectors, and the variables' correlations with the components.
    vectors: Floats
    correlations: Floats
    # The sampled individuals, whose coordinates have the eigenvalues as variances.
    individuals: Individuals
    # On the first plane: the share of the variance that lies between the groups, and the p of their test.
    between: float
    p: float

    @property
    def differ(self) -> bool:
        return self.p < LEVEL


def principal_view(prepared: Study, tests: GroupTests) -> Principal:
    """The groups are tested on the plane as they are in tests: by the same design and spread."""
    model, dataset = prepared.model, prepared.dataset
    eigenvalues, vectors = principal_components(model.moments)
    if len(eigenvalues) < _SHOWN:
        raise InputError("--pca needs variables that vary in two directions or more. Leave it out.")
    vectors = vectors[:, :_MOST] * leading_signs(vectors[:, :_MOST], model.specification.precedence)
    rows = prepared.rows
    individuals = Individuals.of_sample(rows, rows.values.T @ vectors, squared_lengths(rows.values))
    plane = vectors[:, :_SHOWN]
    on_plane = _in_basis(tests.study, Basis(len(vectors), projection=plane))
    return Principal(
        dataset.names,
        eigenvalues,
        eigenvalues / eigenvalues.sum(),
        vectors,
        vectors * np.sqrt(eigenvalues[:_MOST]),
        individuals,
        float(((model.moments.between @ plane) ** 2).sum() / eigenvalues[:_SHOWN].sum()),
        float(tests.alike(on_plane).axes().p[0]),
    )


def _in_basis(study: Study, basis: Basis) -> Study:
    specification = replace(study.model.specification, method=Fixed(basis))
    model: Model = replace(study.model, specification=specification)
    return replace(study, model=model, specification=specification)
