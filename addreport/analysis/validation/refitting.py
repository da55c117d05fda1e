"""Fitting the model again without some rows."""

from collections.abc import Callable

from msgspec.structs import replace

from ...prepare.rows import Reader, Rows, joined
from ..model.basis import AllVariables
from ..model.model import Model, Specification, fit
from ..model.moments import gather, moments_of
from ..study.study import Study

# From a pass over the rows of a fold to the model of all the others.
Refit = Callable[[Reader], Model]


def starting_rows(study: Study, rows: Rows) -> Rows:
    """What a refit starts from. A basis that knows nothing of the groups stays as it is."""
    if study.basis_uses_groups:
        return rows
    basis = study.model.basis
    gaps = rows.gaps[basis.variables] if basis.variables is not None and len(rows.gaps) else rows.gaps[:0]
    return replace(rows, values=basis.of(rows.values.T).T, gaps=gaps)


def starting_width(study: Study) -> int:
    return study.model.basis.p if study.basis_uses_groups else study.model.basis.k


def _specification(study: Study) -> Specification:
    specification, basis = replace(study.specification, precedence=None, flip=()), study.model.basis
    if study.basis_uses_groups:
        return specification
    measured = specification.measured
    measured = None if measured is None or basis.variables is None else basis.of(measured)
    return replace(specification, method=AllVariables(), measured=measured)


def refitter(study: Study, read: Reader, m: int) -> Refit:
    """read gives m starting rows. A long table's fold is taken out of its moments, with no further pass."""
    specification = _specification(study)
    width = specification.covariates + starting_width(study)
    if m < width:
        every = joined(read())

        def of_the_rest(fold: Reader) -> Model:
            rest = _less(every, joined(fold()))
            return fit(moments_of(rest, study.r), specification)

        return of_the_rest
    moments = gather(lambda work: map(work, read()), study.r, m, width)
    moments = moments.by_group() if specification.is_quadratic else moments.pooled()
    return lambda fold: fit(moments.without(fold()), specification)


def _less(every: Rows, fold: Rows) -> Rows:
    """The rows must have distinct places, in rising order."""
    counts = every.counts.copy()
    counts[every.places.searchsorted(fold.places)] -= fold.counts
    return replace(every, counts=counts).take(counts > 0)
