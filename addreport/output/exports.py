"""Files with a row for each individual. They are streamed, since the rows may be millions."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from ..analysis.individuals import cos2
from ..analysis.prediction import Prediction, predict
from ..analysis.result import Analysis
from ..analysis.steps import step_tables
from ..common.arrays import Floats, Ints
from ..errors import InputError
from ..prepare.dataset import Batch
from .folder import Writer

# Spreadsheets run a cell that starts like this, unless it is a plain number.
_FORMULA, _NUMBER = r"^[=+\-@\t\r]", r"^[+\-]?[0-9]+([.,][0-9]+)?$"


def step_files(analysis: Analysis) -> dict[str, Writer]:
    return {
        f"steps/{name}.txt": partial(_write_columns, pieces) for name, pieces in step_tables(analysis).items()
    }


def _write_columns(pieces: Iterable[Floats], path: Path) -> None:
    with path.open("wb") as file:
        for piece in pieces:
            pl.DataFrame(piece, orient="row").fill_nan(None).write_csv(
                file, include_header=False, separator=" ", null_value="NA"
            )


def scores_writer(analysis: Analysis, target: Path) -> Writer:
    writers = {".csv": _write_csv, ".parquet": _write_parquet}
    if target.suffix.lower() not in writers:
        raise InputError(f"--scores: {target} has an unknown ending. End its name in .csv or .parquet.")
    return partial(writers[target.suffix.lower()], score_frames(analysis))


def score_frames(analysis: Analysis) -> Iterator[pl.DataFrame]:
    """The individuals in file order, then the supplementary ones."""
    rule = analysis.rule

    def own(batch: Batch) -> pl.DataFrame:
        placed = predict(rule, [batch], analysis.scale)
        left_out = None
        if rule.can_leave_one_out:
            left_out = rule.allocate(rule.leave_one_out(placed.distances.T, batch))
        return _frame(analysis, placed, batch.groups, left_out)

    return chain(
        analysis.dataset.map("Exporting", own), [_frame(analysis, analysis.supplementary, None, None)]
    )


def _frame(analysis: Analysis, rows: Prediction, groups: Ints | None, left_out: Ints | None) -> pl.DataFrame:
    names, count = pl.Series(analysis.groups), len(rows.lines)

    def named(codes: Ints | None) -> pl.Series:
        return names.clear(count) if codes is None else names.gather(codes)

    axes = range(len(analysis.scale))
    cosines = cos2(rows.coordinates / analysis.scale)
    return pl.DataFrame(
        {
            "label": rows.names,
            "line": rows.lines.astype(np.int64),
            "supplementary": np.full(count, groups is None),
            "group": named(groups),
            "allocated": named(rows.allocation),
            "allocated_loo": named(left_out),
            "far": rows.far,
            **{f"axis_{k + 1}": rows.coordinates[:, k] for k in axes},
            **{f"cos2_{k + 1}": cosines[:, k] for k in axes},
            **{f"posterior_{name}": rows.posteriors[:, g] for g, name in enumerate(analysis.groups)},
        },
        nan_to_null=True,
    )


def _write_csv(frames: Iterable[pl.DataFrame], path: Path) -> None:
    text = pl.col(pl.String)
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    inert = pl.when(is_formula).then("'" + text).otherwise(text).name.keep()
    with path.open("wb") as file:
        for i, frame in enumerate(frames):
            frame.with_columns(inert).write_csv(file, include_header=i == 0)


def _write_parquet(frames: Iterable[pl.DataFrame], path: Path) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts = []
        for i, frame in enumerate(frames):
            parts.append(Path(folder, f"{i}.arrow"))
            frame.write_ipc(parts[-1])
        pl.scan_ipc(parts, glob=False).sink_parquet(path)
