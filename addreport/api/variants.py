"""Variants: the same file analysed again with a few options changed, and compared with the main analysis."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from msgspec import structs

from ..analysis.analysis import Analysis
from ..analysis.variant import Conclusion, Variant
from ..common.arrays import Floats, Ints
from ..common.questions import Answer, Question, stop, with_answers
from ..common.text import clean, names_meant
from ..errors import InputError
from ..options import AnalysisOptions, DataOptions, PreparingOptions, check_names
from ..options.settings import changed, toml_pair
from ..tidy import TidyTable
from .choices import column_choices

_STAGES = (DataOptions, PreparingOptions, AnalysisOptions)
# The file is opened once, and the new samples take no part.
_FIXED = (
    "sheet", "transpose", "long", "encoding", "header", "separator", "decimal",
    "supplementary", "supplementary_sheet", "join", "join_sheet", "variants",
)  # fmt: skip
# These change nothing that is compared.
_NOT_INHERITED = ("variants", "flip", "bootstrap", "cross_validate")
# Under this correlation two axes share less than half of their variance, and describe different things.
_SAME_DIRECTION = np.sqrt(1 / 2)
# Axes are compared on about this many rows at most.
_MOST_COMPARED = 200_000


def options_of(changes: Mapping[str, Any], main: Mapping[str, Any]) -> dict[str, Any]:
    """The main options with the variant's in their place. false takes an option back to its default."""
    check_names(changes, *_STAGES)
    for name in _FIXED:
        if name in changes:
            raise InputError(f'"{name}" cannot differ from the main analysis. Use a second settings file.')
    options = changed({name: value for name, value in main.items() if name not in _NOT_INHERITED}, changes)
    if isinstance(options.get("group"), list | tuple):
        options["group"] = ",".join(options["group"])
    return options


def pinned(variant: DataOptions, main: DataOptions, table: TidyTable) -> DataOptions:
    """What was guessed for the main table holds for a variant's, so that only the stated change shows."""
    choices = column_choices(table, main)
    if (variant.group, variant.group_from_label) != (main.group, main.group_from_label):
        choices.pop("group", None)
    if variant.id != main.id:
        choices.pop("id", None)
    if (variant.variables, variant.keep, variant.drop) != (main.variables, main.keep, main.drop):
        del choices["variables"]
    else:
        parts = (
            *(variant.group or "").split(","),
            variant.id,
            variant.weights,
            *variant.supplementary_variables,
        )
        taken = names_meant(filter(None, parts), table.columns)
        choices["variables"] = tuple(name for name in table.variables if name not in taken)
    return structs.replace(variant, **choices)


