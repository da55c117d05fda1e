"""The intermediate matrices of the paper's step-by-step menu, by file name."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...common.arrays import Floats
from .geometry import Geometry
from .individuals import cos2


def step_tables(geometry: Geometry) -> dict[str, Iterable[Floats]]:
    """Each table as pieces to stack, so that those with a row for each individual can stream."""
    model, axes = geometry.model, geometry.model.axes
    total, barycentres = model.in_basis.total(), model.in_basis.barycentres
    spectrum, vectors = np.linalg.eigh(total)
    spectrum, vectors = spectrum[::-1], vectors[:, ::-1]
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(0), range(len(vectors))])
    inverse = np.linalg.inv(total)
    c = model.in_basis.between.T
    alpha = axes.in_basis
    if len(barycentres) <= len(total):
        a, w = c.T @ inverse @ c, c.T @ alpha / np.sqrt(axes.eigenvalues)
    else:
        h = vectors / np.sqrt(spectrum) @ vectors.T
        a, w = h @ c @ c.T @ h, h @ total @ alpha

    def standardised() -> Iterator[Floats]:
        return geometry.dataset.map("Writing steps", lambda rows: model.standardised(rows).values.T)

    return {
        "tabla": (model.basis.of(rows) for rows in standardised()),
        "baricentros": [barycentres],
        "mat_V": [total],
        "vectorp": [vectors],
        "valorp": [spectrum[:, None]],
        "vinv": [inverse],
        "mat_A": [a],
        "vec_p_A": [w],
        "val_p_A": [axes.eigenvalues[:, None]],
        "beta": [total @ alpha],
        "compone": (rows @ axes.coefficients for rows in standardised()),
        "coord_bar": [axes.barycentres],
        "princorr": [axes.correlations],
        "cos_ind": (cos2(rows @ axes.coefficients) for rows in standardised()),
        "cos_bar": [geometry.barycentre_cos2],
    }
