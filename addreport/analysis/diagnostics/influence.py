"""Whether one individual decides how many axes are significant."""

import numpy as np
from msgspec import Struct

from ...common.arrays import Floats, Ints, largest
from ...errors import InputError
from ...prepare.rows import clean_labels
from ..inference.claims import Claims, GroupTests, leading_rejections
from ..model.axes import Axes
from ..study.study import Study

# The individuals tried for each axis: each costs a whole test.
_TRIED = 2
# One individual does not carry a smaller p past the level.
_SAFE_P = 0.001
# Among more, only one that stands out can matter unless p is near the level.
_MANY, _NEAR = 500, (0.01, 0.2)


class Influential(Struct, frozen=True):
    label: str
    line: int
    group: str
    # Without it: the significant axes, and the p of the difference between the groups.
    axes: int
    p: float


def find_influential(analysed: Study, tests: GroupTests, claims: Claims) -> Influential | None:
    """Tests again without the few individuals likeliest to change the last significant axis or the next."""
    if not analysed.sample.is_complete:
        return None
    for individual in dict.fromkeys(_suspects(analysed, tests.study, claims).tolist()):
        try:
            p = tests.on(tests.study.without(individual)).axes(claims.axis_tests.p).p
        except InputError:
            continue
        if leading_rejections(p) != claims.axes:
            row = analysed.rows.take(np.array([individual]))
            (label,), group = clean_labels(row.labels()), analysed.dataset.groups[row.groups[0]]
            return Influential(label, int(row.lines[0]), group, leading_rejections(p), float(p[0]))
    return None


def _suspects(study: Study, tested: Study, claims: Claims) -> Ints:
    rows, axes, p = study.rows, study.model.axes, claims.axis_tests.p
    # The last significant axis may be lost, and the next one gained.
    directions = {claims.axes - 1: 1, claims.axes: -1}
    in_doubt = [axis for axis in directions if 0 <= axis < len(p) and p[axis] > _SAFE_P]
    if not in_doubt:
        return np.zeros(0, int)
    norms = study.model.place(study.dataset.rows_at(rows.places)).norms
    leverages = norms * rows.weights / (len(rows) - 1)
    cells = tested.by_cell(rows).groups
    has_company = np.bincount(cells)[cells] > 1
    suspects: list[Ints] = []
    for axis in in_doubt:
        pull = directions[axis] * _pull(axes, axis, rows.values, rows.groups) * rows.weights
        pull = np.where(has_company, pull / np.maximum(1 - leverages, 0.05), 0)
        tried = largest(pull, _TRIED)
        if len(rows) > _MANY and not _NEAR[0] < p[axis] < _NEAR[1]:
            tried = tried[pull[tried] > np.abs(pull).sum() / 100]
        suspects.append(tried[pull[tried] > 0])
    return np.concatenate(suspects)


def _pull(axes: Axes, axis: int, values: Floats, groups: Ints) -> Floats:
    """Each individual's influence on λ: 2zg − g² − λz², for its score z and its barycentre's g.

    This is Romanazzi's (1992) influence function of a squared canonical correlation.
    """
    scores, centres = axes.coefficients[:, axis] @ values, axes.barycentres[groups, axis]
    return np.asarray(2 * scores * centres - centres**2 - axes.eigenvalues[axis] * scores**2)
