"""time_in_memory.py TABLE prints the seconds from an array to its scores, for addreport and scikit-learn."""

import statistics
import sys
import timeit

import numpy as np
import polars as pl
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from addreport import analyse

frame = pl.read_parquet(sys.argv[1])
values = np.ascontiguousarray(frame.drop("group").to_numpy())
groups = frame["group"].rank("dense").to_numpy()
jobs = (
    lambda: analyse(values, groups).individual_coordinates,
    lambda: LinearDiscriminantAnalysis("eigen").fit_transform(values, groups),
)
rounds = [[timeit.timeit(job, number=1) for job in jobs] for _ in range(7)]
print(*map(statistics.median, zip(*rounds, strict=True)))
