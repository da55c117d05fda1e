"""Checks of equal spread and of normality, and the outliers."""

from collections.abc import Iterator

from ...analysis.diagnostics.normality import Mardia
from ...analysis.inference.manova import BoxM
from ...document.inline import maths
from ...document.numbers import DF, Format
from ...document.table import Column, Table
from ..measures import as_measured
from .builder import Builder

# A line of a file has no thousands mark.
_LINE = Format("fixed", 0)


def tables(build: Builder) -> Iterator[Table]:
    analysis = build.analysis
    if analysis.inference.tests.box_m:
        yield _box_m(build, analysis.inference.tests.box_m)
    if analysis.diagnostics.normality:
        yield _normality(build, analysis.diagnostics.normality)
    if analysis.validation.outliers.count:
        yield _outliers(build)


def _box_m(build: Builder, box: BoxM) -> Table:
    columns = [
        build.numbers("m", [box.m, box.m], build.statistic, maths("M")),
        build.numbers("value", [box.chi2, box.f], build.statistic),
        build.numbers("df1", [box.df, box.df], DF),
        build.numbers("df2", [None, box.f_df2], DF),
        build.p_values("p", [box.p, box.f_p]),
    ]
    stub = build.texts("approximation", [maths("χ²"), maths("F")])
    return build.table("box-m", [stub], columns, build.say("note.box-m"))


def _normality(build: Builder, mardia: Mardia) -> Table:
    columns = [
        build.numbers("value", [mardia.skewness, mardia.kurtosis], build.statistic),
        build.numbers("chi2", [mardia.skewness_chi2, None], build.statistic, maths("χ²")),
        build.numbers("df", [mardia.skewness_df, None], DF),
        build.numbers("z", [None, mardia.kurtosis_z], build.statistic, maths("z")),
        build.p_values("p", [mardia.skewness_p, mardia.kurtosis_p]),
    ]
    stub = build.texts("criterion", [build.head("skewness"), build.head("kurtosis")])
    part = build.part_note("some_tested", mardia.rows, build.analysis.dataset.row_count)
    return build.table("normality", [stub], columns, build.say("note.normality"), part)


def _outliers(build: Builder) -> Table:
    outliers, dataset = build.analysis.validation.outliers, build.analysis.dataset
    variables = [
        (name, build.names.measured[dataset.names.index(name)].with_unit) for name in outliers.variables
    ]
    # The others' distances are in the pooled covariance, and decided nothing.
    distances = [
        d if test == "distance" else None
        for d, test in zip(outliers.distances, outliers.methods, strict=True)
    ]
    has_distances, numbering = "distance" in outliers.methods, dataset.numbering
    columns: list[Column] = [
        build.groups(outliers.groups.tolist()),
        build.numbers("line", numbering.of(outliers.lines).tolist(), _LINE, build.head(numbering.word)),
        build.named("variable", variables),
        build.numbers("value", outliers.values, list(map(as_measured, outliers.values))),
        build.numbers("deviation", outliers.deviations, Format("fixed", 1)),
    ]
    if has_distances or build.context.offers_every_column("outliers"):
        columns.append(build.numbers("distance", distances, build.statistic, maths("D²")))
    return build.table(
        "outliers",
        [build.texts("individual", build.context.labels(outliers.labels))],
        [*columns, build.p_values("p", outliers.p)],
        build.say("note.outliers"),
        build.say("note.discordant") if has_distances else (),
        build.part_note("first_rows", len(outliers.labels), outliers.count),
    )
