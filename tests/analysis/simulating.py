"""Tables whose truth is known, and a rule to check ours against."""

import numpy as np
from scipy import stats


def table(values, groups, **more):
    return {"group": [f"g{g}" for g in groups], **{f"x{j}": x for j, x in enumerate(values.T)}, **more}


def repeat(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def noise(random, sizes, p, spreads=1.0):
    groups = repeat(sizes)
    return random.normal(size=(len(groups), p)) * np.broadcast_to(spreads, len(sizes))[groups, None], groups


def nested(random, clusters=5, rows=(4, 4), p=3, likeness=2.0):
    """Values, groups and clusters, for three groups."""
    cluster = repeat(random.integers(rows[0], rows[1] + 1, 3 * clusters))
    values = likeness * random.normal(size=(3 * clusters, p))[cluster] + random.normal(size=(len(cluster), p))
    return values, cluster // clusters, cluster


def crossed(random, counts, p=3, likeness=2.0):
    """Values, groups and blocks, with a row of group sizes for each block."""
    block, groups = repeat(np.sum(counts, axis=1)), np.concatenate([repeat(row) for row in counts])
    values = likeness * random.normal(size=(len(counts), p))[block] + random.normal(size=(len(block), p))
    return values, groups, block


def names(prefix, codes):
    return [f"{prefix}{code}" for code in codes]


def shuffled(data, seed=0):
    order = np.random.default_rng(seed).permutation(len(data["group"]))
    return {name: np.asarray(column)[order].tolist() for name, column in data.items()}


def posteriors(values, groups, weights, priors, new):
    """The linear Gaussian rule, from its definition."""
    present = np.unique(groups)
    means = {g: np.average(values[groups == g], 0, weights[groups == g]) for g in present}
    centred = values - np.array([means[g] for g in groups])
    pooled = centred.T * (weights / weights.mean()) @ centred / (len(values) - len(present))
    densities = np.zeros((len(new), len(priors)))
    for g in present:
        densities[:, g] = priors[g] * stats.multivariate_normal(means[g], pooled).pdf(new)
    return densities / densities.sum(1, keepdims=True)
