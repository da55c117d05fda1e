"""Which individuals are to have labels, and in what order of importance."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from ...analysis.description.individuals import Individuals, cos2
from ...common.arrays import Floats, Ints, largest
from ...common.text import match_names
from ...document.figure import Rank, Tag
from ...document.inline import text
from ...errors import InputError
from ...figures.scatter import FEW
from ...options import ReportOptions
from ...prepare.rows import clean_labels
from ..context import Context

_MOST_CHOSEN = 180
# Up to the first number, every new sample is labelled; up to the second, each that has room.
_FEW_NEW, _MOST_NEW = 10, 30
# Labels are stored as typed, and tidied only for print. Tidying more than these would slow a large run.
_MOST_TIDIED = 10_000


def _wants_none(options: ReportOptions) -> bool:
    return [name.casefold() for name in options.label] == ["none"]


def chooses_individuals(options: ReportOptions) -> bool:
    return bool(options.show_individuals or options.highlight or (options.label and not _wants_none(options)))


def match_individuals(context: Context, names: Sequence[str], option: str) -> frozenset[str]:
    if not names:
        return frozenset()
    known = [*context.geometry.labels, *context.analysis.supplementary.labels]
    return frozenset(match_names(names, known, option, "individual"))


def rows_of(names: pl.Series, labels: frozenset[str]) -> Ints:
    return np.flatnonzero([label in labels for label in clean_labels(names)] if labels else [])


def _mentioned(names: pl.Series, wanted: frozenset[str]) -> dict[int, Rank]:
    if len(names) <= _MOST_TIDIED or not wanted:
        rows = rows_of(names, wanted)
    else:
        rows = np.flatnonzero(names.cast(str).is_in(list(wanted)).to_numpy())
    # A label that several rows share names none of them.
    return dict.fromkeys(np.compress(names.gather(rows).is_unique().to_numpy(), rows).tolist(), Rank.ASKED)


class LabelChoice:
    """The individuals to draw, and the rank of each label among them and among the new samples."""

    def __init__(self, context: Context, individuals: Individuals) -> None:
        options, new = context.options, context.analysis.supplementary
        self._context, self.shown = context, individuals
        self._highlighted = match_individuals(context, options.highlight, "--highlight")
        self._chosen = match_individuals(context, () if _wants_none(options) else options.label, "--label")
        if kept := match_individuals(context, options.show_individuals, "--show-individuals"):
            self.shown = individuals.take(rows_of(individuals.names, kept | self._chosen | self._highlighted))
        self.ranks, self.new_ranks = self._asked(self.shown.names), self._asked(new.names)
        if (count := len(self.ranks) + len(self.new_ranks)) > _MOST_CHOSEN:
            raise InputError(
                f"--label and --highlight choose {count} individuals, and a figure can label {_MOST_CHOSEN}. "
                "Choose fewer."
            )
        has_labels = context.dataset.has_labels and not _wants_none(options)
        # A new sample may have the same label as an individual, as row numbers do.
        far = frozenset(context.named_far)
        if not options.label:
            spare = range(len(self.shown.groups) if has_labels and len(self.shown.groups) <= FEW else 0)
            named = _mentioned(self.shown.names, context.mentioned - far.difference(context.named_outliers))
            self.ranks = dict.fromkeys(spare, Rank.SPARE) | named | self.ranks
        if not (options.hide_supplementary or _wants_none(options)):
            every = range(len(new.lines) if has_labels and len(new.lines) <= _MOST_NEW else 0)
            rank = Rank.OWED if len(every) <= _FEW_NEW else Rank.SPARE
            self.new_ranks = dict.fromkeys(every, rank) | _mentioned(new.names, far) | self.new_ranks

    def _asked(self, names: pl.Series) -> dict[int, Rank]:
        chosen = dict.fromkeys(rows_of(names, self._chosen).tolist(), Rank.ASKED)
        return chosen | dict.fromkeys(rows_of(names, self._highlighted).tolist(), Rank.HIGHLIGHTED)

    def tags(self, axes: tuple[int, ...]) -> dict[int, Tag]:
        context, rows = self._context, np.array(list(self.ranks), dtype=int)
        rows = rows[largest(self._merit(rows, axes), len(rows))]
        labels = context.labels(self.shown.labels(rows))
        if context.options.style == "paper":
            groups = [context.names.groups[group] for group in self.shown.groups[rows]]
            labels = [text(label, "-", group) for label, group in zip(labels, groups, strict=True)]
        return {row: Tag(label, self.ranks[row]) for row, label in zip(rows.tolist(), labels, strict=True)}

    def new_tags(self) -> dict[int, Tag]:
        rows = list(self.new_ranks)
        labels = self._context.labels(clean_labels(self._context.analysis.supplementary.names.gather(rows)))
        return {row: Tag(label, self.new_ranks[row]) for row, label in zip(rows, labels, strict=True)}

    def _merit(self, rows: Ints, axes: tuple[int, ...]) -> Floats:
        coordinates = self.shown.coordinates[rows]
        if self._context.options.label_by == "cos2":
            return np.asarray(cos2(coordinates)[:, axes].sum(1))
        weights = self.shown.weights[rows] * self._context.dataset.n
        return np.asarray((coordinates[:, axes] ** 2).sum(1) * weights)
