"""Each variable in each group, in the original units."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from string import ascii_letters

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ...analysis.description.descriptives import BoxSummaries, CellSummaries, Descriptives
from ...common.arrays import Floats, largest
from ...document.inline import Text, maths, text
from ...document.numbers import COUNT, LEVEL, PERCENT, Format, Number
from ...document.table import Column, CompoundColumn, Field, Table, TextColumn
from .. import phrases
from ..measures import for_spread, with_unit
from .builder import FEW_GROUPS, Builder

# So many cells of the form mean ± SD fit across a page.
_MOST_ACROSS = 5
_SHORTEST_RANGE = 4


class _Cell(Struct, frozen=True):
    """One variable in one group: a centre, its SD or its quartiles, and the group's letters."""

    centre: float
    format: Format
    spread: tuple[float, ...] = ()
    letters: str = ""
    # Of a count, its share of the group.
    share: float | None = None
    # Of a range, whose centre is then its least value.
    greatest: float | None = None


def _cell(
    build: Builder, j: int, form: Format, numbers: Sequence[Floats], row: int, size: int, letters: str
) -> _Cell:
    """numbers are the means, and then those that a cell shows, each with a row for each group or cell."""
    mean, centre, *spread = (float(part[row, j]) for part in numbers)
    if not build.analysis.description.is_binary[j]:
        return _Cell(centre, form, tuple(spread), _in_ranges(letters))
    if build.analysis.dataset.weights:
        return _Cell(mean, form, (), _in_ranges(letters))
    return _Cell(round(mean * size), COUNT, (), _in_ranges(letters), mean)


def _numbers(
    build: Builder, summaries: Descriptives | CellSummaries, boxes: Callable[[], BoxSummaries]
) -> list[Floats]:
    kind, means = build.context.options.descriptives, summaries.means
    if kind not in ("median", "range"):
        return [means, means, summaries.deviations]
    box = boxes()
    if kind == "median":
        return [means, box.median, box.q1, box.q3]
    return [means, means, summaries.deviations, box.least, box.greatest]


def _in_ranges(letters: str) -> str:
    """abcdf becomes a–df, and so do the numbers that take over from the letters."""
    separator = "," if "," in letters else ""
    items = letters.split(",") if separator else list(letters)
    ranks = [int(item) if item.isdigit() else ascii_letters.index(item) for item in items]
    runs = [
        [items[i] for i, _ in run] for _, run in groupby(enumerate(ranks), lambda pair: pair[1] - pair[0])
    ]
    return separator.join(
        f"{run[0]}–{run[-1]}" if len(run) >= _SHORTEST_RANGE else separator.join(run) for run in runs
    )


def tables(build: Builder) -> Iterator[Table]:
    by_cell = build.analysis.factor and len(build.analysis.dataset.groups) <= FEW_GROUPS
    yield _by_cell(build) if by_cell else _descriptives(build)
    yield _means(build)


def _shown(build: Builder) -> tuple[list[int], bool]:
    """The variables, and whether the groups go down the page."""
    r, shown = len(build.analysis.dataset.groups), build.context.table_variables.tolist()
    if r > FEW_GROUPS:
        return sorted(
            largest(build.analysis.inference.tests.univariate.statistic, _MOST_ACROSS).tolist()
        ), True
    return shown, len(shown) <= _MOST_ACROSS < r


def _stub(
    build: Builder, shown: Sequence[int], names: Sequence[Text], *, with_sizes: bool = True
) -> TextColumn:
    rows = [(build.analysis.dataset.names[j], name) for j, name in zip(shown, names, strict=True)]
    return build.named("variable", [("n", maths("n")), *rows] if with_sizes else rows)


def measure_format(build: Builder, j: int) -> Format:
    """The typical group's spread sets the decimals."""
    if build.analysis.description.is_binary[j]:
        return replace(PERCENT, decimals=build.percent.decimals)
    described = build.analysis.description.descriptives
    spreads = described.deviations[:, j][described.deviations[:, j] > 0]
    typical = np.median(spreads) if spreads.size else described.overall_deviations[j]
    return for_spread(float(typical), build.context.options.digits)


def _cells(build: Builder, j: int) -> list[_Cell]:
    description, letters = build.analysis.description, build.analysis.inference.letters[j]
    numbers = _numbers(build, description.descriptives, lambda: description.quartiles)
    form = measure_format(build, j)
    return [
        _cell(build, j, form, numbers, g, size, letters[g] * (len(set(letters)) > 1))
        for g, size in enumerate(build.analysis.dataset.group_sizes)
    ]


