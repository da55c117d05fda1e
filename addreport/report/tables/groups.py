"""Where the groups and the individuals lie."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from ...analysis.description.individuals import LEADERS, cos2
from ...common.arrays import Floats, Ints, largest
from ...document.inline import Text, joined, maths, text
from ...document.numbers import Format, Number
from ...document.table import Column, CompoundColumn, Field, Table, TextColumn
from .builder import FEW_GROUPS, Builder

_ALL_INDIVIDUALS = 200
_AXES_OF_INDIVIDUALS = 3
_MOST_PAIRS = 30
_STARS = {"***": 0.001, "**": 0.01, "*": 0.05}


def tables(build: Builder) -> Iterator[Table]:
    if not build.context.is_shrunk:
        yield _barycentres(build)
        # Further axes would split a table that already runs over pages, unless the author asks for them.
        is_chosen = build.context.options.planes or build.context.chooses_columns("individuals")
        yield _individuals(build if is_chosen else Builder(build.context, _AXES_OF_INDIVIDUALS))
    if 2 < len(build.analysis.dataset.groups) <= FEW_GROUPS and not build.context.is_shrunk:
        yield _triangle(build)
        yield _pairs(build, "pairs")
    else:
        yield _pairs(build, "distances")


def _scaling_note(build: Builder) -> Text:
    return build.say("note.within_scores" if build.analysis.geometry.scaling == "within" else "note.total")


def _positions(build: Builder, name: str, stub: TextColumn, columns: list[Column], *notes: Text) -> Table:
    """On a single axis every cos² is 1, so it is not shown."""
    scaling = _scaling_note(build)
    if build.context.t == 1:
        columns = [column for column in columns if column.key != "cos2.1"]
        return build.table(name, [stub], columns, scaling, *notes, caption=f"{name}_line")
    return build.table(name, [stub], columns, scaling, build.say("note.cos2"), build.axes_note, *notes)


def _position_columns(build: Builder, coordinates: Floats, cosines: Floats, shares: Floats) -> list[Column]:
    # Among many individuals, even the largest contribution is a small part of one per cent.
    for_two_figures = -int(np.floor(np.log10(shares.max()))) - 1
    percent = Format("hundredths", build.context.options.decimals(max(1, for_two_figures)))
    return [
        *build.by_axis("coordinate", coordinates, build.context.fixed),
        *build.by_axis("cos2", cosines, build.context.bounded),
        *build.by_axis("contribution", shares, percent),
    ]


def _barycentres(build: Builder) -> Table:
    analysis = build.analysis
    columns = _position_columns(
        build,
        analysis.geometry.barycentre_coordinates,
        analysis.geometry.barycentre_cos2,
        analysis.geometry.barycentre_contributions,
    )
    if build.context.convention.coordinates_only and not build.context.chooses_columns("barycentres"):
        centroids = build.by_axis("coordinate", analysis.geometry.barycentre_coordinates, build.context.fixed)
        notes = _scaling_note(build), build.axes_note
        return build.table("barycentres", [build.groups()], centroids, *notes, caption="centroids")
    return _positions(build, "barycentres", build.groups(), columns)


def _individuals(build: Builder) -> Table:
    analysis, sample = build.analysis, build.analysis.geometry.sample
    rows: Ints
    if analysis.dataset.row_count <= _ALL_INDIVIDUALS:
        rows = np.arange(analysis.dataset.row_count)
    else:
        inertia = np.einsum("ij,ij->i", sample.coordinates, sample.coordinates) * sample.weights
        rows = largest(inertia * analysis.dataset.row_count, LEADERS)
    z = sample.coordinates[rows]
    columns = [
        build.groups(sample.groups[rows].tolist()),
        *_position_columns(build, z * analysis.geometry.scale, cos2(z), sample.weights[rows, None] * z**2),
    ]
    # With as many axes as variables, they hold all of every individual.
    is_reduced = build.context.t < analysis.model.basis.k
    if is_reduced:
        columns.append(build.numbers("held", cos2(z, sample.norms[rows]).sum(1), build.percent))
    stub = build.texts("individual", build.context.labels(sample.labels(rows)))
    part = build.part_note("some_individuals", len(rows), analysis.dataset.row_count)
    held = build.say("note.held", count=build.context.t) if is_reduced else ()
    return _positions(build, "individuals", stub, columns, held, part)


def _stars(p: float) -> Text:
    return text(next((stars for stars, level in _STARS.items() if p < level), ""))


def _triangle(build: Builder) -> Table:
    """Each pair once, below the diagonal. Only the pairs that the report says differ have stars."""
    analysis, r = build.analysis, len(build.analysis.dataset.groups)
    distances, p = analysis.inference.tests.distances.statistic, analysis.inference.claims.pair_tests.p
    columns: list[Column] = []
    for g, name in enumerate(analysis.dataset.groups[:-1]):
        below = [float(distances[row, g]) if row > g else None for row in range(1, r)]
        stars = [
            _stars(p[row, g]) if row > g and analysis.inference.claims.differ else () for row in range(1, r)
        ]
        fields = (
            Field(build.numbers(f"distance.{name}", below, build.statistic, ())),
            Field(TextColumn(key=f"stars.{name}", cells=stars, raised=True)),
        )
        columns.append(CompoundColumn(key=name, head=build.names.groups[g], fields=fields))
    used = {_stars(value) for value in p[np.triu_indices(r, 1)]}
    key = [
        build.say(
            "note.star",
            stars=stars,
            level=Number(level, Format("fixed", 3 if level < 0.01 else 2, bounded=True)),
        )
        for stars, level in reversed(_STARS.items())
        if text(stars) in used
    ]
    marks = (
        build.say("note.stars", key=joined(build.say.plain("format.between_numbers"), key))
        if analysis.inference.claims.pairs
        else build.say("note.no_stars")
    )
    table = build.table("distances", [build.groups(range(1, r))], columns, marks)
    return replace(table, shape="matrix")


def _pairs(build: Builder, name: str) -> Table:
    distances = build.analysis.inference.tests.distances.statistic
    evidence = build.analysis.inference.claims.pair_tests
    first, second = np.triu_indices(len(distances), 1)
    has_distances = not build.context.is_shrunk
    closest = largest(-distances[first, second] if has_distances else evidence.p[first, second], _MOST_PAIRS)
    pairs = (first[closest], second[closest])
    columns: list[Column] = []
    if has_distances:
        columns.append(build.numbers("distance", distances[pairs], build.statistic, maths("D²")))
    residual = build.analysis.inference.distances.residual
    ends = build.analysis.inference.distances.ends[pairs]
    if residual is not None or (has_distances and build.context.offers_every_column("pairs")):
        residuals = np.full(len(closest), np.nan) if residual is None else residual[pairs]
        columns.append(build.numbers("residual", residuals, build.statistic))
    if has_intervals := np.isfinite(ends).any():
        columns.append(build.interval("interval", ends, build.head("interval"), (), build.statistic))
    if np.isfinite(evidence.f[pairs]).any():
        columns += build.f_test(evidence.f[pairs], evidence.df1[pairs], evidence.df2[pairs])
    columns.append(build.p_values("p", evidence.p[pairs]))
    return build.table(
        name,
        [build.groups(pairs[0].tolist()), replace(build.groups(pairs[1].tolist()), key="other")],
        columns,
        build.say("note.distance") if has_distances else (),
        () if residual is None else build.say("note.residual_distance"),
        build.say("note.distance_interval") if has_intervals else (),
        build.say(f"note.test_{evidence.method}" if has_distances else "note.of_unshrunken"),
        build.say("note.holm") if len(first) > 1 else (),
        build.part_note("some_pairs", _MOST_PAIRS, len(first)),
        caption="pairs",
    )
