"""make_table.py ROWS VARIABLES GROUPS FILE writes correlated normal data with shifted group means.

FILE ends in .csv, .parquet or .xlsx, after any of .clusters, .blocks, .gaps, .transposed, .factor,
.unused (twenty columns of notes) or .joined (the groups are in FILE-groups.csv, in another order).
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

rows, variables, groups = map(int, sys.argv[1:4])
target = Path(sys.argv[4])
random = np.random.default_rng(2027)
shifts = random.normal(10, 0.9, (groups, variables))
loadings = random.normal(0, 0.5, (4, variables))
names = pl.Series([f"G{g + 1}" for g in range(groups)])
REPLICATES, SHARE_OF_GAPS, UNUSED = 4, 0.02, 20
step = max(1, 10_000_000 // variables)

with tempfile.TemporaryDirectory(dir=target.parent) as folder:
    parts = []
    for start in range(0, rows, step):
        count = min(step, rows - start)
        members = (start + np.arange(count)) % groups
        values = shifts[members] + random.normal(size=(count, 4)) @ loadings
        values += random.normal(size=values.shape)
        # A round gives each group one row. A block is one round, and a cluster a group's part of a few.
        rounds = (start + np.arange(count)) // groups
        units = rounds if ".blocks" in target.suffixes else rounds // REPLICATES * groups + members
        has_units = bool({".clusters", ".blocks"} & set(target.suffixes))
        if has_units:
            values += random.normal(size=(np.ptp(units) + 1, variables))[units - units.min()]
        if ".gaps" in target.suffixes:
            values[random.random(values.shape) < SHARE_OF_GAPS] = np.nan
        columns = [f"v{j + 1}" for j in range(variables)]
        part = pl.DataFrame(values.round(4), columns, orient="row").fill_nan(None)
        if has_units:
            part = part.with_columns(unit="U" + pl.Series(units).cast(pl.String))
        part = part.with_columns(group=names.gather(members))
        if ".factor" in target.suffixes:
            part = part.with_columns(sex=pl.Series(["female", "male"]).gather(rounds % 2))
        for k in range(UNUSED if ".unused" in target.suffixes else 0):
            levels = pl.Series([f"kind {chr(97 + level)}" for level in range(2 + k % 7)])
            part = part.with_columns(
                levels.gather(random.integers(len(levels), size=count)).alias(f"note_{chr(97 + k)}")
            )
        if rows <= 10_000 or ".joined" in target.suffixes:
            part = part.with_columns(id=pl.Series([f"S{start + i + 1}" for i in range(count)]))
        parts.append(Path(folder, f"{start}.arrow"))
        part.write_ipc(parts[-1])
    whole, draft = pl.scan_ipc(parts), Path(folder, target.name)
    if ".joined" in target.suffixes:
        whole.select("id", "group").reverse().sink_csv(f"{target}-groups.csv")
        whole = whole.drop("group")
    if ".transposed" in target.suffixes:
        whole.collect().transpose(include_header=True, header_name="id", column_names="id").write_csv(draft)
    elif target.suffix == ".xlsx":
        whole.collect().to_pandas().to_excel(draft, index=False)
    else:
        (whole.sink_csv if target.suffix == ".csv" else whole.sink_parquet)(draft)
    draft.replace(target)