def _descriptives(build: Builder) -> Table:
    analysis, say, kind = build.analysis, build.say, build.context.options.descriptives
    shown, groups_down = _shown(build)
    cells = [_cells(build, j) for j in shown]
    names = [with_unit(build.names.measured[j], row[0].format) for j, row in zip(shown, cells, strict=True)]
    is_apart = kind == "mean" and build.context.convention.means_apart
    lettered = [bool(row[0].letters) for row in cells]
    columns: list[Column] = []
    if groups_down:
        stub = build.groups()
        columns.append(build.counts("n", analysis.dataset.group_sizes))
        for j, name, row in zip(shown, names, cells, strict=True):
            columns += _columns(build, analysis.dataset.names[j], name, row)
    else:
        stub = _stub(build, shown, names, with_sizes=not is_apart)
        if kind == "range":
            stub, cells = _with_ranges_below(build, stub, cells)
        for g, size in enumerate(analysis.dataset.group_sizes):
            key, head, own = analysis.dataset.groups[g], build.group_head(g), [row[g] for row in cells]
            if is_apart:
                columns += _columns(build, key, say("head.sized", name=head, n=int(size)), own)
            else:
                columns += _columns(build, key, head, [_Cell(size, COUNT), *own])
    return build.table(
        "descriptives",
        [stub],
        columns,
        *_notes(build, lettered, len(shown)),
        caption="descriptives_apart" if is_apart else f"descriptives_{kind}",
        rules=() if groups_down or is_apart else (1,),
    )


def _with_ranges_below(
    build: Builder, stub: TextColumn, cells: list[list[_Cell]]
) -> tuple[TextColumn, list[list[_Cell]]]:
    """Each range on a line of its own, since three of them beside their means would not fit a page."""
    names, rows = [(stub.names[0], stub.cells[0])], []
    for key, name, row in zip(stub.names[1:], stub.cells[1:], cells, strict=True):
        names.append((key, name))
        rows.append([replace(cell, spread=cell.spread[:1]) for cell in row])
        if row[0].spread:
            names.append((f"{key}: range", ()))
            rows.append([_Cell(cell.spread[1], cell.format, greatest=cell.spread[2]) for cell in row])
    return build.named("variable", names), rows


def _by_cell(build: Builder) -> Table:
    """A row for each variable at each level of the second factor, whose letters compare the groups there."""
    analysis, kind, factor = build.analysis, build.context.options.descriptives, build.analysis.factor
    assert factor
    summaries, shown = analysis.description.by_cell, build.context.table_variables.tolist()
    numbers = _numbers(build, summaries, summaries.quartiles)
    levels, (r, count) = range(len(factor.levels)), factor.sizes.shape
    rows = [[_Cell(size, COUNT) for size in sizes] for sizes in factor.sizes.T.tolist()]
    at = [np.flatnonzero(summaries.levels == level) for level in levels]
    letters = [analysis.inference.letters_within(level, summaries.means[at[level]]) for level in levels]
    names = [("n", maths("n"))]
    for j in shown:
        form = measure_format(build, j)
        names.append((analysis.dataset.names[j], with_unit(build.names.measured[j], form)))
        for level in levels:
            row, own = [_Cell(np.nan, form)] * r, letters[level][j]
            for c, letter in zip(at[level].tolist(), own, strict=True):
                g, shown_letter = summaries.groups[c], letter * (len(set(own)) > 1)
                row[g] = _cell(build, j, form, numbers, c, factor.sizes[g, level], shown_letter)
            rows.append(row)
    stub = [
        build.named("variable", [(key, () if level else name) for key, name in names for level in levels]),
        TextColumn(
            key="level",
            head=build.names.factor.name,
            cells=build.names.levels * len(names),
            names=factor.levels * len(names),
        ),
    ]
    columns = [
        column
        for g, key in enumerate(analysis.dataset.groups)
        for column in _columns(build, key, build.group_head(g), [row[g] for row in rows])
    ]
    lettered = [any(cell.letters for cell in row) for row in rows[count:]]
    is_apart = kind == "mean" and build.context.convention.means_apart
    notes = _notes(build, lettered, len(shown), build.say("note.letters_in_rows") if any(lettered) else ())
    caption = "descriptives_apart" if is_apart else f"descriptives_{kind}"
    return build.table("descriptives", stub, columns, *notes, caption=caption, rules=(count,))


def _notes(build: Builder, lettered: Sequence[bool], shown: int, of_letters: Text = ()) -> list[Text]:
    analysis, say = build.analysis, build.say
    has_counts = analysis.description.is_binary[build.context.table_variables].any()
    return [
        say("note.weighted") if analysis.dataset.weights else (),
        _imputed_note(build),
        say("note.category_shares" if analysis.dataset.weights else "note.category_counts")
        if has_counts
        else (),
        of_letters,
        *_letter_notes(build, lettered),
        _scale_note(build),
        build.variables_note(shown),
    ]


def _letter_notes(build: Builder, lettered: Sequence[bool]) -> list[Text]:
    say, level = build.say, Number(LEVEL, Format("fixed", 2, bounded=True))
    tests = say("note.by_pooled_t" if build.analysis.inference.spread.is_equal else "note.by_welch")
    if build.analysis.design.block:
        tests = say("note.by_t_in_blocks")
    if not any(lettered):
        return [say("note.no_letters", tests=tests)]
    if len(build.analysis.dataset.groups) == 2:
        return [say("note.letters_of_two", tests=tests, level=level)]
    return [
        say("note.letters", tests=tests, level=level),
        () if all(lettered) else say("note.without_letters"),
    ]


