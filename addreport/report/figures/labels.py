"""Which individuals are to have labels, and in what order of importance."""

from collections.abc import Sequence

import numpy as np

from ...analysis.description.individuals import Individuals, cos2
from ...common.arrays import Floats, Ints, largest
from ...common.text import match_names
from ...document.inline import Text, text
from ...figures.scatter import FEW
from ...options import ReportOptions
from ..context import Context
from .wording import part_note, sentences

_MOST_CHOSEN, _MOST_NEW = 180, 30
# Labels are stored as typed, and tidied only for print. Tidying more than these would slow a large run.
_MOST_TIDIED = 10_000


def _wants_none(options: ReportOptions) -> bool:
    return [name.casefold() for name in options.label] == ["none"]


def chooses_individuals(options: ReportOptions) -> bool:
    return bool(options.show_individuals or (options.label and not _wants_none(options)))


def match_individuals(context: Context, names: Sequence[str], option: str) -> frozenset[str]:
    known = [*context.geometry.labels, *context.analysis.supplementary.labels]
    return frozenset(match_names(names, known, option, "individual"))


def rows_of(individuals: Individuals, labels: frozenset[str]) -> Ints:
    return np.flatnonzero([label in labels for label in individuals.labels()])


class LabelChoice:
    """The rows to label, of the individuals shown and of the new samples, with the caption's note."""

    def __init__(self, context: Context, shown: Individuals) -> None:
        self._context, self._shown = context, shown
        options, new = context.options, context.analysis.supplementary
        has_labels = context.dataset.has_labels
        self.rows: Ints = np.zeros(0, dtype=int)
        self.note: Text = ()
        # Those that are labelled only because they are few.
        self.optional: frozenset[int] = frozenset()
        if _wants_none(options) or not (has_labels or options.label):
            self.new_samples = self.rows
            return
        wanted = match_individuals(context, options.label, "--label") if options.label else context.mentioned
        if options.label:
            self.rows = rows_of(shown, wanted)
            by_number = () if has_labels else context.say("caption.row_numbers")
            self.note = sentences(by_number, part_note(context, "some_labels", _MOST_CHOSEN, len(self.rows)))
        elif len(shown.groups) <= FEW:
            self.rows = np.arange(len(shown.groups))
            self.optional = frozenset(np.setdiff1d(self.rows, self._mentioned()).tolist())
        elif wanted:
            self.rows = self._mentioned()
            self.note = context.say("caption.mentioned") if len(self.rows) else ()
        if has_labels and len(new.lines) <= _MOST_NEW:
            self.new_samples = np.arange(len(new.lines))
        else:
            self.new_samples = np.flatnonzero(new.names.is_in(list(wanted)).to_numpy())[:_MOST_CHOSEN]

    def _mentioned(self) -> Ints:
        names, wanted = self._shown.names, self._context.mentioned
        if len(names) <= _MOST_TIDIED:
            rows = rows_of(self._shown, wanted)
        else:
            rows = np.flatnonzero(names.cast(str).is_in(list(wanted)).to_numpy())
        # A label that several rows share names none of them.
        return np.compress(names.gather(rows).is_unique().to_numpy(), rows)

    def ranked(self, axes: tuple[int, ...]) -> dict[int, Text]:
        context = self._context
        rows = self.rows[largest(self._merit(axes), _MOST_CHOSEN)]
        labels = context.labels(self._shown.labels(rows))
        if context.options.style == "paper":
            groups = [context.names.groups[group] for group in self._shown.groups[rows]]
            labels = [text(label, "-", group) for label, group in zip(labels, groups, strict=True)]
        return dict(zip(rows.tolist(), labels, strict=True))

    def new_names(self) -> dict[int, Text]:
        rows, new = self.new_samples.tolist(), self._context.analysis.supplementary
        return dict(zip(rows, self._context.labels([new.labels[row] for row in rows]), strict=True))

    def _merit(self, axes: tuple[int, ...]) -> Floats:
        coordinates = self._shown.coordinates[self.rows]
        if self._context.options.label_by == "cos2":
            return np.asarray(cos2(coordinates)[:, axes].sum(1))
        weights = self._shown.weights[self.rows] * self._context.dataset.n
        return np.asarray((coordinates[:, axes] ** 2).sum(1) * weights)
