"""What an analysis read, and which part of that it used."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from ...analysis.analysis import Analysis
from ...common.arrays import Ints
from ...options.settings import Settings
from ...prepare.conditions import wanted_rows
from ...read.source import Source


class Use(Struct, frozen=True):
    """A table as the analysis saw it, once stacked, joined or turned. Its files are still open."""

    source: Source
    # For each column that was used, its name in the analysis.
    columns: Mapping[str, str]
    lines: Ints


class Pinned(Struct, frozen=True):
    """An analysis with all its options, among them the columns that it chose for itself."""

    analysis: Analysis
    options: Mapping[str, Any]


class Run(Struct, frozen=True):
    """One analysis of the settings, with its variants."""

    settings: Settings
    main: Pinned
    variants: Mapping[str, Pinned]
    data: Use
    samples: Use | None
    # The table of each file by itself, which knows the sheets beside it and what is hidden.
    tables: Sequence[Source]

    @property
    def analysis(self) -> Analysis:
        return self.main.analysis

    @property
    def files(self) -> list[Path]:
        return [file for table in self.tables for file in table.files]

    @property
    def with_variants(self) -> list[Analysis]:
        return [self.analysis, *(variant.analysis for variant in self.variants.values())]


def use_of(source: Source, analyses: Sequence[Analysis]) -> Use:
    """By an analysis and its variants."""
    used = {column for analysis in analyses for column in columns_with_a_part(analysis)}
    used |= {condition.column for analysis in analyses for condition in analysis.dataset.plan.where}
    used.update(source.unmatched.keys if source.unmatched else ())
    lines = np.unique(np.concatenate([wanted_lines(analysis) for analysis in analyses]))
    return Use(source, {name: name for name in source.head.cells.columns if name in used}, lines)


def columns_with_a_part(analysis: Analysis) -> set[str]:
    """With those in which the second look found something, since the report says so."""
    found = [*analysis.design.options.values(), *(caveat.column for caveat in analysis.caveats)]
    return {*analysis.dataset.table.used, *found}


def wanted_lines(analysis: Analysis) -> Ints:
    """The rows that pass the filters. Those with gaps are among them, since the paper counts them."""
    table, plan = analysis.dataset.table, analysis.dataset.plan
    wanted = wanted_rows(table, plan.where, plan.options.exclude, plan.averaged_by, plan.reading.group_case)
    return table.lines[np.concatenate(wanted.masks)]
