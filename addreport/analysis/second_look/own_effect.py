"""The test of a column's own effect within the groups."""

import numpy as np
from msgspec.structs import replace

from ...common.arrays import Floats
from ...prepare.rows import Reader, Rows, reader_of
from ..f_tests import rao_f
from ..study.design import Design
from ..study.linear_model import NO_VARIATION, LinearModel
from ..study.study import Study, cluster_means

# The residual squares and products under a design, and their df.
Error = tuple[Floats, int]


def own_effect(study: Study, without: Error, fuller: Design) -> float:
    """The p of Wilks' test of what the fuller design adds; 1 if there is nothing to test."""
    (total, df_without), (error, df) = without, error_under(study, fuller)
    # Principal components of the larger matrix know nothing of the column, and so keep the level.
    spectrum, vectors = np.linalg.eigh(total)
    rank = int((spectrum > NO_VARIATION * study.dataset.n).sum())
    if not rank or not 0 < df < df_without:
        return 1.0
    k, q = rank if rank <= df else max(1, df // 2), df_without - df
    whitening = vectors[:, -k:] / np.sqrt(spectrum[-k:])
    log_wilks = np.log(np.linalg.eigvalsh(whitening.T @ error @ whitening).clip(1e-300, 1)).sum()
    return float(rao_f(max(log_wilks, -700), k, q, df + (q - k - 1) / 2).p)


def error_under(study: Study, design: Design) -> Error:
    """Weights play no part."""
    model, count, study = study.model, study.dataset.n, replace(study, design=design)

    def unweighted(batch: Rows) -> Rows:
        rows = model.standardised(batch)
        rows = replace(rows, values=model.basis.of(rows.values.T).T, weights=np.ones(len(rows)))
        return study.by_cell(design.mark(rows))

    read: Reader = lambda: study.dataset.map("Checking the design", unweighted)  # noqa: E731
    if design.cluster:
        read, count = reader_of(cluster_means(read, design.cluster.count)), design.cluster.count
    blocks = design.block.count if design.block else 1
    linear_model = LinearModel(read, study.compared, blocks, with_error=True)
    return linear_model.error, count - linear_model.rank
