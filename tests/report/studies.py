"""Small synthetic studies, each built to make one statement true, and the prose that they give."""

from functools import cache

import numpy as np
import polars as pl

from addreport import analyse
from addreport.document.inline import plain
from addreport.options import ReportOptions
from addreport.report.compose import as_reported, compose
from tests.support import IRIS, sample


def document(result, **options):
    settings = ReportOptions(**options)
    return compose(as_reported(result.analysis, settings), settings)


def paragraphs(result, **options):
    """The words of each paragraph, by the name of its fragment."""
    composed = document(result, **options)
    return {
        paragraph.name: " ".join(plain(s.text, composed.notation) for s in paragraph.sentences).replace(
            "\u00a0", " "
        )
        for text in composed.texts.values()
        for paragraph in text
    }


def normal(centres, sizes, spreads=None, seed=0):
    """Groups A, B, … of independent normal variables x1, x2, …, with labels s1, s2, …"""
    centres, groups = np.array(centres, float), np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(seed).normal(size=(len(groups), centres.shape[1]))
    values = centres[groups] + noise * np.array(spreads or [1] * len(sizes))[groups, None]
    return pl.DataFrame(
        {
            "id": [f"s{i + 1}" for i in range(len(groups))],
            **{f"x{j + 1}": column for j, column in enumerate(values.T)},
            "group": [chr(65 + g) for g in groups],
        }
    )


def shapes():
    """Animals of very different sizes, whose groups differ in length against width."""
    frame = normal([[2, -2, 0], [-2, 2, 0]], [60, 60])
    size = pl.Series(np.random.default_rng(1).normal(100, 12, 120))
    return frame.with_columns(pl.col("^x.*$") + size)


def replicated(shift=3.0, p=3, tanks=5):
    frame = normal(np.eye(3, p) * shift, [4 * tanks] * 3)
    tank = np.arange(len(frame)) // 4
    effects = np.random.default_rng(1).normal(size=(3 * tanks, p))[tank]
    shifted = [pl.col(f"x{j + 1}") + pl.Series(effects[:, j]) for j in range(p)]
    return frame.with_columns(*shifted, tank=pl.Series([f"T{k}" for k in tank]))


def paired():
    frame = normal([[0, 0], [2, 0]], [15, 15])
    subject = np.arange(30) % 15
    own = pl.Series(np.random.default_rng(1).normal(0, 6, 15)[subject])
    return frame.with_columns(pl.col("x1") + own, subject=pl.Series([f"P{k}" for k in subject]))


def strays():
    """Six individuals far from their groups, on both sides, so that nothing is skewed."""
    row = pl.int_range(pl.len())
    shift = pl.when(row % 100 == 0).then(9 - 18 * (row // 100 % 2)).otherwise(0)
    return apart((200, 200, 200)).with_columns(pl.col("x1") + shift)


def new_samples():
    """Three near A, one near B, one far from all, and one with a gap."""
    rows = [[0, 0], [0.2, 0.1], [-0.3, 0], [6, 0], [40, 40], [None, 1]]
    x1, x2 = zip(*rows, strict=True)
    ids = ["n1", "n2", "n3", "n4", "stray", "gap"]
    return pl.DataFrame(
        {"id": ids, "x1": pl.Series(x1, dtype=pl.Float64), "x2": pl.Series(x2, dtype=pl.Float64)}
    )


def apart(sizes=(20, 20, 20), seed=0):
    return normal([[0, 0], [6, 0], [0, 6]], sizes, seed=seed)


def _with(frame, **columns):
    return frame.with_columns(**{name: pl.Series(values) for name, values in columns.items()})


_STUDIES = {
    "iris": lambda: analyse(IRIS),
    "noise": lambda: analyse(sample(0, 36, 13, 4, effect=0)),
    "pair": lambda: analyse(normal([[0, 0, 0], [4, 0, 0]], [40, 8], [1, 2])),
    "one variable": lambda: analyse(normal([[0], [3], [6]], [10, 12, 9])),
    "shapes": lambda: analyse(shapes()),
    "replicated": lambda: analyse(replicated(), "group"),
    "few replicates": lambda: analyse(replicated(6, p=12, tanks=3), "group", cluster="tank"),
    "blocks": lambda: analyse(_with(apart(), day=[f"d{i % 20}" for i in range(60)]), "group", block="day"),
    "weights": lambda: analyse(_with(apart(), w=np.linspace(0.5, 3, 60)), weights="w"),
    "counts": lambda: analyse(_with(apart(), times=1 + np.arange(60) % 3), counts="times"),
    "selected": lambda: analyse(normal(np.eye(3, 8) * 3, [15] * 3), select="forward"),
    "adjusted": lambda: analyse(normal(np.eye(3, 4) * 3, [15] * 3), adjust=["x4"], rule="quadratic"),
    "components": lambda: analyse(
        sample(0, 20, 30, 3), components=4, flip=[1], priors={"zone1": 1, "zone2": 1, "zone3": 2}
    ),
    "resampled": lambda: analyse(sample(1, 60, 6, 5), bootstrap=30, cross_validate=True, permutations=0),
    "qualitative": lambda: analyse(
        _with(apart(), soil=["clay", "sand", "loam", "clay"] * 15), "group", variables=["x1", "x2", "soil"]
    ),
    "skewed": lambda: analyse(normal([[0, 0], [2, 0]], [80, 80]).with_columns(pl.col("x1").exp())),
    "new samples": lambda: analyse(apart(), supplementary=new_samples()),
    "test set": lambda: analyse(apart(), supplementary=apart((4, 3, 3), seed=5)),
    "gaps": lambda: analyse(
        normal(np.eye(3) * 3, [20] * 3).with_columns(x3=pl.when(pl.col("group") != "C").then("x3"), flat=1.5)
    ),
    "paired": lambda: analyse(paired(), "group", priors="equal", bootstrap=20, flip=[1]),
    "strays": lambda: analyse(
        strays(), "group", exclude=["s2"], supplementary=apart().drop("group").with_columns(x1=99.0)[:7]
    ),
    "many": lambda: analyse(sample(0, 400, 40, 30), permutations=19),
}
STUDIES = list(_STUDIES)


@cache
def study(name):
    return _STUDIES[name]()