def _columns(build: Builder, key: str, head: Text, cells: Sequence[_Cell]) -> list[Column]:
    formats, kind = [cell.format for cell in cells], build.context.options.descriptives

    def spread(position: int, name: str, before: str = "", after: str = "") -> Field:
        values = [cell.spread[position] if cell.spread else None for cell in cells]
        return Field(build.numbers(f"{name}.{key}", values, formats, ()), before, after)

    centre = Field(
        build.numbers(
            f"{'median' if kind == 'median' else 'mean'}.{key}", [cell.centre for cell in cells], formats, ()
        )
    )
    marks = TextColumn(key=f"letters.{key}", cells=[text(cell.letters) for cell in cells], raised=True)
    letters = [Field(marks)] if any(marks.cells) else []
    shares = build.numbers(f"share.{key}", [cell.share for cell in cells], PERCENT, ())
    ends = build.numbers(f"max.{key}", [cell.greatest for cell in cells], formats, ())
    to = build.say.plain("format.to")
    is_apart = kind == "mean" and build.context.convention.means_apart
    asides = [Field(shares, " (", ")", is_aside=True), Field(ends, to, is_aside=True)]
    letters[:0] = [
        aside
        for aside, own in zip(asides, (shares, ends), strict=True)
        if set(own.numbers) - {None} and not is_apart
    ]
    if any(len(cell.spread) > 2 for cell in cells):
        fields: tuple[Field, ...] = (
            centre,
            spread(0, "sd", " ± "),
            spread(1, "min", " (", to),
            spread(2, "max", after=")"),
            *letters,
        )
    elif kind == "median":
        between = build.say.plain("format.between_numbers")
        fields = (centre, spread(0, "q1", " [", between), spread(1, "q3", after="]"), *letters)
    elif is_apart:
        # A count stands under M, and its share under SD.
        others = [cell.spread[0] if cell.spread else cell.share for cell in cells]
        deviations = build.numbers(
            f"sd.{key}", others, [PERCENT if cell.share is not None else cell.format for cell in cells], ()
        )
        return [
            CompoundColumn(key=f"{key}.mean", head=maths("M"), spanner=head, fields=(centre, *letters)),
            CompoundColumn(
                key=f"{key}.sd", head=build.head("sd_alone"), spanner=head, fields=(Field(deviations),)
            ),
        ]
    else:
        fields = (centre, spread(0, "sd", " ± "), *letters)
    return [CompoundColumn(key=key, head=head, fields=fields)]


def _means(build: Builder) -> Table:
    analysis, say, described = build.analysis, build.say, build.analysis.description.descriptives
    shown, groups_down = _shown(build)
    r, formats = len(analysis.dataset.groups), [measure_format(build, j) for j in shown]
    matrix: Floats = np.vstack([described.means, described.overall_means, described.overall_deviations])
    names = [with_unit(build.names.measured[j], form) for j, form in zip(shown, formats, strict=True)]
    heads = [*build.names.groups, build.head("all"), build.head("sd")]
    sizes = [*analysis.dataset.group_sizes, analysis.dataset.n, None]
    notes = say("note.means"), _imputed_note(build), build.variables_note(len(shown))
    if groups_down:
        columns = [build.numbers("n", sizes, COUNT)]
        for j, name, form in zip(shown, names, formats, strict=True):
            columns.append(build.numbers(f"mean.{analysis.dataset.names[j]}", matrix[:, j], form, name))
        return build.table(
            "means",
            [build.named("group", list(zip([*analysis.dataset.groups, "all", "sd"], heads, strict=True)))],
            columns,
            *notes,
            rules=(r,),
        )
    keys = [*(f"mean.{name}" for name in analysis.dataset.groups), "all", "sd"]
    columns = [
        build.numbers(key, [size, *row[shown].tolist()], [COUNT, *formats], head, is_total=g >= r)
        for g, (key, head, size, row) in enumerate(zip(keys, heads, sizes, matrix, strict=True))
    ]
    return build.table("means", [_stub(build, shown, names)], columns, *notes, rules=(1,))


def _imputed_note(build: Builder) -> Text:
    dataset = build.analysis.dataset
    filled = dataset.steps.imputed.by_column if dataset.steps.imputed else {}
    return build.say("note.imputed") if any(map(filled.get, dataset.columns)) else ()


def _scale_note(build: Builder) -> Text:
    """Letters that compare other means than those printed would seem out of order."""
    dataset = build.analysis.dataset
    if build.analysis.model.adjustment:
        covariates = phrases.columns(build.context, dataset.covariate_columns)
        return build.say("note.letters_adjusted", covariates=covariates)
    return build.say("note.letters_scale") if dataset.is_transformed else ()
