"""Files with a row for each individual. They are streamed, since the rows may be millions."""

import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from ..analysis.analysis import Analysis
from ..analysis.description.individuals import cos2
from ..analysis.description.step_tables import step_tables
from ..common.arrays import Floats, Ints, Mask
from ..errors import InputError
from ..prepare.dataset import Dataset
from ..prepare.rows import Rows
from .folder import Writer

# Spreadsheets run a cell that starts like this, unless it is a plain number.
_FORMULA, _NUMBER = r"^[=+\-@\t\r]", r"^[+\-]?[0-9]+([.,][0-9]+)?$"
# Polars spells a single batch on one thread, and several on all.
_FRAMES_AT_ONCE = 3


def step_files(analysis: Analysis) -> dict[str, Writer]:
    return {
        f"steps/{name}.txt": partial(_write_columns, pieces)
        for name, pieces in step_tables(analysis.geometry).items()
    }


def _write_columns(pieces: Iterable[Floats], path: Path) -> None:
    with path.open("wb") as file:
        for piece in pieces:
            pl.DataFrame(piece, orient="row").fill_nan(None).write_csv(
                file, include_header=False, separator=" ", null_value="NA"
            )


def export_writer(frames: Iterable[pl.DataFrame], target: Path, flag: str) -> Writer:
    writers = {".csv": _write_csv, ".parquet": _write_parquet}
    if target.suffix.lower() not in writers:
        raise InputError(f"{flag}: {target} has an unknown ending. End its name in .csv or .parquet.")
    return partial(writers[target.suffix.lower()], frames)


def leading_columns(dataset: Dataset) -> tuple[str, str]:
    """For the label and the group in the prepared table. With --group-from-label, one column gave both."""
    label = dataset.table.label or "label"
    return label, f"{label}_group" if dataset.group_column == label else dataset.group_column


def prepared_frames(analysis: Analysis) -> Iterator[pl.DataFrame]:
    """The analysed rows in file order, with the columns of the design, transformed and adjusted.

    After a selection it has every candidate, since the chosen ones would flatter any other method too.
    """
    study, design = analysis.description.prepared, analysis.design
    dataset, adjustment = study.dataset, study.model.adjustment
    columns = [*design.options.values(), *filter(None, [dataset.plan.factor])]
    cells = {column: dataset.cells(column) for column in columns}
    label, group = leading_columns(dataset)

    def frame(rows: Rows) -> pl.DataFrame:
        values = rows.values - adjustment.effect(rows.covariates, slice(None)) if adjustment else rows.values
        leading = {
            label: rows.labels().cast(pl.String),
            group: pl.Series(dataset.groups).gather(rows.groups),
            **{column: own.gather(rows.places) for column, own in cells.items()},
            **({dataset.weights.column: rows.weights} if dataset.weights else {}),
            **({dataset.counts.column: rows.counts} if dataset.counts else {}),
        }
        variables = pl.DataFrame(values, schema=list(dataset.names), orient="col")
        return pl.DataFrame(
            {name: own for name, own in leading.items() if name not in variables.columns}
        ).hstack(variables)

    return dataset.map("Exporting", frame)


def score_frames(analysis: Analysis) -> Iterator[pl.DataFrame]:
    """The individuals in file order, then the supplementary ones."""
    rule, held_out, new = analysis.model.rule, analysis.validation.allocation, analysis.supplementary

    def own(rows: Rows) -> pl.DataFrame:
        placed = analysis.model.place(rows)
        identity = _Identity(rows.labels(), rows.lines, rows.groups, is_new=False)
        left_out = None if held_out is None else held_out[rows.places]
        distances = rule.distances(placed.whitened)
        allocated = (rule.allocate(distances), rule.posteriors(distances), rule.is_far(distances))
        found = _Found(placed.coordinates, *allocated, left_out, analysis.validation.posteriors(rows))
        return _frame(analysis, identity, found)

    identity = _Identity(new.names, new.lines, new.known, is_new=True)
    coordinates = (new.coordinates / analysis.geometry.scale).T
    unknown = np.full(new.distances.T.shape, np.nan)
    found = _Found(coordinates, new.allocation, new.posteriors.T, new.far, None, unknown)
    last = _frame(analysis, identity, found)
    return chain(analysis.dataset.map("Exporting", own), [last])


class _Identity(NamedTuple):
    labels: pl.Series
    lines: Ints
    # Negative where the group is not known.
    groups: Ints
    is_new: bool


class _Found(NamedTuple):
    # t × m, of unit total variance.
    coordinates: Floats
    allocation: Ints
    # r × m.
    posteriors: Floats
    far: Mask
    # By the rule fitted without each.
    left_out: Ints | None
    posteriors_left_out: Floats


def _frame(analysis: Analysis, rows: _Identity, found: _Found) -> pl.DataFrame:
    count, coordinates, left_out = len(rows.lines), found.coordinates, found.left_out
    own = analysis.dataset.group_values
    are_numbers = set(map(type, own)) in ({int}, {float}, {bool})
    # The last name, which a code of −1 picks, is empty.
    names = pl.Series([*(own if are_numbers else analysis.dataset.groups), None])
    scaled, cosines = coordinates * analysis.geometry.scale[:, None], cos2(coordinates.T).T
    posteriors = {"posterior": found.posteriors, "posterior_loo": found.posteriors_left_out}
    return pl.DataFrame(
        {
            "label": rows.labels.cast(pl.String),
            "line": rows.lines.astype(np.int64),
            "supplementary": np.full(count, rows.is_new),
            "group": names.gather(rows.groups),
            "allocated": names.gather(found.allocation),
            "allocated_loo": names.clear(count) if left_out is None else names.gather(left_out),
            "far": found.far,
            **{f"axis_{k}": values for k, values in enumerate(scaled, 1)},
            **{f"cos2_{k}": values for k, values in enumerate(cosines, 1)},
            **{
                f"{kind}_{name}": values
                for kind, matrix in posteriors.items()
                for name, values in zip(analysis.dataset.groups, matrix, strict=True)
            },
        },
        nan_to_null=True,
    )


def _write_csv(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """One thread writes some rows while the next are computed."""
    frames = iter(frames)
    with path.open("wb") as file, ThreadPoolExecutor(1) as writer:
        written = writer.submit(inert(next(frames)).write_csv, file)
        while some := list(islice(frames, _FRAMES_AT_ONCE)):
            rows = inert(pl.concat(some))
            written.result()
            written = writer.submit(rows.write_csv, file, include_header=False)
        written.result()


def inert(rows: pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String)
    if not any(rows.select(text.str.contains(_FORMULA).any()).row(0)):
        return rows
    is_formula = text.str.contains(_FORMULA) & ~text.str.contains(_NUMBER)
    return rows.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())


def _write_parquet(frames: Iterable[pl.DataFrame], path: Path) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        parts = []
        for i, frame in enumerate(frames):
            parts.append(Path(folder, f"{i}.arrow"))
            frame.write_ipc(parts[-1])
        pl.scan_ipc(parts, glob=False).sink_parquet(path)
