"""The test of a column's own effect within the groups."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats
from ...prepare.rows import Reader, Rows, reader_of
from ..f_tests import rao_f
from ..study.design import Design, Units
from ..study.linear_model import NO_VARIATION, LinearModel
from ..study.study import Study, cluster_means

# The residual squares and products under a design, and their df.
_Error = tuple[Floats, int]
# Categories share a pass over the rows up to so many levels in all.
_LEVELS_AT_ONCE = 60


def own_effect(study: Study, without: Design, fuller: Design) -> float:
    """The p of Wilks' test of what the fuller design adds; 1 if there is nothing to test."""
    return _wilks_p(study, _error_under(study, without), _error_under(study, fuller))


def effects_of_categories(study: Study, categories: Sequence[Units]) -> Iterator[float]:
    """The same for each category by itself, as a further covariate of the study.

    Its indicators Z are fitted beside the variables Y. As covariates they would leave the error
    E_yy − E_yz E_zz⁻ E_zy (the Frisch–Waugh–Lovell theorem), so one fit serves several categories.
    """
    k = study.model.basis.k
    for some in _in_passes(categories):
        error, df = _error_under(study, study.design, some)
        edges = accumulate((category.count - 1 for category in some), initial=k)
        for start, end in pairwise(edges):
            own = slice(start, end)
            spectrum, vectors = np.linalg.eigh(error[own, own])
            is_new = spectrum > NO_VARIATION * max(df, 1)
            explained = (vectors[:, is_new] / np.sqrt(spectrum[is_new])).T @ error[own, :k]
            left = error[:k, :k] - explained.T @ explained
            yield _wilks_p(study, (error[:k, :k], df), (left, df - len(explained)))


def _in_passes(categories: Sequence[Units]) -> list[list[Units]]:
    passes: list[list[Units]] = []
    for category in categories:
        if not passes or sum(other.count for other in passes[-1]) + category.count > _LEVELS_AT_ONCE:
            passes.append([])
        passes[-1].append(category)
    return passes


def _wilks_p(study: Study, without: _Error, fuller: _Error) -> float:
    (total, df_without), (error, df) = without, fuller
    # Principal components of the larger matrix know nothing of the column, and so keep the level.
    spectrum, vectors = np.linalg.eigh(total)
    rank = int((spectrum > NO_VARIATION * study.dataset.n).sum())
    if not rank or not 0 < df < df_without:
        return 1.0
    k, q = rank if rank <= df else max(1, df // 2), df_without - df
    whitening = vectors[:, -k:] / np.sqrt(spectrum[-k:])
    log_wilks = np.log(np.linalg.eigvalsh(whitening.T @ error @ whitening).clip(1e-300, 1)).sum()
    return float(rao_f(max(log_wilks, -700), k, q, df + (q - k - 1) / 2).p)


def _error_under(study: Study, design: Design, categories: Sequence[Units] = ()) -> _Error:
    """Of the basis, followed by the indicators of these categories. Weights play no part."""
    model, count, study = study.model, study.dataset.n, replace(study, design=design)

    def unweighted(batch: Rows) -> Rows:
        rows = model.standardised(batch)
        values = np.vstack([model.basis.of(rows.values.T).T, *(each.indicators(rows) for each in categories)])
        rows = replace(rows, values=values, weights=np.ones(len(rows)))
        return study.by_cell(design.mark(rows))

    read: Reader = lambda: study.dataset.map("Checking the design", unweighted)  # noqa: E731
    if design.cluster:
        read, count = reader_of(cluster_means(read, design.cluster.count)), design.cluster.count
    blocks = design.block.count if design.block else 1
    linear_model = LinearModel(read, study.compared, blocks, with_error=True)
    return linear_model.error, count - linear_model.rank
