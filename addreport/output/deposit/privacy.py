"""What the archive would publish that its author may not expect."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...common.arrays import Ints
from ...errors import listing
from ...read.file_types import identify
from ...read.source import Part, Source
from ...tidy.rows.lines import as_ranges
from .usage import Run, Use

_MOST_RANGES = 12
_WORKBOOKS = ("xlsx", "xlsb", "xls", "ods")


def unused_parts(runs: Sequence[Run]) -> list[str]:
    """Of the raw files. What any analysis uses is used."""
    uses = [use for run in runs for use in (run.data, run.samples) if use]
    tables = [table for run in runs for table in run.tables]
    found = [
        *(line for use in uses for line in _unused_in(use, uses)),
        *(line for table in tables for line in _out_of_sight(table, tables)),
    ]
    return list(dict.fromkeys(found))


def cautions(runs: Sequence[Run]) -> list[str]:
    """About what was used, and so is in any archive."""
    found = []
    for run in runs:
        for use in filter(None, (run.data, run.samples)):
            source = use.source
            hidden = np.intersect1d(source.hidden_lines, use.lines)
            found += [f"{rows}, hidden in the workbook" for rows in _rows(source, hidden)]
            if columns := [name for name in source.hidden_columns if name in use.columns]:
                found.append(f"{source.name}: {_named('column', columns)}, hidden in the workbook")
        if label := run.analysis.dataset.table.label:
            found.append(f"{run.data.source.name}: {_named('column', [label])}, which names the individuals")
    return list(dict.fromkeys(found))


def _unused_in(use: Use, every: Sequence[Use]) -> Iterator[str]:
    source = use.source
    alike = [other for other in every if other.source.name == source.name and _shares(other.source, source)]
    used = {name for other in alike for name in other.columns}
    if columns := [name for name in (*source.head.cells.columns, *source.unusable) if name not in used]:
        hidden = [name for name in columns if name in source.hidden_columns]
        yield f"{source.name}: {_named('column', columns)}" + f" (hidden: {listing(hidden)})" * bool(hidden)
    lines = source.whole(source.head.cells.columns[:1]).lines
    unused = np.setdiff1d(lines, np.concatenate([other.lines for other in alike]))
    is_hidden = np.isin(unused, source.hidden_lines)
    yield from _rows(source, unused[~is_hidden])
    yield from _rows(source, unused[is_hidden], "hidden ")
    if source.unmatched and (rows := source.unmatched.joined_rows):
        yield f"The table joined to {source.name}: {_named('row', rows)}"


def _out_of_sight(table: Source, every: Sequence[Source]) -> Iterator[str]:
    file = table.files[0]
    read = {
        sheet for other in every if _shares(other, table) for sheet, is_in in other.sheets.items() if is_in
    }
    is_workbook = identify(file) in _WORKBOOKS
    if sheets := [sheet for sheet in table.sheets if sheet not in read]:
        yield f"{file.name}: {_named('sheet' if is_workbook else 'frame', sheets)}"
    if table.header and table.header.above:
        yield f"{table.name}: the text above the column names"
    if is_workbook:
        yield f"{file.name}: any comments, and the names of those who saved it"


def _shares(one: Source, other: Source) -> bool:
    return list(map(Path.resolve, one.files)) == list(map(Path.resolve, other.files))


def _named(kind: str, names: Sequence[str]) -> str:
    return f"the {kind}{'s' * (len(names) > 1)} {listing(names, 30)}"


def _rows(source: Source, lines: Ints, kind: str = "") -> Iterator[str]:
    """Numbered as in their own files, where several are stacked."""
    whole = Part(source.name, source.line_word, 0, 0, lines.max(initial=0))
    for part in source.parts or [whole]:
        own = lines[(lines > part.offset) & (lines <= part.last)] - part.offset
        if ranges := [each.replace(":", "–") for each in as_ranges(own.astype(int).tolist())]:
            more = f", … ({len(own)} in all)" if len(ranges) > _MOST_RANGES else ""
            word = part.line_word + "s" * (len(own) > 1)
            yield f"{part.name}: {kind}{word} {', '.join(ranges[:_MOST_RANGES])}{more}"