@contextmanager
def in_variant(name: str, options: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Faults and questions name the variant, and the answers change it alone. options are all of its own."""
    if not clean(name):
        raise InputError("A variant has no name. Give it one, which will head its row in the report.")
    try:
        yield
    except InputError as error:
        if not error.questions:
            raise InputError(f'Variant "{name}": {error}') from None
        raise stop([_within(name, options or {}, question) for question in error.questions]) from None


def _within(name: str, options: Mapping[str, Any], question: Question) -> Question:
    def as_changes(own: Mapping[str, Any]) -> dict[str, Any]:
        # A variant's list replaces the main one, and so must repeat what it inherits.
        merged = with_answers(options, [Answer("", own)])
        return {key: False if merged[key] is None else merged[key] for key in own}

    answers = []
    for answer in question.answers:
        changes, meanwhile = as_changes(answer.options), as_changes(answer.meanwhile)
        pairs = " and ".join(toml_pair(key, value) for key, value in changes.items())
        answers.append(
            Answer(
                answer.when,
                {"variants": {name: changes}} if changes else {},
                f"give it {pairs}" if changes else answer.action,
                {"variants": {name: meanwhile}} if meanwhile else {},
            )
        )
    return Question(f'Variant "{name}": {question.place}', question.seen, answers)


def compare(name: str, changes: Mapping[str, Any], variant: Analysis, main: Analysis) -> Variant:
    agreement = _agreement(main, variant)
    comparable = _asks_the_same(main, variant)
    changed = _changed(main, variant, agreement) if comparable else ()
    return Variant(
        name=name,
        options=dict(changes),
        n=variant.dataset.n,
        groups=variant.dataset.groups,
        variables=variant.dataset.names,
        eigenvalues=tuple(variant.geometry.eigenvalues.tolist()),
        significant_axes=variant.inference.claims.axes,
        p=float(variant.inference.claims.p),
        hit_rate=variant.validation.hit_rate,
        agreement=tuple(agreement.tolist()),
        changed=changed,
        comparable=comparable,
        stands=comparable and not changed,
    )


def _asks_the_same(main: Analysis, variant: Analysis) -> bool:
    """Groups from another column, or others of the same one, are another question."""

    def source(analysis: Analysis) -> tuple[str, str | None]:
        return analysis.dataset.group_column, analysis.dataset.plan.reading.group_from_label

    def members(analysis: Analysis) -> set[str]:
        pooled = analysis.dataset.steps.pooled
        return {member for name in analysis.dataset.groups for member in pooled.get(name, [name])}

    return source(main) == source(variant) and len(members(main) & members(variant)) > 1


def _changed(main: Analysis, variant: Analysis, agreement: Floats) -> tuple[Conclusion, ...]:
    """Axes are compared only between analyses of the same groups, and pairs only among shared groups."""
    first, second = main.inference.claims, variant.inference.claims
    has_same_factor = main.dataset.plan.factor == variant.dataset.plan.factor
    terms: tuple[Conclusion, ...] = ()
    if has_same_factor and (first.factor, first.interaction) != (second.factor, second.interaction):
        terms = ("terms",)
    if first.differ != second.differ:
        return ("groups", *terms)
    main_pools, variant_pools = main.dataset.steps.pooled, variant.dataset.steps.pooled
    shared = {
        name
        for name in main.dataset.groups
        if name in variant.dataset.groups and main_pools.get(name) == variant_pools.get(name)
    }
    changed: list[Conclusion] = []
    same_groups = len(shared) == len(main.dataset.groups) == len(variant.dataset.groups)
    if same_groups and first.axes != second.axes:
        changed.append("axes")
    main_pairs, variant_pairs = (
        {frozenset(pair) for pair in analysis.inference.claims.pairs if shared.issuperset(pair)}
        for analysis in (main, variant)
    )
    if main_pairs != variant_pairs:
        changed.append("pairs")
    significant = min(first.axes, second.axes)
    if same_groups and (agreement[:significant] < _SAME_DIRECTION).any():
        changed.append("directions")
    if main_pairs and variant_pairs and _likeness_of_means(main, variant, sorted(shared)) < _SAME_DIRECTION:
        changed.append("means")
    return (*changed, *terms)


def _likeness_of_means(main: Analysis, variant: Analysis, groups: list[str]) -> float:
    """The cosine between the two analyses' standardised differences among these groups, or NaN.

    Scores can agree while the groups change places, and analyses of other rows have none to compare. It is
    taken over the shared variables that differ in either, since the others would only add noise.
    """
    differing = {*main.inference.claims.variables, *variant.inference.claims.variables}
    names = sorted(differing & {*main.dataset.names} & {*variant.dataset.names})

    def differences(analysis: Analysis) -> Floats:
        position = {name: j for j, name in enumerate(analysis.dataset.names)}
        rows = [analysis.dataset.groups.index(group) for group in groups]
        means = analysis.model.moments.barycentres[rows][:, [position[name] for name in names]]
        return np.ravel(means - means.mean(0))

    first, second = differences(main), differences(variant)
    lengths = float(np.linalg.norm(first) * np.linalg.norm(second))
    return float(first @ second) / lengths if lengths else np.nan


class _Scores(NamedTuple):
    """For some rows of the file: the line, the individual that it belongs to, and that one's coordinates."""

    lines: Ints
    individuals: Ints
    coordinates: Floats


def _agreement(main: Analysis, variant: Analysis) -> Floats:
    """|r| for each pair of like-numbered axes. NaN if the analyses share too few individuals."""
    share = _MOST_COMPARED / main.dataset.steps.rows.analysed
    first, second = _scores(main, share), _scores(variant, share)
    _, in_first, in_second = np.intersect1d(first.lines, second.lines, return_indices=True)
    axes = min(len(main.geometry.eigenvalues), len(variant.geometry.eigenvalues))
    # If one analysis averages rows, the other's scores are averaged over the same rows.
    units = first.individuals[in_first] if main.dataset.means else second.individuals[in_second]
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    agreement = np.full(axes, np.nan)
    for k in range(axes if len(sizes) > 2 else 0):
        x = np.bincount(unit, first.coordinates[in_first, k]) / sizes
        y = np.bincount(unit, second.coordinates[in_second, k]) / sizes
        if x.std() > 0 and y.std() > 0:
            agreement[k] = abs(np.corrcoef(x, y)[0, 1])
    return agreement


def _scores(analysis: Analysis, share: float) -> _Scores:
    """About this share of the rows, chosen by their lines so that every analysis chooses alike."""
    dataset = analysis.dataset
    pieces = dataset.means.rows if dataset.means else dataset.known
    lines = np.concatenate([piece.lines for piece in pieces])
    rows = np.flatnonzero(lines % int(np.ceil(1 / share)) == 0)
    individuals = dataset.means.unit_of_row[rows] if dataset.means else rows
    wanted = np.zeros(dataset.row_count, dtype=bool)
    wanted[individuals] = True
    coordinates = np.vstack(
        [analysis.model.place(batch).coordinates.T for batch in dataset.batches("Comparing", wanted)]
    )
    return _Scores(
        lines[rows], individuals, coordinates[np.searchsorted(np.flatnonzero(wanted), individuals)]
    )
