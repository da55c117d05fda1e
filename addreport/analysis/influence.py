"""Whether one individual decides how many axes are significant."""

import numpy as np
from msgspec import Struct

from ..common.arrays import Floats, Ints, largest, squared_lengths
from ..errors import InputError
from ..prepare.dataset import clean_labels
from .axes import Axes
from .claims import Claims, Trial, leading_rejections
from .study import Study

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


def find_influential(trial: Trial, analysed: Study, axes: Axes, claims: Claims) -> Influential | None:
    """Tests again without the few individuals likeliest to change the last significant axis or the next."""
    study = trial.study
    if not study.sample.is_complete:
        return None
    # A selection's study holds the same individuals as the analysed one, in another order.
    places, position = np.unique(study.sample.rows.places, return_index=True)
    for place in dict.fromkeys(_suspects(analysed, axes, claims).tolist()):
        try:
            p = trial.on(study.without(position[np.searchsorted(places, place)])).axes(claims.axis_tests.p).p
        except InputError:
            continue
        if leading_rejections(p) != claims.axes:
            return _described(analysed, place, leading_rejections(p), float(p[0]))
    return None


def _suspects(study: Study, axes: Axes, claims: Claims) -> Ints:
    rows, p = study.sample.rows, claims.axis_tests.p
    # The last significant axis may be lost, and the next one gained.
    directions = {claims.axes - 1: 1, claims.axes: -1}
    in_doubt = [axis for axis in directions if 0 <= axis < len(p) and p[axis] > _SAFE_P]
    if not in_doubt:
        return np.zeros(0, int)
    leverages = squared_lengths(study.space.whitened(rows.values)) * rows.weights / (len(rows) - 1)
    has_company = np.bincount(rows.groups)[rows.groups] > 1
    suspects: list[Ints] = []
    for axis in in_doubt:
        pull = directions[axis] * _pull(axes, axis, rows.values, rows.groups) * rows.weights
        pull = np.where(has_company, pull / np.maximum(1 - leverages, 0.05), 0)
        tried = largest(pull, _TRIED)
        if len(rows) > _MANY and not _NEAR[0] < p[axis] < _NEAR[1]:
            tried = tried[pull[tried] > np.abs(pull).sum() / 100]
        suspects.append(rows.places[tried[pull[tried] > 0]])
    return np.concatenate(suspects)


def _pull(axes: Axes, axis: int, values: Floats, groups: Ints) -> Floats:
    """Each individual's influence on λ: 2zg − g² − λz², for its score z and its barycentre's g.

    This is Romanazzi's (1992) influence function of a squared canonical correlation.
    """
    scores, centres = axes.coefficients[:, axis] @ values, axes.barycentres[groups, axis]
    return np.asarray(2 * scores * centres - centres**2 - axes.eigenvalues[axis] * scores**2)


def _described(study: Study, place: int, axes: int, p: float) -> Influential:
    dataset = study.space.dataset
    batch = next(batch for batch in dataset.batches("Naming") if place < batch.rows.stop)
    row = place - batch.rows.start
    (label,) = clean_labels(batch.labels()[row : row + 1])
    return Influential(label, int(batch.lines[row]), dataset.groups[batch.groups[row]], axes, p)
