"""time_in_memory.py analyse|fit TABLE prints the seconds that addreport and scikit-learn take on an array."""

import statistics
import sys
import timeit

import numpy as np
import polars as pl
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from addreport import DiscriminantAnalysis, analyse

frame = pl.read_parquet(sys.argv[2])
values = np.ascontiguousarray(frame.select(r"^v\d+$").to_numpy())
groups = frame["group"].rank("dense").to_numpy()
jobs = {
    "analyse": (
        lambda: analyse(values, groups).individual_coordinates,
        lambda: LinearDiscriminantAnalysis("eigen").fit_transform(values, groups),
    ),
    "fit": (
        lambda: DiscriminantAnalysis().fit(values, groups),
        lambda: LinearDiscriminantAnalysis().fit(values, groups),
    ),
}[sys.argv[1]]
rounds = [[timeit.timeit(job, number=1) for job in jobs] for _ in range(5 if len(values) > 10_000 else 200)]
print(*map(statistics.median, zip(*rounds, strict=True)))
