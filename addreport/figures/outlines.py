"""Ellipses, hulls and stars that mark out the groups on a plane."""

import numpy as np
from scipy import special

from ..common.arrays import Floats

FEWEST_FOR_ELLIPSE = 4
MOST_RAYS = 600


def ellipse_radii(covariance: Floats, size: int, *, of_the_mean: bool) -> Floats | None:
    """The semi-axes, as rows, of a 95% normal concentration ellipse, or of Hotelling's for the mean."""
    if size < FEWEST_FOR_ELLIPSE:
        return None
    variances, directions = np.linalg.eigh(covariance)
    if variances[0] <= 1e-10 * variances[1]:
        return None
    if of_the_mean:
        quantile = 2 * (size - 1) / (size * (size - 2)) * special.fdtri(2, size - 2, 0.95)
    else:
        quantile = special.chdtri(2, 0.05)
    return np.asarray((directions * np.sqrt(quantile * variances)).T)


def hull(points: Floats) -> list[Floats]:
    from scipy.spatial import ConvexHull, QhullError

    if len(points) < 3:
        return []
    try:
        corners = points[ConvexHull(points).vertices]
    except QhullError:  # The points lie on a line.
        return []
    return [np.vstack([corners, corners[:1]])]


def star(centre: Floats, points: Floats, total: int) -> list[Floats]:
    return [np.array([centre, point]) for point in points[:: -(-total // MOST_RAYS)]]
