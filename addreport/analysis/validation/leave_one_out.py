"""Leaving one individual out by a formula. It is exact, and equals fitting the model again without it."""

import numpy as np

from ...common.arrays import Floats, Ints
from ..model.model import Model


def left_out_distances(model: Model, distances: Floats, groups: Ints, weights: Floats) -> Floats:
    """r × m, for the rule fitted without each individual, with any change in ln|S|. Weights have mean 1."""
    return (_linear if model.rule.is_linear else _quadratic)(model, distances, groups, weights)


def _linear(model: Model, distances: Floats, groups: Ints, weights: Floats) -> Floats:
    """By Sherman and Morrison's formula for a rank-one update (Lachenbruch and Mickey 1968).

    Take x, of weight w, from its group g, of weight W, and let e = x − m_g and c = W/(W − w). Then
    x lies at ce from the new barycentre, and the scatter matrix df·S loses wc·eeᵀ. For any u,

        uᵀ(S − wc·eeᵀ/df)⁻¹u = uᵀS⁻¹u + wc(uᵀS⁻¹e)² / (df − wc·D²_g),

    and for u = x − m_h the law of cosines gives uᵀS⁻¹e = (D²_h + D²_g − D²(m_g, m_h))/2.
    """
    moments, own_cell = model.moments, (groups, np.arange(len(groups)))
    df, n, group_weights = moments.df, moments.n, moments.shares[groups] * moments.n
    stretch = group_weights / np.maximum(group_weights - weights, 1e-12 * group_weights)
    # The only member of a group adds no scatter, and takes no degree of freedom with it.
    alone = (moments.sizes == 1)[groups]
    loss, new_df = np.where(alone, 0, weights * stretch), np.where(alone, df, df - 1)
    own = distances[own_cell]
    twice_products = distances + own
    twice_products -= model.axes.squared_distances.take(groups, axis=1)
    left_out = np.square(twice_products, out=twice_products)
    left_out *= loss / (4 * np.maximum(df - loss * own, 1e-12 * df))
    left_out += distances
    left_out[own_cell] = np.where(alone, np.inf, left_out[own_cell] * stretch**2)
    # The new divisor, with the remaining weights scaled back to a mean of 1.
    left_out *= new_df / df * (n - weights) / (n - 1)
    return np.asarray(left_out)


def _quadratic(model: Model, distances: Floats, groups: Ints, weights: Floats) -> Floats:
    """As for the linear rule, but only the own group changes, and its determinant with it.

    With the group's weights scaled to add up to n_g, the scatter matrix df·S loses wc·eeᵀ. That
    multiplies its determinant by 1 − wc·D²/df, and divides D² by the same.
    """
    moments, own_cell = model.moments, (groups, np.arange(len(groups)))
    sizes, df = moments.sizes[groups], moments.sizes[groups] - 1
    weights = weights * sizes / (moments.shares[groups] * moments.n)
    stretch = sizes / np.maximum(sizes - weights, 1e-12)
    own = distances[own_cell]
    shrink = np.maximum(1 - weights * stretch * own / df, 1e-12)
    # The new divisor, with the remaining weights scaled back to a mean of 1.
    rescale = df / (df - 1) * df * stretch / sizes
    left_out = distances.copy()
    left_out[own_cell] = (
        stretch**2 * own / (shrink * rescale) + np.log(shrink) + model.rule.k * np.log(rescale)
    )
    return left_out
