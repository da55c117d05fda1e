"""Individuals that lie far from their own group: in one variable, or in all of them together."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import special

from ...common.arrays import Floats, Ints, Mask, ReadOnly, members
from ...prepare.rows import Rows, clean_labels
from ..description.individuals import LEADERS
from ..f_tests import LEVEL
from ..model.basis import Basis
from ..study.cells import SecondFactor
from ..study.comparison import compare_rows
from ..study.design import Units
from ..study.linear_model import LinearModel
from ..study.study import Study
from . import rosner
from .outlying_rows import DistanceSearch
from .shapes import Shapes
from .skewness import Skewed

OutlierTest = Literal["rosner", "distance"]
# The two searches share the level.
_EACH_SEARCH = LEVEL / 2
# Numbers held at once, as whole columns.
_MOST_CELLS = 10_000_000
# Of a standardised variable, this is rounding.
_NO_VARIANCE = 1e-24


class Outliers(ReadOnly, frozen=True):
    """The surest first. count includes those not listed."""

    count: int
    labels: tuple[str, ...]
    lines: Ints
    groups: Ints
    # The variable that sets each apart, and its value in the original units.
    variables: tuple[str, ...]
    values: Floats
    # How far that lies above the mean of the group's other members, in their standard deviations.
    deviations: Floats
    # D² in the group's own covariance where the distance found the row, and else in the pooled one.
    distances: Floats
    # After Bonferroni's adjustment for all the values or rows that were searched.
    p: Floats
    methods: tuple[OutlierTest, ...]
    # The tests that were applied to any group, and the groups in which nobody could be tested.
    used: tuple[OutlierTest, ...]
    untested: tuple[str, ...]


class _Suspects(NamedTuple):
    """Cells, by their row and variable. p and distances are NaN unless the distance found the row."""

    places: Ints
    variables: Ints
    p: Floats
    distances: Floats

    def take(self, which: Ints | Mask) -> "_Suspects":
        return _Suspects(self.places[which], self.variables[which], self.p[which], self.distances[which])


def find_outliers(
    study: Study,
    factor: SecondFactor | None,
    skewed: tuple[Skewed, ...],
    extremes: Floats | None,
    pooled: Floats,
) -> Outliers:
    """extremes are those of the raw moments, and pooled is each row's D² to its barycentre."""
    dataset, groups = study.dataset, study.dataset.group_codes()
    measured = np.flatnonzero([variable.category is None for variable in dataset.variables])
    shapes = Shapes(study.rows, study.r, dataset.names, skewed)
    search = DistanceSearch(study, shapes, _EACH_SEARCH / dataset.n)
    far = search.far_rows(pooled)
    places, variables = _outlying_cells(study, shapes, measured, extremes)
    is_new, unknown = ~np.isin(far.places, places), np.full(len(places), np.nan)
    suspects = _Suspects(
        np.append(places, far.places[is_new]),
        np.append(variables, far.variables[is_new]),
        np.append(unknown, far.p[is_new] * dataset.n),
        np.append(unknown, far.distances[is_new]),
    )
    deviations, others = _deviations(study, suspects)
    tried = dataset.n * len(measured)
    p = np.where(
        np.isnan(suspects.p), tried * _t_p(deviations / np.sqrt(1 + 1 / others), others - 1), suspects.p
    )
    order = np.lexsort([suspects.places, -np.abs(deviations).round(9), np.log(p + 1e-300).round(6)])
    if len(order) and (
        units := study.design.cluster or study.design.block or (factor and factor.cells(groups))
    ):
        order = order[tried * _p_in_design(study, units, suspects, deviations)[order] < LEVEL]
    # A row that is far out in several variables goes by the worst.
    order = order[np.sort(np.unique(suspects.places[order], return_index=True)[1])]
    listed, shown = suspects.take(order[:LEADERS]), order[:LEADERS]
    rows = dataset.rows_at(listed.places) if len(shown) else study.rows.take(shown)
    is_tested = (study.model.moments.sizes >= rosner.FEWEST) & bool(len(measured))
    used: dict[OutlierTest, object] = {"rosner": is_tested.any(), "distance": search.groups}
    return Outliers(
        count=int(dataset.row_counts()[suspects.places[order]].sum()),
        labels=clean_labels(rows.labels()),
        lines=rows.lines,
        groups=groups[listed.places],
        variables=tuple(dataset.names[j] for j in listed.variables),
        values=rows.original[listed.variables, np.arange(len(rows))],
        deviations=deviations[shown],
        distances=np.where(np.isnan(listed.distances), pooled[listed.places], listed.distances),
        p=np.minimum(p[shown], 1),
        methods=tuple("rosner" if np.isnan(own) else "distance" for own in listed.p),
        used=tuple(test for test, is_used in used.items() if is_used),
        untested=tuple(name for name, tested in zip(dataset.groups, is_tested, strict=True) if not tested),
    )


