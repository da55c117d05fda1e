"""How individuals and new samples are allocated."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...analysis.model.rule import FAR_LEVEL
from ...common.arrays import Ints, ratio
from ...document.inline import Text
from ...document.numbers import COUNT, Format, Number
from ...document.table import Column, CompoundColumn, Field, Table
from ...prepare.rows import clean_labels
from .builder import FEW_GROUPS, Builder

_MOST_NEW_SAMPLES = 200


def tables(build: Builder) -> Iterator[Table]:
    analysis = build.analysis
    if (table := analysis.validation.loo_confusion) is not None:
        validation = analysis.validation
        left_out = build.say(f"note.left_out_{validation.left_out}")
        if validation.folds:
            left_out = build.say(f"note.folds_{validation.left_out}", folds=validation.folds)
        yield _confusion(build, "confusion", table, left_out)
        yield _rates(build, left_out)
    if len(analysis.supplementary.lines):
        yield _new_samples(build)
    if analysis.test_set:
        yield _confusion(build, "supplementary-confusion", analysis.test_set.table)


def _rule_note(build: Builder) -> Text:
    return build.say(f"note.{build.analysis.options.rule}", priors=build.context.priors_phrase())


def _confusion(build: Builder, name: str, table: Ints, *notes: Text) -> Table:
    """The true groups by row, with a last row for all of them."""
    groups, r = build.names.groups, len(table)
    with_sums = np.vstack([table, table.sum(0)])
    hits, totals = np.append(np.diag(table), np.trace(table)), with_sums.sum(1)
    columns: list[Column] = []
    if r <= FEW_GROUPS:
        for g, key in enumerate(build.analysis.dataset.groups):
            counts = build.numbers(
                f"allocated.{key}", with_sums[:, g].tolist(), COUNT, groups[g], build.head("allocated")
            )
            columns.append(replace(counts, bold_rows=frozenset([g])))
        notes = (build.say("note.confusion"), *notes)
    else:
        errors = table - np.diag(np.diag(table))
        mistaken = [groups[row.argmax()] if row.any() else () for row in errors]
        columns += [build.texts("confused-with", [*mistaken, ()]), build.counts("hits", hits)]
    columns += [
        build.numbers("total", totals.tolist(), COUNT, is_total=True),
        build.numbers(
            "correct", ratio(hits.astype(float), totals.astype(float)), build.percent, is_total=True
        ),
    ]
    stub = build.named("group", [*build.group_rows(), ("all", build.head("all"))])
    return replace(build.table(name, [stub], columns, *notes, _rule_note(build), rules=(r,)), shape="matrix")


def _rates(build: Builder, left_out: Text) -> Table:
    rates, between = build.analysis.rates, build.say.plain("format.between_numbers")
    assert rates
    columns = []
    for key in ("sensitivity", "specificity", "precision", "auc"):
        rate, form = getattr(rates, key), build.format_of(f"{key}.GROUP")
        head = (
            build.head(key) if key == "auc" else build.say("format.valued", name=build.head(key), value="%")
        )
        fields = (
            Field(build.numbers(key, rate.values, form, ())),
            Field(build.numbers(f"{key}.low", rate.ends[:, 0], form, ()), " [", between),
            Field(build.numbers(f"{key}.high", rate.ends[:, 1], form, ()), after="]"),
        )
        columns.append(CompoundColumn(key=key, head=head, fields=fields))
    sample = build.analysis.inference.analysed.sample
    some = build.say("note.auc_sample", count=len(sample.rows)) if not sample.is_complete else ()
    return build.table(
        "rates", [build.groups()], columns, build.say("note.rates"), some, left_out, _rule_note(build)
    )


def _new_samples(build: Builder) -> Table:
    samples, say, rows = build.analysis.supplementary, build.say, slice(_MOST_NEW_SAMPLES)
    groups = build.names.groups
    allocated = [
        say("format.valued", name=groups[g], value=build.head("far")) if far else groups[g]
        for g, far in zip(samples.allocation[rows], samples.far[rows], strict=True)
    ]
    columns: list[Column] = [
        *build.by_axis("coordinate", samples.coordinates[rows], build.context.fixed),
        build.named(
            "allocated",
            list(zip((samples.group_names[g] for g in samples.allocation[rows]), allocated, strict=True)),
        ),
        build.numbers("posterior", samples.posteriors[rows].max(1), build.context.bounded),
        build.numbers("typicality", samples.typicality[rows], build.p),
    ]
    return build.table(
        "supplementary",
        [build.texts("individual", build.context.labels(clean_labels(samples.names[rows])))],
        columns,
        _rule_note(build),
        say("note.typicality", level=Number(FAR_LEVEL, Format("fixed", 3, bounded=True))),
        build.axes_note,
        build.part_note("first_rows", _MOST_NEW_SAMPLES, len(samples.lines)),
    )
