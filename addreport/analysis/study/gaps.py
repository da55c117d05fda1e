"""What the tests put in a gap, where blocks or a second factor say more of it than the covariates do."""

import numpy as np
from msgspec.structs import replace

from ...prepare.rows import Reader, Rows, changed
from .cells import Cells, Term
from .linear_model import LinearModel


class GapFiller:
    """Gives each gap its fitted value in the model that lacks only the term under test.

    A value from the full model would count the term's estimate as a further measurement of it. Without a
    term, it is from the full model all the same.
    """

    def __init__(
        self, read: Reader, blocks: int, compared: int, cells: Cells | None, term: Term | None
    ) -> None:
        self._cells, self._term = cells, term
        read = changed(read, self._under_null)
        self._model = LinearModel(read, compared if term is None else 1, blocks)
        self._model.leave_out_gaps(read)

    def filled(self, rows: Rows) -> Rows:
        residuals, _ = self._model.residuals(self._under_null(rows))
        return replace(rows, values=rows.values - residuals * rows.gaps)

    def _under_null(self, rows: Rows) -> Rows:
        rows = self._cells.mark(rows) if self._cells else rows
        if self._term is None:
            return rows
        if self._cells:
            without_term, _ = self._cells.models(self._term)
            rows = replace(rows, covariates=np.vstack([rows.covariates, without_term[rows.groups].T]))
        return replace(rows, groups=np.zeros(len(rows), int))
