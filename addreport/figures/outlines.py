"""Ellipses, hulls and densities, which mark out the groups."""

import numpy as np
from scipy import special

from ..common.arrays import Floats

FEWEST_FOR_OUTLINE = 4
_LEVEL = 0.95
_DENSITY_POINTS = 60
# A density is drawn to this many bandwidths past the outermost values.
_TAIL = 2.5


def ellipse_radii(covariance: Floats, size: int, *, of_the_mean: bool) -> Floats | None:
    """The semi-axes, as rows, of a 95% normal concentration ellipse, or of Hotelling's for the mean."""
    if size < FEWEST_FOR_OUTLINE:
        return None
    variances, directions = np.linalg.eigh(covariance)
    if variances[0] <= 1e-10 * variances[1]:
        return None
    if of_the_mean:
        quantile = 2 * (size - 1) / (size * (size - 2)) * special.fdtri(2, size - 2, _LEVEL)
    else:
        quantile = special.chdtri(2, 1 - _LEVEL)
    return np.asarray((directions * np.sqrt(quantile * variances)).T)


def hull(points: Floats) -> Floats | None:
    """Its corners, with the first again at the end."""
    from scipy.spatial import ConvexHull, QhullError

    if len(points) < 3:
        return None
    try:
        corners = points[ConvexHull(points).vertices]
    except QhullError:  # The points lie on a line.
        return None
    return np.vstack([corners, corners[:1]])


def density(values: Floats, weights: Floats, deviation: float, limits: Floats) -> Floats | None:
    """Points of a Gaussian kernel estimate of the values within the limits, with a peak of 1.

    The bandwidth is 0.9 s n^(−1/5) (Silverman, 1986, section 3.4.2), or the step between points if larger.
    """
    is_inside = (values >= limits[0]) & (values <= limits[1])
    values, weights = values[is_inside], weights[is_inside]
    if len(values) < FEWEST_FOR_OUTLINE or not deviation > 0:
        return None
    low, high = values.min(), values.max()
    bandwidth = max(0.9 * min(deviation, high - low) * len(values) ** -0.2, (high - low) / _DENSITY_POINTS)
    if not bandwidth > 1e-9 * (limits[1] - limits[0]):
        return None
    places = np.linspace(low - _TAIL * bandwidth, high + _TAIL * bandwidth, _DENSITY_POINTS)
    counts, edges = np.histogram(values, 8 * _DENSITY_POINTS, (places[0], places[-1]), weights=weights)
    heights = np.exp(-0.5 * ((places[:, None] - (edges[1:] + edges[:-1]) / 2) / bandwidth) ** 2) @ counts
    return np.column_stack([places, heights / heights.max()])
