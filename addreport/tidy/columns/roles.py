"""Which column is the group, which the label, and which are variables."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from ...errors import InputError
from ...options import DataOptions
from ..cells.times import TimeFormat
from ..decisions import Guess
from ..first_rows import Head, Kind
from ..tidy_table import Wanted
from .bookkeeping import guess_column, guess_disguised
from .declared import name_parts
from .group_column import possible_groups
from .scales import scale_of
from .vocabulary import names_samples

# A label stands on this share of the rows, and differs on this share, or this one if it names samples.
_SHARE_LABELLED, _SHARE_DISTINCT, _SHARE_DISTINCT_SAMPLES = 0.8, 0.55, 0.1
# In characters. Longer cells are remarks.
_LONGEST_LABEL = 60


class Roles(Struct, frozen=True):
    groups: Sequence[str]
    label: str | None
    variables: Sequence[str]
    # Variables and covariates that are read as categories.
    qualitative: frozenset[str]
    # Those that are read as times of day or as dates.
    times: Mapping[str, TimeFormat] = {}
    # Those whose scale no option declares.
    guessed: Sequence[str] = ()
    weights: str | None = None
    has_file_weight: bool = False
    counts: str | None = None
    supplementary: Sequence[str] = ()
    covariates: Sequence[str] = ()
    # The clusters, blocks and units that the options name.
    units: Sequence[str] = ()
    # The variables that no option asked for, which may still be set aside.
    by_default: frozenset[str] = frozenset()
    # The columns without a part, and why.
    aside: Mapping[str, Guess] = {}
    # Where there is no group yet, the columns that could be it.
    rivals: Sequence[str] = ()

    @property
    def numeric(self) -> list[str]:
        """The columns in which every cell must be a number or missing."""
        names = [*self.variables, *self.supplementary, *self.covariates, self.weights, self.counts]
        return [name for name in dict.fromkeys(names) if name and name not in self.qualitative]

    @property
    def used(self) -> frozenset[str]:
        names = [*self.groups, self.label, *self.numeric, *self.qualitative, *self.units]
        return frozenset(filter(None, names))


def assign_roles(head: Head, options: DataOptions, wanted: Wanted) -> Roles:
    source, named = head.source, name_parts(head.source, options, wanted)
    free = [name for name in head.columns if name not in named.everything]
    groups, rivals = named.groups, list[str]()
    if not groups and not options.group_from_label:
        rivals, is_settled = possible_groups(head, free)
        groups, free = (rivals if is_settled else []), [name for name in free if name not in rivals]
    aside = set_aside(head, free, groups)
    by_default = frozenset(() if options.variables else free) - aside.keys()
    label = named.label or find_label(head, [*aside, *wanted.factors], aside)
    if options.group_from_label:
        if groups or not label:
            raise InputError("--group-from-label replaces --group, and needs labels. Name them with --id.")
        groups = [label]
    file_weight = (
        None if named.weights or wanted.counts or source.weight_column not in free else source.weight_column
    )
    if options.variables:
        aside = {name: Guess("unchosen") for name in free if name != label}
    # A label of numbers stays among the columns set aside, so that --keep is offered.
    if label in aside and aside[label].reason == "text":
        del aside[label]
    if file_weight:
        aside.pop(file_weight, None)
    aside |= dict.fromkeys(source.unusable, Guess("unusable"))
    aside |= dict.fromkeys(named.dropped, Guess("dropped"))
    analysed = by_default | set(named.variables)
    in_file_order = [name for name in head.columns if name in analysed]
    scales = {
        name: scale_of(head, name, named, is_covariate=name in wanted.measured)
        for name in (*named.variables, *wanted.measured)
    }
    declared = {
        *named.qualitative,
        *(name for name in scales.keys() & named.kept if head.columns[name].kind is not Kind.TEXT),
    }
    return Roles(
        groups=groups,
        label=label,
        variables=named.variables if options.variables else in_file_order,
        qualitative=frozenset(name for name, scale in scales.items() if scale == "categories"),
        times={name: scale for name, scale in scales.items() if scale != "numbers" and scale != "categories"},
        guessed=[name for name in scales if name not in declared],
        weights=named.weights or file_weight,
        has_file_weight=file_weight is not None,
        counts=wanted.counts,
        supplementary=named.supplementary,
        covariates=wanted.measured,
        units=wanted.factors,
        by_default=by_default,
        aside=aside,
        rivals=() if groups else rivals,
    )


def set_aside(head: Head, free: list[str], groups: list[str]) -> dict[str, Guess]:
    source, codes = head.source, head.codes(groups)
    if source.is_all_measurements:
        return {}
    stated = {source.filter_column: Guess("filter"), source.weight_column: Guess("weight")}
    guesses = {}
    for name in free:
        column = head.columns[name]
        if column.kind is Kind.TEXT:
            guesses[name] = guess_disguised(head.counts(name)) or Guess("text")
        elif name in source.indexed:
            guesses[name] = Guess("code")
        elif guess := stated.get(name) or guess_column(column, head, codes):
            guesses[name] = guess
    return guesses


def find_label(head: Head, free: Sequence[str], guesses: Mapping[str, Guess]) -> str | None:
    """The short text column that tells most rows apart or names the samples, or else a column of codes."""
    rows, shares = len(head.block.lines), {}
    for name in free:
        guess, is_text = guesses.get(name, Guess("code")), head.columns[name].kind is Kind.TEXT
        if guess.is_proved and guess.reason in ("text", "code", "counter"):
            counts = head.counts(name)
            is_date = all(re.match(r"[0-9]+[-/.][0-9]+[-/.][0-9]+", cell) for cell in counts)
            is_prose = sum(len(cell) > _LONGEST_LABEL for cell in counts) > len(counts) / 2
            tells_apart = len(counts) > _SHARE_DISTINCT * rows
            # The readings of one sample share its label.
            is_sample = is_text and names_samples(head.columns[name].words)
            is_shared = is_sample and len(counts) > _SHARE_DISTINCT_SAMPLES * rows
            is_filled = counts.total() >= _SHARE_LABELLED * rows
            if is_filled and (tells_apart or is_shared) and not (is_date or is_prose):
                shares[name] = (is_text, round(len(counts) / rows, 1))
    return max(shares, key=shares.__getitem__, default=None)
