"""How often the default claims are made in simulated studies: levels.py [STUDIES [WORDS OF A NAME]]"""

import sys
from functools import partial

import numpy as np

import addreport


def table(values, groups, **more):
    return {"group": [f"g{g}" for g in groups], **{f"x{j}": x for j, x in enumerate(values.T)}, **more}


def groups_of(sizes):
    return np.repeat(np.arange(len(sizes)), sizes)


def independent(random, sizes, p, spreads=1, law="normal", shift=0, gaps=0, **options):
    """shift moves one variable of the first group, which loses the share gaps of its cells."""
    groups = groups_of(sizes)
    values = LAWS[law](random, (len(groups), p)) * np.broadcast_to(spreads, len(sizes))[groups, None]
    values[groups == 0, 0] += shift
    values[(groups == 0)[:, None] & (random.random(values.shape) < gaps * (np.arange(p) > 0))] = np.nan
    if options.pop("weighted", False):
        return table(values, groups, w=random.lognormal(size=len(groups))), {"weights": "w"}
    return table(values, groups), options


def clustered(random, clusters, rows, correlation, spreads=1, **options):
    cluster = groups_of(random.integers(*rows, sum(clusters), endpoint=True))
    groups = groups_of(clusters)[cluster]
    values = np.sqrt(correlation) * random.normal(size=(sum(clusters), 5))[cluster]
    values += np.sqrt(1 - correlation) * random.normal(size=values.shape)
    values *= np.broadcast_to(spreads, len(clusters))[groups, None]
    return table(values, groups, tank=[f"t{c}" for c in cluster]), options


def visits(random, subjects, count, is_walk):
    values = random.normal(size=(count, subjects, 3))
    values = (values.cumsum(0) if is_walk else values) + random.normal(size=(subjects, 3))
    subject = [f"s{s}" for s in range(subjects)] * count
    return table(values.reshape(-1, 3), groups_of([subjects] * count), subject=subject), {"block": "subject"}


def confounded(random):
    groups = groups_of([20] * 3)
    size = 2 * groups + random.normal(size=60)
    return table(random.normal(size=(60, 4)) + size[:, None], groups, size=size), {"adjust": ["size"]}


LAWS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "lognormal": lambda random, shape: random.lognormal(size=shape),
    "centred exponential": lambda random, shape: random.exponential(size=shape) - 1,
    "t": lambda random, shape: random.standard_t(3, shape),
    "zeros": lambda random, shape: random.lognormal(size=shape) * (random.random(shape) < 0.3),
}
UNEQUAL = [60, 30, 10]
STUDIES = {
    "Three groups of 20; 4 variables": partial(independent, sizes=[20] * 3, p=4),
    "Three groups of 10; 20 variables": partial(independent, sizes=[10] * 3, p=20),
    "The same, with spreads 1, 1 and 2": partial(independent, sizes=[10] * 3, p=20, spreads=[1, 1, 2]),
    "Eight groups of 3; 4 variables": partial(independent, sizes=[3] * 8, p=4),
    "The same, with one twice as wide": partial(independent, sizes=[3] * 8, p=4, spreads=[1] * 7 + [2]),
    "Sizes 9 and 6, spreads 1 and 1.5; 8 variables": partial(
        independent, sizes=[9, 6], p=8, spreads=[1, 1.5]
    ),
    "Sizes 60, 30 and 10, spreads 1, 1 and 2": partial(independent, sizes=UNEQUAL, p=4, spreads=[1, 1, 2]),
    "Sizes 40 and 8, spreads 1 and 2; 10 variables": partial(
        independent, sizes=[40, 8], p=10, spreads=[1, 2]
    ),
    "Sizes 60, 30 and 10; 70% of zeros": partial(independent, sizes=UNEQUAL, p=4, law="zeros"),
    "Sizes 60, 30 and 10; t₃ errors": partial(independent, sizes=UNEQUAL, p=4, law="t"),
    "Sizes 40 and 10, spreads 1 and 2; exponential errors": partial(
        independent, sizes=[40, 10], p=4, spreads=[1, 2], law="centred exponential"
    ),
    "Three groups of 30; lognormal errors": partial(independent, sizes=[30] * 3, p=4, law="lognormal"),
    "The same, with 40% of one group imputed": partial(
        independent, sizes=[30] * 3, p=4, law="lognormal", gaps=0.4, impute="median"
    ),
    "Three groups of 30; lognormal weights": partial(independent, sizes=[30] * 3, p=4, weighted=True),
    "Three groups of 12; `--select` from 40 variables": partial(
        independent, sizes=[12] * 3, p=40, select="forward"
    ),
    "A covariate that follows the groups": confounded,
    "12, 8 and 4 clusters, spreads 1, 1 and 2.5": partial(
        clustered, clusters=[12, 8, 4], rows=(3, 3), correlation=0.5, spreads=[1, 1, 2.5], cluster="tank"
    ),
    "Four treatments in 4 blocks": partial(visits, subjects=4, count=4, is_walk=False),
    "20 subjects at 5 visits, drifting as random walks": partial(visits, subjects=20, count=5, is_walk=True),
    "The same, with 6 subjects at 10 visits": partial(visits, subjects=6, count=10, is_walk=True),
    "True: eight groups of 3, one moved by 3.5 SD": partial(independent, sizes=[3] * 8, p=4, shift=3.5),
    "True: six groups of 6 and 20 variables, one moved by 20 SD": partial(
        independent, sizes=[6] * 6, p=20, shift=20
    ),
    "True: sizes 60, 30 and 10, the first moved by 0.8 SD": partial(
        independent, sizes=UNEQUAL, p=4, shift=0.8
    ),
}


def claims_of(result):
    claims, validation = result.claims, result.validation
    beats_chance = bool(validation.hit_interval) and validation.hit_interval[0] > validation.chance_rate
    variables = len(claims.variables) / len(result.variables)
    found = [claims.differ, bool(claims.pairs), variables, beats_chance, validation.outliers.count > 0]
    return [result.spread == "equal", *found]


def main(runs="600", words=""):
    print(
        "| Study | Equal spread | Groups | A pair | Variables | Beats chance | An outlier |\n|" + "---|" * 7
    )
    for name, draw in STUDIES.items():
        if words in name:
            random = np.random.default_rng(0)
            studies = (draw(random) for _ in range(int(runs)))
            found = [
                claims_of(addreport.analyse(data, "group", permutations=0, **more)) for data, more in studies
            ]
            print(
                "|", " | ".join([name, *(f"{rate:.1f}" for rate in 100 * np.mean(found, 0))]), "|", flush=True
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
