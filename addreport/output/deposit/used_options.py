"""An analysis's options, for a table that holds only what it used. They name nothing that is gone."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from ...analysis.analysis import Analysis
from ...common.arrays import Ints
from ...common.text import clean, match_columns, name_and_unit, names_meant
from ...tidy import BLANK
from ...tidy.cells.missing import MISSING_CODE
from ...tidy.rows.lines import LineSet, as_ranges
from .usage import Pinned, Run

# These say how to reach the table in the raw files.
_OF_THE_FILES = (
    "sheet", "join", "join_sheet", "transpose", "long", "encoding", "header", "separator",
    "supplementary_sheet",
)  # fmt: skip
# These may name a column or a group that takes no part.
_NAMING = (
    "group_order", "priors", "pool", "variable_names", "units", "sentence_names", "group_names", "colours",
)  # fmt: skip
# A variant has these of its own if they differ, whether or not its author wrote them.
_RESOLVED = ("variables", "qualitative", "drop_rows", "keep_rows")


class Extract(Struct, frozen=True):
    columns: Sequence[str]
    # Of its rows in the raw table, and of the first of them in the new file.
    lines: Ints
    first_line: int
    # A column that was added, with the numbers by which the rows were known.
    label: str | None


def options_for(run: Run, extract: Extract) -> dict[str, Any]:
    gone = _gone(run, extract)
    main = _trimmed(run.main, run, extract, gone)
    variants = {}
    for name, changes in run.analysis.dataset.plan.options.variants.items():
        own = _trimmed(run.variants[name], run, extract, gone)
        differing = [key for key in _RESOLVED if own.get(key) != main.get(key)]
        variants[name] = {key: own.get(key, False) for key in (*changes, *differing)}
    table = run.analysis.dataset.table
    report = {key: value for key, value in run.settings.checked().items() if key in run.settings.report}
    # What the raw file said of its columns, and a plain table cannot.
    named = names_meant(report.get("variable_names", ()), table.columns)
    labels = {name: label for name, label in table.display_names.items() if name not in named}
    report["variable_names"] = labels | report.get("variable_names", {})
    report["units"] = _units_unsaid(table.units, report) | report.get("units", {})
    options = main | {"variants": variants} | _without(gone, report)
    return {key: value for key, value in options.items() if value not in ({}, [])}


def _units_unsaid(units: Mapping[str, str], report: Mapping[str, Any]) -> dict[str, str]:
    """Those of the file, unless the author gave another or it would take the place of a name's brackets."""
    given = {name.casefold() for name in report.get("units", ())}
    shown = {name.casefold(): str(new) for name, new in report["variable_names"].items()}
    return {
        name: unit
        for name, unit in units.items()
        if name.casefold() not in given and not name_and_unit(shown.get(name.casefold(), name))[1]
    }


def _trimmed(pinned: Pinned, run: Run, extract: Extract, gone: Collection[str]) -> dict[str, Any]:
    dataset, source = pinned.analysis.dataset, run.data.source
    table, plan, reading = dataset.table, dataset.plan, dataset.plan.reading
    others = [analysis.dataset for analysis in run.with_variants]

    def kept(names: Sequence[str]) -> list[str]:
        columns = [*source.head.cells.columns, *source.unusable]
        return [name for name in match_columns(names, columns, source.name) if name in extract.columns]

    def renumbered(lines: Sequence[str]) -> list[str]:
        rows = np.flatnonzero(LineSet.parse(lines, "").holds(extract.lines))
        return as_ranges((rows + extract.first_line).tolist())

    options = {key: value for key, value in pinned.options.items() if key not in _OF_THE_FILES}
    conditions = zip(plan.options.where, plan.where, strict=True)
    options |= {
        # What every variant leaves out is no longer there.
        "where": [text for text, own in conditions if any(own not in other.plan.where for other in others)],
        "exclude": [
            label
            for label in dataset.steps.excluded
            if any(label not in other.steps.excluded for other in others)
        ],
        "drop_rows": renumbered(reading.drop_rows),
        "keep_rows": renumbered(reading.keep_rows),
        "drop": kept(reading.drop),
        "keep": kept(reading.keep),
        "qualitative": kept([*reading.qualitative, *_declared_nominal(pinned.analysis, run)]),
        "missing": [text for text in reading.missing if _folded(_column_of(text)) not in gone],
        "group_order": list(dataset.groups if dataset.group_column in source.category_orders else ())
        or list(reading.group_order),
        "id": extract.label or options.get("id"),
        "weights": table.weights,
        "counts": table.counts,
    }
    return {key: value for key, value in _without(gone, options).items() if value not in (None, [], {})}


def _declared_nominal(analysis: Analysis, run: Run) -> list[str]:
    source = run.data.source
    declared = {*source.levels, *source.value_labels, *source.category_orders}
    return [name for name in analysis.dataset.table.categories if name in declared]


def _column_of(missing: str) -> str:
    coded = MISSING_CODE.fullmatch(missing.strip())
    return (coded and coded["column"]) or ""


def _gone(run: Run, extract: Extract) -> set[str]:
    """Every spelling of the columns and groups that the new table lacks."""
    every, left = set(run.analysis.dataset.table.columns), set(extract.columns)
    for analysis in run.with_variants:
        table = analysis.dataset.table
        assert table.groups
        names = table.groups.names()
        codes = np.unique(table.group_codes[np.isin(table.lines, extract.lines)])
        present = {names[code] for code in codes if code != BLANK}
        pools = analysis.dataset.plan.options.pool
        every |= {*names, *pools}
        left |= present
        left |= {pool for pool, own in pools.items() if _spellings(own) & _spellings(present)}
    return _spellings(every) - _spellings(left)


def _spellings(names: Collection[str | int]) -> set[str]:
    return {_folded(form) for name in map(str, names) for form in (name, name_and_unit(name)[0])}


def _folded(name: object) -> str:
    return clean(str(name)).casefold()


def _without(gone: Collection[str], options: Mapping[str, Any]) -> dict[str, Any]:
    def pruned(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {name: pruned(item) for name, item in value.items() if _folded(name) not in gone}
        if isinstance(value, list | tuple):
            return [name for name in value if _folded(name) not in gone]
        return value

    return {key: pruned(value) if key in _NAMING else value for key, value in options.items()}