def _outlying_cells(
    study: Study, shapes: Shapes, measured: Ints, extremes: Floats | None
) -> tuple[Ints, Ints]:
    """The rows and the variables of those that Rosner's test finds, in each group and variable."""
    level, found = _EACH_SEARCH / (study.r * max(len(measured), 1)), [np.zeros((2, 0), int)]
    in_doubt = measured[_may_have_outliers(study, shapes, extremes, level)[measured]]
    groups = list(members(study.dataset.group_codes())) if len(in_doubt) else []
    for variables, columns in _columns(study, in_doubt):
        row_counts = study.dataset.row_counts()
        for group, inside in groups:
            values = shapes.shortened(columns.take(inside, axis=1), group, variables)
            counts = row_counts[inside]
            hidden, is_far = shapes.hidden[group, variables], np.zeros(values.shape, bool)
            is_whole = ~np.isnan(values).any(1)
            is_far[is_whole] = rosner.outlying(values[is_whole], counts, hidden[is_whole], level)
            for i in np.flatnonzero(~is_whole):
                has = ~np.isnan(values[i])
                is_far[i, has] = rosner.outlying(values[i, has][None], counts[has], hidden[[i]], level)
            if not is_far.any():
                continue
            j, row = np.nonzero(is_far)
            # The short end of a skewed variable is far only on the logarithmic scale.
            is_short = shapes.sides[variables[j]] * (values[j, row] - np.nanmean(values, 1)[j]) < 0
            found.append(np.array([inside[row], variables[j]])[:, ~is_short])
    places, variables = np.hstack(found)
    return places, variables


def _may_have_outliers(study: Study, shapes: Shapes, extremes: Floats | None, level: float) -> Mask:
    """For each variable. In a long, clean table the extremes show that none has, which spares a pass."""
    model = study.model
    if extremes is None or model.adjustment or study.is_weighted or study.centres or len(study.rows.gaps):
        return np.ones(model.basis.p, bool)
    deviations = np.sqrt(model.moments.group_variances) * model.deviations
    farthest = np.abs(extremes).max(0) / np.where(deviations > 0, deviations, np.inf)
    by_group = [
        rosner.may_have_outliers(z, n, level) for z, n in zip(farthest, model.moments.sizes, strict=True)
    ]
    return np.asarray(np.any(by_group, 0) | (shapes.sides != 0))


def _columns(study: Study, wanted: Ints) -> Iterator[tuple[Ints, Floats]]:
    """A few variables at a time, with their standardised values in every row. NaN marks an imputed cell."""
    step = max(1, _MOST_CELLS // study.dataset.row_count)
    for variables in (wanted[start : start + step] for start in range(0, len(wanted), step)):

        def measured(rows: Rows, variables: Ints = variables) -> Floats:
            values = study.model.standardised_values(rows, variables)
            if study.centres:
                values -= study.centres.at(rows.places, variables)
            return np.where(rows.gaps, np.nan, values) if len(rows.gaps) else values

        yield variables, np.hstack(list(study.dataset.keeping(variables.tolist()).map("Checking", measured)))


def _deviations(study: Study, suspects: _Suspects) -> tuple[Floats, Floats]:
    """Each one's (x − mean)/s by the members of its group that are no suspects, and their number."""
    deviations, others = np.ones((2, len(suspects.places)))
    for variables, columns in _columns(study, np.unique(suspects.variables)):
        groups, counts = study.dataset.group_codes(), study.dataset.row_counts()
        for j, values in zip(variables, columns, strict=True):
            own = np.flatnonzero(suspects.variables == j)
            masses = np.where(np.isnan(values), 0, counts)
            masses[suspects.places[own]] = 0
            sizes = np.bincount(groups, masses).clip(2)
            residuals = values - (np.bincount(groups, np.nan_to_num(values) * masses) / sizes)[groups]
            variances = np.bincount(groups, np.nan_to_num(residuals) ** 2 * masses) / (sizes - 1)
            # Others that all agree give no scale, and the pooled one serves.
            pooled = (
                variances.mean()
                if variances.max() > _NO_VARIANCE
                else study.model.moments.within_variances[j]
            )
            variances = np.where(variances > _NO_VARIANCE, variances, pooled)
            places = suspects.places[own]
            deviations[own] = residuals[places] / np.sqrt(variances[groups[places]])
            others[own] = sizes[groups[places]]
    return deviations, others


def _p_in_design(study: Study, units: Units, suspects: _Suspects, deviations: Floats) -> Floats:
    """Every row of a small cluster, block or cell that is a little unusual would seem an outlier.

    So a value must stand out within its unit, or else by a test that counts each unit of its group once.
    """
    variables, position = np.unique(suspects.variables, return_inverse=True)
    is_suspect = np.isin(np.arange(study.dataset.row_count), suspects.places)

    def within_units(rows: Rows) -> Rows:
        """The suspects stay out of the fit."""
        counts, blocks = rows.counts * ~is_suspect[rows.places], units.codes[rows.places]
        return replace(
            rows, values=rows.values[variables], weights=np.ones(len(rows)), counts=counts, blocks=blocks
        )

    def read() -> Iterator[Rows]:
        return study.map(within_units)

    linear_model = LinearModel(read, study.r, units.count)
    rest = compare_rows(read, linear_model, Basis(len(variables), np.zeros(0, int)), weighted=False).single
    rows = within_units(study.marked(study.dataset.rows_at(suspects.places)))
    residuals, leverages = linear_model.residuals(rows)
    variances = np.maximum(rest.covariances[rows.groups, position], _NO_VARIANCE) * (1 + leverages)
    within = _t_p(residuals[position, np.arange(len(rows))] / np.sqrt(variances), rest.group_df[rows.groups])
    cells = np.unique(units.codes * study.r + study.dataset.group_codes())
    others = np.bincount(cells % study.r)[rows.groups] - 1.0
    return np.minimum(within, _t_p(deviations / np.sqrt(1 + 1 / others.clip(1)), others - 1))


def _t_p(t: Floats, df: Floats) -> Floats:
    """Two-sided; 1 without a degree of freedom."""
    return np.where(df >= 1, 2 * special.stdtr(np.maximum(df, 1), -np.abs(t)), 1)
